//! The one fake cluster.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, SystemTime},
};

use gateway_cert_planner::{
    Cluster, Gateway, Kind, LookupError, ObjectName, Query, reconcile::Edit,
};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::objects::{group, id_of, items, patched, text};

/// Objects that are listed in the order in which they were added, and stored as an API server would.
#[derive(Clone, Debug, Default)]
pub struct FakeCluster {
    by_kind: BTreeMap<String, Vec<Arc<Object>>>,
    /// The kinds that cannot be listed, each with the error as Kubewarden's host words it.
    failing: BTreeMap<String, String>,
    has_failed: Arc<AtomicBool>,
    /// How many changes have been stored.
    pub revision: u32,
    /// The time that has passed besides theirs.
    pub waited: Duration,
}

#[derive(Debug)]
struct Object {
    id: ObjectName,
    json: Value,
    text: OnceLock<String>,
}

impl FakeCluster {
    pub fn of(objects: impl IntoIterator<Item = Value>) -> Self {
        let mut cluster = Self::default();
        for json in objects {
            cluster.add(text(&json["kind"]).to_owned(), json);
        }
        cluster
    }

    /// Adds an object as it is, whatever `kind` it says that it has.
    pub fn add(&mut self, kind: impl Into<String>, json: Value) {
        self.by_kind.entry(kind.into()).or_default().push(Object::new(json));
    }

    /// The same cluster, in which each of `kinds` gives its error when it is listed.
    #[must_use]
    pub fn failing(
        self,
        kinds: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let failing = kinds.into_iter().map(|(kind, error)| (kind.into(), error.into())).collect();
        Self { failing, has_failed: Arc::default(), ..self }
    }

    /// Whether one of those has been asked for.
    pub fn has_failed(&self) -> bool {
        self.has_failed.load(Ordering::Relaxed)
    }

    pub fn get(&self, kind: Kind, id: &ObjectName) -> Option<&Value> {
        self.all(kind).find_map(|(own, json)| (own == id).then_some(json))
    }

    pub fn gateway(&self, id: &ObjectName) -> Option<Gateway> {
        Some(Gateway::from_json(self.get(Kind::GATEWAY, id)?, "").unwrap())
    }

    pub fn all(&self, kind: Kind) -> impl Iterator<Item = (&ObjectName, &Value)> {
        self.by_kind.get(kind.name).into_iter().flatten().map(|it| (&it.id, &it.json))
    }

    /// The objects that a host would list, or its error. `is_selected` gets their labels.
    pub fn select(
        &self,
        api_version: &str,
        kind: &str,
        is_selected: impl Fn(&Value) -> bool,
    ) -> Result<impl Iterator<Item = &Value>, String> {
        Ok(self.matching(api_version, kind, is_selected)?.map(|object| &object.json))
    }

    /// Replaces or removes an object, and changes none of its fields.
    pub fn put(&mut self, kind: Kind, id: &ObjectName, json: Option<Value>) {
        let objects = self.by_kind.entry(kind.name.into()).or_default();
        objects.retain(|object| object.id != *id);
        objects.extend(json.map(Object::new));
    }

    /// In whole seconds, since some objects are created in the same one.
    pub fn now(&self) -> SystemTime {
        let start: Timestamp = "2026-01-01T00:00:00Z".parse().unwrap();
        let seconds = u64::from(self.revision / 4) + self.waited.as_secs();
        SystemTime::from(start) + Duration::from_secs(seconds)
    }

    /// The stored object or else a new one, with `patch` merged in.
    pub fn patched(&self, kind: Kind, id: &ObjectName, patch: &Value) -> Value {
        let (revision, created) = (self.revision, Timestamp::try_from(self.now()).unwrap());
        let created = created.to_string();
        let new = || {
            json!({ "apiVersion": kind.api_version(), "kind": kind.name, "metadata": {
                "namespace": id.namespace(), "name": id.name(),
                "uid": format!("uid-{revision}"), "creationTimestamp": created,
            } })
        };
        patched(self.get(kind, id).cloned().unwrap_or_else(new), patch)
    }

    /// Stores `object` with its next version, unless nothing changes. Tells whether something did.
    pub fn store(&mut self, kind: Kind, id: &ObjectName, mut object: Value) -> bool {
        let stored = self.get(kind, id);
        if stored == Some(&object) {
            return false;
        }
        let is_changed = stored.is_none_or(|stored| stored["spec"] != object["spec"]);
        let metadata = &mut object["metadata"];
        let generation = metadata["generation"].as_u64().unwrap_or_default();
        metadata["generation"] = (generation + u64::from(is_changed)).into();
        metadata["resourceVersion"] = self.revision.to_string().into();
        let is_gone =
            metadata["deletionTimestamp"].is_string() && metadata["finalizers"][0].is_null();
        self.revision += 1;
        self.put(kind, id, (!is_gone).then_some(object));
        true
    }

    pub fn patch(&mut self, kind: Kind, id: &ObjectName, patch: &Value) -> bool {
        self.store(kind, id, self.patched(kind, id, patch))
    }

    /// An object with finalizers stays until they are gone.
    pub fn delete(&mut self, kind: Kind, id: &ObjectName) -> bool {
        let deleted = json!({ "metadata": { "deletionTimestamp": "2026-01-02T00:00:00Z" } });
        self.get(kind, id).is_some() && self.patch(kind, id, &deleted)
    }

    /// Makes one of the companion's edits. `None` if the object is not as the companion saw it.
    pub fn edit(&mut self, edit: &Edit) -> Option<bool> {
        let Edit { kind, id, version, json, .. } = edit;
        let stored = self.get(*kind, id).and_then(|it| it["metadata"]["resourceVersion"].as_str());
        (stored == version.as_deref()).then(|| {
            if edit.is_deletion() { self.delete(*kind, id) } else { self.patch(*kind, id, json) }
        })
    }

    /// An object whose owners are all gone.
    pub fn garbage(&self) -> Option<(Kind, ObjectName)> {
        let is_orphan = |object: &Value| {
            let references = items(&object["metadata"]["ownerReferences"]);
            let is_owner =
                |it: &Value| references.iter().any(|own| own["uid"] == it["metadata"]["uid"]);
            let mut owners = [Kind::CERTIFICATE, Kind::SERVICE, Kind::HTTP_ROUTE, Kind::GRPC_ROUTE]
                .into_iter()
                .flat_map(|it| self.all(it));
            !references.is_empty() && !owners.any(|(_, it)| is_owner(it))
        };
        [Kind::GRANT, Kind::LISTENER_SET]
            .into_iter()
            .find_map(|kind| Some((kind, self.all(kind).find(|(_, it)| is_orphan(it))?.0.clone())))
    }

    fn matching(
        &self,
        api_version: &str,
        kind: &str,
        is_selected: impl Fn(&Value) -> bool,
    ) -> Result<impl Iterator<Item = &Arc<Object>>, String> {
        if let Some(error) = self.failing.get(kind) {
            self.has_failed.store(true, Ordering::Relaxed);
            return Err(error.clone());
        }
        Ok(self.by_kind.get(kind).into_iter().flatten().filter(move |object| {
            let written = object.json["apiVersion"].as_str();
            written.is_none_or(|written| group(written) == group(api_version))
                && is_selected(&object.json["metadata"]["labels"])
        }))
    }
}

impl Cluster for FakeCluster {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let is_selected =
            |labels: &Value| query.selector.is_none_or(|it| it.matches(|key| labels[key].as_str()));
        let objects = self.matching(query.api_version, query.kind, is_selected);
        let objects = objects.map_err(|error| LookupError::from_kubewarden(&error, query))?;
        for object in objects.filter(|object| query.within.includes(&object.id)) {
            visit(object.text.get_or_init(|| object.json.to_string()));
        }
        Ok(())
    }
}

impl Object {
    fn new(json: Value) -> Arc<Self> {
        let id = id_of(&json);
        Arc::new(Self { id, json, text: OnceLock::new() })
    }
}
