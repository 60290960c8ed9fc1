//! The listener that a claim gets in each place.

use crate::{
    config::{AllowedRoutes, Options},
    k8s::{Listener, NamespaceScope, ObjectName, SHARED_NAME},
    plan::{claims::Claim, ownership::Place},
};

#[derive(Clone, Copy)]
pub(crate) struct ListenerBuilder<'a> {
    pub gateway: &'a ObjectName,
    pub options: &'a Options,
}

impl ListenerBuilder<'_> {
    /// The listener for one hostname, on the Gateway or in a ListenerSet.
    pub fn for_claim(
        self,
        claim: &Claim,
        place: &Place,
        name: &str,
        secret: &ObjectName,
    ) -> Listener {
        let home = place.set().unwrap_or(self.gateway).namespace();
        let stated = claim.by.routes.as_ref().or(self.options.allowed_routes.as_ref());
        let routes = self.routes(stated, claim.by.namespace(), home);
        let tls = (&[secret][..], self.options.tls_options.clone());
        Listener::https(name, Some(claim.hostname), self.options.port, tls, home, routes)
    }

    pub fn shared(self, secrets: &[&ObjectName]) -> Listener {
        let home = self.gateway.namespace();
        let routes = self.routes(self.options.allowed_routes.as_ref(), home, home);
        let tls = (secrets, self.options.tls_options.clone());
        Listener::https(SHARED_NAME, None, self.options.port, tls, home, routes)
    }

    /// `Same` always means the Gateway's namespace, so that a change of layout lets nobody else in.
    fn routes(self, stated: Option<&AllowedRoutes>, claimant: &str, home: &str) -> NamespaceScope {
        let gateway = self.gateway.namespace();
        match stated.cloned().unwrap_or_else(|| AllowedRoutes::between(gateway, claimant)) {
            AllowedRoutes::Same if home != gateway => {
                NamespaceScope::Named([gateway.into()].into())
            }
            AllowedRoutes::Namespaces(_) if !self.options.profile.has_selectors => {
                NamespaceScope::Same
            }
            routes => routes.into_scope(),
        }
    }
}
