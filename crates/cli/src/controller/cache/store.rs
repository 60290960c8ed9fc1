//! The cached objects of one kind, indexed by the Gateways that they bear on.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gateway_cert_planner::{Kind, ObjectName, companion::Grant, named_gateways};
use kube::{ResourceExt, api::DynamicObject};
use serde_json::json;

/// A copy of the whole object, which `kubectl apply` keeps inside it.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// An object without what no plan reads, so that a change to that wakes nobody.
#[derive(Debug, Default, PartialEq)]
pub struct Object {
    /// `None` once it is being deleted, when an Event would reach nobody.
    pub uid: Option<String>,
    pub labels: BTreeMap<String, String>,
    pub json: String,
    pub gateways: Vec<ObjectName>,
}

#[derive(Default)]
pub struct Store {
    objects: BTreeMap<ObjectName, Arc<Object>>,
    by_gateway: BTreeMap<ObjectName, BTreeSet<ObjectName>>,
}

impl Object {
    pub fn new(kind: Kind, id: &ObjectName, mut object: DynamicObject) -> Self {
        let uid = object.uid().filter(|_| object.metadata.deletion_timestamp.is_none());
        object.types = None;
        object.metadata.managed_fields = None;
        object.annotations_mut().remove(LAST_APPLIED);
        if kind != Kind::GRANT {
            object.metadata.resource_version = None;
        }
        if let (Kind::GATEWAY, Some(data)) = (kind, object.data.as_object_mut()) {
            data.remove("status");
        }
        let json = json!(object).to_string();
        let gateways = match kind {
            Kind::GATEWAY => vec![id.clone()],
            Kind::CERTIFICATE => named_gateways(&json),
            Kind::GRANT => Grant::written_for(&json).into_iter().collect(),
            _ => Vec::new(),
        };
        if kind == Kind::CERTIFICATE && gateways.is_empty() {
            // Most are none of our business. One that has just stopped being so is told that.
            return Self { uid, ..Self::default() };
        }
        Self { uid, labels: object.metadata.labels.unwrap_or_default(), json, gateways }
    }
}

impl Store {
    pub const fn new() -> Self {
        Self { objects: BTreeMap::new(), by_gateway: BTreeMap::new() }
    }

    /// Stores or removes an object, and gives the one that was there.
    pub fn replace(&mut self, id: &ObjectName, new: Option<Arc<Object>>) -> Option<Arc<Object>> {
        let old = self.objects.remove(id);
        for gateway in old.iter().flat_map(|old| &old.gateways) {
            let Some(ids) = self.by_gateway.get_mut(gateway) else { continue };
            ids.remove(id);
            if ids.is_empty() {
                self.by_gateway.remove(gateway);
            }
        }
        if let Some(new) = new {
            for gateway in &new.gateways {
                self.by_gateway.entry(gateway.clone()).or_default().insert(id.clone());
            }
            self.objects.insert(id.clone(), new);
        }
        old
    }

    pub fn get(&self, id: &ObjectName) -> Option<&Arc<Object>> {
        self.objects.get(id)
    }

    pub fn all(&self) -> impl Iterator<Item = (&ObjectName, &Arc<Object>)> {
        self.objects.iter()
    }

    pub fn in_namespace<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = &'a Arc<Object>> {
        (self.objects.range(ObjectName::new(namespace, "")..))
            .take_while(move |(id, _)| id.namespace() == namespace)
            .map(|(_, object)| object)
    }

    pub fn of_gateway(
        &self,
        gateway: &ObjectName,
    ) -> impl Iterator<Item = (&ObjectName, &Arc<Object>)> {
        let ids = self.by_gateway.get(gateway).into_iter().flatten();
        ids.filter_map(|id| self.objects.get_key_value(id))
    }
}
