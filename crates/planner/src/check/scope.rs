//! Admits a route or a Certificate by its own namespace and its Gateways', where that gives the same answer.
//!
//! Admission has no index of who has a hostname, so it goes by consent: if no entry gives a name that
//! overlaps the hostname to another tenant, no other tenant's Certificate can have it. A route needs no
//! consent, so a decision that depends on routes is always made on the whole cluster.

use std::{cell::RefCell, collections::BTreeSet};

use crate::{
    config::{Layers, Settings},
    k8s::{
        Certificate, Cluster, Dependency, Gateway, Hostname, Kind, Listener, LookupError,
        NamespaceScope, ObjectName, Query, Route, Scope, StoredSet, Within,
    },
};

/// The object that is admitted.
pub(super) struct Subject {
    namespace: String,
    gateways: BTreeSet<ObjectName>,
    /// The ListenerSets that a route names.
    sets: Vec<ObjectName>,
    /// Its author has named one, and so maybe not the Gateway.
    has_written_set: bool,
    /// Empty for a route that takes any.
    hostnames: BTreeSet<Hostname>,
}

/// A cluster that shows only the namespaces of a scope, and notes what a plan needs besides.
pub(crate) struct Narrowed<'a> {
    cluster: &'a dyn Cluster,
    scope: &'a Scope,
    /// Whether the scope was chosen with a look at every route.
    has_routes: bool,
    dependencies: RefCell<BTreeSet<Dependency>>,
}

impl Subject {
    pub fn of_route(route: &Route) -> Self {
        Self {
            namespace: route.metadata.namespace.clone(),
            gateways: route.parent_refs().gateways(),
            has_written_set: route.has_written_set(),
            sets: route.parents_of(Kind::LISTENER_SET).map(|(_, id)| id).collect(),
            hostnames: route.spec.hostnames().collect(),
        }
    }

    pub fn of_certificate(certificate: &Certificate) -> Self {
        Self {
            namespace: certificate.id.namespace().into(),
            gateways: certificate.gateways().into_iter().collect(),
            sets: Vec::new(),
            has_written_set: false,
            hostnames: certificate.hostnames(),
        }
    }

    /// What `decide` makes of `cluster`.
    pub fn narrowed<T>(
        &self,
        settings: &Settings,
        cluster: &dyn Cluster,
        decide: &dyn Fn(&dyn Cluster) -> T,
    ) -> T {
        if self.hostnames.is_empty() {
            cluster.depends_on(Dependency::Cluster);
            return decide(cluster);
        }
        if !cluster.scope().is_cluster() {
            self.hostnames
                .iter()
                .for_each(|it| cluster.depends_on(Dependency::Hostname(it.clone())));
            return decide(cluster);
        }
        let narrowed = || self.try_narrowed(settings, cluster, decide);
        (!settings.lists_whole_cluster).then(narrowed).flatten().unwrap_or_else(|| decide(cluster))
    }

    fn try_narrowed<T>(
        &self,
        settings: &Settings,
        cluster: &dyn Cluster,
        decide: &dyn Fn(&dyn Cluster) -> T,
    ) -> Option<T> {
        let gateways = self.gateways(settings, cluster)?;
        let homes = gateways.iter().map(Gateway::namespace);
        let scope = Scope::of(homes.chain([&*self.namespace]));
        self.sets.iter().all(|set| scope.contains(set.namespace())).then_some(())?;

        let mut hostnames = self.hostnames.clone();
        let narrowed = Narrowed::new(cluster, &scope, false);
        let decision = decide(&narrowed);
        for dependency in narrowed.into_dependencies() {
            match dependency {
                Dependency::Hostname(hostname) => drop(hostnames.insert(hostname)),
                Dependency::Namespace(namespace) if scope.contains(&namespace) => {}
                Dependency::Gateway(id) if gateways.iter().any(|it| it.id == id) => {}
                Dependency::Namespace(_) | Dependency::Gateway(_) | Dependency::Cluster => {
                    return None;
                }
            }
        }
        let is_alone = |gateway: &Gateway| {
            self.has_no_rival(gateway, &hostnames, settings)
                && has_listener_outside(&scope, gateway, &hostnames, cluster) == Ok(false)
        };
        gateways.iter().all(is_alone).then_some(decision)
    }

    /// Those that it names, itself or through a ListenerSet beside it. `None` if it has a rival on any.
    fn gateways(&self, settings: &Settings, cluster: &dyn Cluster) -> Option<Vec<Gateway>> {
        let mut named = self.gateways.clone();
        if self.has_written_set {
            let beside = StoredSet::list_in(&self.namespace, cluster).ok()?;
            let own = beside.iter().filter(|set| self.sets.contains(&set.metadata.id()));
            named.extend(own.filter_map(StoredSet::gateway));
        }
        let gateways = Gateway::list(cluster, |id| named.contains(id)).ok()?;
        let is_alone = |gateway| self.has_no_rival(gateway, &self.hostnames, settings);
        let has_no_rival = gateways.iter().all(is_alone);
        has_no_rival.then_some(gateways)
    }

    fn has_no_rival(
        &self,
        gateway: &Gateway,
        hostnames: &BTreeSet<Hostname>,
        settings: &Settings,
    ) -> bool {
        Layers::read(settings, gateway).is_ok_and(|layers| {
            let options = layers.stated();
            hostnames.iter().all(|hostname| options.has_no_rival(&self.namespace, hostname))
        })
    }
}

/// Whether a namespace outside `scope` has a listener that overlaps any of `hostnames`, with no
/// consent: one that is adopted, or in a ListenerSet that was written by hand.
fn has_listener_outside(
    scope: &Scope,
    gateway: &Gateway,
    hostnames: &BTreeSet<Hostname>,
    cluster: &dyn Cluster,
) -> Result<bool, LookupError> {
    let overlaps = |listener: &Listener| {
        listener.hostname().is_none_or(|own| hostnames.iter().any(|it| it.intersects(own)))
    };
    let is_outside = |listener: &Listener| {
        listener.secrets(gateway.namespace()).any(|secret| !scope.contains(secret.namespace()))
    };
    if gateway.managed().any(|it| overlaps(it) && is_outside(it)) {
        return Ok(true);
    }
    if matches!(gateway.allowed_listeners, NamespaceScope::None) {
        return Ok(false);
    }
    Ok(StoredSet::list_by_hand(cluster)?.iter().any(|set| {
        !scope.contains(&set.metadata.namespace)
            && set.gateway().as_ref() == Some(&gateway.id)
            && set.read(&gateway.id).listeners.iter().any(overlaps)
    }))
}

impl<'a> Narrowed<'a> {
    /// Unless it `has_routes`, a list of routes is a dependency on the whole cluster.
    pub(crate) fn new(cluster: &'a dyn Cluster, scope: &'a Scope, has_routes: bool) -> Self {
        Self { cluster, scope, has_routes, dependencies: RefCell::default() }
    }

    pub(crate) fn into_dependencies(self) -> BTreeSet<Dependency> {
        self.dependencies.into_inner()
    }
}

impl Cluster for Narrowed<'_> {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let is = |kinds: &[Kind]| kinds.iter().any(|kind| kind.name == query.kind);
        let is_route = is(&[Kind::HTTP_ROUTE, Kind::GRPC_ROUTE, Kind::TLS_ROUTE]);
        let mut namespaces = match self.scope.namespaces() {
            Some(namespaces) if query.within == Within::Cluster => namespaces.iter(),
            _ => return self.cluster.list(query, visit),
        };
        let mut list = |within: Within| self.cluster.list(&Query { within, ..*query }, visit);
        if is_route && !self.has_routes && query.selector.is_some() {
            // Few routes have a Secret of their own, and a watch for each namespace would cost more.
            list(Within::Cluster)
        } else if is_route && !self.has_routes {
            self.depends_on(Dependency::Cluster);
            Ok(())
        } else if is_route || is(&[Kind::CERTIFICATE, Kind::LISTENER_SET]) {
            namespaces.try_for_each(|it| list(Within::Namespace(it)))
        } else if is(&[Kind::NAMESPACE]) {
            namespaces.try_for_each(|it| list(Within::Object(&ObjectName::new("", it))))
        } else {
            list(Within::Cluster)
        }
    }

    fn scope(&self) -> &Scope {
        self.scope
    }

    fn depends_on(&self, dependency: Dependency) {
        self.dependencies.borrow_mut().insert(dependency);
    }
}
