//! The `metadata` of a stored object.

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{
    annotation::Annotations,
    kind::Kind,
    labels::{NAME, OWNER_LABEL},
    lenient,
    name::ObjectName,
    string_map::StringMap,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Metadata {
    pub name: String,
    pub namespace: String,
    pub uid: Option<String>,
    pub resource_version: Option<String>,
    pub creation_timestamp: Option<String>,
    deletion_timestamp: Option<String>,
    labels: Option<StringMap>,
    pub annotations: Annotations,
    pub owner_references: Option<Box<[OwnerReference]>>,
    pub generation: Option<i64>,
    pub finalizers: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct OwnerReference {
    pub api_version: String,
    pub kind: String,
    pub name: String,
    pub uid: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controller: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block_owner_deletion: Option<bool>,
}

/// An object of which nothing else is read.
#[derive(Deserialize)]
pub(crate) struct Named {
    pub metadata: Metadata,
}

/// An object with its `spec` as it is written.
#[derive(Deserialize)]
pub(crate) struct Stored {
    pub metadata: Metadata,
    #[serde(default)]
    pub spec: Value,
}

impl OwnerReference {
    /// Whether it is the one with which cert-manager marks the Certificate of an Ingress.
    pub fn is_controlling_ingress(&self) -> bool {
        self.controller == Some(true)
            && self.kind == Kind::INGRESS.name
            && self.api_version == Kind::INGRESS.api_version()
    }
}

impl Stored {
    pub fn typed_spec<T: DeserializeOwned + Default>(&self) -> T {
        lenient::parse(&self.spec)
    }
}

impl Metadata {
    /// That of `object`, or an empty one if it is malformed.
    pub fn of(object: &Value) -> Self {
        lenient::field(object, "metadata")
    }

    pub fn id(&self) -> ObjectName {
        ObjectName::new(&self.namespace, &self.name)
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.as_ref()?.get(key)
    }

    pub fn is_terminating(&self) -> bool {
        self.deletion_timestamp.is_some()
    }

    /// Sorts as Gateway API settles conflicts: the older first, then by name. An object with no
    /// timestamp is not stored yet, and so the youngest.
    pub fn seniority(&self) -> impl Ord + use<> {
        (self.creation_timestamp.is_none(), self.creation_timestamp.clone(), self.id())
    }

    /// The object that `annotation` names, if this one has the companion's label.
    pub fn written_for(&self, annotation: &str) -> Option<ObjectName> {
        let is_ours = self.label(OWNER_LABEL) == Some(NAME);
        ObjectName::parse(self.annotations.get(annotation)?).filter(|_| is_ours)
    }
}
