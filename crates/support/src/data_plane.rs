//! What a Gateway's controller says of the Secrets of its listeners.

use gateway_cert_planner::{Kind, ObjectName};
use serde_json::{Value, json};

use crate::{
    FakeCluster,
    objects::{id, listeners, text},
};

/// Gives `infra/edge` an address, and each of its listeners the condition `ResolvedRefs`.
pub fn report_secrets(cluster: &mut FakeCluster, exists: &dyn Fn(&ObjectName) -> bool) {
    let report = |listener: &Value| {
        let reference = &listener["tls"]["certificateRefs"][0];
        let secret = ObjectName::new(
            reference["namespace"].as_str().unwrap_or("infra"),
            text(&reference["name"]),
        );
        let status = if reference.is_null() || exists(&secret) { "True" } else { "False" };
        json!({ "name": listener["name"], "conditions": [{ "type": "ResolvedRefs", "status": status }] })
    };
    let Some(gateway) = cluster.get(Kind::GATEWAY, &id("infra/edge")) else { return };
    let status = json!({ "addresses": [{ "value": "192.0.2.1" }], "listeners": listeners(gateway).iter().map(report).collect::<Value>() });
    cluster.patch(Kind::GATEWAY, &id("infra/edge"), &json!({ "status": status }));
}
