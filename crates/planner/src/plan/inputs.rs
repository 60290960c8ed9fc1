//! Every lookup that a plan depends on.

use super::{accepted::Accepted, attached_sets::ListenerSets, grace::Grace};
use crate::{
    config::{Layers, Options, Profile},
    diagnostic::{Finding, unless_forbidden},
    k8s::{
        Certificate, Cluster, Gateway, GatewayClass, Kind, Listener, LookupError, Namespaces,
        ROUTE_KINDS, ReferenceGrant, Route,
    },
};

/// All that decides the claims on one Gateway.
pub(crate) struct PlanInputs<'a> {
    pub gateway: &'a Gateway,
    /// The stored Gateway, or `gateway` if it is new.
    pub before: &'a Gateway,
    pub options: Options,
    pub grace: Grace<'a>,
    /// Those that name the Gateway, in order of `namespace/name`.
    pub certificates: Vec<Certificate>,
    pub sets: ListenerSets,
    pub routes: Routes,
    /// Those beside the Certificates. `None` until a claim waits for one.
    pub grants: Option<Grants>,
}

pub(crate) type Grants = Result<Vec<ReferenceGrant>, LookupError>;

/// Most writes change nothing that a route could notice, and do not pay for listing the routes.
pub(crate) enum Routes {
    NotListed,
    Failed,
    /// With the labels that decide whether they attach.
    Listed(Vec<Route>, Namespaces),
}

/// The lookups that only some plans depend on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub routes: bool,
    pub grants: bool,
}

impl<'a> PlanInputs<'a> {
    /// `tenants` are namespaces that may claim, besides those of the `certificates`.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn load(
        (gateway, before): (&'a Gateway, &'a Gateway),
        (layers, grace): (&Layers, Grace<'a>),
        (certificates, tenants): (Vec<Certificate>, &[&str]),
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Finding> {
        let options = load_options(layers, gateway, cluster, findings)?;
        let namespaces = certificates.iter().map(|certificate| certificate.id.namespace());
        let sets = ListenerSets::load(
            gateway,
            namespaces.chain(tenants.iter().copied()),
            cluster,
            findings,
        )?;
        Ok(Self {
            gateway,
            before,
            options,
            grace,
            certificates,
            sets,
            routes: Routes::NotListed,
            grants: None,
        })
    }

    /// Those of `needs` that are not looked up yet, if there are any.
    pub fn lacking(&self, needs: Needs) -> Option<Needs> {
        let routes = needs.routes && matches!(self.routes, Routes::NotListed);
        let grants = needs.grants && self.grants.is_none();
        (routes || grants).then_some(Needs { routes, grants })
    }

    /// A list that fails adds to `findings`.
    pub fn load_more(&mut self, needs: Needs, cluster: &dyn Cluster, findings: &mut Vec<Finding>) {
        if needs.routes {
            self.load_routes(cluster, findings);
        }
        if needs.grants {
            let certificates = self.certificates.iter().map(|certificate| &certificate.id);
            let grants = ReferenceGrant::beside(certificates, cluster);
            findings.extend(grants.as_ref().err().cloned().map(Finding::GrantsUnlisted));
            self.grants = Some(grants);
        }
    }

    /// Lists the grants if a foreign Secret of `accepted` needs one. Most plans have none.
    pub fn load_grants_for(
        &mut self,
        accepted: &[Accepted],
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) {
        let grants = accepted.iter().any(|claim| claim.needs_grant(&self.gateway.id));
        if let Some(needs) = self.lacking(Needs { routes: false, grants }) {
            self.load_more(needs, cluster, findings);
        }
    }

    fn load_routes(&mut self, cluster: &dyn Cluster, findings: &mut Vec<Finding>) {
        let sections =
            self.gateway.sections().chain(self.before.sections()).chain(self.sets.sections());
        self.routes = match list_routes(sections.map(|it| it.listener), cluster, findings) {
            Ok((routes, labels)) => Routes::Listed(routes, labels),
            Err(unlisted) => {
                findings.push(match unlisted {
                    Finding::Unlisted { kind, error } => Finding::RoutesUnlisted { kind, error },
                    other => other,
                });
                Routes::Failed
            }
        };
    }
}

/// All routes, with the labels that decide whether they attach to `listeners`.
///
/// # Errors
/// The finding for a list that failed.
pub(crate) fn list_routes<'a>(
    listeners: impl Iterator<Item = &'a Listener>,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<(Vec<Route>, Namespaces), Finding> {
    let mut routes = Vec::new();
    for kind in ROUTE_KINDS {
        routes.extend(unless_forbidden(kind, Route::list_kind(kind, cluster), findings)?);
    }
    let scopes = listeners.filter(|_| !routes.is_empty()).map(Listener::route_namespaces);
    let labels =
        unless_forbidden(Kind::NAMESPACE, Namespaces::list_for(scopes, cluster), findings)?;
    Ok((routes, labels))
}

/// Asks `cluster` for the Gateway's class, unless a layer names the profile, and for the Namespaces
/// if a selector needs them.
///
/// # Errors
/// The finding for a list that failed.
pub(crate) fn load_options(
    layers: &Layers,
    gateway: &Gateway,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Options, Finding> {
    let options = if let Some(profile) = layers.profile() {
        layers.over(profile)
    } else {
        let class = GatewayClass::find(&gateway.class, cluster);
        let class = unless_forbidden(Kind::CLASS, class, findings)?;
        let profile = Profile::for_controller(class.as_ref().map(GatewayClass::controller));
        layers.over(profile).with_features_of(class.as_ref())
    };
    // To go on without the labels, even if they are only forbidden, would drop tenants or let some in.
    let options = options.with_namespaces(cluster);
    options.map_err(|error| Finding::Unlisted { kind: Kind::NAMESPACE, error })
}
