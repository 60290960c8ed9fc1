//! The JSON of a managed listener.
//!
//! It spells out each default of the CRD, so that it equals what the API server stores and the next
//! write finds nothing to change. Its keys are in the API server's order, so a stored listener that
//! nobody has edited is the same text.

use serde::Serialize;
use serde_json::Value;

use super::{
    namespace::{NAME_LABEL, NamespaceScope},
    reference::Reference,
};

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ManagedJson<'a> {
    allowed_routes: AllowedRoutes<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hostname: Option<&'a str>,
    name: &'a str,
    port: u16,
    protocol: &'static str,
    tls: Tls<'a>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Tls<'a> {
    certificate_refs: &'a [Reference],
    mode: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<&'a Value>,
}

#[derive(PartialEq, Serialize)]
struct AllowedRoutes<'a> {
    namespaces: Namespaces<'a>,
}

#[derive(PartialEq, Serialize)]
struct Namespaces<'a> {
    from: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<Selector<'a>>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
struct Selector<'a> {
    match_expressions: [Expression<'a>; 1],
}

#[derive(PartialEq, Serialize)]
struct Expression<'a> {
    key: &'static str,
    operator: &'static str,
    values: &'a [String],
}

impl<'a> ManagedJson<'a> {
    pub fn new(
        (name, hostname, port): (&'a str, Option<&'a str>, u16),
        (certificate_refs, options): (&'a [Reference], Option<&'a Value>),
        routes: &'a NamespaceScope,
    ) -> Self {
        let allowed_routes = AllowedRoutes { namespaces: Namespaces::of(routes) };
        let tls = Tls { certificate_refs, mode: "Terminate", options };
        Self { allowed_routes, hostname, name, port, protocol: "HTTPS", tls }
    }
}

impl<'a> Namespaces<'a> {
    /// A managed listener never selects by any other label than the name.
    fn of(scope: &'a NamespaceScope) -> Self {
        let (from, names) = match scope {
            NamespaceScope::All => ("All", None),
            NamespaceScope::Named(names) => ("Selector", Some(names)),
            _ => ("Same", None),
        };
        let selector = names.map(|values| Selector {
            match_expressions: [Expression { key: NAME_LABEL, operator: "In", values }],
        });
        Self { from, selector }
    }
}
