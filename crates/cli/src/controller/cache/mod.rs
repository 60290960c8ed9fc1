//! The cluster as the watches show it, and which Gateways each change concerns.

mod snapshot;
mod store;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gateway_cert_planner::{Kind, ObjectName, companion::Policy};
use kube::api::DynamicObject;
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};

pub use snapshot::Snapshot;
use store::{Object, Store};

use super::api::POLICIES;

/// An annotation has room for thousands of names, and each that is no Gateway's would cost a worker
/// and an Event. Those past this many count only once their Gateway exists.
const MAX_AWAITED: usize = 8;

pub struct Cache {
    policy_name: String,
    state: Mutex<State>,
    has_synced: Notify,
}

struct State {
    policy: Arc<Policy>,
    stores: BTreeMap<Kind, Store>,
    unsynced: BTreeSet<Kind>,
    subscriber: Option<mpsc::UnboundedSender<ObjectName>>,
}

impl Cache {
    pub fn new(policy_name: &str, watched: &[Kind]) -> Self {
        let state = State {
            policy: Arc::new(Policy::not_found(policy_name)),
            stores: BTreeMap::new(),
            unsynced: watched.iter().copied().collect(),
            subscriber: None,
        };
        Self { policy_name: policy_name.into(), state: state.into(), has_synced: Notify::new() }
    }

    /// Stores or removes an object.
    pub fn put(&self, kind: Kind, id: &ObjectName, object: Option<DynamicObject>) {
        let policy = (kind == POLICIES).then(|| match &object {
            Some(object) => Policy::from_json(&object.data),
            None => Policy::not_found(&self.policy_name),
        });
        let new = object.map(|object| Arc::new(Object::new(kind, id, object)));

        let mut state = self.state.lock();
        let old = state.stores.entry(kind).or_default().replace(id, new.clone());
        if old == new {
            return;
        }
        if let Some(policy) = policy {
            state.policy = Arc::new(policy);
            state.wake_all();
        } else if kind == Kind::GRANT {
            let neighbours =
                state.store(Kind::CERTIFICATE).in_namespace(id.namespace()).filter(|certificate| {
                    let is_named = |gateway: &_| certificate.gateways.contains(gateway);
                    old.iter().chain(&new).any(|grant| matters(grant, is_named))
                });
            state.wake(old.iter().chain(&new).chain(neighbours));
        } else {
            state.wake(old.iter().chain(&new));
        }
    }

    /// Removes what a fresh list lacks.
    pub fn retain(&self, kind: Kind, listed: &BTreeSet<ObjectName>) {
        let cached: Vec<_> =
            self.state.lock().store(kind).all().map(|(id, _)| id.clone()).collect();
        for gone in cached.iter().filter(|id| !listed.contains(id)) {
            self.put(kind, gone, None);
        }
    }

    pub fn set_synced(&self, kind: Kind, synced: bool) {
        let unsynced = &mut self.state.lock().unsynced;
        if synced {
            unsynced.remove(&kind);
            self.has_synced.notify_waiters();
        } else {
            unsynced.insert(kind);
        }
    }

    /// The watches that are still listing, or have failed.
    pub fn unsynced(&self) -> BTreeSet<Kind> {
        self.state.lock().unsynced.clone()
    }

    /// Waits until every watch has synced.
    pub async fn synced(&self) {
        self.when_synced(|_| ()).await;
    }

    /// What the plan for `gateway` depends on, once every watch has synced.
    pub async fn snapshot(&self, gateway: &ObjectName) -> Snapshot {
        self.when_synced(|state| state.snapshot(gateway)).await
    }

    async fn when_synced<T>(&self, read: impl Fn(&State) -> T) -> T {
        loop {
            let has_synced = self.has_synced.notified();
            if let state = self.state.lock()
                && state.unsynced.is_empty()
            {
                return read(&state);
            }
            has_synced.await;
        }
    }

    pub fn uid(&self, kind: Kind, id: &ObjectName) -> Option<String> {
        self.state.lock().store(kind).get(id)?.uid.clone()
    }

    /// Names every Gateway now, and each again when something that it depends on changes.
    pub fn subscribe(&self) -> mpsc::UnboundedReceiver<ObjectName> {
        let (subscriber, changes) = mpsc::unbounded_channel();
        let mut state = self.state.lock();
        state.subscriber = Some(subscriber);
        state.wake_all();
        changes
    }
}

impl State {
    fn store(&self, kind: Kind) -> &Store {
        static UNWATCHED: Store = Store::new();
        self.stores.get(&kind).unwrap_or(&UNWATCHED)
    }

    fn wake_all(&self) {
        self.wake(self.stores.values().flat_map(Store::all).map(|(_, object)| object));
    }

    fn wake<'a>(&self, objects: impl Iterator<Item = &'a Arc<Object>>) {
        let Some(subscriber) = self.subscriber.as_ref().filter(|s| !s.is_closed()) else { return };
        let gateways: BTreeSet<_> = objects
            .flat_map(|object| object.gateways.iter().filter(|id| self.counts(object, id)))
            .collect();
        for gateway in gateways {
            subscriber.send(gateway.clone()).ok();
        }
    }

    fn counts(&self, object: &Object, gateway: &ObjectName) -> bool {
        self.store(Kind::GATEWAY).get(gateway).is_some()
            || object.gateways.iter().take(MAX_AWAITED).any(|awaited| awaited == gateway)
    }

    fn snapshot(&self, gateway: &ObjectName) -> Snapshot {
        let certificates: Vec<_> = (self.store(Kind::CERTIFICATE).of_gateway(gateway))
            .filter(|(_, certificate)| self.counts(certificate, gateway))
            .collect();
        let mut named = BTreeMap::<_, BTreeSet<_>>::new();
        for (id, object) in
            self.store(Kind::GRANT).of_gateway(gateway).chain(certificates.iter().copied())
        {
            named.entry(id.namespace()).or_default().extend(&object.gateways);
        }
        let grants = named.iter().flat_map(|(namespace, named)| {
            let grants = self.store(Kind::GRANT).in_namespace(namespace);
            grants.filter(|grant| matters(grant, |gateway| named.contains(gateway)))
        });
        Snapshot {
            policy: self.policy.clone(),
            gateway: self.store(Kind::GATEWAY).get(gateway).cloned(),
            grants: grants.cloned().collect(),
            certificates: certificates.into_iter().map(|(_, object)| object.clone()).collect(),
        }
    }
}

/// Whether a grant may cover the Secret of a Certificate beside it, or have the name of its grant.
/// Anyone else's may. One of ours is for a Certificate that names its Gateway.
fn matters(grant: &Object, is_named: impl Fn(&ObjectName) -> bool) -> bool {
    grant.gateways.iter().all(is_named)
}

#[cfg(test)]
mod tests;
