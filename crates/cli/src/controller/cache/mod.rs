//! The cluster as the watches show it, and which Gateways each change concerns.

mod snapshot;
mod store;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use gateway_cert_planner::{ObjectName, companion::Policy};
use kube::api::DynamicObject;
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};

pub use snapshot::Snapshot;
use store::{Object, Store};

use super::api::{CERTIFICATES, GATEWAYS, GRANTS, Kind, POLICIES};

/// An annotation has room for thousands of names, and each that is no Gateway's would cost a worker
/// and an Event. Those past this many count only once their Gateway exists.
const MAX_AWAITED: usize = 8;

/// One of the watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Policy,
    Gateways,
    Certificates,
    Grants,
}

pub struct Cache {
    policy_name: String,
    state: Mutex<State>,
    has_synced: Notify,
}

struct State {
    policy: Arc<Policy>,
    policies: Store,
    gateways: Store,
    certificates: Store,
    grants: Store,
    unsynced: BTreeSet<Source>,
    subscriber: Option<mpsc::UnboundedSender<ObjectName>>,
}

impl Source {
    pub const ALL: [Self; 4] = [Self::Policy, Self::Gateways, Self::Certificates, Self::Grants];

    pub fn kind(self) -> Kind {
        match self {
            Self::Policy => POLICIES,
            Self::Gateways => GATEWAYS,
            Self::Certificates => CERTIFICATES,
            Self::Grants => GRANTS,
        }
    }
}

impl Cache {
    pub fn new(policy_name: &str) -> Self {
        let state = State {
            policy: Arc::new(Policy::not_found(policy_name)),
            policies: Store::default(),
            gateways: Store::default(),
            certificates: Store::default(),
            grants: Store::default(),
            unsynced: Source::ALL.into(),
            subscriber: None,
        };
        Self { policy_name: policy_name.into(), state: state.into(), has_synced: Notify::new() }
    }

    /// Stores or removes an object.
    pub fn put(&self, source: Source, id: &ObjectName, object: Option<DynamicObject>) {
        let policy = (source == Source::Policy).then(|| match &object {
            Some(object) => Policy::from_json(&object.data),
            None => Policy::not_found(&self.policy_name),
        });
        let new = object.map(|object| Arc::new(Object::new(source, id, object)));

        let mut state = self.state.lock();
        let old = state.store(source).replace(id, new.clone());
        if old == new {
            return;
        }
        if let Some(policy) = policy {
            state.policy = Arc::new(policy);
            state.wake_all();
        } else if source == Source::Grants {
            let neighbours =
                state.certificates.in_namespace(id.namespace()).filter(|certificate| {
                    let is_named = |gateway: &_| certificate.gateways.contains(gateway);
                    old.iter().chain(&new).any(|grant| matters(grant, is_named))
                });
            state.wake(old.iter().chain(&new).chain(neighbours));
        } else {
            state.wake(old.iter().chain(&new));
        }
    }

    /// Removes what a fresh list lacks.
    pub fn retain(&self, source: Source, listed: &BTreeSet<ObjectName>) {
        let cached: Vec<_> =
            self.state.lock().store(source).all().map(|(id, _)| id.clone()).collect();
        for gone in cached.iter().filter(|id| !listed.contains(id)) {
            self.put(source, gone, None);
        }
    }

    pub fn set_synced(&self, source: Source, synced: bool) {
        let unsynced = &mut self.state.lock().unsynced;
        if synced {
            unsynced.remove(&source);
            self.has_synced.notify_waiters();
        } else {
            unsynced.insert(source);
        }
    }

    /// The watches that are still listing, or have failed.
    pub fn unsynced(&self) -> BTreeSet<Source> {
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

    pub fn uid(&self, source: Source, id: &ObjectName) -> Option<String> {
        self.state.lock().store(source).get(id)?.uid.clone()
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
    fn store(&mut self, source: Source) -> &mut Store {
        match source {
            Source::Policy => &mut self.policies,
            Source::Gateways => &mut self.gateways,
            Source::Certificates => &mut self.certificates,
            Source::Grants => &mut self.grants,
        }
    }

    fn wake_all(&self) {
        let stores = [&self.gateways, &self.certificates, &self.grants];
        self.wake(stores.into_iter().flat_map(Store::all).map(|(_, object)| object));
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
        self.gateways.get(gateway).is_some()
            || object.gateways.iter().take(MAX_AWAITED).any(|awaited| awaited == gateway)
    }

    fn snapshot(&self, gateway: &ObjectName) -> Snapshot {
        let certificates: Vec<_> = (self.certificates.of_gateway(gateway))
            .filter(|(_, certificate)| self.counts(certificate, gateway))
            .collect();
        let mut named = BTreeMap::<_, BTreeSet<_>>::new();
        for (id, object) in self.grants.of_gateway(gateway).chain(certificates.iter().copied()) {
            named.entry(id.namespace()).or_default().extend(&object.gateways);
        }
        let grants = named.iter().flat_map(|(namespace, named)| {
            let grants = self.grants.in_namespace(namespace);
            grants.filter(|grant| matters(grant, |gateway| named.contains(gateway)))
        });
        Snapshot {
            policy: self.policy.clone(),
            gateway: self.gateways.get(gateway).cloned(),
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
