//! The managed listeners that a write ends with, and those that it loses.

use std::collections::HashSet;

use super::{
    accepted::Accepted,
    grace::{Grace, Retained},
    order,
    render::Rendered,
    resolve::NextParents,
    stored::StoredState,
};
use crate::{
    diagnostic::Finding,
    k8s::{Gateway, Listener, ListenerSet},
};

#[derive(Default)]
pub(crate) struct Managed {
    /// Those that carry on what the stored Gateway serves.
    carried: Vec<Listener>,
    new: Vec<Listener>,
    /// The claims behind them. A listener that is merely kept has none.
    pub accepted: Vec<Accepted>,
    pub retained: Vec<Retained>,
    pub sets: Vec<ListenerSet>,
    pub next_parents: NextParents,
}

impl Managed {
    pub fn of(
        Rendered { accepted, retained, sets }: Rendered,
        next_parents: NextParents,
        outside_scope: impl Iterator<Item = Listener>,
    ) -> Self {
        let on_gateway =
            accepted.iter().filter(|it| it.is_on_managed_listener() && !it.is_deferred);
        // The shared listener is carried over if any of its claims is.
        let (stored, fresh): (Vec<_>, Vec<_>) = on_gateway.partition(|claim| claim.was.is_some());
        let kept = retained.iter().filter(|it| it.is_on_gateway()).map(|it| &it.listener);
        let mut names = HashSet::new();
        let carried = stored.into_iter().map(|claim| &claim.listener).chain(kept);
        let carried =
            carried.filter(|it| names.insert(it.name())).cloned().chain(outside_scope).collect();
        let new = fresh.into_iter().map(|claim| &claim.listener);
        let new = new.filter(|it| names.insert(it.name())).cloned().collect();
        Self { carried, new, accepted, retained, sets, next_parents }
    }

    /// For when the claims are unknown: all stored listeners that the manual listeners leave standing.
    /// A write that `withdraws` consent loses the foreign ones even so, or the next would adopt them.
    pub fn unchanged(gateway: &Gateway, stored: &StoredState, withdraws: bool) -> Self {
        let stands = |listener: &&Listener| gateway.manual_conflict(listener.binding()).is_none();
        let kept = |listener: &Listener| {
            if withdraws {
                listener.local_part(gateway.namespace())
            } else {
                Some(listener.clone())
            }
        };
        let carried = stored.listeners.iter().copied().filter(stands).filter_map(kept).collect();
        Self { carried, ..Self::default() }
    }

    pub fn carried(&self) -> usize {
        self.carried.len()
    }

    pub fn is_empty(&self) -> bool {
        self.carried.is_empty() && self.new.is_empty()
    }

    /// Whether `listener` carries on in another form.
    pub fn changes(&self, listener: &Listener) -> bool {
        self.carried.iter().any(|carried| carried.name() == listener.name() && carried != listener)
    }

    pub fn keep_last(&mut self, last: &Listener) -> Finding {
        self.carried.push(last.clone());
        Finding::LastListener { listener: Box::new(last.clone()) }
    }

    /// One finding for each managed listener, stored or just written, that is gone. A new listener
    /// that reuses a stored one's name is someone else's, and hides no removal.
    pub fn removals(&self, gateway: &Gateway, stored: &StoredState) -> Vec<Finding> {
        let is_new = |listener: &Listener| self.new.iter().any(|new| new.name() == listener.name());
        let written = gateway.managed().filter(|listener| !is_new(listener));
        let shared = self.carried.iter().chain(&self.new).find(|listener| listener.is_shared());
        let mut seen: HashSet<_> = self.carried.iter().chain(shared).map(Listener::name).collect();
        let candidates = stored.listeners.iter().copied().chain(written);
        let gone = candidates.filter(|listener| seen.insert(listener.name()));

        let remaining = shared.map(|it| it.secrets(gateway.namespace()).collect::<Vec<_>>());
        let lost = stored
            .shared_secrets
            .iter()
            .filter(|it| remaining.as_ref().is_some_and(|all| !all.contains(it)));
        let lost = lost.map(|secret| Finding::SecretRemoved { secret: secret.clone() });
        gone.map(|listener| self.removal(gateway, listener)).chain(lost).collect()
    }

    /// One finding for each managed listener that the write changes, and that ends up otherwise.
    pub fn undone_edits(&self, gateway: &Gateway, before: &Gateway) -> Vec<Finding> {
        let is_undone = |written: &&Listener| {
            let mut planned = self.carried.iter().chain(&self.new);
            !before.listeners.contains(written)
                && planned.any(|it| it.name() == written.name() && it != *written)
        };
        gateway
            .managed()
            .filter(is_undone)
            .map(|it| Finding::EditUndone(it.name().into()))
            .collect()
    }

    /// One finding for each listener or Secret that stays with no claim.
    pub fn retentions(&self, gateway: &Gateway, grace: Grace) -> Vec<Finding> {
        let seconds = grace.period.unwrap_or_default().as_secs();
        let is_last = gateway.manual().count() + self.carried.len() + self.new.len() == 1
            && !self.accepted.iter().any(Accepted::is_on_managed_listener);
        let finding = |retained: &Retained| {
            let Retained { listener, secret, hostname, successor, .. } = retained.clone();
            match successor {
                Some(certificate) => Finding::AwaitsSuccessor { secret, certificate },
                // The end of its grace period will not remove it.
                None if is_last && retained.is_on_gateway() => {
                    Finding::LastListener { listener: Box::new(listener) }
                }
                None => Finding::InGracePeriod { secret, hostname, seconds },
            }
        };
        let mut findings: Vec<_> = self.retained.iter().map(finding).collect();
        findings.dedup();
        findings
    }

    fn removal(&self, gateway: &Gateway, gone: &Listener) -> Finding {
        let listener = Box::new(gone.clone());
        if let Some(successor) =
            self.accepted.iter().find(|it| it.was.as_deref() == Some(gone.name()))
        {
            let (to, set) = (successor.listener.name().to_owned(), successor.place.set().cloned());
            return Finding::ListenerMoved { listener, to, set };
        }
        let conflict = gateway.manual_conflict(gone.binding());
        let displaced_by = conflict.map(|(_, manual)| manual.name().to_owned());
        Finding::ListenerRemoved { listener, displaced_by }
    }

    /// The whole of `spec.listeners`.
    pub fn listeners(&self, gateway: &Gateway, before: &Gateway) -> Vec<Listener> {
        order::in_order(gateway, before, self.carried.iter().chain(&self.new))
    }
}

/// The listener that stays because the CRD wants one: a stored one sooner than one just written,
/// and the owner's sooner than a tenant's.
pub(crate) fn last_to_go<'a>(
    gateway: &'a Gateway,
    stored: &StoredState<'a>,
) -> Option<&'a Listener> {
    let home = gateway.namespace();
    let is_foreign =
        |listener: &&Listener| listener.secret(home).is_some_and(|s| s.namespace() != home);
    let first = stored.listeners.iter().copied().min_by_key(is_foreign);
    first.or_else(|| gateway.managed().min_by_key(is_foreign))
}
