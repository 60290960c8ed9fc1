//! The managed listeners that a write ends with, and those that it loses.

use std::collections::BTreeSet;

use crate::{
    contest::{Accepted, Award},
    finding::Finding,
    gateway::Gateway,
    history::History,
    listener::Listener,
};

#[derive(Default)]
pub(crate) struct Managed {
    /// Those that carry on the listener of their name in history.
    held: Vec<Listener>,
    new: Vec<Listener>,
    /// The claims behind them. A listener that is merely kept has none.
    pub accepted: Vec<Accepted>,
}

impl Managed {
    pub fn awarded(awards: Vec<Award>) -> Self {
        let accepted = awards.iter().map(Award::accepted).collect();
        let mut managed = Self { accepted, ..Self::default() };
        for Award { claim, listener, .. } in awards {
            match claim.held {
                Some(_) => managed.held.push(listener),
                None => managed.new.push(listener),
            }
        }
        managed
    }

    /// For when the claims are unknown: all of history that the manual listeners leave standing.
    pub fn kept(gateway: &Gateway, history: &History) -> Self {
        let stands = |listener: &&Listener| gateway.manual_conflict(listener.binding()).is_none();
        let held = history.listeners.iter().copied().filter(stands).cloned().collect();
        Self { held, ..Self::default() }
    }

    pub fn held(&self) -> usize {
        self.held.len()
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty() && self.new.is_empty()
    }

    /// Whether `listener` carries on in another form.
    pub fn changes(&self, listener: &Listener) -> bool {
        self.held.iter().any(|held| held.name() == listener.name() && held != listener)
    }

    pub fn keep_last(&mut self, last: &Listener) -> Finding {
        self.held.push(last.clone());
        Finding::LastListener { listener: Box::new(last.clone()) }
    }

    /// One finding for each managed listener, stored or just written, that is gone. A new listener
    /// that reuses a stored one's name is someone else's, and hides no removal.
    pub fn removals(&self, gateway: &Gateway, history: &History) -> Vec<Finding> {
        let is_new = |listener: &Listener| self.new.iter().any(|new| new.name() == listener.name());
        let written = gateway.managed().filter(|listener| !is_new(listener));
        let removal = |listener: &Listener| {
            let conflict = gateway.manual_conflict(listener.binding());
            let displaced_by = conflict.map(|(_, manual)| manual.name().to_owned());
            Finding::ListenerRemoved { listener: Box::new(listener.clone()), displaced_by }
        };
        let mut seen: BTreeSet<_> = self.held.iter().map(Listener::name).collect();
        let candidates = history.listeners.iter().copied().chain(written);
        candidates.filter(|listener| seen.insert(listener.name())).map(removal).collect()
    }

    pub fn sorted(&self) -> Vec<&Listener> {
        let mut all: Vec<_> = self.held.iter().chain(&self.new).collect();
        all.sort_by_key(|listener| listener.name());
        all
    }
}

/// The listener that stays because the CRD wants one: a stored one sooner than one just written,
/// and the owner's sooner than a tenant's.
pub(crate) fn last_to_go<'a>(gateway: &'a Gateway, history: &History<'a>) -> Option<&'a Listener> {
    let home = gateway.namespace();
    let is_foreign =
        |listener: &&Listener| listener.secret(home).is_some_and(|s| s.namespace() != home);
    let stored = history.listeners.iter().copied().min_by_key(is_foreign);
    stored.or_else(|| gateway.managed().min_by_key(is_foreign))
}
