//! What the planner reads of a Service.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{
    cluster::{Cluster, LookupError},
    kind::Kind,
    metadata::Metadata,
    name::ObjectName,
};

#[derive(Deserialize)]
pub(crate) struct Service {
    pub metadata: Metadata,
    #[serde(default)]
    spec: Spec,
}

#[derive(Default, Deserialize)]
struct Spec {
    r#type: Option<String>,
    ports: Option<Vec<Port>>,
}

#[derive(Deserialize)]
pub(crate) struct Port {
    pub name: Option<String>,
    pub port: u16,
}

impl Service {
    pub fn list(cluster: &dyn Cluster) -> Result<BTreeMap<ObjectName, Self>, LookupError> {
        Self::list_where(cluster, &|_| true)
    }

    /// Those whose JSON `is_wanted`.
    pub fn list_where(
        cluster: &dyn Cluster,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<BTreeMap<ObjectName, Self>, LookupError> {
        let fields = &["spec.ports.name", "spec.ports.port", "spec.type"];
        let all = Kind::SERVICE.list_where::<Self>(cluster, fields, is_wanted)?.into_iter();
        Ok(all.map(|service| (service.metadata.id(), service)).collect())
    }

    pub fn ports(&self) -> &[Port] {
        self.spec.ports.as_deref().unwrap_or_default()
    }

    /// An alias for an outside name need not list its ports.
    pub fn has_port(&self, port: u16) -> bool {
        self.spec.r#type.as_deref() == Some("ExternalName")
            || self.ports().iter().any(|own| own.port == port)
    }
}
