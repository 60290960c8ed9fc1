//! One write of one object.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::grace::GracePeriods;
use crate::k8s::{
    GATEWAY_ANNOTATION, Kind, Metadata, Named, ObjectName, OwnerReference, claiming_object, lenient,
};

/// An object of any kind.
pub type ObjectRef = (Kind, ObjectName);

/// An object to create, change or delete.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    /// Its kind.
    pub kind: Kind,
    /// Its own name.
    pub id: ObjectName,
    /// The `resourceVersion` at which it was seen to be ours, or `None` if it is to be created. A
    /// request must be conditional on that, since the object may have changed hands.
    pub version: Option<String>,
    /// What to create, or to merge into the stored object. `null` for a deletion.
    pub json: Value,
    /// The Certificate or Service that it is written for.
    owner: Option<(Kind, ObjectName)>,
}

/// An edit that waits for its turn. As text its JSON takes a tenth of the memory, and one pass can
/// have a ListenerSet to write for each of thousands of Certificates.
#[derive(Clone, Debug)]
pub(super) struct PackedEdit {
    /// Without its `json`.
    edit: Edit,
    json: Box<str>,
}

/// The part of an edit's `metadata` that is compared with the stored object.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MetadataPatch {
    labels: BTreeMap<String, Option<String>>,
    annotations: BTreeMap<String, Option<String>>,
    owner_references: Option<Vec<OwnerReference>>,
}

impl Edit {
    /// Whether it deletes the object.
    pub fn is_deletion(&self) -> bool {
        self.json.is_null()
    }

    /// Whether it makes a new object.
    pub fn is_creation(&self) -> bool {
        self.version.is_none()
    }

    /// The namespace of the Certificates or the Service that it is written for.
    pub fn written_for_namespace(&self) -> &str {
        self.owner.as_ref().map_or(&self.id, |(_, owner)| owner).namespace()
    }

    /// The Gateway for whose listeners the object in `json` was written, if it is the companion's.
    pub fn written_for(json: &str) -> Option<ObjectName> {
        serde_json::from_str::<Named>(json).ok()?.metadata.written_for(GATEWAY_ANNOTATION)
    }

    /// Gives the object `id`, which is `stored` unless it is new, the fields in `json`.
    pub(crate) fn new(kind: Kind, id: ObjectName, stored: Option<&Metadata>, json: Value) -> Self {
        let version = stored.and_then(|stored| stored.resource_version.clone());
        let mut edit = Self { kind, id, version, json, owner: None };
        insert(Some(&mut edit.json), "apiVersion", kind.api_version().into());
        insert(Some(&mut edit.json), "kind", kind.name.into());
        edit.set_metadata("name", edit.id.name().into());
        edit.set_metadata("namespace", edit.id.namespace().into());
        edit.set_metadata("resourceVersion", edit.version.clone().into());
        // In a patch, `null` removes a label or an annotation. A new object has none to remove.
        for pointer in ["/metadata/labels", "/metadata/annotations"] {
            if let (None, Some(Value::Object(entries))) = (stored, edit.json.pointer_mut(pointer)) {
                entries.retain(|_, value| !value.is_null());
            }
        }
        edit
    }

    pub(super) fn deletion(kind: Kind, stored: &Metadata) -> Self {
        let version = stored.resource_version.clone();
        Self { kind, id: stored.id(), version, json: Value::Null, owner: None }
    }

    /// Keeps the garbage collector from an object that is to outlast its owner. `None` if it has none.
    pub(super) fn disowning(kind: Kind, stored: &Metadata) -> Option<Self> {
        stored.owner_references.as_ref()?.first()?;
        let json = json!({ "metadata": { "ownerReferences": [] } });
        Some(Self::new(kind, stored.id(), Some(stored), json))
    }

    /// So that a failure is reported to that Service.
    pub(super) fn on_behalf_of(self, service: &ObjectName) -> Self {
        Self { owner: Some((Kind::SERVICE, service.clone())), ..self }
    }

    /// For an object in the Gateway's namespace that depends on those of `namespace`.
    pub(super) fn for_namespace(self, namespace: &str) -> Self {
        Self { owner: Some((Kind::NAMESPACE, ObjectName::new(namespace, ""))), ..self }
    }

    /// So that a failure is reported to the first of `owners`, which are Certificates or routes with
    /// their own Secrets, and the garbage collector deletes the object after the last.
    pub(super) fn owned_by_claimants(
        self,
        owners: &[(&ObjectName, Option<&str>)],
        grace: &GracePeriods,
    ) -> Self {
        let owner = owners.first().map(|&(id, _)| (Kind::CERTIFICATE, id.clone()));
        Self {
            owner,
            ..self.with_owners(owners.iter().map(|&(id, uid)| (claiming_object(id), uid)), grace)
        }
    }

    /// The same for one Service.
    pub(super) fn owned_by_service(self, service: &Metadata, grace: &GracePeriods) -> Self {
        let owner = ((Kind::SERVICE, service.id()), service.uid.as_deref());
        self.with_owners([owner].into_iter(), grace).on_behalf_of(&service.id())
    }

    /// The garbage collector would not wait for a grace period, so under one there is no reference.
    fn with_owners<'a>(
        mut self,
        owners: impl Iterator<Item = (ObjectRef, Option<&'a str>)>,
        grace: &GracePeriods,
    ) -> Self {
        let reference =
            |(index, ((kind, owner), uid)): (_, (ObjectRef, Option<&str>))| OwnerReference {
                api_version: kind.api_version(),
                kind: kind.name.into(),
                name: owner.name().into(),
                uid: uid.map(String::from),
                controller: (index == 0).then_some(true),
                block_owner_deletion: None,
            };
        let references = owners.enumerate().filter(|_| !grace.is_set()).map(reference);
        self.set_metadata("ownerReferences", json!(references.collect::<Vec<_>>()));
        self
    }

    pub(super) fn certificate(&self) -> Option<&ObjectName> {
        self.owner_of(Kind::CERTIFICATE)
    }

    pub(super) fn service(&self) -> Option<&ObjectName> {
        self.owner_of(Kind::SERVICE)
    }

    fn owner_of(&self, kind: Kind) -> Option<&ObjectName> {
        self.owner.as_ref().filter(|(own, _)| *own == kind).map(|(_, owner)| owner)
    }

    /// Whether merging it into the object with these would change nothing.
    pub(super) fn is_done_in(&self, metadata: &Metadata, spec: &Value) -> bool {
        let mut fields =
            self.json.get("spec").and_then(Value::as_object).into_iter().flat_map(Map::iter);
        fields.all(|(key, value)| spec.get(key) == Some(value))
            && self.is_done_in_metadata(metadata)
    }

    pub(super) fn is_done_in_metadata(&self, metadata: &Metadata) -> bool {
        let patch: MetadataPatch = lenient::field(&self.json, "metadata");
        patch.labels.iter().all(|(key, value)| metadata.label(key) == value.as_deref())
            && (patch.annotations.iter())
                .all(|(key, value)| metadata.annotations.get(key) == value.as_deref())
            && (patch.owner_references)
                .is_none_or(|owners| owners == metadata.owner_references.as_deref().unwrap_or(&[]))
    }

    fn set_metadata(&mut self, key: &str, value: Value) {
        insert(self.json.get_mut("metadata"), key, value);
    }
}

impl PackedEdit {
    pub fn new(mut edit: Edit) -> Self {
        Self { json: edit.json.take().to_string().into(), edit }
    }

    pub fn id(&self) -> &ObjectName {
        &self.edit.id
    }

    pub fn is_creation(&self) -> bool {
        self.edit.is_creation()
    }

    /// `None` if the JSON is nested too deep to be read back, which no API server would take either.
    pub fn unpack(&self) -> Option<Edit> {
        Some(Edit { json: serde_json::from_str(&self.json).ok()?, ..self.edit.clone() })
    }
}

fn insert(object: Option<&mut Value>, key: &str, value: Value) {
    if let Some(fields) = object.and_then(Value::as_object_mut) {
        fields.insert(key.into(), value);
    }
}
