//! What the planner reads of a ReferenceGrant.

use serde::Deserialize;

use crate::{
    cluster::{Cluster, LookupError, Query},
    gateway::Gateway,
    name::ObjectName,
};

/// A namespace's leave for objects of other namespaces to refer into it.
#[derive(Deserialize)]
pub(crate) struct ReferenceGrant {
    metadata: Metadata,
    spec: Spec,
}

#[derive(Deserialize)]
struct Metadata {
    namespace: String,
}

#[derive(Deserialize)]
struct Spec {
    from: Vec<Source>,
    to: Vec<Target>,
}

#[derive(Deserialize)]
struct Source {
    group: String,
    kind: String,
    namespace: String,
}

#[derive(Deserialize)]
struct Target {
    #[serde(default)]
    group: String,
    kind: String,
    name: Option<String>,
}

impl ReferenceGrant {
    /// Those that can be read; the others grant nothing.
    pub fn list(cluster: &impl Cluster) -> Result<Vec<Self>, LookupError> {
        let query = Query {
            // Older releases of Gateway API serve no `v1` of this kind.
            api_version: "gateway.networking.k8s.io/v1beta1",
            kind: "ReferenceGrant",
            selector: None,
            fields: &["spec.from", "spec.to"],
        };
        match query.run(cluster, |json| serde_json::from_str(json).ok()) {
            Err(LookupError::NotInstalled) => Ok(Vec::new()),
            listed => listed,
        }
    }

    pub fn covers(&self, gateway: &Gateway, secret: &ObjectName) -> bool {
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
