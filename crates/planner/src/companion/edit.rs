//! One write of one object.

use serde_json::{Value, json};

use super::GATEWAY_ANNOTATION;
use crate::{
    kind::Kind,
    metadata::{Metadata, Named},
    name::ObjectName,
};

/// An object to create, change or delete.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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

impl Edit {
    /// The Gateway for whose listeners the object in `json` was written, if it is the companion's.
    pub fn written_for(json: &str) -> Option<ObjectName> {
        serde_json::from_str::<Named>(json).ok()?.metadata.written_for(GATEWAY_ANNOTATION)
    }

    /// Gives the object `id`, which is `stored` unless it is new, the fields in `json`.
    pub(super) fn new(kind: Kind, id: ObjectName, stored: Option<&Metadata>, json: Value) -> Self {
        let version = stored.and_then(|stored| stored.resource_version.clone());
        let mut edit = Self { kind, id, version, json, owner: None };
        edit.set("", "apiVersion", kind.api_version().into());
        edit.set("", "kind", kind.name.into());
        edit.set("/metadata", "name", edit.id.name().into());
        edit.set("/metadata", "namespace", edit.id.namespace().into());
        edit.set("/metadata", "resourceVersion", edit.version.clone().into());
        // In a patch, `null` removes an annotation. A new object has none to remove.
        let annotations =
            edit.json.pointer_mut("/metadata/annotations").filter(|_| stored.is_none());
        if let Some(annotations) = annotations.and_then(Value::as_object_mut) {
            annotations.retain(|_, value| !value.is_null());
        }
        edit
    }

    pub(super) fn deletion(kind: Kind, stored: &Metadata) -> Self {
        let version = stored.resource_version.clone();
        Self { kind, id: stored.id(), version, json: Value::Null, owner: None }
    }

    /// So that a failure is told to that Service.
    pub(super) fn on_behalf_of(self, service: &ObjectName) -> Self {
        Self { owner: Some((Kind::SERVICE, service.clone())), ..self }
    }

    /// So that a failure is told to `owner`, and the garbage collector deletes the object with it.
    pub(super) fn owned_by(mut self, kind: Kind, owner: &ObjectName, uid: Option<&str>) -> Self {
        let reference = json!({
            "apiVersion": kind.api_version(),
            "kind": kind.name,
            "name": owner.name(),
            "uid": uid,
            "controller": true,
        });
        self.set("/metadata", "ownerReferences", json!([reference]));
        Self { owner: Some((kind, owner.clone())), ..self }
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
        let fields =
            |pointer| self.json.pointer(pointer).and_then(Value::as_object).into_iter().flatten();
        let owners = self.json.pointer("/metadata/ownerReferences");
        fields("/spec").all(|(key, value)| spec.get(key) == Some(value))
            && fields("/metadata/labels").all(|(key, value)| metadata.label(key) == value.as_str())
            && fields("/metadata/annotations")
                .all(|(key, value)| metadata.annotations.get(key) == value.as_str())
            && owners.is_none_or(|owners| *owners == metadata.owner_references)
    }

    fn set(&mut self, parent: &str, key: &str, value: Value) {
        if let Some(fields) = self.json.pointer_mut(parent).and_then(Value::as_object_mut) {
            fields.insert(key.into(), value);
        }
    }
}
