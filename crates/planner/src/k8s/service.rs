//! What the planner reads of a Service.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::{
    cluster::{Cluster, LookupError, Within},
    json_peek,
    kind::Kind,
    metadata::Metadata,
    name::ObjectName,
};

const FIELDS: &[&str] = &["spec.ports.name", "spec.ports.port", "spec.type"];
/// Each is a request to the API server. A route with more Services costs one list.
const MAX_FETCHED: usize = 8;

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
        Kind::SERVICE.list(cluster, FIELDS).map(Self::by_name)
    }

    /// Those of `ids` that exist.
    pub fn find(
        ids: &BTreeSet<&ObjectName>,
        cluster: &dyn Cluster,
    ) -> Result<BTreeMap<ObjectName, Self>, LookupError> {
        if ids.len() > MAX_FETCHED {
            let is_wanted = |json: &str| ids.contains(&json_peek::id(json));
            return Kind::SERVICE.list_where(cluster, FIELDS, &is_wanted).map(Self::by_name);
        }
        let mut found = Vec::new();
        // A route may have any text for a name, and the name becomes a part of a URL.
        for id in ids.iter().filter(|id| id.is_valid()) {
            found.extend(Kind::SERVICE.find(cluster, (Within::Object(id), None), FIELDS)?);
        }
        Ok(Self::by_name(found))
    }

    fn by_name(all: Vec<Self>) -> BTreeMap<ObjectName, Self> {
        all.into_iter().map(|service| (service.metadata.id(), service)).collect()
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
