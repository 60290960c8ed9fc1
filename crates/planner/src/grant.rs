//! What the planner reads of a ReferenceGrant.

use serde::Deserialize;

use crate::{cluster::Query, gateway::Gateway, name::ObjectName};

/// A namespace's leave for objects of other namespaces to refer into it.
#[derive(Clone, Debug, Deserialize)]
pub struct ReferenceGrant {
    metadata: Metadata,
    spec: Spec,
}

#[derive(Clone, Debug, Deserialize)]
struct Metadata {
    namespace: String,
}

#[derive(Clone, Debug, Deserialize)]
struct Spec {
    from: Vec<Source>,
    to: Vec<Target>,
}

#[derive(Clone, Debug, Deserialize)]
struct Source {
    group: String,
    kind: String,
    namespace: String,
}

#[derive(Clone, Debug, Deserialize)]
struct Target {
    #[serde(default)]
    group: String,
    kind: String,
    name: Option<String>,
}

impl ReferenceGrant {
    /// What to list. Older releases of Gateway API serve no `v1` of this kind.
    pub const QUERY: Query = Query {
        api_version: "gateway.networking.k8s.io/v1beta1",
        kind: "ReferenceGrant",
        fields: &["spec.from", "spec.to"],
    };

    /// Reads one item of a list. One that cannot be read grants nothing.
    pub fn from_json(json: &str) -> Option<Self> {
        serde_json::from_str(json).ok()
    }

    pub(crate) fn covers(&self, gateway: &Gateway, secret: &ObjectName) -> bool {
        let is_gateway = |from: &Source| {
            from.group == Gateway::GROUP
                && from.kind == Gateway::KIND
                && from.namespace == gateway.namespace()
        };
        let is_secret = |to: &Target| {
            to.group.is_empty()
                && to.kind == "Secret"
                && to.name.as_deref().is_none_or(|name| name == secret.name())
        };
        self.metadata.namespace == secret.namespace()
            && self.spec.from.iter().any(is_gateway)
            && self.spec.to.iter().any(is_secret)
    }
}
