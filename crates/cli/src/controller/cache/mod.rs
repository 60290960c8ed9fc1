//! The cluster as the watches show it, and which Gateways each change concerns.

mod graph;
mod snapshot;
mod store;

use std::{collections::BTreeSet, sync::Arc};

use gateway_cert_planner::{
    Kind, ObjectName,
    reconcile::{Defaults, Policy},
};
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};

use graph::Graph;
pub use snapshot::Snapshot;
use store::Object;

use super::api::{POLICIES, Resource};

pub struct Cache {
    policy_name: String,
    defaults: Option<Defaults>,
    state: Mutex<State>,
    has_synced: Notify,
}

struct State {
    policy: Arc<Policy>,
    graph: Graph,
    unsynced: BTreeSet<Kind>,
    subscriber: Option<mpsc::UnboundedSender<ObjectName>>,
}

impl Cache {
    pub fn new(policy_name: &str, watched: &[Kind], defaults: Option<Defaults>) -> Self {
        let state = State {
            policy: Arc::new(Policy::not_found(policy_name)),
            graph: Graph::default(),
            unsynced: watched.iter().copied().collect(),
            subscriber: None,
        };
        Self {
            policy_name: policy_name.into(),
            defaults,
            state: state.into(),
            has_synced: Notify::new(),
        }
    }

    /// `None` if Services get no routes.
    pub fn defaults(&self) -> Option<&Defaults> {
        self.defaults.as_ref()
    }

    /// Stores or removes an object.
    pub fn put(&self, kind: Kind, id: &ObjectName, object: Option<Resource>) {
        let policy = (kind == POLICIES).then(|| match &object {
            Some(object) => Policy::from_json(&object.data),
            None => Policy::not_found(&self.policy_name),
        });
        let new = object.map(|object| Object::new(kind, id, object, self.defaults.as_ref()));
        // Most Services are none of our business, and are never told anything.
        let new = new.filter(|new| kind != Kind::SERVICE || !new.links.is_empty()).map(Arc::new);

        let mut state = self.state.lock();
        let old = state.graph.store_mut(kind).replace(id, new.clone());
        if old == new {
            return;
        }
        if let Some(policy) = policy {
            state.policy = Arc::new(policy);
        }
        let versions: Vec<_> = old.into_iter().chain(new).collect();
        state.wake(|graph| graph.concerned_by(kind, id, &versions));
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
            state.wake(Graph::gateways);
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

    /// What the plan for `gateway` depends on, once every watch has synced.
    pub async fn snapshot(&self, gateway: &ObjectName) -> Snapshot {
        self.when_synced(|state| state.graph.snapshot(gateway, state.policy.clone())).await
    }

    /// A new snapshot, if the policy, the Gateway, or one of its Certificates or Services in
    /// `namespace` is not as `earlier` has it.
    pub fn snapshot_if_changed(
        &self,
        gateway: &ObjectName,
        earlier: &Snapshot,
        namespace: &str,
    ) -> Option<Snapshot> {
        let State { graph, policy, .. } = &*self.state.lock();
        let is_same = Arc::ptr_eq(policy, &earlier.policy)
            && graph.sources(gateway, namespace).all(|(kind, entry)| earlier.has(kind, entry));
        (!is_same).then(|| graph.snapshot(gateway, policy.clone()))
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
        self.state.lock().graph.store(kind).get(id)?.1.uid.clone()
    }

    /// Names every Gateway now, and each again when something that it depends on changes.
    pub fn subscribe(&self) -> mpsc::UnboundedReceiver<ObjectName> {
        let (subscriber, changes) = mpsc::unbounded_channel();
        let mut state = self.state.lock();
        state.subscriber = Some(subscriber);
        state.wake(Graph::gateways);
        changes
    }
}

impl State {
    fn wake<'a>(&'a self, gateways: impl FnOnce(&'a Graph) -> BTreeSet<&'a ObjectName>) {
        let Some(subscriber) = self.subscriber.as_ref().filter(|s| !s.is_closed()) else { return };
        for gateway in gateways(&self.graph) {
            subscriber.send(gateway.clone()).ok();
        }
    }
}

#[cfg(test)]
mod tests;
