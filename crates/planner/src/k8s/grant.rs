//! ReferenceGrants: which Secrets and Services they open, and to whom.

use std::collections::HashSet;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{
    cluster::{Cluster, LookupError},
    json_peek,
    kind::Kind,
    name::ObjectName,
    reference::SECRET,
};

const FIELDS: &[&str] = &["spec.from", "spec.to"];

/// A namespace's permission for objects of other namespaces to refer into it.
#[derive(Deserialize)]
pub(crate) struct ReferenceGrant {
    metadata: Metadata,
    spec: GrantSpec,
}

#[derive(Deserialize)]
struct Metadata {
    namespace: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct GrantSpec {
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
    /// Those that can be read as a `T`; the others grant nothing.
    pub fn list<T: DeserializeOwned>(cluster: &dyn Cluster) -> Result<Vec<T>, LookupError> {
        Kind::GRANT.list(cluster, FIELDS)
    }

    pub fn namespace(&self) -> &str {
        &self.metadata.namespace
    }

    /// Those that could open any of `targets`.
    pub fn beside<'a>(
        targets: impl IntoIterator<Item = &'a ObjectName>,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Self>, LookupError> {
        let namespaces: HashSet<_> = targets.into_iter().map(ObjectName::namespace).collect();
        Kind::GRANT
            .list_where(cluster, FIELDS, &|it| namespaces.contains(&*json_peek::namespace(it)))
    }

    /// Opens one Secret to the Gateways in the namespace of `gateway`.
    pub fn spec(gateway: &ObjectName, secret: &ObjectName) -> Value {
        Self::opening(SECRET, secret, Kind::GATEWAY, gateway.namespace())
    }

    /// The `spec` of a grant that [`Self::opens`] just this.
    pub fn opening(kind: &str, target: &ObjectName, source: Kind, namespace: &str) -> Value {
        json!({
            "from": [{ "group": source.group, "kind": source.name, "namespace": namespace }],
            "to": [{ "group": "", "kind": kind, "name": target.name() }],
        })
    }

    pub fn covers(&self, gateway: &ObjectName, secret: &ObjectName) -> bool {
        self.opens(SECRET, secret, Kind::GATEWAY, gateway.namespace())
    }

    /// Whether it opens `target`, an object of a core kind, to each `source` in `namespace`.
    pub fn opens(&self, kind: &str, target: &ObjectName, source: Kind, namespace: &str) -> bool {
        let is_source = |from: &Source| {
            from.group == source.group && from.kind == source.name && from.namespace == namespace
        };
        let is_target = |to: &Target| {
            to.group.is_empty()
                && to.kind == kind
                && to.name.as_deref().is_none_or(|name| name == target.name())
        };
        self.metadata.namespace == target.namespace()
            && self.spec.from.iter().any(is_source)
            && self.spec.to.iter().any(is_target)
    }
}

impl GrantSpec {
    /// The name in its first target, if that is a `kind`. The companion's grants have one target.
    pub fn target(&self, kind: &str) -> Option<&str> {
        self.to.first().filter(|to| to.kind == kind)?.name.as_deref()
    }
}
