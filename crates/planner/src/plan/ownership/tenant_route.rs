//! A route that can hold a hostname, and the namespace that it holds it for.

use crate::k8s::{ObjectName, Route, SECTION_ANNOTATION, VIA_ANNOTATION};

#[derive(Clone)]
pub(crate) struct TenantRoute<'a> {
    pub route: &'a Route,
    pub namespace: String,
    /// The companion wrote it for a Service, and moves it to whichever listener has its hostname.
    pub is_generated: bool,
}

impl<'a> TenantRoute<'a> {
    /// `None` for a redirect, which has no backend, and for a challenge of cert-manager's.
    pub fn of(route: &'a Route, gateway: &ObjectName) -> Option<Self> {
        let metadata = &route.metadata;
        let backend = route.spec.backends().next().filter(|_| !route.is_acme_challenge())?;
        // Only the Gateway's namespace may speak for another, by its backend or by our label.
        let is_local = metadata.namespace == gateway.namespace();
        let service = backend.service(&metadata.namespace).filter(|_| is_local);
        Some(Self {
            route,
            namespace: service.as_ref().map_or(&*metadata.namespace, ObjectName::namespace).into(),
            is_generated: is_local
                && metadata.written_for(VIA_ANNOTATION).as_ref() == Some(gateway),
        })
    }

    /// The one listener that a generated route may name, if its Service says so.
    pub fn pinned_to(&self) -> Option<&str> {
        self.route.metadata.annotations.get(SECTION_ANNOTATION)
    }
}
