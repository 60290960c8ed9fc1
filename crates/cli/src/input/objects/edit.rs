//! Does to the objects what an API server or cert-manager would.

use std::collections::BTreeMap;

use gateway_cert_planner::{Kind, ObjectName};
use serde_json::{Value, json};

use super::{Object, Objects};

/// The stored Gateway under each one that a manifest brings, or `None` if it is new.
pub type Replaced = BTreeMap<ObjectName, Option<Value>>;

impl Objects {
    /// Replaces each object that `manifests` has, as `kubectl replace` would, and adds the rest.
    pub fn apply(&mut self, manifests: Self) -> Replaced {
        let mut replaced = Replaced::new();
        for (kind, manifests) in manifests.0 {
            let Some(Ok(stored)) = self.0.get_mut(kind) else { continue };
            for (id, mut manifest) in manifests.into_iter().flatten() {
                let old = stored.remove(&id).map(|old| old.json);
                keep_what_the_server_owns(&mut manifest.json, old.as_ref().unwrap_or(&Value::Null));
                if kind == Kind::GATEWAY.name {
                    replaced.insert(id.clone(), old);
                }
                stored.insert(id, manifest);
            }
        }
        replaced
    }

    /// Makes each Certificate Ready.
    pub fn issue(&mut self) {
        let certificates = self.0.get_mut(Kind::CERTIFICATE.name).into_iter().flatten();
        for Object { json, .. } in certificates.flat_map(BTreeMap::values_mut) {
            let generation = json.pointer("/metadata/generation");
            let ready =
                json!({ "type": "Ready", "status": "True", "observedGeneration": generation });
            set(json, "", "status", Some(json!({ "conditions": [ready] })));
        }
    }
}

/// A Certificate's age and readiness decide its claims, and no manifest can set them.
fn keep_what_the_server_owns(manifest: &mut Value, stored: &Value) {
    let generation = stored.pointer("/metadata/generation").and_then(Value::as_i64);
    let is_changed = manifest.get("spec") != stored.get("spec");
    let generation = generation.map(|generation| json!(generation + i64::from(is_changed)));
    set(manifest, "/metadata", "generation", generation);
    for (parent, key) in
        [("/metadata", "creationTimestamp"), ("/metadata", "deletionTimestamp"), ("", "status")]
    {
        set(manifest, parent, key, stored.pointer(&format!("{parent}/{key}")).cloned());
    }
}

/// Sets or removes `key` in the map at the pointer `parent`.
pub fn set(object: &mut Value, parent: &str, key: &str, value: Option<Value>) {
    if let Some(map) = object.pointer_mut(parent).and_then(Value::as_object_mut) {
        map.remove(key);
        map.extend(value.map(|value| (key.to_owned(), value)));
    }
}
