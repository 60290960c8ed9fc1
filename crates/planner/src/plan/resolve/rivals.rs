//! The claims that could take a hostname's place while it moves to or from a ListenerSet.
//!
//! Whether a hostname comes back is tested with every other claim where it is. That holds only if no
//! claim for an overlapping hostname, or for the last room in its namespace's limit, changes meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Draft;
use crate::{
    config::TlsHandling,
    k8s::{HostnameSet, ObjectName},
    plan::claims::Claim,
};

#[derive(Default)]
pub(super) struct Rivals<'a> {
    /// The Certificates that wait for a listener, or are about to get one.
    by_hostname: BTreeMap<&'a str, &'a ObjectName>,
    hostnames: HostnameSet,
    /// Those that wait in a namespace which is at its limit.
    by_namespace: BTreeMap<&'a str, &'a ObjectName>,
    /// Those with a refused name, where a Secret comes back whole or not at all.
    by_secret: BTreeMap<&'a ObjectName, &'a ObjectName>,
}

impl<'a> Rivals<'a> {
    /// `pending` are the claims with no placement that may still get one.
    pub fn new(draft: &Draft<'a>, pending: &BTreeSet<usize>) -> Self {
        let (mut rivals, limit) =
            (Self::default(), draft.inputs.options.max_listeners_per_namespace);
        for (index, claim) in draft.claims.iter().enumerate() {
            let placement = draft.placements.get(&index);
            // A move within the Gateway goes before any new claim, and so before one that comes back.
            let is_due = |place| draft.is_misplaced(claim, place) && !claim.changes_parent(place);
            let is_waiting = (pending.contains(&index) && draft.check_consent(claim).is_ok())
                || placement.is_some_and(|it| is_due(&it.on.place));
            if is_waiting || placement.is_some_and(|it| !claim.is_stored_at(&it.on.place)) {
                rivals.add(claim);
            }
            if placement.is_none() && draft.inputs.options.profile.tls == TlsHandling::ByContents {
                rivals.by_secret.insert(claim.by.secret, claim.certificate());
            }
            let namespace = claim.by.namespace();
            if is_waiting && claim.by.foreign && draft.allocations.used_by(namespace) >= limit {
                rivals.by_namespace.insert(namespace, claim.certificate());
            }
        }
        rivals
    }

    /// Lets `claim` move, and makes it a rival of the later ones. The error is its own rival.
    pub fn admit(&mut self, claim: &Claim<'a>) -> Result<(), &'a ObjectName> {
        let below = self.hostnames.below(claim.hostname).map(|it| it.as_str().to_owned());
        let overlapping =
            claim.hostname.patterns().chain(below).find_map(|it| self.by_hostname.get(&*it));
        if let Some(rival) = overlapping
            .or(self.by_namespace.get(claim.by.namespace()))
            .or(self.by_secret.get(claim.by.secret))
        {
            return Err(rival);
        }
        self.add(claim);
        Ok(())
    }

    fn add(&mut self, claim: &Claim<'a>) {
        self.hostnames.insert(claim.hostname);
        self.by_hostname.insert(claim.hostname.as_str(), claim.certificate());
    }
}
