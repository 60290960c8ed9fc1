//! Keeps Gardener's extension for Envoy Gateway to Shoots that are for evaluation.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    config::Settings,
    diagnostic::{CheckFailure, Finding},
    k8s::{Cluster, Kind, lenient},
};

pub(super) const SHOOT: Kind =
    Kind { group: "core.gardener.cloud", version: "v1beta1", name: "Shoot", plural: "shoots" };

#[derive(Default, Deserialize)]
struct Spec {
    purpose: Option<String>,
    extensions: Option<Vec<Extension>>,
}

#[derive(Deserialize)]
struct Extension {
    r#type: Option<String>,
    disabled: Option<bool>,
}

pub(super) fn check(shoot: &Value, _: &Settings, _: &dyn Cluster) -> Vec<Finding> {
    let Spec { purpose, extensions } = lenient::field(shoot, "spec");
    let is_enabled =
        |it: &Extension| it.r#type.as_deref() == Some("envoy-gateway") && it.disabled != Some(true);
    if purpose.as_deref() == Some("evaluation") || !extensions.iter().flatten().any(is_enabled) {
        return Vec::new();
    }
    vec![CheckFailure::PurposeNotAllowed.into()]
}
