//! ReferenceGrants: which Secrets they open, and who is entitled to one.

use std::collections::BTreeSet;

use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use crate::{
    certificate::Certificate,
    cluster::{Cluster, LookupError},
    gateway::Gateway,
    glance,
    kind::Kind,
    name::ObjectName,
    naming,
    plan::Plan,
};

const FIELDS: &[&str] = &["spec.from", "spec.to"];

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
    /// Those that can be read as a `T`; the others grant nothing.
    pub fn list<T: DeserializeOwned>(cluster: &dyn Cluster) -> Result<Vec<T>, LookupError> {
        Kind::GRANT.list(cluster, FIELDS)
    }

    /// Those that could open any of `targets`.
    pub fn beside<'a>(
        targets: impl IntoIterator<Item = &'a ObjectName>,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Self>, LookupError> {
        let namespaces: BTreeSet<_> = targets.into_iter().map(ObjectName::namespace).collect();
        Kind::GRANT.list_where(cluster, FIELDS, &|it| namespaces.contains(&*glance::namespace(it)))
    }

    /// Opens one Secret to the Gateways in the namespace of `gateway`.
    pub fn spec(gateway: &ObjectName, secret: &ObjectName) -> Value {
        Self::opening("Secret", secret, Kind::GATEWAY, gateway.namespace())
    }

    /// The `spec` of a grant that [`Self::opens`] just this.
    pub fn opening(kind: &str, target: &ObjectName, source: Kind, namespace: &str) -> Value {
        json!({
            "from": [{ "group": source.group, "kind": source.name, "namespace": namespace }],
            "to": [{ "group": "", "kind": kind, "name": target.name() }],
        })
    }

    /// A grant for a person to apply. It lacks the companion's label, and so stays theirs.
    pub fn manifest(gateway: &ObjectName, certificate: &ObjectName, secret: &ObjectName) -> Value {
        let name = naming::grant_name(certificate, secret, gateway, |_| false);
        json!({
            "apiVersion": Kind::GRANT.api_version(),
            "kind": Kind::GRANT.name,
            "metadata": { "name": name, "namespace": secret.namespace() },
            "spec": Self::spec(gateway, secret),
        })
    }

    pub fn covers(&self, gateway: &Gateway, secret: &ObjectName) -> bool {
        self.opens("Secret", secret, Kind::GATEWAY, gateway.namespace())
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

/// Each foreign Certificate with a claim that has consent, and its own Secret. Never the Secret of
/// a held listener: a Gateway's creator can write any name there, and would get to read it.
pub(crate) fn entitled<'a>(
    gateway: &ObjectName,
    certificates: &'a [Certificate],
    plan: &Plan,
) -> Vec<(&'a Certificate, &'a ObjectName)> {
    let claims = plan.accepted.iter().filter(|claim| claim.needs_grant(gateway) && !claim.adopted);
    let entitled: BTreeSet<_> = claims.map(|claim| &claim.certificate).collect();
    (certificates.iter().filter(|certificate| entitled.contains(&certificate.id)))
        .filter_map(|certificate| Some((certificate, &certificate.request.as_ref().ok()?.secret)))
        .collect()
}
