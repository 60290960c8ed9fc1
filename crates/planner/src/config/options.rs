//! The options for one Gateway, once all layers are applied.

use super::{
    allowed_namespaces::{AllowedNamespaces, Consent},
    allowed_routes::AllowedRoutes,
    choice::Choice,
    layout::Layout,
    profile::Profile,
};
use crate::k8s::{Gateway, Hostname, annotation};

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub port: u16,
    /// `None` if no layer sets it, which is not the same as an empty list: see [`Self::adopts`].
    pub allowed_namespaces: Option<AllowedNamespaces>,
    pub allowed_routes: Option<AllowedRoutes>,
    pub wait_for_issuance: bool,
    pub max_listeners_per_namespace: usize,
    pub max_name_length: usize,
    pub layout: Layout,
    pub profile: &'static Profile,
    /// `None` if no layer sets it.
    pub protect_routes: Option<bool>,
}

impl Options {
    /// The defaults under `profile`.
    pub(super) fn of(profile: &'static Profile) -> Self {
        Self {
            port: 443,
            allowed_namespaces: None,
            allowed_routes: None,
            wait_for_issuance: profile.wait_for_issuance,
            max_listeners_per_namespace: usize::MAX,
            max_name_length: profile.max_name_length,
            layout: profile.layout,
            profile,
            protect_routes: None,
        }
    }

    /// What `gateway` says to a namespace that asks for a hostname.
    pub fn consent(&self, gateway: &Gateway, namespace: &str, hostname: &Hostname) -> Consent {
        match &self.allowed_namespaces {
            _ if namespace == gateway.namespace() => Consent::Granted,
            Some(allowed) => allowed.consent(namespace, hostname),
            None => Consent::Withheld,
        }
    }

    /// Nobody has said who may add hostnames, so a foreign listener is taken for one that
    /// gateway-cert-operator left, and kept.
    pub fn adopts(&self, before: &Gateway) -> bool {
        self.allowed_namespaces.is_none() && !self.withdraws(before)
    }

    /// Whether this write deletes the annotation. That withdraws consent, which only this write can tell.
    pub fn withdraws(&self, before: &Gateway) -> bool {
        let was_stated = before.annotations.ours(annotation::ALLOWED_NAMESPACES).is_some();
        self.allowed_namespaces.is_none() && was_stated
    }

    /// Whether `gateway` allows `namespace` no hostname at all.
    pub fn is_stranger(&self, gateway: &Gateway, namespace: &str) -> bool {
        let allowed = self.allowed_namespaces.as_ref();
        namespace != gateway.namespace() && !allowed.is_some_and(|allowed| allowed.names(namespace))
    }

    /// Whether a tenant may have `hostname`, besides the Gateway's namespace.
    pub fn is_open_to_tenants(&self, hostname: &Hostname) -> bool {
        self.allowed_namespaces.as_ref().is_some_and(|allowed| allowed.covers(hostname))
    }

    pub(super) fn set(&mut self, choice: Choice) {
        match choice {
            Choice::Port(port) => self.port = port,
            Choice::AllowedNamespaces(allowed) => self.allowed_namespaces = Some(allowed),
            Choice::AllowedRoutes(routes) => self.allowed_routes = Some(routes),
            Choice::WaitForIssuance(wait) => self.wait_for_issuance = wait,
            Choice::MaxListenersPerNamespace(max) => self.max_listeners_per_namespace = max.into(),
            Choice::MaxNameLength(max) => self.max_name_length = max,
            Choice::Layout(layout) => self.layout = layout,
            Choice::Profile(profile) => self.profile = profile,
            Choice::ProtectRoutes(protect) => self.protect_routes = Some(protect),
        }
    }
}
