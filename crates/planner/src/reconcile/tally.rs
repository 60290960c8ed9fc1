//! Counts for the metrics, by namespace, so that a pass replaces only those of its scope.

use std::collections::BTreeMap;

use crate::k8s::Scope;

/// How many things each namespace has in each state.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    by_namespace: BTreeMap<String, Vec<(&'static str, usize)>>,
}

impl Tally {
    /// Adds `count`, which may be 0 for a series that is always shown.
    pub(super) fn add(&mut self, namespace: &str, state: &'static str, count: usize) {
        let counts = self.by_namespace.entry(namespace.into()).or_default();
        match counts.iter_mut().find(|(own, _)| *own == state) {
            Some((_, total)) => *total += count,
            None => counts.push((state, count)),
        }
    }

    /// Takes the counts of `scope` from `newer`.
    pub fn replace(&mut self, scope: &Scope, newer: Self) {
        match scope.namespaces() {
            Some(namespaces) => namespaces.iter().for_each(|it| drop(self.by_namespace.remove(it))),
            None => self.by_namespace.clear(),
        }
        self.by_namespace.extend(newer.by_namespace);
    }

    /// Those of all namespaces together.
    pub fn totals(&self) -> BTreeMap<&'static str, usize> {
        let mut totals = BTreeMap::new();
        for (state, count) in self.by_namespace.values().flatten() {
            *totals.entry(*state).or_default() += count;
        }
        totals
    }
}
