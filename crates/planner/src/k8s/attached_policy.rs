//! A data plane's policy that attaches to a Gateway, a ListenerSet or one of their listeners, such as
//! Envoy Gateway's SecurityPolicy.

use serde::Deserialize;

use super::{
    cluster::{Cluster, LookupError},
    kind::Kind,
    metadata::Metadata,
    name::ObjectName,
    reference::Reference,
};

#[derive(Deserialize)]
pub(crate) struct AttachedPolicy {
    pub metadata: Metadata,
    spec: Spec,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    target_ref: Option<Reference>,
    target_refs: Option<Vec<Reference>>,
}

/// A Gateway or a ListenerSet, and the one listener of it that is meant, if any.
pub(crate) type PolicyTarget<'a> = (Kind, ObjectName, Option<&'a str>);

impl AttachedPolicy {
    pub fn list(kind: Kind, cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        let mut policies: Vec<Self> = kind.list(cluster, &["spec.targetRef", "spec.targetRefs"])?;
        policies.sort_by_cached_key(|policy| policy.metadata.id());
        Ok(policies)
    }

    /// Its targets that are no routes. Those follow their route to any listener.
    pub fn targets(&self) -> impl Iterator<Item = PolicyTarget<'_>> {
        let references = self.spec.target_ref.iter().chain(self.spec.target_refs.iter().flatten());
        references.filter_map(|reference| {
            [Kind::GATEWAY, Kind::LISTENER_SET].into_iter().find_map(|kind| {
                let parent = reference.parent(kind, &self.metadata.namespace)?;
                Some((kind, parent, reference.section_name.as_deref()))
            })
        })
    }
}
