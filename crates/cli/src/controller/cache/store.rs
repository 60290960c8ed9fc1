//! The cached objects of one kind, indexed by what they refer to.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gateway_cert_planner::{
    Kind, LabelSelector, NAME, OWNER_LABEL, ObjectName, Scope, names_secret,
    reconcile::{
        CertificateStatus, Footprint, ObjectRef, is_from_ingress, links, names_issuer, trim,
    },
};
use kube::{ResourceExt, api::ObjectMeta};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{api::Resource, controller::features::Features};

/// A copy of the whole object, which `kubectl apply` keeps inside it.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// An object without what no plan reads, so that a change to that wakes nobody.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Object {
    /// `None` once it is being deleted, when an Event would reach nobody.
    pub uid: Option<String>,
    pub json: Box<str>,
    pub links: Box<[ObjectRef]>,
    /// It is a route or a Service that asks for Certificates.
    pub is_requester: bool,
    /// It is a route that claims its hostnames with a Secret of its own.
    pub names_secret: bool,
    /// For the route of a Service or a DNSEndpoint, the other namespace that it is written for.
    tenant: Option<Box<str>>,
    /// The JSON has the `resourceVersion`.
    has_version: bool,
}

#[derive(Deserialize)]
struct Labelled {
    metadata: ObjectMeta,
}

pub type Entry<'a> = (&'a ObjectName, &'a Arc<Object>);

#[derive(Default)]
pub struct Store {
    objects: BTreeMap<ObjectName, Arc<Object>>,
    by_link: BTreeMap<ObjectRef, BTreeSet<ObjectName>>,
}

impl Object {
    /// Also gives the part of a Certificate that is for its condition.
    pub fn new(
        kind: Kind,
        id: &ObjectName,
        mut object: Resource,
        features: &Features,
    ) -> (Self, Option<CertificateStatus>) {
        let uid = object.uid().filter(|_| object.metadata.deletion_timestamp.is_none());
        object.types = None;
        object.annotations_mut().remove(LAST_APPLIED);
        let mut json = json!(object);
        let status = (kind == Kind::CERTIFICATE).then(|| CertificateStatus::take(&mut json));
        let has_version = is_edited(kind, &object, features);
        if !has_version {
            remove(&mut json, "/metadata", "resourceVersion");
        }
        trim(kind, &mut json, features);
        let mut text = json.to_string();
        let links = if kind == Kind::GATEWAY {
            vec![(kind, id.clone())]
        } else {
            links(kind, &text, features.services.as_ref())
        };
        if kind == Kind::CERTIFICATE && links.is_empty() {
            // Most are none of our business. One that has just stopped being so is told that.
            if !features.certificates {
                return (Self { uid, ..Self::default() }, status.flatten());
            }
            // Its names must not be given to a generated one.
            remove(&mut json, "", "status");
            text = json.to_string();
        }
        let may_ask = matches!(kind, Kind::HTTP_ROUTE | Kind::GRPC_ROUTE | Kind::SERVICE);
        let is_requester = features.certificates && may_ask && names_issuer(&text);
        let names_secret =
            matches!(kind, Kind::HTTP_ROUTE | Kind::GRPC_ROUTE) && names_secret(&text);
        let tenant = ([Kind::HTTP_ROUTE, Kind::DNS_ENDPOINT].contains(&kind)
            && text.contains(OWNER_LABEL))
        .then(|| Footprint::of(kind, id, &text, None).namespace)
        .filter(|tenant| tenant != id.namespace())
        .map(Into::into);
        // Copies with no spare capacity, since tens of thousands are kept.
        let (json, links) = (text.as_str().into(), links.as_slice().into());
        (
            Self { uid, json, links, is_requester, names_secret, tenant, has_version },
            status.flatten(),
        )
    }

    /// Whether the two differ in no more than the `resourceVersion`, which only an edit needs.
    pub fn is_same_input(&self, other: &Self) -> bool {
        let content = |object: &Self| {
            let mut json = serde_json::from_str(&object.json).unwrap_or_default();
            remove(&mut json, "/metadata", "resourceVersion");
            json
        };
        self == other
            || (self.has_version && self.uid == other.uid && content(self) == content(other))
    }

    /// Whether it is an EnvoyProxy with `mergeGateways`.
    pub fn merges_gateways(&self) -> bool {
        self.json.contains(r#""mergeGateways":true"#)
    }

    pub fn is_selected_by(&self, selector: &LabelSelector) -> bool {
        // Most routes are kept with no labels, and each pass asks for the few that name a Secret.
        if !self.json.contains(r#""labels""#) {
            return selector.matches(|_| None);
        }
        let labels = serde_json::from_str(&self.json).map(|it: Labelled| it.metadata.labels);
        selector.matches(|key| labels.as_ref().ok()?.as_ref()?.get(key).map(String::as_str))
    }

    pub fn gateways(&self) -> impl Iterator<Item = &ObjectName> {
        self.linked(Kind::GATEWAY)
    }

    pub fn linked(&self, kind: Kind) -> impl Iterator<Item = &ObjectName> {
        self.links.iter().filter(move |(own, _)| *own == kind).map(|(_, id)| id)
    }
}

/// Only an edit needs the `resourceVersion`, which changes with each status.
fn is_edited(kind: Kind, object: &Resource, features: &Features) -> bool {
    match kind {
        Kind::DNS_ENDPOINT | Kind::GRANT | Kind::LISTENER_SET | Kind::SERVICE => true,
        Kind::HTTP_ROUTE => features.services.is_some(),
        Kind::CERTIFICATE => {
            let is_ours = object.labels().get(OWNER_LABEL).is_some_and(|it| it == NAME);
            features.certificates && (is_ours || is_from_ingress(&json!(object).to_string()))
        }
        _ => false,
    }
}

fn remove(json: &mut Value, parent: &str, key: &str) {
    if let Some(fields) = json.pointer_mut(parent).and_then(Value::as_object_mut) {
        fields.remove(key);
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

    pub fn in_namespace(&self, namespace: &str) -> impl Iterator<Item = Entry<'_>> + use<'_> {
        self.objects.range(ObjectName::all_in(namespace))
    }

    /// Those that refer to `gateway`, and are in `scope` or were written for a Service there.
    pub fn linked_within<'a>(&'a self, gateway: &ObjectName, scope: &'a Scope) -> Vec<Entry<'a>> {
        let Some(namespaces) = scope.namespaces() else {
            return self.linked_to(Kind::GATEWAY, gateway).collect();
        };
        let linked = self.by_link.get(&(Kind::GATEWAY, gateway.clone()));
        let ids = namespaces.iter().flat_map(|namespace| {
            linked.into_iter().flat_map(|ids| ids.range(ObjectName::all_in(namespace)))
        });
        ids.filter_map(|id| self.get(id)).filter(|&entry| is_within(entry, scope)).collect()
    }

    /// Those that refer to the object `id` of that `kind`.
    pub fn linked_to(
        &self,
        kind: Kind,
        id: &ObjectName,
    ) -> impl Iterator<Item = Entry<'_>> + use<'_> {
        self.by_link.get(&(kind, id.clone())).into_iter().flatten().filter_map(|id| self.get(id))
    }
}

/// Whether a pass over `scope` is shown the object.
pub fn is_within((id, object): Entry, scope: &Scope) -> bool {
    scope.contains(object.tenant.as_deref().unwrap_or(id.namespace()))
}
