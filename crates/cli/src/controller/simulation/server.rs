//! The API server's log of changes, and watches that lag behind it.

use std::collections::BTreeMap;

use gateway_cert_planner::{Kind, ObjectName, reconcile::Edit};
use gateway_cert_support::FakeCluster;
use serde_json::Value;

use super::kinds;

type Change = (ObjectName, Option<Value>);

#[derive(Default)]
pub struct Server {
    pub objects: FakeCluster,
    log: BTreeMap<Kind, Vec<Change>>,
}

/// Each kind has a watch of its own, so what it has `seen` may never have been so.
#[derive(Default)]
pub struct Watch {
    pub seen: FakeCluster,
    cursors: BTreeMap<Kind, usize>,
}

/// The ClusterAdmissionPolicy.
pub fn policy(cluster: &FakeCluster) -> &Value {
    cluster.all(Kind::POLICY).next().map_or(&Value::Null, |(_, policy)| policy)
}

impl Server {
    pub fn patch(&mut self, kind: Kind, id: &ObjectName, patch: &Value) {
        self.store(kind, id, self.objects.patched(kind, id, patch));
    }

    pub fn store(&mut self, kind: Kind, id: &ObjectName, object: Value) {
        if self.objects.store(kind, id, object) {
            self.record(kind, id);
        }
    }

    pub fn delete(&mut self, kind: Kind, id: &ObjectName) {
        if self.objects.delete(kind, id) {
            self.record(kind, id);
        }
    }

    /// `None` if the object is not as the companion saw it.
    pub fn edit(&mut self, edit: &Edit) -> Option<()> {
        if self.objects.edit(edit)? {
            self.record(edit.kind, &edit.id);
        }
        Some(())
    }

    fn record(&mut self, kind: Kind, id: &ObjectName) {
        self.log.entry(kind).or_default().push((id.clone(), self.objects.get(kind, id).cloned()));
    }
}

impl Watch {
    /// The kinds with events still to come.
    pub fn behind<'a>(&'a self, server: &'a Server) -> impl Iterator<Item = Kind> {
        kinds().filter(|&kind| self.upcoming(kind, server).is_some())
    }

    pub fn lags(&self, server: &Server) -> bool {
        self.behind(server).next().is_some()
    }

    /// Takes in one event, and gives the name of its object.
    pub fn next(&mut self, kind: Kind, server: &Server) -> Option<ObjectName> {
        let change = self.upcoming(kind, server)?;
        *self.cursors.entry(kind).or_default() += 1;
        self.seen.put(kind, &change.0, change.1.clone());
        Some(change.0.clone())
    }

    /// Skips to the present.
    pub fn relist(&mut self, kind: Kind, server: &Server) {
        while self.next(kind, server).is_some() {}
    }

    fn upcoming<'a>(&self, kind: Kind, server: &'a Server) -> Option<&'a Change> {
        server.log.get(&kind)?.get(self.cursors.get(&kind).copied().unwrap_or_default())
    }
}
