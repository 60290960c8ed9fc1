//! The cluster as the watches show it, and which Gateways each change concerns.

mod conditions;
mod graph;
mod snapshot;
mod store;

use std::{
    cell::LazyCell,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::SystemTime,
};

use gateway_cert_planner::{
    Dependency, Kind, ObjectName, Scope,
    reconcile::{Footprint, HostnameIndex, Lifetime, Policy, Verdicts},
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
    index: HostnameIndex,
    conditions: Conditions,
    unsynced: BTreeSet<Kind>,
    subscriber: Option<mpsc::UnboundedSender<ObjectName>>,
    /// For each Gateway that the subscriber was told of, the namespaces that the changes since its
    /// latest pass can affect.
    affected: BTreeMap<ObjectName, Scope>,
}

impl Cache {
    pub fn new(policy_source: PolicySource, watched: &[Kind], features: Features) -> Self {
        let state = CacheState {
            policy: Arc::new(policy_source.read(None)),
            graph: Graph::default(),
            conditions: Conditions::default(),
            unsynced: watched.iter().copied().collect(),
            subscriber: None,
            index: HostnameIndex::default(),
            affected: BTreeMap::new(),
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
        let defaults = self.features.services.as_ref();
        let footprint =
            |it: &Option<Arc<Object>>| Some(Footprint::of(kind, id, &it.as_ref()?.json, defaults));
        let [had, has] = [&old, &new].map(footprint);
        if let Some(had) = &had {
            state.index.remove(had);
        }
        if let Some(has) = &has {
            state.index.add(has);
        }
        let versions: Vec<_> = old.into_iter().chain(new).collect();
        let affected =
            |index: &HostnameIndex| index.affected_by_change(kind, id, had.iter().chain(&has));
        state.wake(affected, |graph| graph.concerned_by(kind, id, &versions));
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
            state.wake(|_| Scope::default(), Graph::gateways);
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

    /// Waits until every watch has synced, and gives the namespaces that the changes since the last call can affect.
    pub async fn take_affected(&self, gateway: &ObjectName) -> Option<Scope> {
        self.when_synced(|state| state.affected.remove(gateway)).await
    }

    /// What a pass over the `wanted` namespaces must be shown, if it has these `dependencies`.
    pub fn scope_for(&self, wanted: &Scope, dependencies: &BTreeSet<Dependency>) -> Scope {
        self.state.lock().index.scope_for(wanted, dependencies)
    }

    /// What the plan for the `wanted` namespaces on `gateway` depends on. `None` while a watch has not synced.
    pub fn snapshot(&self, gateway: &ObjectName, wanted: &Scope) -> Option<Snapshot> {
        let CacheState { graph, index, policy, unsynced, .. } = &*self.state.lock();
        let scope = index.scope_for(wanted, &[Dependency::Gateway(gateway.clone())].into());
        unsynced.is_empty().then(|| graph.snapshot(gateway, policy.clone(), &scope))
    }

    /// Whether the policy, the Gateway, or one of its Certificates, Services or routes with an issuer in
    /// `namespace` is not as `earlier` has it.
    pub fn has_changed(&self, gateway: &ObjectName, earlier: &Snapshot, namespace: &str) -> bool {
        let CacheState { graph, policy, .. } = &*self.state.lock();
        !Arc::ptr_eq(policy, &earlier.policy)
            || !graph.sources(gateway, namespace).all(|(kind, entry)| earlier.has(kind, entry))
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

    /// Replaces what `gateway` says of its Certificates within `scope`.
    pub fn publish(&self, gateway: &ObjectName, verdicts: Verdicts, scope: &Scope) {
        self.state.lock().conditions.publish(gateway, verdicts, scope);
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
        state.wake(|_| Scope::default(), Graph::gateways);
        changes
    }
}

impl CacheState {
    /// For a change that bears on the `affected` namespaces of some `gateways`.
    fn wake<'a>(
        &'a mut self,
        affected: impl FnOnce(&HostnameIndex) -> Scope,
        gateways: impl FnOnce(&'a Graph) -> BTreeSet<&'a ObjectName>,
    ) {
        let Some(subscriber) = self.subscriber.as_ref().filter(|s| !s.is_closed()) else { return };
        let affected = LazyCell::new(|| affected(&self.index));
        for gateway in gateways(&self.graph) {
            let known = self.affected.entry(gateway.clone());
            known.and_modify(|it| it.add(&affected)).or_insert_with(|| affected.clone());
            subscriber.send(gateway.clone()).ok();
        }
    }
}

#[cfg(test)]
mod tests;
