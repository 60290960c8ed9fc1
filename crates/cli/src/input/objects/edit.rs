//! Does to the objects what an API server or cert-manager would.

use std::{cell::OnceCell, collections::BTreeMap};

use gateway_cert_planner::{
    Kind, ObjectName,
    reconcile::{Edit, RouteNudge},
};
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
                stored.insert(id, Object { text: OnceCell::new(), ..manifest });
            }
        }
        replaced
    }

    /// Makes each Certificate Ready.
    pub fn issue(&mut self) {
        let certificates = self.0.get_mut(Kind::CERTIFICATE.name).into_iter().flatten();
        for certificate in certificates.flat_map(BTreeMap::values_mut) {
            set_ready(certificate.json_mut());
        }
    }

    /// Makes each object older than any that a manifest brings.
    pub fn backdate(&mut self) {
        for object in self.0.values_mut().flatten().flat_map(BTreeMap::values_mut) {
            let json = object.json_mut();
            let stored =
                json.pointer("/metadata/creationTimestamp").filter(|it| it.is_string()).cloned();
            set(
                json,
                "/metadata",
                "creationTimestamp",
                stored.or(Some("2000-01-01T00:00:00Z".into())),
            );
        }
    }

    /// Deletes what `base` has and `manifests` lack, as a tool that prunes would.
    pub fn prune(&mut self, base: &Self, manifests: &Self) {
        for (kind, id, _) in base.all().filter(|(kind, id, _)| manifests.get(kind, id).is_none()) {
            if let Some(Ok(stored)) = self.0.get_mut(kind) {
                stored.remove(id);
            }
        }
    }

    /// Stores `objects`, each with the age of the one that it replaces.
    pub fn extend(&mut self, kind: Kind, objects: impl IntoIterator<Item = Value>) {
        let Some(Ok(stored)) = self.0.get_mut(kind.name) else { return };
        for (id, mut object) in objects.into_iter().map(|json| Object::entry(kind, json)) {
            let created =
                stored.get(&id).and_then(|it| it.json.pointer("/metadata/creationTimestamp"));
            set(object.json_mut(), "/metadata", "creationTimestamp", created.cloned());
            stored.insert(id, object);
        }
    }

    /// Does to a route what the policy would. Gives the route as it was.
    pub fn attach(&mut self, nudge: &RouteNudge) -> Option<Value> {
        let routes = self.0.get_mut(nudge.route.kind.name)?.as_mut().ok()?;
        let route = routes.get_mut(&nudge.route.id)?.json_mut();
        let old = route.clone();
        json_patch::merge(route, &nudge.patch());
        Some(old)
    }

    /// Makes a write of the companion's, which cert-manager follows at once. Gives the object as it was.
    pub fn edit(&mut self, edit: &Edit) -> Option<Value> {
        let stored = self.0.get_mut(edit.kind.name)?.as_mut().ok()?;
        let old = stored.remove(&edit.id).map(|old| old.json);
        if !edit.is_deletion() {
            let mut json = old.clone().unwrap_or_default();
            json_patch::merge(&mut json, &edit.json);
            if edit.kind == Kind::CERTIFICATE {
                set_ready(&mut json);
            }
            stored.extend([Object::entry(edit.kind, json)]);
        }
        old
    }
}

impl Object {
    fn json_mut(&mut self) -> &mut Value {
        self.text.take();
        &mut self.json
    }
}

fn set_ready(certificate: &mut Value) {
    let generation = certificate.pointer("/metadata/generation");
    let ready = json!({ "type": "Ready", "status": "True", "observedGeneration": generation });
    set(certificate, "", "status", Some(json!({ "conditions": [ready] })));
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
