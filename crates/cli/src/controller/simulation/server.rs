//! The API server's storage, and watches that lag behind it.

use std::{collections::BTreeMap, rc::Rc};

use gateway_cert_planner::{Cluster, Kind, LookupError, ObjectName, Query};
use serde_json::{Value, json};

use super::{POLICIES, kinds};

/// With its JSON as text too.
type Object = Rc<(Value, String)>;

#[derive(Clone, Default)]
pub struct Objects(BTreeMap<&'static str, BTreeMap<ObjectName, Object>>);

type Change = (ObjectName, Option<Object>);

#[derive(Default)]
pub struct Server {
    pub objects: Objects,
    pub revision: u32,
    log: BTreeMap<Kind, Vec<Change>>,
}

/// Each kind has a watch of its own, so what it has `seen` may never have been so.
#[derive(Default)]
pub struct Watch {
    pub seen: Objects,
    cursors: BTreeMap<Kind, usize>,
}

impl Objects {
    pub fn get(&self, kind: Kind, id: &ObjectName) -> Option<&Value> {
        Some(&self.0.get(kind.name)?.get(id)?.0)
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = (&ObjectName, &Value)> {
        self.0.get(kind.name).into_iter().flatten().map(|(id, object)| (id, &object.0))
    }

    pub fn policy(&self) -> &Value {
        self.all(POLICIES).next().map_or(&Value::Null, |(_, policy)| policy)
    }

    fn apply(&mut self, kind: Kind, (id, object): Change) {
        let objects = self.0.entry(kind.name).or_default();
        objects.remove(&id);
        objects.extend(object.map(|object| (id, object)));
    }
}

impl Cluster for Objects {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        for object in self.0.get(query.kind).into_iter().flat_map(BTreeMap::values) {
            let label = |key: &str| object.0["metadata"]["labels"][key].as_str();
            if query.selector.is_none_or(|selector| selector.matches(label)) {
                visit(&object.1);
            }
        }
        Ok(())
    }
}

impl Server {
    /// The stored object or else a new one, with `patch` merged in.
    pub fn patched(&self, kind: Kind, id: &ObjectName, patch: &Value) -> Value {
        // Some are created in the same second.
        let (revision, second) = (self.revision, self.revision / 4);
        let created = format!("2026-01-01T00:{:02}:{:02}Z", second / 60, second % 60);
        let new = || {
            json!({ "apiVersion": kind.api_version(), "kind": kind.name, "metadata": {
                "namespace": id.namespace(), "name": id.name(),
                "uid": format!("uid-{revision}"), "creationTimestamp": created,
            } })
        };
        let mut object = self.objects.get(kind, id).cloned().unwrap_or_else(new);
        json_patch::merge(&mut object, patch);
        object
    }

    pub fn patch(&mut self, kind: Kind, id: &ObjectName, patch: &Value) {
        self.store(kind, id, self.patched(kind, id, patch));
    }

    pub fn store(&mut self, kind: Kind, id: &ObjectName, mut object: Value) {
        let stored = self.objects.get(kind, id);
        if stored == Some(&object) {
            return;
        }
        let is_changed = stored.is_none_or(|stored| stored["spec"] != object["spec"]);
        let metadata = &mut object["metadata"];
        let generation = metadata["generation"].as_u64().unwrap_or_default();
        metadata["generation"] = (generation + u64::from(is_changed)).into();
        metadata["resourceVersion"] = self.revision.to_string().into();
        let is_gone =
            metadata["deletionTimestamp"].is_string() && metadata["finalizers"][0].is_null();
        let text = object.to_string();
        self.record(kind, (id.clone(), (!is_gone).then(|| Rc::new((object, text)))));
    }

    pub fn delete(&mut self, kind: Kind, id: &ObjectName) {
        if self.objects.get(kind, id).is_some() {
            self.patch(
                kind,
                id,
                &json!({ "metadata": { "deletionTimestamp": "2026-01-02T00:00:00Z" } }),
            );
        }
    }

    /// An object whose owner is gone.
    pub fn garbage(&self) -> Option<(Kind, ObjectName)> {
        let is_orphan = |object: &Value| {
            let owner = &object["metadata"]["ownerReferences"][0]["uid"];
            let mut owners =
                [Kind::CERTIFICATE, Kind::SERVICE].into_iter().flat_map(|it| self.objects.all(it));
            owner.is_string() && !owners.any(|(_, it)| it["metadata"]["uid"] == *owner)
        };
        [Kind::GRANT, Kind::LISTENER_SET].into_iter().find_map(|kind| {
            Some((kind, self.objects.all(kind).find(|(_, it)| is_orphan(it))?.0.clone()))
        })
    }

    fn record(&mut self, kind: Kind, change: Change) {
        self.revision += 1;
        self.objects.apply(kind, change.clone());
        self.log.entry(kind).or_default().push(change);
    }
}

impl Watch {
    /// The kinds with events still to come.
    pub fn behind<'a>(&'a self, server: &'a Server) -> impl Iterator<Item = Kind> {
        kinds().filter(|&kind| self.upcoming(kind, server).is_some())
    }

    pub fn lags(&self, server: &Server) -> bool {
        self.behind(server).next().is_some()
    }

    /// Takes in one event, and gives the name of its object.
    pub fn next(&mut self, kind: Kind, server: &Server) -> Option<ObjectName> {
        let change = self.upcoming(kind, server)?;
        *self.cursors.entry(kind).or_default() += 1;
        self.seen.apply(kind, change.clone());
        Some(change.0.clone())
    }

    /// Skips to the present.
    pub fn relist(&mut self, kind: Kind, server: &Server) {
        while self.next(kind, server).is_some() {}
    }

    fn upcoming<'a>(&self, kind: Kind, server: &'a Server) -> Option<&'a Change> {
        server.log.get(&kind)?.get(self.cursors.get(&kind).copied().unwrap_or_default())
    }
}
