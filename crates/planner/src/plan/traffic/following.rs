//! Which routes follow their hostnames to managed listeners, under `attachRoutes`.

use crate::{
    config::Options,
    k8s::{Gateway, Kind, Listener, MANAGED_PREFIX, Namespaces, Reference, Route},
    plan::ownership::ServingListener,
};

/// The name of the HTTPS listener in most manifests, which a Gateway of ours need not have.
const USUAL_SECTION: &str = "https";

#[derive(Clone, Copy)]
pub(crate) struct Following<'a> {
    gateway: &'a Gateway,
    /// That of the managed listeners.
    port: u16,
}

impl<'a> Following<'a> {
    /// `None` if no route does.
    pub fn of(gateway: &'a Gateway, options: &Options) -> Option<Self> {
        options.attach_routes.then_some(Self { gateway, port: options.port })
    }

    /// Whether the policy may change the parents of `route` at all. A redirect to HTTPS would loop
    /// there, and the companion gives a Service's route its parents itself.
    pub fn applies_to(route: &Route) -> bool {
        route.kind != Kind::TLS_ROUTE
            && route.holds_hostnames()
            && !route.is_acme_challenge()
            && !route.is_for_service()
    }

    /// The author's `parentRefs` that ask the Gateway for HTTPS on the managed port.
    ///
    /// A listener that the Gateway lacks could be a private one that is still to come. So its name
    /// counts only if it is a usual one, or if the route has followed its hostname from there.
    pub fn requests(self, route: &Route) -> Vec<Reference> {
        let parents = route.parent_refs();
        let has_followed = parents.replacement(&self.gateway.id).is_some();
        let is_https = |name: &str| match self.manual(name).map(Listener::binding) {
            Some(binding) => binding.protocol == "HTTPS" && binding.port == self.port,
            None => has_followed || name == USUAL_SECTION || name.starts_with(MANAGED_PREFIX),
        };
        let mut written = parents.written_for(&self.gateway.id);
        written.retain(|parent| {
            Self::applies_to(route)
                && parent.port.is_none_or(|port| port == self.port)
                && parent.section_name.as_deref().is_none_or(is_https)
        });
        written
    }

    /// Whether `route` is to be attached to `listener`, once that gets one of its hostnames. A name
    /// that the route does not list is followed only within its own namespace, and from all listeners.
    pub fn follows(self, route: &Route, listener: &ServingListener, labels: &Namespaces) -> bool {
        let section = listener.section(&self.gateway.id);
        let namespace = &route.metadata.namespace;
        if listener.place.is_manual() || section.admits(route.kind, namespace, labels).is_err() {
            return false;
        }
        let lists = route.spec.hostnames().any(|it| section.specificity(&it).is_some());
        let inherits = listener.namespace == *namespace && route.specificity(section).is_some();
        self.requests(route).iter().any(|it| lists || (inherits && it.section_name.is_none()))
    }

    /// The Gateway's manual listener of this name.
    pub fn manual(self, name: &str) -> Option<&'a Listener> {
        self.gateway.manual().find(|listener| listener.name() == name)
    }
}
