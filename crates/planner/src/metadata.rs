//! The `metadata` of a stored object.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::{
    annotation::Annotations,
    companion::{NAME, OWNER_LABEL},
    name::ObjectName,
};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Metadata {
    pub name: String,
    pub namespace: String,
    pub uid: Option<String>,
    pub resource_version: Option<String>,
    creation_timestamp: Option<String>,
    deletion_timestamp: Option<String>,
    labels: Option<BTreeMap<String, String>>,
    pub annotations: Annotations,
    pub owner_references: Value,
    pub finalizers: Option<Vec<String>>,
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

impl Metadata {
    pub fn id(&self) -> ObjectName {
        ObjectName::new(&self.namespace, &self.name)
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.as_ref()?.get(key).map(String::as_str)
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
