//! The managed listeners that a write ends with, and those that it loses.

use std::collections::BTreeSet;

use super::{accepted::Accepted, ownership::History};
use crate::{
    diagnostic::Finding,
    k8s::{Gateway, Listener, ListenerSet},
};

#[derive(Default)]
pub(crate) struct Managed {
    /// Those that carry on what history serves.
    held: Vec<Listener>,
    new: Vec<Listener>,
    /// The claims behind them. A listener that is merely kept has none.
    pub accepted: Vec<Accepted>,
    pub sets: Vec<ListenerSet>,
}

impl Managed {
    pub fn seated(accepted: Vec<Accepted>, sets: Vec<ListenerSet>) -> Self {
        let (mut held, mut new, mut names) = (Vec::new(), Vec::new(), BTreeSet::new());
        // Held claims come first, so the shared listener counts as held if any of its claims is.
        for claim in
            accepted.iter().filter(|it| it.set.is_none() && names.insert(it.listener.name()))
        {
            if claim.was.is_some() { &mut held } else { &mut new }.push(claim.listener.clone());
        }
        Self { held, new, accepted, sets }
    }

    /// For when the claims are unknown: all of history that the manual listeners leave standing.
    /// A write that `withdraws` consent loses the foreign ones even so, or the next would adopt them.
    pub fn kept(gateway: &Gateway, history: &History, withdraws: bool) -> Self {
        let stands = |listener: &&Listener| gateway.manual_conflict(listener.binding()).is_none();
        let kept = |listener: &Listener| {
            if withdraws {
                listener.local_part(gateway.namespace())
            } else {
                Some(listener.clone())
            }
        };
        let held = history.listeners.iter().copied().filter(stands).filter_map(kept).collect();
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
        let shared = self.held.iter().chain(&self.new).find(|listener| listener.is_shared());
        let mut seen: BTreeSet<_> = self.held.iter().chain(shared).map(Listener::name).collect();
        let candidates = history.listeners.iter().copied().chain(written);
        let gone = candidates.filter(|listener| seen.insert(listener.name()));

        let remaining = shared.map(|it| it.secrets(gateway.namespace()).collect::<BTreeSet<_>>());
        let lost =
            history.shared().filter(|it| remaining.as_ref().is_some_and(|all| !all.contains(it)));
        let lost = lost.map(|secret| Finding::SecretRemoved { secret: secret.clone() });
        gone.map(|listener| self.removal(gateway, listener)).chain(lost).collect()
    }

    fn removal(&self, gateway: &Gateway, gone: &Listener) -> Finding {
        let listener = Box::new(gone.clone());
        if let Some(heir) = self.accepted.iter().find(|it| it.was.as_deref() == Some(gone.name())) {
            let (to, set) = (heir.listener.name().to_owned(), heir.set.clone());
            return Finding::ListenerMoved { listener, to, set };
        }
        let conflict = gateway.manual_conflict(gone.binding());
        let displaced_by = conflict.map(|(_, manual)| manual.name().to_owned());
        Finding::ListenerRemoved { listener, displaced_by }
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
