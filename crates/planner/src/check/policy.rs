//! Refuses bad settings before they are stored, since a policy server cannot start with them.

use serde_json::Value;

use crate::{
    config::Settings,
    diagnostic::Finding,
    k8s::{Cluster, Kind},
};

impl Kind {
    /// Kubewarden's kind, which has the settings.
    pub const POLICY: Self = Self {
        group: "policies.kubewarden.io",
        version: "v1",
        name: "ClusterAdmissionPolicy",
        plural: "clusteradmissionpolicies",
    };
}

/// The webhook must send only the policies that run this very module. Another release may know
/// settings that this one does not.
pub(super) fn check(policy: &Value, _: &Settings, _: &dyn Cluster) -> Vec<Finding> {
    let settings = policy.pointer("/spec/settings").unwrap_or(&Value::Null);
    Vec::from_iter(Settings::from_json(settings).err())
}
