//! Keeps Gardener's extension for Envoy Gateway to Shoots that are for evaluation.

use serde_json::Value;

use crate::{
    cluster::Cluster,
    finding::{Finding, Remark},
    kind::Kind,
    options::Settings,
};

pub(super) const KIND: Kind =
    Kind { group: "core.gardener.cloud", version: "v1beta1", name: "Shoot", plural: "shoots" };

pub(super) fn faults(shoot: &Value, _: &Settings, _: &dyn Cluster) -> Vec<Finding> {
    let extensions = shoot.pointer("/spec/extensions").and_then(Value::as_array);
    let is_enabled = |it: &Value| it["type"] == "envoy-gateway" && it["disabled"] != true;
    let is_evaluation = shoot.pointer("/spec/purpose").is_some_and(|it| it == "evaluation");
    if is_evaluation || !extensions.into_iter().flatten().any(is_enabled) {
        return Vec::new();
    }
    let template = "the extension envoy-gateway is only for Shoots whose spec.purpose is evaluation. \
                    Change the purpose, or disable the extension.";
    vec![Remark::finding("PurposeNotAllowed", template, &[])]
}
