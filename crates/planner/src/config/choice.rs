//! Each option: its name as a setting and as an annotation, and how its value is read.

use std::sync::Arc;

use serde_json::Value;

use super::{
    allowed_issuers::AllowedIssuers, allowed_namespaces::AllowedNamespaces,
    allowed_routes::AllowedRoutes, layout::Layout, profile::Profile, tls_options, value,
};
use crate::k8s::{BadValue, Hostname, LabelSelector, MANAGED_PREFIX, MAX_SUBDOMAIN, annotation};

/// Room for the prefix, one character of the Certificate's name, a dash and a hash of eight digits.
const MIN_NAME_LENGTH: usize = MANAGED_PREFIX.len() + 10;

/// One option as one layer sets it.
#[derive(Clone, Debug)]
pub(crate) enum Choice {
    Port(u16),
    AllowedNamespaces(AllowedNamespaces),
    AllowedNamespaceSelector(Option<LabelSelector>),
    AllowedIssuers(AllowedIssuers),
    EnforceHostnames(bool),
    AllowedRoutes(AllowedRoutes),
    TlsOptions(Option<Arc<Value>>),
    WaitForIssuance(bool),
    MaxListenersPerNamespace(u16),
    MaxNameLength(usize),
    Layout(Layout),
    Profile(&'static Profile),
    ProtectRoutes(bool),
    HttpsOnly(bool),
    /// Only a setting, since it needs a policy that may mutate routes.
    AttachRoutes(bool),
    /// Only an annotation, so that no setting waives a guard for every Gateway.
    DetachPolicies(Vec<Hostname>),
}

/// What an option is called in each kind of layer, and how its value is read.
pub(super) struct Definition {
    pub setting: &'static str,
    pub annotation: &'static str,
    pub parse: fn(&Value) -> Result<Choice, BadValue>,
}

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        setting: "port",
        annotation: annotation::PORT,
        parse: |v| value::number(v, 1..=u16::MAX).map(Choice::Port),
    },
    Definition {
        setting: "allowedNamespaces",
        annotation: annotation::ALLOWED_NAMESPACES,
        parse: |v| AllowedNamespaces::parse(v).map(Choice::AllowedNamespaces),
    },
    Definition {
        setting: "allowedNamespaceSelector",
        annotation: "allowed-namespace-selector",
        parse: |v| value::selector(v).map(Choice::AllowedNamespaceSelector),
    },
    Definition {
        setting: "allowedIssuers",
        annotation: annotation::ALLOWED_ISSUERS,
        parse: |v| AllowedIssuers::parse(v).map(Choice::AllowedIssuers),
    },
    Definition {
        setting: "enforceHostnames",
        annotation: "enforce-hostnames",
        parse: |v| value::boolean(v).map(Choice::EnforceHostnames),
    },
    Definition {
        setting: "allowedRoutes",
        annotation: annotation::ALLOWED_ROUTES,
        parse: |v| AllowedRoutes::parse(v).map(Choice::AllowedRoutes),
    },
    Definition {
        setting: "tlsOptions",
        annotation: annotation::TLS_OPTIONS,
        parse: |v| tls_options::parse(v).map(Choice::TlsOptions),
    },
    Definition {
        setting: "waitForIssuance",
        annotation: "wait-for-issuance",
        parse: |v| value::boolean(v).map(Choice::WaitForIssuance),
    },
    Definition {
        setting: "maxListenersPerNamespace",
        annotation: annotation::MAX_LISTENERS_PER_NAMESPACE,
        parse: |v| value::number(v, 0..=u16::MAX).map(Choice::MaxListenersPerNamespace),
    },
    Definition {
        setting: "maxNameLength",
        annotation: "max-name-length",
        parse: |v| value::number(v, MIN_NAME_LENGTH..=MAX_SUBDOMAIN).map(Choice::MaxNameLength),
    },
    Definition {
        setting: "layout",
        annotation: annotation::LAYOUT,
        parse: |v| Layout::parse(v).map(Choice::Layout),
    },
    Definition {
        setting: "profile",
        annotation: "profile",
        parse: |v| Profile::parse(v).map(Choice::Profile),
    },
    Definition {
        setting: "protectRoutes",
        annotation: "protect-routes",
        parse: |v| value::boolean(v).map(Choice::ProtectRoutes),
    },
    Definition {
        setting: "httpsOnly",
        annotation: annotation::HTTPS_ONLY,
        parse: |v| value::boolean(v).map(Choice::HttpsOnly),
    },
];
