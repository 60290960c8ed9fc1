//! Which Gateways an object concerns and, the other way round, which objects a Gateway needs.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gateway_cert_planner::{Kind, ObjectName, Scope, reconcile::Policy};

use super::{
    Snapshot,
    store::{Entry, Object, Store, is_within},
};
use crate::api::CONFIG_MAPS;

/// An annotation has room for thousands of names, and each that is no Gateway's would cost a worker
/// and an Event. Those past this many count only once their Gateway exists.
pub const MAX_AWAITED: usize = 8;

/// What is written for a Service.
const SERVED_BY: [Kind; 2] = [Kind::HTTP_ROUTE, Kind::GRANT];

/// What decides which hostnames a merged Gateway has.
const MERGED: [Kind; 5] =
    [Kind::GATEWAY, Kind::LISTENER_SET, Kind::HTTP_ROUTE, Kind::GRPC_ROUTE, Kind::TLS_ROUTE];

/// What may ask for Certificates, or name a Secret.
const REQUESTERS: [Kind; 3] = [Kind::HTTP_ROUTE, Kind::GRPC_ROUTE, Kind::SERVICE];

#[derive(Default)]
pub struct Graph(BTreeMap<Kind, Store>);

impl Graph {
    pub fn store(&self, kind: Kind) -> &Store {
        static EMPTY: Store = Store::new();
        self.0.get(&kind).unwrap_or(&EMPTY)
    }

    pub fn store_mut(&mut self, kind: Kind) -> &mut Store {
        self.0.entry(kind).or_default()
    }

    /// Each Gateway that exists, or that something refers to.
    pub fn gateways(&self) -> BTreeSet<&ObjectName> {
        self.gateways_of(self.0.values().flat_map(Store::all).map(|(_, object)| object))
    }

    /// The Gateways to plan again, now that the object `id` went from one of `versions` to the other.
    pub fn concerned_by<'a>(
        &'a self,
        kind: Kind,
        id: &'a ObjectName,
        versions: &'a [Arc<Object>],
    ) -> BTreeSet<&'a ObjectName> {
        let others: Vec<_> = match kind {
            Kind::POLICY | CONFIG_MAPS | Kind::CLASS | Kind::ENVOY_PROXY => return self.gateways(),
            _ if MERGED.contains(&kind) && self.has_merged_gateways() => return self.gateways(),
            // A Namespace that is deleted or loses a label frees the hostnames that were kept for it.
            Kind::NAMESPACE if versions.len() > 1 || self.store(kind).get(id).is_none() => {
                return self.gateways();
            }
            Kind::NAMESPACE => self.0.values().flat_map(|it| it.in_namespace(id.name())).collect(),
            Kind::GRANT => (self.store(Kind::CERTIFICATE).in_namespace(id.namespace()))
                .filter(|(_, certificate)| {
                    let is_named = |gateway: &_| certificate.gateways().any(|it| it == gateway);
                    versions.iter().any(|grant| matters(grant, is_named))
                })
                .chain(
                    self.requesters(id.namespace())
                        .map(|(_, entry)| entry)
                        .filter(|(_, it)| it.names_secret),
                )
                .collect(),
            Kind::CERTIFICATE => self.requesters(id.namespace()).map(|(_, entry)| entry).collect(),
            Kind::SERVICE => {
                SERVED_BY.iter().flat_map(|&it| self.store(it).linked_to(kind, id)).collect()
            }
            _ => Vec::new(),
        };
        let changed = versions.iter().chain(others.into_iter().map(|(_, object)| object));
        let links = changed.clone().flat_map(|object| &object.links);
        let through = links.filter_map(|(kind, id)| self.store(*kind).get(id));
        self.gateways_of(changed.chain(through.map(|(_, object)| object)))
    }

    pub fn snapshot(&self, gateway: &ObjectName, policy: Arc<Policy>, scope: &Scope) -> Snapshot {
        let own = |kind| {
            let linked = self.store(kind).linked_within(gateway, scope).into_iter();
            linked.filter(|(_, object)| self.counts(object, gateway))
        };
        let [certificates, sets] =
            [Kind::CERTIFICATE, Kind::LISTENER_SET].map(|it| own(it).collect::<Vec<_>>());
        let is_empty = self.store(Kind::GATEWAY).get(gateway).is_none()
            && self.0.keys().all(|&kind| own(kind).next().is_none());
        let mut snapshot = Snapshot::new(gateway, policy, scope.clone(), is_empty);
        snapshot.add(Kind::GATEWAY, own(Kind::GATEWAY));
        snapshot.add(Kind::DNS_ENDPOINT, own(Kind::DNS_ENDPOINT));
        snapshot.add(Kind::CERTIFICATE, certificates.iter().copied());
        snapshot.add(Kind::LISTENER_SET, sets.iter().copied());
        let routes = [Kind::HTTP_ROUTE, Kind::GRPC_ROUTE, Kind::TLS_ROUTE];
        for kind in routes.into_iter().chain(Kind::listener_policies()) {
            let on_set = |(id, _): &Entry| self.store(kind).linked_to(Kind::LISTENER_SET, id);
            let on_sets = sets.iter().flat_map(on_set);
            let on_gateway = self.store(kind).linked_within(gateway, scope);
            snapshot.add(kind, on_sets.filter(|&it| is_within(it, scope)).chain(on_gateway));
        }
        for kind in [Kind::CLASS, Kind::ENVOY_PROXY] {
            snapshot.add(kind, self.store(kind).all());
        }
        let namespaces = self.store(Kind::NAMESPACE);
        match scope.namespaces() {
            Some(names) => {
                let within = names.iter().filter_map(|it| namespaces.get(&ObjectName::new("", it)));
                snapshot.add(Kind::NAMESPACE, within);
            }
            None => snapshot.add(Kind::NAMESPACE, namespaces.all()),
        }

        // Beside a Certificate or a route is what may cover its Secret, or have a name that we would give.
        let mut named = BTreeMap::<_, BTreeSet<_>>::new();
        for (id, object) in own(Kind::GRANT).chain(certificates) {
            named.entry(id.namespace().to_owned()).or_default().extend(object.gateways());
        }
        for (id, _) in routes
            .into_iter()
            .flat_map(|kind| snapshot.of_kind(kind))
            .filter(|(_, it)| it.names_secret)
        {
            named.entry(id.namespace().to_owned()).or_default().insert(gateway);
        }
        let beside = |kind| named.keys().flat_map(move |it| self.store(kind).in_namespace(it));
        let bears = |(id, grant): &Entry| {
            matters(grant, |gateway| {
                named.get(id.namespace()).is_some_and(|it| it.contains(gateway))
            })
        };
        snapshot.add(Kind::GRANT, beside(Kind::GRANT).filter(bears));
        snapshot.add(Kind::LISTENER_SET, beside(Kind::LISTENER_SET));
        self.add_services(gateway, scope, &mut snapshot);

        // Beside a requester is what may cover its hostnames, or have a name that we would give.
        let requesters = REQUESTERS.into_iter().flat_map(|kind| snapshot.of_kind(kind));
        let tenants: BTreeSet<_> = (requesters.filter(|(_, object)| object.is_requester))
            .map(|(id, _)| id.namespace().to_owned())
            .collect();
        let certificates = self.store(Kind::CERTIFICATE);
        snapshot
            .add(Kind::CERTIFICATE, tenants.iter().flat_map(|it| certificates.in_namespace(it)));

        for kind in MERGED.into_iter().filter(|_| self.has_merged_gateways()) {
            let is_own = |object: &Object| object.gateways().any(|it| it == gateway);
            snapshot.add(kind, self.store(kind).all().filter(|(_, object)| !is_own(object)));
        }
        snapshot
    }

    /// The Gateway, its Certificates, Services and requesters in `namespace`, and that Namespace.
    pub fn sources<'a>(
        &'a self,
        gateway: &'a ObjectName,
        namespace: &'a str,
    ) -> impl Iterator<Item = (Kind, Entry<'a>)> {
        let beside = [Kind::CERTIFICATE, Kind::SERVICE].into_iter().flat_map(move |kind| {
            let own = self.store(kind).in_namespace(namespace).filter(move |(_, object)| {
                object.gateways().any(|it| it == gateway) && self.counts(object, gateway)
            });
            own.map(move |entry| (kind, entry))
        });
        let named =
            [(Kind::GATEWAY, gateway.clone()), (Kind::NAMESPACE, ObjectName::new("", namespace))];
        let named =
            named.into_iter().filter_map(|(kind, id)| Some((kind, self.store(kind).get(&id)?)));
        let is_own = move |object: &Object| {
            let sets = object.linked(Kind::LISTENER_SET);
            let sets = sets.filter_map(|id| self.store(Kind::LISTENER_SET).get(id));
            object.gateways().chain(sets.flat_map(|(_, it)| it.gateways())).any(|it| it == gateway)
        };
        let requesters = self.requesters(namespace).filter(move |(_, (_, object))| is_own(object));
        named.chain(beside).chain(requesters)
    }

    /// Whether `gateway` gets no pass for the Certificate `id`, which names it.
    pub fn ignores(&self, id: &ObjectName, gateway: &ObjectName) -> bool {
        self.store(Kind::CERTIFICATE).get(id).is_some_and(|(_, it)| !self.counts(it, gateway))
    }

    fn has_merged_gateways(&self) -> bool {
        self.store(Kind::ENVOY_PROXY).all().any(|(_, proxy)| proxy.merges_gateways())
    }

    fn requesters<'a>(&'a self, namespace: &'a str) -> impl Iterator<Item = (Kind, Entry<'a>)> {
        REQUESTERS.into_iter().flat_map(move |kind| {
            let all = self.store(kind).in_namespace(namespace);
            all.filter(|(_, object)| object.is_requester || object.names_secret)
                .map(move |entry| (kind, entry))
        })
    }

    /// The Gateway's Services, and the routes and grants that are theirs or may be in their way.
    fn add_services(&self, gateway: &ObjectName, scope: &Scope, snapshot: &mut Snapshot) {
        let own = |kind| self.store(kind).linked_within(gateway, scope);
        let services = own(Kind::SERVICE);
        // One that now names another Gateway is that one's business, and has left no orphan.
        let served =
            SERVED_BY.into_iter().flat_map(own).flat_map(|(_, it)| it.linked(Kind::SERVICE));
        snapshot.add(
            Kind::SERVICE,
            served
                .filter_map(|id| self.store(Kind::SERVICE).get(id))
                .filter(|&it| is_within(it, scope)),
        );
        snapshot.add(Kind::SERVICE, services.iter().copied());

        if services.is_empty() {
            return;
        }
        let (routes, grants) = (self.store(Kind::HTTP_ROUTE), self.store(Kind::GRANT));
        snapshot.add(
            Kind::HTTP_ROUTE,
            routes.in_namespace(gateway.namespace()).filter(|&it| is_within(it, scope)),
        );
        snapshot.add(
            Kind::HTTP_ROUTE,
            services.iter().flat_map(|(id, _)| routes.linked_to(Kind::SERVICE, id)),
        );
        let namespaces: BTreeSet<_> = services.iter().map(|(id, _)| id.namespace()).collect();
        snapshot.add(Kind::GRANT, namespaces.into_iter().flat_map(|it| grants.in_namespace(it)));
    }

    fn gateways_of<'a>(
        &self,
        objects: impl Iterator<Item = &'a Arc<Object>>,
    ) -> BTreeSet<&'a ObjectName> {
        objects.flat_map(|object| object.gateways().filter(|id| self.counts(object, id))).collect()
    }

    fn counts(&self, object: &Object, gateway: &ObjectName) -> bool {
        self.store(Kind::GATEWAY).get(gateway).is_some()
            || object.gateways().take(MAX_AWAITED).any(|awaited| awaited == gateway)
    }
}

/// Whether a grant may cover the Secret of a Certificate beside it, or have the name of its grant.
/// Anyone else's may. One of ours is for a Certificate that names its Gateway.
fn matters(grant: &Object, is_named: impl Fn(&ObjectName) -> bool) -> bool {
    grant.gateways().all(is_named)
}
