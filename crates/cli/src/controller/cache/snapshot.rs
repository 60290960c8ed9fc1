//! What one Gateway's plan depends on, at one moment.

use std::{collections::BTreeMap, sync::Arc};

use gateway_cert_planner::{
    Cluster, Finding, Gateway, Kind, LookupError, ObjectName, Query, Scope, reconcile::Policy,
};

use super::store::{Entry, Object};

pub struct Snapshot {
    pub policy: Arc<Policy>,
    /// The namespaces whose objects it has.
    pub scope: Scope,
    /// Nothing refers to the Gateway, and so it is gone itself.
    pub is_empty: bool,
    gateway: ObjectName,
    objects: BTreeMap<&'static str, BTreeMap<ObjectName, Arc<Object>>>,
}

impl Snapshot {
    pub(super) fn new(
        gateway: &ObjectName,
        policy: Arc<Policy>,
        scope: Scope,
        is_empty: bool,
    ) -> Self {
        Self { policy, scope, is_empty, gateway: gateway.clone(), objects: BTreeMap::new() }
    }

    pub(super) fn add<'a>(&mut self, kind: Kind, entries: impl IntoIterator<Item = Entry<'a>>) {
        let entries = entries.into_iter().map(|(id, object)| (id.clone(), object.clone()));
        self.objects.entry(kind.name).or_default().extend(entries);
    }

    pub(super) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = Entry<'_>> {
        self.objects.get(kind.name).into_iter().flatten()
    }

    /// Whether it has that version of that object.
    pub(super) fn has(&self, kind: Kind, (id, object): Entry) -> bool {
        self.objects.get(kind.name).and_then(|all| all.get(id)) == Some(object)
    }

    pub fn gateway(&self) -> Result<Option<Gateway>, Finding> {
        let stored = self.objects.get(Kind::GATEWAY.name).and_then(|all| all.get(&self.gateway));
        stored.map(|object| Gateway::from_text(&object.json, "")).transpose()
    }
}

impl Cluster for Snapshot {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let unwatched = || LookupError::Failed(format!("the companion watches no {}", query.kind));
        for (id, object) in self.objects.get(query.kind).ok_or_else(unwatched)? {
            if query.within.includes(id)
                && query.selector.is_none_or(|selector| object.is_selected_by(selector))
            {
                visit(&object.json);
            }
        }
        Ok(())
    }
}
