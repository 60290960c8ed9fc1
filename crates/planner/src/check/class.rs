//! Guards a GatewayClass against being deleted while it is in use.

use serde_json::Value;

use crate::{
    config::Settings,
    diagnostic::{CheckFailure, Finding},
    k8s::{Cluster, Gateway, Kind, Metadata},
};

pub(super) fn check(class: &Value, _: &Settings, cluster: &dyn Cluster) -> Vec<Finding> {
    let class = Metadata::of(class).name;
    let all = match Gateway::list(cluster, |_| true) {
        Ok(gateways) => gateways.into_iter(),
        Err(error) => return vec![Finding::Unchecked { kind: Kind::GATEWAY, error }],
    };
    let gateways: Vec<_> = all.filter(|it| it.class == class).map(|it| it.id).collect();
    if gateways.is_empty() {
        return Vec::new();
    }
    vec![CheckFailure::GatewaysExist { class, gateways }.into()]
}
