//! The result of planning one write.

use super::{
    accepted::Accepted,
    grace::Retained,
    ownership::{Ownership, Place},
    resolve::NextParents,
};
use crate::{
    diagnostic::{Finding, warning_lines},
    k8s::{Listener, ListenerSet, ObjectName},
};

/// What an accepted write stores, and what its writer is told.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The whole of `spec.listeners`, or `None` if it is right as written.
    pub listeners: Option<Vec<Listener>>,
    /// The most urgent first.
    pub findings: Vec<Finding>,
    pub(crate) accepted: Vec<Accepted>,
    pub(crate) retained: Vec<Retained>,
    /// For the companion to write, each listener once it is not deferred.
    pub(crate) sets: Vec<ListenerSet>,
    /// For the companion to add to the routes of Services.
    pub(crate) next_parents: NextParents,
    /// The other attached ListenerSets, in the order of their precedence.
    pub(crate) by_hand: Vec<ListenerSet>,
}

impl Plan {
    /// The findings as admission warnings, within what the API server carries.
    pub fn warnings(&self) -> Vec<String> {
        warning_lines(&self.findings)
    }

    /// Each Certificate and Secret that gets a listener of the Gateway once it has a grant.
    pub(crate) fn awaiting_grants(&self) -> impl Iterator<Item = (&ObjectName, &ObjectName)> {
        self.findings
            .iter()
            .filter_map(Finding::awaited_grant)
            .map(|(certificate, _, secret)| (certificate, secret))
    }
}

/// The table of a Gateway that has these `listeners` and `sets`, and serves the `accepted` claims.
pub(crate) fn ownership_of<'a, 'l>(
    gateway: &'a ObjectName,
    listeners: &'l [Listener],
    sets: impl IntoIterator<Item = &'l ListenerSet>,
    accepted: &[Accepted],
) -> Ownership<'a> {
    let mut table = Ownership::new(gateway, listeners, sets);
    for claim in accepted
        .iter()
        .filter(|it| it.awaits_set() || matches!(it.place, Place::Shared | Place::Manual))
    {
        table.add_claim(&claim.hostname, claim.serving_listener());
    }
    table
}
