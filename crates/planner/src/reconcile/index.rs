//! Which namespaces have an object for each hostname, and so which [`Scope`] a plan needs.
//!
//! What a namespace gets depends on the Gateway's namespace, and on each namespace that has one of its
//! hostnames or a wildcard above one. A plan names anything further as a [`Dependency`].

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::services::Defaults;
use crate::{
    k8s::{
        Certificate, Dependency, DnsEndpoint, Hostname, Kind, Named, ObjectName, Route,
        SERVICE_ANNOTATION, Scope, StoredSet, VIA_ANNOTATION,
    },
    plan::naming,
};

/// For the objects of all Gateways together.
#[derive(Clone, Debug, Default)]
pub struct HostnameIndex {
    /// How many objects of each namespace have each key.
    by_key: BTreeMap<(Key, Arc<str>), u32>,
    by_namespace: BTreeMap<Arc<str>, BTreeSet<Key>>,
}

/// What one object has in common with those of other namespaces.
#[derive(Debug, Default)]
pub struct Footprint {
    /// Its own namespace or, for the route of a Service or a DNSEndpoint, the one that it is written for.
    pub namespace: String,
    keys: BTreeSet<Key>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// Spelled backwards, so that the names below a wildcard are one range.
    Hostname(Arc<str>),
    /// A route or a listener with no hostname, on this Gateway.
    AnyHostnameOn(ObjectName),
    /// A route with no hostname, on a ListenerSet of this namespace.
    AnyHostnameIn(Arc<str>),
    /// The object names a ListenerSet or a Service of this namespace.
    Names(Arc<str>),
    /// The name of a Service's route, which `a-b/c` and `a/b-c` cannot both have.
    RouteName(Arc<str>),
}

impl Footprint {
    /// That of the object `id` in `json`. Without `defaults`, Services are not routed.
    pub fn of(kind: Kind, id: &ObjectName, json: &str, defaults: Option<&Defaults>) -> Self {
        let own = Self { namespace: id.namespace().into(), keys: BTreeSet::new() };
        match kind {
            Kind::CERTIFICATE => {
                let certificate =
                    Certificate::from_text(json).filter(|it| !it.gateways().is_empty());
                own.with(
                    certificate
                        .iter()
                        .flat_map(Certificate::hostnames)
                        .map(|it| Key::of(it.as_str())),
                )
            }
            Kind::LISTENER_SET => own.of_set(json),
            Kind::DNS_ENDPOINT if let Some(endpoint) = DnsEndpoint::from_text(json) => {
                Self { namespace: endpoint.holder, ..own }
                    .with([Key::of(endpoint.hostname.as_str())])
            }
            Kind::HTTP_ROUTE | Kind::GRPC_ROUTE | Kind::TLS_ROUTE => own.of_route(json),
            Kind::SERVICE if defaults.is_some() => {
                let hostname = serde_json::from_str(json)
                    .ok()
                    .and_then(|Named { metadata }| Defaults::hostname_of(&metadata));
                own.with(hostname.map(|it| Key::of(it.as_str()))).with([Key::route_of(id)])
            }
            _ => own,
        }
    }

    fn of_set(self, json: &str) -> Self {
        let set = serde_json::from_str::<StoredSet>(json).ok();
        let Some((gateway, set)) = set.and_then(|it| Some((it.gateway()?, it))) else {
            return self;
        };
        let key =
            |hostname: Option<&str>| hostname.map_or(Key::AnyHostnameOn(gateway.clone()), Key::of);
        self.with(set.read(&gateway).listeners.iter().map(|it| key(it.hostname())))
    }

    fn of_route(mut self, json: &str) -> Self {
        let Ok(route) = serde_json::from_str::<Route>(json) else { return self };
        let metadata = &route.metadata;
        if let Some(service) = metadata.written_for(SERVICE_ANNOTATION) {
            // Only the Gateway's namespace may speak for another.
            if metadata
                .written_for(VIA_ANNOTATION)
                .is_some_and(|it| it.namespace() == self.namespace)
            {
                self.namespace = service.namespace().into();
            }
            self.keys.extend([Key::route_of(&service), Key::Names(service.namespace().into())]);
        } else if let Some(service) =
            route.spec.backends().next().and_then(|it| it.service(&metadata.namespace))
        {
            // httproute-controller may have left it for that Service.
            self.keys.extend(
                Some(Key::route_of(&service))
                    .filter(|it| *it == Key::RouteName((*metadata.name).into())),
            );
        }
        let sets = route.parents_of(Kind::LISTENER_SET).map(|(_, id)| Arc::from(id.namespace()));
        let sets: Vec<_> = sets.collect();
        self.keys.extend(sets.iter().cloned().map(Key::Names));
        self.keys.extend(route.spec.hostnames().map(|it| Key::of(it.as_str())));
        if route.spec.written_hostnames().is_empty() {
            self.keys.extend(route.parent_refs().gateways().into_iter().map(Key::AnyHostnameOn));
            self.keys.extend(sets.into_iter().map(Key::AnyHostnameIn));
        }
        self.keys.remove(&Key::Names(self.namespace.as_str().into()));
        self
    }

    fn with(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.keys.extend(keys);
        self
    }
}

impl Key {
    fn of(hostname: &str) -> Self {
        Self::Hostname(backwards(hostname).into())
    }

    fn route_of(service: &ObjectName) -> Self {
        Self::RouteName(naming::route_name(service, |_| false).into())
    }

    /// It and, if it is a hostname, each wildcard above it.
    fn and_above(&self) -> Vec<Self> {
        let Self::Hostname(name) = self else { return vec![self.clone()] };
        let dots = name.match_indices('.').map(|(dot, _)| name.split_at(dot).0);
        dots.map(|domain| Self::Hostname([domain, ".*"].concat().into()))
            .chain([self.clone()])
            .collect()
    }
}

fn backwards(hostname: &str) -> String {
    hostname.chars().rev().collect()
}

impl HostnameIndex {
    /// Counts one more object.
    pub fn add(&mut self, Footprint { namespace, keys }: &Footprint) {
        let known = self.by_namespace.get_key_value(namespace.as_str());
        let namespace = known.map_or_else(|| namespace.as_str().into(), |(name, _)| name.clone());
        for key in keys {
            *self.by_key.entry((key.clone(), namespace.clone())).or_default() += 1;
            self.by_namespace.entry(namespace.clone()).or_default().insert(key.clone());
        }
    }

    /// Undoes [`Self::add`].
    pub fn remove(&mut self, Footprint { namespace, keys }: &Footprint) {
        for key in keys {
            let entry = (key.clone(), Arc::from(namespace.as_str()));
            if let Some(count @ 2..) = self.by_key.get_mut(&entry) {
                *count -= 1;
            } else {
                self.by_key.remove(&entry);
                self.by_namespace.get_mut(&entry.1).map(|own| own.remove(key));
            }
        }
        if self.by_namespace.get(namespace.as_str()).is_some_and(BTreeSet::is_empty) {
            self.by_namespace.remove(namespace.as_str());
        }
    }

    /// The namespaces that may get something else once the object `id` has changed. `versions` are its
    /// footprints before and after that.
    pub fn affected_by_change<'a>(
        &self,
        kind: Kind,
        id: &ObjectName,
        versions: impl Iterator<Item = &'a Footprint>,
    ) -> Scope {
        match kind {
            Kind::NAMESPACE => self.affected_by_namespace(id.name()),
            Kind::CERTIFICATE
            | Kind::LISTENER_SET
            | Kind::DNS_ENDPOINT
            | Kind::GRANT
            | Kind::SERVICE
            | Kind::HTTP_ROUTE
            | Kind::GRPC_ROUTE
            | Kind::TLS_ROUTE => versions.map(|footprint| self.affected_by(footprint)).collect(),
            _ => Scope::default(),
        }
    }

    fn affected_by(&self, Footprint { namespace, keys }: &Footprint) -> Scope {
        let of_key = |key: &Key| match key {
            Key::AnyHostnameOn(_) => Scope::default(),
            Key::AnyHostnameIn(other) => self.affected_by_namespace(other),
            Key::Names(other) => Scope::of([&**other]),
            Key::Hostname(_) | Key::RouteName(_) => Scope::of(self.at_or_below(key)),
        };
        let naming = self.with_key(&Key::Names(namespace.as_str().into()));
        keys.iter().map(of_key).chain([Scope::of(naming), Scope::of([namespace])]).collect()
    }

    /// For all objects of `namespace` together, as when its labels change.
    fn affected_by_namespace(&self, namespace: &str) -> Scope {
        let keys = self.keys_of(namespace).filter(|it| !matches!(it, Key::AnyHostnameIn(_)));
        self.affected_by(&Footprint { namespace: namespace.into(), keys: keys.cloned().collect() })
    }

    /// The least that a plan for the `wanted` namespaces must be shown, if it has these `dependencies`.
    pub fn scope_for(&self, wanted: &Scope, dependencies: &BTreeSet<Dependency>) -> Scope {
        let Some(wanted) = wanted.namespaces() else { return Scope::default() };
        let mut next: Vec<_> = wanted.iter().map(String::as_str).collect();
        for dependency in dependencies {
            match dependency {
                Dependency::Cluster => return Scope::default(),
                Dependency::Gateway(gateway) => {
                    next.push(gateway.namespace());
                    next.extend(self.with_key(&Key::AnyHostnameOn(gateway.clone())));
                }
                Dependency::Namespace(namespace) => next.push(namespace),
                Dependency::Hostname(hostname) => next.extend(self.overlapping(hostname)),
            }
        }
        let (mut namespaces, mut seen) = (BTreeSet::new(), BTreeSet::new());
        while let Some(namespace) = next.pop() {
            if !namespaces.insert(namespace) {
                continue;
            }
            next.extend(self.with_key(&Key::AnyHostnameIn(namespace.into())));
            for key in self.keys_of(namespace) {
                match key {
                    Key::Names(other) => next.push(other),
                    Key::AnyHostnameOn(_) | Key::AnyHostnameIn(_) => {}
                    Key::Hostname(_) | Key::RouteName(_) => {
                        let unseen =
                            key.and_above().into_iter().filter(|it| seen.insert(it.clone()));
                        unseen.for_each(|key| next.extend(self.with_key(&key)));
                    }
                }
            }
        }
        Scope::of(namespaces)
    }

    fn overlapping(&self, hostname: &Hostname) -> Vec<&str> {
        let key = Key::of(hostname.as_str());
        let above = key.and_above().into_iter().flat_map(|it| self.with_key(&it));
        above.chain(self.at_or_below(&key)).collect()
    }

    fn keys_of(&self, namespace: &str) -> impl Iterator<Item = &Key> {
        self.by_namespace.get(namespace).into_iter().flatten()
    }

    fn with_key(&self, key: &Key) -> Vec<&str> {
        self.starting_at(key.clone(), |other| other == key)
    }

    /// The namespaces that have `key` or, if it is a wildcard, a name below it.
    fn at_or_below(&self, key: &Key) -> Vec<&str> {
        match key {
            Key::Hostname(name) if let Some(domain) = name.strip_suffix('*') => {
                let is_below =
                    |it: &Key| matches!(it, Key::Hostname(name) if name.starts_with(domain));
                self.starting_at(Key::Hostname(domain.into()), is_below)
            }
            _ => self.with_key(key),
        }
    }

    fn starting_at(&self, first: Key, is_wanted: impl Fn(&Key) -> bool) -> Vec<&str> {
        let entries = self.by_key.range((first, "".into())..).map(|(entry, _)| entry);
        entries.take_while(|(key, _)| is_wanted(key)).map(|(_, namespace)| &**namespace).collect()
    }
}
