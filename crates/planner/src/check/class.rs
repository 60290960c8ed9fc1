//! Guards a GatewayClass against being deleted while it is in use.

use serde_json::Value;

use crate::{
    cluster::Cluster,
    finding::{Finding, Remark},
    gateway::Gateway,
    kind::Kind,
    options::Settings,
};

const MAX_NAMED: usize = 5;

pub(super) fn faults(class: &Value, _: &Settings, cluster: &dyn Cluster) -> Vec<Finding> {
    let name = class.pointer("/metadata/name").and_then(Value::as_str).unwrap_or_default();
    let mut users = match Gateway::list(cluster, |_| true) {
        Ok(gateways) => gateways,
        Err(error) => return vec![Finding::Unchecked { kind: Kind::GATEWAY, error }],
    };
    users.retain(|gateway| gateway.class == name);
    let named: Vec<_> = users.iter().take(MAX_NAMED).map(|gateway| gateway.id.as_str()).collect();
    let named = match users.len() {
        0 => return Vec::new(),
        1..=MAX_NAMED => named.join(", "),
        all => format!("{} and {} more", named.join(", "), all - MAX_NAMED),
    };
    let template =
        "GatewayClass {} is used by {}. Delete those Gateways first, or change their class.";
    vec![Remark::finding("GatewaysExist", template, &[name, &named])]
}
