//! What the planner reads of a ReferenceGrant.

use serde::{Deserialize, de::DeserializeOwned};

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
    /// Older releases of Gateway API serve no `v1` of this kind.
    pub const API_VERSION: &str = "gateway.networking.k8s.io/v1beta1";
    pub const KIND: &str = "ReferenceGrant";

    /// Those that can be read as a `T`; the others grant nothing.
    pub fn list<T: DeserializeOwned>(cluster: &impl Cluster) -> Result<Vec<T>, LookupError> {
        let fields = &["spec.from", "spec.to"];
        let query =
            Query { api_version: Self::API_VERSION, kind: Self::KIND, selector: None, fields };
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
