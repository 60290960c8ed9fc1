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
    pub resource_version: Option<String>,
    deletion_timestamp: Option<String>,
    labels: Option<BTreeMap<String, String>>,
    pub annotations: Annotations,
    pub owner_references: Value,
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

    /// The object that `annotation` names, if this one has the companion's label.
    pub fn written_for(&self, annotation: &str) -> Option<ObjectName> {
        let is_ours = self.label(OWNER_LABEL) == Some(NAME);
        ObjectName::parse(self.annotations.get(annotation)?).filter(|_| is_ours)
    }
}
