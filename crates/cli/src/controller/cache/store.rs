//! The cached objects of one kind, indexed by what they refer to.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gateway_cert_planner::{
    Kind, ObjectName,
    reconcile::{Defaults, Link, links},
};
use kube::ResourceExt;
use serde_json::json;

use crate::api::{POLICIES, Resource};

/// A copy of the whole object, which `kubectl apply` keeps inside it.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// An object without what no plan reads, so that a change to that wakes nobody.
#[derive(Debug, Default, PartialEq)]
pub struct Object {
    /// `None` once it is being deleted, when an Event would reach nobody.
    pub uid: Option<String>,
    labels: Box<[(String, String)]>,
    pub json: Box<str>,
    pub links: Box<[Link]>,
}

pub type Entry<'a> = (&'a ObjectName, &'a Arc<Object>);

#[derive(Default)]
pub struct Store {
    objects: BTreeMap<ObjectName, Arc<Object>>,
    by_link: BTreeMap<Link, BTreeSet<ObjectName>>,
}

impl Object {
    pub fn new(
        kind: Kind,
        id: &ObjectName,
        mut object: Resource,
        defaults: Option<&Defaults>,
    ) -> Self {
        let uid = object.uid().filter(|_| object.metadata.deletion_timestamp.is_none());
        object.types = None;
        object.annotations_mut().remove(LAST_APPLIED);
        // Only an edit needs the version, which changes with each status.
        let is_edited = matches!(kind, Kind::GRANT | Kind::LISTENER_SET | Kind::SERVICE)
            || (kind == Kind::HTTP_ROUTE && defaults.is_some());
        if !is_edited {
            object.metadata.resource_version = None;
        }
        if let Some(data) = object.data.as_object_mut()
            && !matches!(kind, POLICIES | Kind::CERTIFICATE)
        {
            data.remove("status");
        }
        let json = json!(object).to_string();
        let links = if kind == Kind::GATEWAY {
            vec![(kind, id.clone())]
        } else {
            links(kind, &json, defaults)
        };
        if kind == Kind::CERTIFICATE && links.is_empty() {
            // Most are none of our business. One that has just stopped being so is told that.
            return Self { uid, ..Self::default() };
        }
        // Copies with no spare capacity, since tens of thousands are kept.
        let labels = object.labels().clone().into_iter().collect();
        Self { uid, labels, json: json.as_str().into(), links: links.as_slice().into() }
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.iter().find_map(|(own, value)| (own == key).then_some(value.as_str()))
    }

    pub fn gateways(&self) -> impl Iterator<Item = &ObjectName> {
        self.linked(Kind::GATEWAY)
    }

    pub fn linked(&self, kind: Kind) -> impl Iterator<Item = &ObjectName> {
        self.links.iter().filter(move |(own, _)| *own == kind).map(|(_, id)| id)
    }
}

impl Store {
    pub const fn new() -> Self {
        Self { objects: BTreeMap::new(), by_link: BTreeMap::new() }
    }

    /// Stores or removes an object, and gives the one that was there.
    pub fn replace(&mut self, id: &ObjectName, new: Option<Arc<Object>>) -> Option<Arc<Object>> {
        let old = self.objects.remove(id);
        for link in old.iter().flat_map(|old| &old.links) {
            let Some(ids) = self.by_link.get_mut(link) else { continue };
            ids.remove(id);
            if ids.is_empty() {
                self.by_link.remove(link);
            }
        }
        if let Some(new) = new {
            for link in &new.links {
                self.by_link.entry(link.clone()).or_default().insert(id.clone());
            }
            self.objects.insert(id.clone(), new);
        }
        old
    }

    pub fn get(&self, id: &ObjectName) -> Option<Entry<'_>> {
        self.objects.get_key_value(id)
    }

    pub fn all(&self) -> impl Iterator<Item = Entry<'_>> {
        self.objects.iter()
    }

    pub fn in_namespace<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = Entry<'a>> {
        (self.objects.range(ObjectName::new(namespace, "")..))
            .take_while(move |(id, _)| id.namespace() == namespace)
    }

    /// Those that refer to the object `id` of that `kind`.
    pub fn linked_to(
        &self,
        kind: Kind,
        id: &ObjectName,
    ) -> impl Iterator<Item = Entry<'_>> + use<'_> {
        let ids = self.by_link.get(&(kind, id.clone())).into_iter().flatten();
        ids.filter_map(|id| self.get(id))
    }
}
