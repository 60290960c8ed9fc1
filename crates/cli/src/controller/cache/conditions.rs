//! The condition `Served` of each Certificate, as it is stored and as each Gateway would have it.
//!
//! It is kept apart from what plans read, so that writing it brings about no pass.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Bound,
    time::SystemTime,
};

use gateway_cert_planner::{
    ObjectName, Scope,
    reconcile::{CertificateStatus, Lifetime, Verdicts},
};
use serde_json::Value;

#[derive(Default)]
pub struct Conditions {
    stored: BTreeMap<ObjectName, Box<CertificateStatus>>,
    /// By Gateway.
    verdicts: BTreeMap<ObjectName, Verdicts>,
    /// The Certificates for which either has changed.
    due: BTreeSet<ObjectName>,
    /// They take turns from here on, so that one which keeps changing holds up no other.
    last: Option<ObjectName>,
}

impl Conditions {
    pub fn put(&mut self, id: &ObjectName, status: Option<CertificateStatus>) {
        if let Some(status) = status {
            self.stored.insert(id.clone(), status.into());
            self.due.insert(id.clone());
        } else {
            self.stored.remove(id);
            self.due.remove(id);
        }
    }

    pub fn publish(&mut self, gateway: &ObjectName, new: Verdicts, scope: &Scope) {
        let mut all = self.verdicts.remove(gateway).unwrap_or_default();
        let mut old = Verdicts::new();
        match scope.namespaces() {
            Some(namespaces) => namespaces.iter().for_each(|namespace| {
                old.extend(all.extract_if(ObjectName::all_in(namespace), |_, _| true));
            }),
            None => old.append(&mut all),
        }
        let changed = old.keys().chain(new.keys()).filter(|&id| old.get(id) != new.get(id));
        self.due.extend(changed.filter(|&id| self.stored.contains_key(id)).cloned());
        all.extend(new);
        if !all.is_empty() {
            self.verdicts.insert(gateway.clone(), all);
        }
    }

    /// Another leader may have known better since.
    pub fn forget_verdicts(&mut self) {
        self.verdicts.clear();
        self.recheck();
    }

    pub fn recheck(&mut self) {
        self.due = self.stored.keys().cloned().collect();
    }

    pub fn lifetimes(&self) -> impl Iterator<Item = (ObjectName, ObjectName, Lifetime)> {
        self.verdicts.iter().flat_map(|(gateway, verdicts)| {
            let listed = verdicts.iter().filter(|(_, verdict)| verdict.has_listener);
            listed.filter_map(|(id, _)| {
                Some((gateway.clone(), id.clone(), self.stored.get(id)?.lifetime?))
            })
        })
    }

    pub fn next_due(&mut self) -> Option<ObjectName> {
        let after = self.last.take().map_or(Bound::Unbounded, Bound::Excluded);
        let next =
            self.due.range((after, Bound::Unbounded)).next().or(self.due.first()).cloned()?;
        self.last = self.due.take(&next);
        Some(next)
    }

    pub fn apply(
        &self,
        id: &ObjectName,
        is_ignored: impl Fn(&ObjectName) -> bool,
        now: SystemTime,
    ) -> Option<Value> {
        let verdict = |gateway: &ObjectName| self.verdicts.get(gateway)?.get(id).cloned();
        self.stored.get(id)?.apply(id, is_ignored, verdict, now)
    }
}
