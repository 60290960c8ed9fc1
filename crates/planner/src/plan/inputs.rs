//! Every lookup that a plan depends on.

use std::cell::{OnceCell, RefCell};

use super::{
    attached_sets::ListenerSets,
    grace::Grace,
    lists::{list_claiming_routes, list_policies, list_routes},
    merged::MergedGateways,
    ownership::ServingListener,
    traffic::Following,
};
use crate::{
    config::{Layers, Layout, Options, Profile, Settings},
    diagnostic::{Finding, unless_forbidden},
    k8s::{
        AttachedPolicy, Certificate, Cluster, Dependency, Gateway, GatewayClass, Kind, Listener,
        LookupError, Namespaces, ReferenceGrant, Route, Scope,
    },
};

/// The write that is to be planned.
#[derive(Clone, Copy)]
pub(crate) struct PlanRequest<'a> {
    pub gateway: &'a Gateway,
    /// The stored Gateway, or `gateway` if it is new.
    pub before: &'a Gateway,
    pub grace: Grace<'a>,
    pub cluster: &'a dyn Cluster,
}

/// All that decides the claims on one Gateway. Most writes change nothing that a route, a policy or a
/// grant could affect, so those are listed only when a claim first depends on them.
pub(crate) struct PlanInputs<'a> {
    pub gateway: &'a Gateway,
    pub before: &'a Gateway,
    pub options: Options,
    pub grace: Grace<'a>,
    /// Those that name the Gateway, and the routes on it with their own Secrets, in order of id.
    pub certificates: Vec<Certificate>,
    pub sets: ListenerSets,
    /// One finding for each list that failed, and that the plan goes on without.
    pub lookups: RefCell<Vec<Finding>>,
    cluster: &'a dyn Cluster,
    routes: OnceCell<Option<(Vec<Route>, Namespaces)>>,
    policies: OnceCell<Result<Vec<(Kind, AttachedPolicy)>, Kind>>,
    grants: OnceCell<Result<Vec<ReferenceGrant>, LookupError>>,
    merged: OnceCell<Option<MergedGateways>>,
    namespaces: OnceCell<Option<Namespaces>>,
}

impl<'a> PlanRequest<'a> {
    /// With the Certificates that the cluster has.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn load_stored(
        self,
        layers: &Layers,
        settings: &Settings,
        tenants: &[&str],
    ) -> Result<PlanInputs<'a>, Finding> {
        let named = Certificate::list(
            self.cluster,
            &self.gateway.id,
            settings.certificate_selector.as_ref(),
        );
        let named = named.map_err(|error| Finding::Unlisted { kind: Kind::CERTIFICATE, error })?;
        self.load(layers, named, tenants)
    }

    /// `tenants` are namespaces that may claim, besides those of the `certificates`.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn load(
        self,
        layers: &Layers,
        mut certificates: Vec<Certificate>,
        tenants: &[&str],
    ) -> Result<PlanInputs<'a>, Finding> {
        let (Self { gateway, before, grace, cluster }, mut lookups) = (self, Vec::new());
        let options = load_options(layers, gateway, before, cluster, &mut lookups)?;
        // The Secrets of all tenants count together there.
        if options.layout == Layout::Shared
            || before.managed().any(Listener::is_shared)
            || options.profile.max_secrets_on_port.is_some()
        {
            cluster.depends_on(Dependency::Cluster);
        }
        let routes = list_claiming_routes(gateway, before, &options, cluster, &mut lookups)?;
        if !routes.is_empty() {
            certificates.extend(routes);
            certificates.sort_by_cached_key(|certificate| certificate.id.clone());
        }
        let namespaces = certificates.iter().map(|certificate| certificate.id.namespace());
        let namespaces = namespaces.chain(tenants.iter().copied());
        let sets = ListenerSets::load(gateway, namespaces, cluster, &mut lookups)?;
        let (lookups, (routes, policies, grants, merged, namespaces)) =
            (lookups.into(), Default::default());
        Ok(PlanInputs {
            gateway,
            before,
            options,
            grace,
            certificates,
            sets,
            lookups,
            cluster,
            routes,
            policies,
            grants,
            merged,
            namespaces,
        })
    }
}

impl<'a> PlanInputs<'a> {
    pub fn following(&self) -> Option<Following<'a>> {
        Following::of(self.gateway, &self.options)
    }

    pub fn scope(&self) -> &Scope {
        self.cluster.scope()
    }

    pub fn depends_on(&self, dependency: Dependency) {
        self.cluster.depends_on(dependency);
    }

    /// The stored listeners of the namespaces that the plan is not shown. They stay as they are.
    pub fn listeners_outside_scope(&self) -> impl Iterator<Item = ServingListener> {
        let stored = self.before.managed().filter(|_| !self.scope().is_cluster());
        let stored = stored.map(|it| ServingListener::on_gateway(&self.gateway.id, it));
        stored.filter(|it| !self.scope().contains(&it.namespace))
    }

    /// Each takes the place of any with its name.
    pub fn add_certificates(&mut self, more: impl Iterator<Item = Certificate>) {
        self.certificates.splice(..0, more);
        self.certificates.sort_by_cached_key(|certificate| certificate.id.clone());
        self.certificates.dedup_by(|later, earlier| later.id == earlier.id);
        // Only the grants beside the earlier Certificates were kept.
        self.grants.take();
    }

    /// The routes, with the labels that decide whether they attach. `None` if they cannot be listed.
    pub fn routes(&self) -> Option<&(Vec<Route>, Namespaces)> {
        let list = || {
            let sections =
                self.gateway.sections().chain(self.before.sections()).chain(self.sets.sections());
            self.or_report(|lookups| {
                list_routes(sections.map(|it| it.listener), self.cluster, lookups)
            })
        };
        self.routes.get_or_init(list).as_ref()
    }

    /// The policies of the profile's kinds. The error is the kind that cannot be listed.
    pub fn policies(&self) -> Result<&[(Kind, AttachedPolicy)], Kind> {
        let list = || {
            let lookups = &mut self.lookups.borrow_mut();
            list_policies(&self.options, self.cluster, lookups).map_err(|(kind, error)| {
                lookups.push(Finding::RoutesUnlisted { kind, error });
                kind
            })
        };
        self.policies.get_or_init(list).as_deref().map_err(|&kind| kind)
    }

    /// The Gateways that share the data plane. `None` if that cannot be known.
    pub fn merged(&self) -> Option<&MergedGateways> {
        let load = || {
            if !self.options.profile.can_merge_gateways {
                return Some(MergedGateways::default());
            }
            self.or_report(|lookups| {
                MergedGateways::load(self.gateway, self.options.port, self.cluster, lookups)
            })
        };
        self.merged.get_or_init(load).as_ref()
    }

    /// Whether a Namespace of this name exists and may be a tenant. If that cannot be known it counts
    /// as one, so that nobody else gets its hostnames meanwhile.
    pub fn is_tenant(&self, namespace: &str) -> bool {
        self.depends_on(Dependency::Namespace(namespace.into()));
        self.namespaces().is_none_or(|all| self.options.is_tenant(namespace, all))
    }

    /// `None` if they cannot be listed.
    pub fn namespaces(&self) -> Option<&Namespaces> {
        let list = |lookups: &mut _| {
            unless_forbidden(Kind::NAMESPACE, Namespaces::list(self.cluster), lookups)
        };
        self.namespaces.get_or_init(|| self.or_report(list)).as_ref()
    }

    /// A warning for each kind that the policy may not list, and that the plan went on without.
    ///
    /// # Errors
    /// The finding for the first list that failed otherwise.
    pub fn check_lookups(&self) -> Result<Vec<Finding>, Finding> {
        let lookups = self.lookups.borrow().clone();
        let is_forbidden =
            |it: &Finding| matches!(it.failed_lookup(), Some((_, LookupError::Forbidden(_))));
        lookups.iter().find(|it| !is_forbidden(it)).cloned().map_or(Ok(lookups), Err)
    }

    /// What `list` gives. A list that fails is reported, and only the claims that need it wait.
    fn or_report<T>(
        &self,
        list: impl FnOnce(&mut Vec<Finding>) -> Result<T, Finding>,
    ) -> Option<T> {
        let lookups = &mut self.lookups.borrow_mut();
        let mut found = Vec::new();
        let listed = list(&mut found).map_err(|unlisted| found.push(unlisted.for_waiting_claims()));
        found.retain(|finding| !lookups.contains(finding));
        lookups.extend(found);
        listed.ok()
    }

    /// The grants beside the Certificates.
    pub fn grants(&self) -> &Result<Vec<ReferenceGrant>, LookupError> {
        self.grants.get_or_init(|| {
            let certificates = self.certificates.iter().map(|certificate| &certificate.id);
            ReferenceGrant::beside(certificates, self.cluster).inspect_err(|error| {
                self.lookups.borrow_mut().push(Finding::GrantsUnlisted(error.clone()));
            })
        })
    }
}

/// Asks `cluster` for the Gateway's class, unless a layer names the profile, and for the Namespaces
/// if a selector needs them.
///
/// # Errors
/// The finding for a list that failed.
pub(crate) fn load_options(
    layers: &Layers,
    gateway: &Gateway,
    before: &Gateway,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Options, Finding> {
    let options = if let Some(profile) = layers.profile() {
        layers.over(profile, gateway, before)
    } else {
        let class = GatewayClass::find(&gateway.class, cluster);
        let class = unless_forbidden(Kind::CLASS, class, findings)?;
        let profile = Profile::for_controller(class.as_ref().map(GatewayClass::controller));
        layers.over(profile, gateway, before).with_features_of(class.as_ref())
    };
    // To go on without the labels, even if they are only forbidden, would drop tenants or let some in.
    let options = options.with_namespaces(cluster);
    options.map_err(|error| Finding::Unlisted { kind: Kind::NAMESPACE, error })
}
