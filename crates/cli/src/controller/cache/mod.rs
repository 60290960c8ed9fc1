//! The cluster as the watches show it, and which Gateways each change concerns.

mod conditions;
mod graph;
mod snapshot;
mod store;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::SystemTime,
};

use gateway_cert_planner::{
    Kind, ObjectName,
    reconcile::{Lifetime, Policy, Settled, Verdicts},
};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{Notify, mpsc};

use conditions::Conditions;
use graph::Graph;
pub use snapshot::Snapshot;
use store::Object;

use super::{api::Resource, features::Features};
use crate::policy::PolicySource;

pub struct Cache {
    pub policy_source: PolicySource,
    pub features: Features,
    state: Mutex<CacheState>,
    has_synced: Notify,
    has_due_condition: Notify,
}

struct CacheState {
    policy: Arc<Policy>,
    graph: Graph,
    conditions: Conditions,
    unsynced: BTreeSet<Kind>,
    subscriber: Option<mpsc::UnboundedSender<ObjectName>>,
    /// For each Gateway that the subscriber was told of, the namespaces that have changed since its
    /// latest snapshot. `None` stands for all.
    unsettled: BTreeMap<ObjectName, BTreeSet<Option<String>>>,
}

impl Cache {
    pub fn new(policy_source: PolicySource, watched: &[Kind], features: Features) -> Self {
        let state = CacheState {
            policy: Arc::new(policy_source.read(None)),
            graph: Graph::default(),
            conditions: Conditions::default(),
            unsynced: watched.iter().copied().collect(),
            subscriber: None,
            unsettled: BTreeMap::new(),
        };
        Self {
            policy_source,
            features,
            state: state.into(),
            has_synced: Notify::new(),
            has_due_condition: Notify::new(),
        }
    }

    /// Stores or removes an object.
    pub fn put(&self, kind: Kind, id: &ObjectName, object: Option<Resource>) {
        let policy = (kind == self.policy_source.kind())
            .then(|| self.policy_source.read(object.as_ref().map(|it| &it.data)));
        let (new, status) = object.map(|it| Object::new(kind, id, it, &self.features)).unzip();
        // Most Services are none of our business, and are never told anything.
        let new = new.filter(|new| kind != Kind::SERVICE || !new.links.is_empty()).map(Arc::new);

        let mut state = self.state.lock();
        if kind == Kind::CERTIFICATE {
            state.conditions.put(id, status.flatten());
            self.has_due_condition.notify_one();
        }
        let old = state.graph.store_mut(kind).replace(id, new.clone());
        let is_same = match (&old, &new) {
            (Some(old), Some(new)) => old.is_same_input(new),
            _ => old == new,
        };
        if is_same {
            return;
        }
        if let Some(policy) = policy {
            state.policy = Arc::new(policy);
        }
        let versions: Vec<_> = old.into_iter().chain(new).collect();
        // A route or a policy also bears on the hostnames of each ListenerSet that it names.
        let sets = versions.iter().flat_map(|object| object.linked(Kind::LISTENER_SET));
        let changed: BTreeSet<_> =
            sets.map(|set| Some(set.namespace())).chain([Settled::change(kind, id)]).collect();
        for namespace in changed {
            state.wake(namespace, |graph| graph.concerned_by(kind, id, &versions));
        }
    }

    /// Removes what a fresh list lacks.
    pub fn retain(&self, kind: Kind, listed: &BTreeSet<ObjectName>) {
        let cached: Vec<_> =
            self.state.lock().graph.store(kind).all().map(|(id, _)| id.clone()).collect();
        for gone in cached.iter().filter(|id| !listed.contains(id)) {
            self.put(kind, gone, None);
        }
    }

    /// A new list wakes every Gateway. It cannot show an object that came and went meanwhile, and
    /// that may be one that a worker wrote and now relies on.
    pub fn set_synced(&self, kind: Kind, synced: bool) {
        let mut state = self.state.lock();
        if !synced {
            state.unsynced.insert(kind);
        } else if state.unsynced.remove(&kind) {
            state.wake(None, Graph::gateways);
            self.has_synced.notify_waiters();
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

    /// What the plan for `gateway` depends on, once every watch has synced. It first takes what has
    /// changed since the last call out of `settled`, and then leaves out the rest of that.
    pub async fn snapshot(&self, gateway: &ObjectName, settled: &mut Settled) -> Snapshot {
        self.when_synced(|state| {
            settled.reopen(state.unsettled.remove(gateway).unwrap_or_default());
            state.graph.snapshot(gateway, state.policy.clone(), settled)
        })
        .await
    }

    /// A new snapshot, if the policy, the Gateway, or one of its Certificates, Services or routes
    /// with an issuer in `namespace` is not as `earlier` has it.
    pub fn snapshot_if_changed(
        &self,
        gateway: &ObjectName,
        earlier: &Snapshot,
        namespace: &str,
    ) -> Option<Snapshot> {
        let CacheState { graph, policy, .. } = &*self.state.lock();
        let is_same = Arc::ptr_eq(policy, &earlier.policy)
            && graph.sources(gateway, namespace).all(|(kind, entry)| earlier.has(kind, entry));
        (!is_same).then(|| graph.snapshot(gateway, policy.clone(), &Settled::default()))
    }

    async fn when_synced<T>(&self, read: impl FnOnce(&mut CacheState) -> T) -> T {
        loop {
            let has_synced = self.has_synced.notified();
            if let mut state = self.state.lock()
                && state.unsynced.is_empty()
            {
                return read(&mut state);
            }
            has_synced.await;
        }
    }

    pub fn uid(&self, kind: Kind, id: &ObjectName) -> Option<String> {
        self.state.lock().graph.store(kind).get(id)?.1.uid.clone()
    }

    /// Replaces what `gateway` says of its Certificates, but for those that its pass has `left_out`.
    pub fn publish(&self, gateway: &ObjectName, verdicts: Verdicts, left_out: &Settled) {
        self.state.lock().conditions.publish(gateway, verdicts, left_out);
        self.has_due_condition.notify_one();
    }

    /// Each Gateway with each Certificate that has a listener there, and has been issued.
    pub fn lifetimes(&self) -> Vec<(ObjectName, ObjectName, Lifetime)> {
        self.state.lock().conditions.lifetimes().collect()
    }

    /// Has the condition of every Certificate compared again.
    pub fn recheck_conditions(&self) {
        self.state.lock().conditions.recheck();
    }

    /// Waits for a Certificate whose condition is to change, and gives it with the patch to apply.
    pub async fn next_condition(&self, now: impl Fn() -> SystemTime) -> (ObjectName, Value) {
        loop {
            self.synced().await;
            let due = self.state.lock().conditions.next_due();
            let Some(id) = due else {
                self.has_due_condition.notified().await;
                continue;
            };
            let CacheState { conditions, graph, .. } = &*self.state.lock();
            if let Some(patch) = conditions.apply(&id, |it| graph.ignores(&id, it), now()) {
                return (id, patch);
            }
        }
    }

    /// Names every Gateway now, and each again when something that it depends on changes.
    pub fn subscribe(&self) -> mpsc::UnboundedReceiver<ObjectName> {
        let (subscriber, changes) = mpsc::unbounded_channel();
        let mut state = self.state.lock();
        state.subscriber = Some(subscriber);
        state.conditions.forget_verdicts();
        state.wake(None, Graph::gateways);
        changes
    }
}

impl CacheState {
    /// For a change in one `namespace`, or else one that bears on all.
    fn wake<'a>(
        &'a mut self,
        namespace: Option<&str>,
        gateways: impl FnOnce(&'a Graph) -> BTreeSet<&'a ObjectName>,
    ) {
        let Some(subscriber) = self.subscriber.as_ref().filter(|s| !s.is_closed()) else { return };
        for gateway in gateways(&self.graph) {
            self.unsettled.entry(gateway.clone()).or_default().insert(namespace.map(String::from));
            subscriber.send(gateway.clone()).ok();
        }
    }
}

#[cfg(test)]
mod tests;
