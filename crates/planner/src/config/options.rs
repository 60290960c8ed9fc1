//! The options for one Gateway, once all layers are applied.

use std::sync::Arc;

use serde_json::Value;

use super::{
    allowed_issuers::AllowedIssuers,
    allowed_namespaces::{AllowedNamespaces, Consent},
    allowed_routes::AllowedRoutes,
    choice::Choice,
    enforcement::Enforcement,
    layout::Layout,
    profile::Profile,
};
use crate::k8s::{
    Cluster, Gateway, GatewayClass, Hostname, LabelSelector, LookupError, Namespaces, Route,
    annotation,
};

#[derive(Clone, Debug)]
#[expect(
    clippy::struct_field_names,
    clippy::struct_excessive_bools,
    reason = "each is named after its setting"
)]
pub(crate) struct Options {
    pub port: u16,
    /// `None` if no layer sets it, which is not the same as an empty list: see [`Self::adopts`].
    pub allowed_namespaces: Option<AllowedNamespaces>,
    pub namespace_selector: Option<LabelSelector>,
    /// Listed by [`Self::with_namespaces`]. Until then the selector leaves nobody out.
    namespaces: Option<Arc<Namespaces>>,
    pub allowed_issuers: AllowedIssuers,
    enforcement: Enforcement,
    pub allowed_routes: Option<AllowedRoutes>,
    pub tls_options: Option<Arc<Value>>,
    pub wait_for_issuance: bool,
    pub max_listeners_per_namespace: usize,
    pub max_name_length: usize,
    pub layout: Layout,
    pub profile: &'static Profile,
    /// Whether the data plane serves ListenerSets.
    pub has_listener_sets: bool,
    /// `None` if no layer sets it.
    pub protect_routes: Option<bool>,
    /// Whether the policy gives routes the parents that have their hostnames.
    pub attach_routes: bool,
    /// Whether only redirects and challenges may use the HTTP listeners.
    pub https_only: bool,
    /// The hostnames and wildcards that may leave their guards behind.
    detach_policies: Vec<Hostname>,
}

impl Options {
    /// The defaults under `profile`.
    pub(super) fn of(profile: &'static Profile, port: u16) -> Self {
        Self {
            port,
            allowed_namespaces: None,
            namespace_selector: None,
            namespaces: None,
            allowed_issuers: AllowedIssuers::default(),
            enforcement: Enforcement::Held,
            allowed_routes: None,
            tls_options: None,
            wait_for_issuance: profile.wait_for_issuance,
            max_listeners_per_namespace: usize::MAX,
            max_name_length: profile.max_name_length,
            layout: profile.layout,
            profile,
            has_listener_sets: profile.has_listener_sets,
            protect_routes: None,
            attach_routes: false,
            https_only: false,
            detach_policies: Vec::new(),
        }
    }

    /// What a class says of itself goes before the profile, which may be older than the data plane.
    pub fn with_features_of(self, class: Option<&GatewayClass>) -> Self {
        let stated = class.and_then(GatewayClass::supports_listener_sets);
        Self { has_listener_sets: stated.unwrap_or(self.has_listener_sets), ..self }
    }

    /// Lists the Namespaces, if consent depends on their labels.
    pub fn with_namespaces(mut self, cluster: &dyn Cluster) -> Result<Self, LookupError> {
        if self.namespace_selector.is_some() && self.allowed_namespaces.is_some() {
            self.namespaces = Some(Namespaces::list(cluster)?.into());
        }
        Ok(self)
    }

    /// What `gateway` says to a namespace that asks for a hostname.
    pub fn consent(&self, gateway: &Gateway, namespace: &str, hostname: &Hostname) -> Consent {
        let is_unknown = namespace != gateway.namespace()
            && self.namespaces.as_ref().is_some_and(|all| !all.contains(namespace));
        match self.consent_to_keep(gateway, namespace, hostname) {
            consent if is_unknown => consent.min(Consent::NotSelected),
            consent => consent,
        }
    }

    /// The same for a hostname that it has already. A Namespace that is missing has not lost its
    /// labels: a restore or a sync from Git may be about to bring it back.
    pub fn consent_to_keep(
        &self,
        gateway: &Gateway,
        namespace: &str,
        hostname: &Hostname,
    ) -> Consent {
        match &self.allowed_namespaces {
            _ if namespace == gateway.namespace() => Consent::Granted,
            Some(allowed) if self.is_left_out(namespace) => {
                allowed.consent(namespace, hostname).min(Consent::NotSelected)
            }
            Some(allowed) => allowed.consent(namespace, hostname),
            None => Consent::Withheld,
        }
    }

    /// Whether the stored `route` of a Service in `namespace` has consent, or was there before any.
    pub fn keeps_service_route(&self, gateway: &Gateway, namespace: &str, route: &Route) -> bool {
        route.spec.hostnames().all(|it| self.consent_to_keep(gateway, namespace, &it).is_given())
            || (self.allowed_namespaces.is_none() && route.is_adopted())
    }

    /// How the hostnames of `namespace` are checked on `gateway`. `None` if they are not.
    pub fn enforcement(&self, gateway: &Gateway, namespace: &str) -> Option<Enforcement> {
        match (self.enforcement, &self.allowed_namespaces) {
            _ if namespace == gateway.namespace() => None,
            (Enforcement::All, _) => Some(Enforcement::All),
            (_, None) => None,
            (stated, Some(_)) => Some(if self.has_tenants() { stated } else { Enforcement::Warn }),
        }
    }

    pub fn has_tenants(&self) -> bool {
        self.allowed_namespaces.as_ref().is_some_and(|allowed| !allowed.is_empty())
    }

    /// Whether `namespace` is among `all`, and the selector matches it.
    pub fn is_tenant(&self, namespace: &str, all: &Namespaces) -> bool {
        let is_selected = |selector| all.matches(selector, namespace);
        all.contains(namespace) && self.namespace_selector.as_ref().is_none_or(is_selected)
    }

    /// Those for which an entry keeps `hostname` from `namespace`, if they are tenants.
    pub fn keepers<'a>(
        &'a self,
        namespace: &'a str,
        hostname: &'a Hostname,
    ) -> impl Iterator<Item = &'a str> {
        self.allowed_namespaces.iter().flat_map(|allowed| allowed.keepers(namespace, hostname))
    }

    /// Whether `namespace` has consent for `hostname` that is more than first come, first served.
    pub fn singles_out(&self, gateway: &Gateway, namespace: &str, hostname: &Hostname) -> bool {
        self.consent(gateway, namespace, hostname).is_given()
            && self
                .allowed_namespaces
                .as_ref()
                .is_some_and(|it| it.singles_out(namespace, hostname))
    }

    /// Whether the Namespace exists, and the selector does not match it.
    fn is_left_out(&self, namespace: &str) -> bool {
        let both = self.namespace_selector.as_ref().zip(self.namespaces.as_ref());
        both.is_some_and(|(selector, all)| {
            all.contains(namespace) && !all.matches(selector, namespace)
        })
    }

    /// `allowedNamespaceSelector` as it was written, for a message.
    pub fn selector_text(&self) -> String {
        self.namespace_selector.as_ref().map(LabelSelector::as_str).unwrap_or_default().into()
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
        let is_named = self.allowed_namespaces.as_ref().is_some_and(|it| it.names(namespace));
        namespace != gateway.namespace() && (!is_named || self.is_left_out(namespace))
    }

    /// Whether `httpsOnly` keeps the routes and ListenerSets of `namespace` off plain HTTP.
    pub fn forbids_plain_text(&self, gateway: &Gateway, namespace: &str) -> bool {
        self.https_only && namespace != gateway.namespace()
    }

    /// Whether no tenant but `namespace` can have consent for a name that overlaps `hostname`.
    pub fn has_no_rival(&self, namespace: &str, hostname: &Hostname) -> bool {
        self.allowed_namespaces.as_ref().is_none_or(|it| it.has_no_rival(namespace, hostname))
    }

    /// Whether the Gateway's owner lets `hostname` go to a listener that lacks its guards.
    pub fn waives_guards(&self, hostname: &Hostname) -> bool {
        self.detach_policies.iter().any(|waived| hostname.specificity_of(waived.as_str()).is_some())
    }

    pub(super) fn set(&mut self, choice: Choice) {
        match choice {
            Choice::Port(port) => self.port = port,
            Choice::AllowedNamespaces(allowed) => self.allowed_namespaces = Some(allowed),
            Choice::AllowedNamespaceSelector(selector) => self.namespace_selector = selector,
            Choice::AllowedIssuers(allowed) => self.allowed_issuers = allowed,
            Choice::EnforceHostnames(enforce) => self.enforcement = enforce.into(),
            Choice::TlsOptions(options) => self.tls_options = options,
            Choice::AllowedRoutes(routes) => self.allowed_routes = Some(routes),
            Choice::WaitForIssuance(wait) => self.wait_for_issuance = wait,
            Choice::MaxListenersPerNamespace(max) => self.max_listeners_per_namespace = max.into(),
            Choice::MaxNameLength(max) => self.max_name_length = max,
            Choice::Layout(layout) => self.layout = layout,
            Choice::Profile(profile) => self.profile = profile,
            Choice::ProtectRoutes(protect) => self.protect_routes = Some(protect),
            Choice::HttpsOnly(only) => self.https_only = only,
            Choice::AttachRoutes(attach) => self.attach_routes = attach,
            Choice::DetachPolicies(hostnames) => self.detach_policies = hostnames,
        }
    }
}
