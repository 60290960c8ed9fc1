//! The objects that a plan is made from, as the planner asks for them.

mod edit;

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
};

use gateway_cert_manifests::{is, is_stored, text};
use gateway_cert_planner::{
    Cluster, Kind, LookupError, ObjectName, Query, Within, names_secret,
    reconcile::{Features, Footprint, HostnameIndex, links},
};
use serde_json::Value;

pub use edit::{Replaced, set};

/// By kind and name.
#[derive(Clone, Default)]
pub struct Objects(BTreeMap<&'static str, Result<BTreeMap<ObjectName, Object>, LookupError>>);

#[derive(Clone)]
struct Object {
    json: Value,
    /// `json`, from the first time that the planner asks for it.
    text: OnceCell<String>,
    /// The Gateway that it is, or those that it claims hostnames on.
    gateways: Vec<ObjectName>,
}

/// The Certificates that name one Gateway, and the grants and ListenerSets near it. A plan needs no
/// others of those kinds, and a large cluster would be read whole for each of its Gateways.
pub struct Around<'a> {
    objects: &'a Objects,
    gateway: &'a ObjectName,
    namespaces: BTreeSet<&'a str>,
}

impl Object {
    fn text(&self) -> &str {
        self.text.get_or_init(|| self.json.to_string())
    }

    fn entry(kind: Kind, json: Value) -> (ObjectName, Self) {
        // A manifest is given a namespace whatever its kind.
        let is_global = matches!(kind, Kind::CLASS | Kind::NAMESPACE);
        let namespace = if is_global { "" } else { text(&json, "/metadata/namespace") };
        let id = ObjectName::new(namespace, text(&json, "/metadata/name"));
        let mut object = Self { json, text: OnceCell::new(), gateways: Vec::new() };
        let claims = match kind {
            Kind::HTTP_ROUTE | Kind::GRPC_ROUTE => names_secret(object.text()),
            _ => [Kind::CERTIFICATE, Kind::LISTENER_SET].contains(&kind),
        };
        if kind == Kind::GATEWAY {
            object.gateways.push(id.clone());
        } else if claims {
            let links = links(kind, object.text(), None).into_iter();
            object.gateways =
                links.filter(|(kind, _)| *kind == Kind::GATEWAY).map(|(_, id)| id).collect();
        }
        (id, object)
    }
}

impl Objects {
    pub fn of(kinds: &[Kind], mut manifests: Vec<Value>) -> Self {
        let mut objects = Self::default();
        for &kind in kinds {
            let of_kind = manifests.extract_if(.., |object| is(object, kind.group, kind.name));
            objects.insert(kind, Ok(of_kind.collect()));
        }
        objects
    }

    pub fn insert(&mut self, kind: Kind, listed: Result<Vec<Value>, LookupError>) {
        let entries =
            |all: Vec<Value>| all.into_iter().map(|json| Object::entry(kind, json)).collect();
        self.0.insert(kind.name, listed.map(entries));
    }

    pub fn find(&self, kind: Kind, id: &ObjectName) -> Option<&Value> {
        self.get(kind.name, id).map(|object| &object.json)
    }

    pub fn ids(&self, kind: Kind) -> impl Iterator<Item = &ObjectName> {
        self.0.get(kind.name).into_iter().flatten().flat_map(BTreeMap::keys)
    }

    pub fn gateway(&self, id: &ObjectName) -> Option<&Value> {
        self.find(Kind::GATEWAY, id)
    }

    /// The Gateways that are in `namespace` or are named from there.
    pub fn gateways(&self, namespace: Option<&str>) -> BTreeSet<ObjectName> {
        (self.all().filter(|(_, id, _)| namespace.is_none_or(|only| only == id.namespace())))
            .flat_map(|(_, _, object)| object.gateways.clone())
            .collect()
    }

    /// The Gateways that `manifests` bear on, or that the objects which they replace did.
    pub fn concerned_by(&self, manifests: &Self, features: &Features) -> BTreeSet<ObjectName> {
        let old = manifests.all().filter_map(|(kind, id, _)| self.get(kind, id));
        let named = old.flat_map(|old| old.gateways.clone());
        let routes = manifests.all().flat_map(|(kind, id, new)| {
            [Some(new), self.get(kind, id)]
                .into_iter()
                .flatten()
                .flat_map(move |it| self.parents(kind, it, features))
        });
        let of_class = self.all().filter(|(_, _, object)| {
            let class = ObjectName::new("", text(&object.json, "/spec/gatewayClassName"));
            manifests.get(Kind::CLASS.name, &class).is_some()
        });
        // Its labels may give or take consent.
        let namespaces = manifests.all().filter(|(kind, ..)| *kind == Kind::NAMESPACE.name);
        named
            .chain(routes)
            .chain(namespaces.flat_map(|(_, id, _)| self.gateways(Some(id.name()))))
            .chain(of_class.map(|(_, id, _)| id.clone()))
            .chain(manifests.gateways(None))
            .collect()
    }

    /// Whether all were once stored, as the output of `kubectl get` was.
    pub fn is_export(&self) -> bool {
        self.all().all(|(_, _, object)| is_stored(&object.json))
    }

    pub fn index(&self) -> HostnameIndex {
        let mut index = HostnameIndex::default();
        for kind in Kind::plan_inputs() {
            for (id, object) in self.0.get(kind.name).into_iter().flatten().flatten() {
                index.add(&Footprint::of(kind, id, object.text(), None));
            }
        }
        index
    }

    pub fn around<'a>(&'a self, gateway: &'a ObjectName) -> Around<'a> {
        let claimants = self.all().filter(|(_, _, object)| object.gateways.contains(gateway));
        let namespaces = claimants.map(|(_, id, _)| id.namespace()).collect();
        Around { objects: self, gateway, namespaces }
    }

    /// The stored Gateways that a route or a Service names, itself or through a ListenerSet.
    fn parents(&self, kind: &str, object: &Object, features: &Features) -> Vec<ObjectName> {
        let kind = match kind {
            "HTTPRoute" | "GRPCRoute" | "TLSRoute" => Kind::HTTP_ROUTE,
            "Service" => Kind::SERVICE,
            _ => return Vec::new(),
        };
        let links = links(kind, &object.json.to_string(), features.services.as_ref()).into_iter();
        links
            .filter_map(|(kind, id)| self.get(kind.name, &id))
            .flat_map(|it| it.gateways.clone())
            .collect()
    }

    fn get(&self, kind: &str, id: &ObjectName) -> Option<&Object> {
        self.0.get(kind)?.as_ref().ok()?.get(id)
    }

    fn all(&self) -> impl Iterator<Item = (&'static str, &ObjectName, &Object)> {
        let kinds = self.0.iter().filter_map(|(kind, listed)| Some((*kind, listed.as_ref().ok()?)));
        kinds.flat_map(|(kind, objects)| objects.iter().map(move |(id, object)| (kind, id, object)))
    }

    fn visit(
        &self,
        query: &Query,
        is_wanted: impl Fn(&ObjectName, &Object) -> bool,
        visit: &mut dyn FnMut(&str),
    ) -> Result<(), LookupError> {
        let listed = self.0.get(query.kind).ok_or(LookupError::NotInstalled)?;
        let objects = listed.as_ref().map_err(LookupError::clone)?;
        let within = match query.within {
            Within::Cluster => objects.range::<ObjectName, _>(..),
            Within::Namespace(namespace) => objects.range(ObjectName::all_in(namespace)),
            Within::Object(id) => objects.range(id..=id),
        };
        for (_, object) in within.filter(|(id, it)| is_wanted(id, it)) {
            let label = |key: &str| object.json.pointer("/metadata/labels")?.get(key)?.as_str();
            if query.selector.is_none_or(|selector| selector.matches(label)) {
                visit(object.text());
            }
        }
        Ok(())
    }
}

impl Cluster for Objects {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        self.visit(query, |_, _| true, visit)
    }
}

impl Cluster for Around<'_> {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let may_merge = self.objects.ids(Kind::ENVOY_PROXY).next().is_some();
        let is_wanted = |id: &ObjectName, object: &Object| match query.kind {
            kind if kind == Kind::CERTIFICATE.name => object.gateways.contains(self.gateway),
            // A Gateway that is merged with this one may have ListenerSets anywhere.
            kind if kind == Kind::GRANT.name || (kind == Kind::LISTENER_SET.name && !may_merge) => {
                self.namespaces.contains(id.namespace())
            }
            _ => true,
        };
        self.objects.visit(query, is_wanted, visit)
    }
}
