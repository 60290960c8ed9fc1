//! ListenerSets: listeners that join a Gateway from objects of their own.

use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};

use super::{
    cluster::{Cluster, LookupError, Within},
    kind::Kind,
    labels::{CERTIFICATE_ANNOTATION, GATEWAY_ANNOTATION, IGNORE_LISTENERS, NAME, OWNER_LABEL},
    listener::Listener,
    metadata::Metadata,
    name::ObjectName,
    reference::Reference,
    section::Section,
    selector::LabelSelector,
};

const FIELDS: &[&str] = &["spec.listeners", "spec.parentRef"];

/// A ListenerSet, stored or planned.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ListenerSet {
    pub id: ObjectName,
    /// The Certificate that the companion writes it for. Anyone who may write a ListenerSet can
    /// claim this, so it must never win a tenant more than that ListenerSet has.
    pub certificate: Option<ObjectName>,
    pub listeners: Vec<Listener>,
}

/// The listeners wait undecoded, since most are another Gateway's.
#[derive(Deserialize)]
pub(crate) struct StoredSet {
    pub metadata: Metadata,
    spec: Spec,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    parent_ref: Box<RawValue>,
    listeners: Box<RawValue>,
}

impl StoredSet {
    pub fn list(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        Kind::LISTENER_SET.list(cluster, FIELDS)
    }

    /// Those in `namespace`.
    pub fn list_in(namespace: &str, cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        Kind::LISTENER_SET.find(cluster, (Within::Namespace(namespace), None), FIELDS)
    }

    /// Those without the companion's label.
    pub fn list_by_hand(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        let selector = LabelSelector::not_ours();
        Kind::LISTENER_SET.find(cluster, (Within::Cluster, Some(&selector)), FIELDS)
    }

    pub fn from_json(json: &Value) -> Option<Self> {
        serde_json::from_str(&json.to_string()).ok()
    }

    /// Those that the companion wrote for `gateway`, in order of name, admitted or not.
    pub fn ours(gateway: &ObjectName, cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        let mut ours = Self::list(cluster)?;
        ours.retain(|set| set.is_written_for(gateway));
        ours.sort_by_cached_key(|set| set.metadata.id());
        Ok(ours)
    }

    pub fn spec(&self) -> Value {
        json!({ "parentRef": self.spec.parent_ref, "listeners": self.spec.listeners })
    }

    pub fn gateway(&self) -> Option<ObjectName> {
        serde_json::from_str::<Reference>(self.spec.parent_ref.get())
            .ok()?
            .parent(Kind::GATEWAY, &self.metadata.namespace)
    }

    pub fn is_written_for(&self, gateway: &ObjectName) -> bool {
        self.metadata.written_for(GATEWAY_ANNOTATION).as_ref() == Some(gateway)
    }

    pub fn read(&self, gateway: &ObjectName) -> ListenerSet {
        let certificate = self.metadata.written_for(CERTIFICATE_ANNOTATION);
        let is_beside =
            |certificate: &ObjectName| certificate.namespace() == self.metadata.namespace;
        let listeners = serde_json::from_str::<Vec<_>>(self.spec.listeners.get())
            .and_then(|all| all.into_iter().map(Listener::parse).collect());
        let listeners: Vec<_> = listeners.unwrap_or_default();
        ListenerSet {
            id: self.metadata.id(),
            certificate: certificate.filter(|it| is_beside(it) && self.is_written_for(gateway)),
            // A manifest lacks the defaults that a stored one has.
            listeners: listeners.iter().map(Listener::with_defaults).collect(),
        }
    }
}

impl ListenerSet {
    /// `sorted` is in order of name.
    pub fn find<'a>(sorted: &'a [Self], id: &ObjectName) -> Option<&'a Self> {
        sorted.get(sorted.binary_search_by(|set| set.id.cmp(id)).ok()?)
    }

    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> + Clone {
        Section::all(Kind::LISTENER_SET, &self.id, &self.listeners)
    }

    /// With no owner, which only a stored Certificate can be.
    pub fn manifest(&self, gateway: &ObjectName) -> Value {
        let names: Vec<_> = self.listeners.iter().map(Listener::name).collect();
        json!({
            "apiVersion": Kind::LISTENER_SET.api_version(),
            "kind": Kind::LISTENER_SET.name,
            "metadata": {
                "name": self.id.name(),
                "namespace": self.id.namespace(),
                "labels": { OWNER_LABEL: NAME },
                "annotations": {
                    GATEWAY_ANNOTATION: gateway.as_str(),
                    CERTIFICATE_ANNOTATION: self.certificate.as_ref().map(ObjectName::as_str),
                    // cert-manager applies a Gateway's issuer annotation to its ListenerSets too.
                    IGNORE_LISTENERS: names.join(","),
                },
            },
            "spec": {
                "parentRef": {
                    "group": Kind::GATEWAY.group,
                    "kind": Kind::GATEWAY.name,
                    "namespace": gateway.namespace(),
                    "name": gateway.name(),
                },
                "listeners": self.listeners,
            },
        })
    }
}
