//! Keeps what is served, and then makes every change that is possible.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    allocations::Allocations,
    draft::Draft,
    fits,
    moves::{self, Move, Stay},
    permit::ClaimChange,
    placement::{NextParents, Placement},
    rivals::Rivals,
    secrets::SecretGroups,
    served::Served,
    succession,
};
use crate::{
    config::Layout,
    diagnostic::{ClaimWarning, Finding, Refusal},
    k8s::{MAX_LISTENERS, ObjectName},
    plan::{
        claims::Claim,
        grace::Retained,
        inputs::PlanInputs,
        ownership::{Place, ServingListener},
        stored::StoredState,
    },
};

/// The outcome for all claims on one Gateway.
pub(crate) struct Resolution<'a> {
    /// The strongest first.
    pub placed: Vec<Placed<'a>>,
    pub retained_secrets: Vec<Retained>,
    pub findings: Vec<Finding>,
    pub next_parents: NextParents,
}

pub(crate) struct Placed<'a> {
    pub claim: &'a Claim<'a>,
    pub placement: Placement,
    /// It has no consent, and keeps its listener only because that was there first.
    pub adopted: bool,
    /// Its listener is left out until another object's listener for the hostname is removed, or
    /// until the Gateway that it has overflowed from is stored full.
    pub is_deferred: bool,
}

struct Resolver<'a> {
    draft: Draft<'a>,
    secrets: SecretGroups<'a>,
    /// The first refusal of each claim. One that gets a placement later has none.
    refusals: BTreeMap<usize, Refusal>,
    /// Why each served claim stays where it is.
    warnings: BTreeMap<usize, ClaimWarning>,
    /// The claims with no placement that may still get one.
    pending: BTreeSet<usize>,
}

/// A served claim never loses for want of room: it is for the caller to reject such a write.
pub(crate) fn resolve<'a>(
    inputs: &'a PlanInputs<'a>,
    stored: &'a StoredState<'a>,
    claims: &'a [Claim<'a>],
    unclaimed_secrets: &[&ObjectName],
) -> Resolution<'a> {
    let draft = Draft::new(inputs, stored, claims);
    let (secrets, (refusals, warnings, pending)) = (SecretGroups::new(&draft), Default::default());
    let mut resolver = Resolver { draft, secrets, refusals, warnings, pending };
    resolver.keep_served();
    resolver.end_repeats();
    resolver.match_manual_listeners();
    for secret in unclaimed_secrets {
        succession::retain_secret(&mut resolver.draft, secret);
    }
    resolver.admit_successors();
    while resolver.move_served() || resolver.admit_pending() || resolver.move_between_parents() {}
    resolver.finish()
}

impl<'a> Resolver<'a> {
    fn claims(&self) -> impl Iterator<Item = (usize, &'a Claim<'a>)> + Clone + use<'a> {
        self.draft.claims.iter().enumerate()
    }

    fn keep_served(&mut self) {
        let evicted = self.secrets.without_consent(&self.draft);
        for (index, claim) in self.claims() {
            let is_frozen = self.draft.is_frozen(claim);
            let Some(stored) = claim.stored() else {
                self.pending.extend((!claim.by.frozen).then_some(index));
                continue;
            };
            let is_shared = stored.place == Place::Shared;
            let kept = match self.check_stays(claim, stored) {
                Ok(()) if is_shared && evicted.contains(claim.by.secret) => Err(None),
                kept => kept.map_err(Some),
            };
            match kept {
                Ok(()) => {
                    let secret = self.draft.stored.secret(stored).filter(|_| !is_shared);
                    let placement = self.draft.staying_at(
                        claim,
                        stored,
                        secret.unwrap_or_else(|| claim.by.secret.clone()),
                    );
                    self.draft.place(index, claim, placement);
                }
                Err(refusal) => {
                    self.refusals.extend(refusal.map(|it| (index, it)));
                    self.pending.extend((!is_frozen).then_some(index));
                }
            }
        }
    }

    /// Only the Gateway's owner, or a stronger claim that is served too, can end a served claim.
    fn check_stays(&self, claim: &Claim, stored: &ServingListener) -> Result<(), Refusal> {
        let draft = &self.draft;
        draft.check_consent(claim)?;
        if draft.stored.secret(stored).as_ref() == Some(claim.by.secret) {
            claim.by.check_keeps_secret()?;
        }
        if stored.place == Place::Shared {
            fits::check_manual_listeners(draft, claim, Layout::Shared)?;
            let winner = draft.table.claimant(claim.hostname.as_str());
            let is_other_secret = |(winner, on): (_, &ServingListener)| {
                on.place == Place::Shared && !self.secrets.has(claim.by.secret, winner)
            };
            return if winner.is_some_and(is_other_secret) {
                Ok(())
            } else {
                fits::check_unclaimed(draft, claim)
            };
        }
        if draft.is_frozen(claim) {
            fits::check_binding(draft.inputs.gateway, stored.listener.binding())?;
        } else {
            fits::check_manual_listeners(draft, claim, Layout::PerHostname)?;
        }
        fits::check_unclaimed(draft, claim)
    }

    /// Leaves one listener to each hostname that is stored on the Gateway and in its own ListenerSet.
    fn end_repeats(&mut self) {
        for (index, claim) in self.claims().filter(|(_, claim)| claim.in_own_set.is_some()) {
            let from = self.draft.placements.get(&index);
            if let Some(to) = from.and_then(|from| moves::preferred_set(&self.draft, claim, from)) {
                self.draft.place(index, claim, to);
            }
        }
    }

    /// These go before any new claim, since their hostnames are served already.
    fn match_manual_listeners(&mut self) {
        for (index, claim) in self.claims() {
            if !self.draft.placements.contains_key(&index)
                && !claim.by.is_stand_in
                && let Some(manual) = self.satisfied_by(claim)
            {
                let placement = self.draft.staying_at(claim, manual, claim.by.secret.clone());
                self.place(index, claim, placement);
            }
        }
    }

    /// The manual listener that serves the claim's hostname with its own Secret, for no other claim.
    fn satisfied_by(&self, claim: &Claim) -> Option<&ServingListener> {
        let PlanInputs { gateway, options, .. } = self.draft.inputs;
        let serving = self.draft.listeners().tls_listener(claim.hostname, options.port)?;
        let mut others = self.draft.table.secrets(claim.hostname.as_str()).iter();
        let is_satisfied = serving.place == Place::Manual
            && serving.binding().protocol == "HTTPS"
            && serving.listener.secrets(gateway.namespace()).any(|it| it == *claim.by.secret)
            && others.all(|it| it.place != Place::Manual);
        is_satisfied.then_some(serving)
    }

    /// These go before any move, which could take the room that their namespace's old Secret has left.
    fn admit_successors(&mut self) {
        let is_successor = |(index, claim): &(usize, &Claim)| {
            claim.may_succeed_shared
                && claim.by.layout == Layout::Shared
                && self.pending.contains(index)
        };
        self.attempt_all(self.claims().filter(is_successor).collect());
    }

    /// Tells whether anything changed.
    fn move_served(&mut self) -> bool {
        let due = self.claims().filter(|&(index, claim)| {
            self.is_due(index, claim) && !self.is_due_a_parent(index, claim)
        });
        self.attempt_all(due.collect())
    }

    /// These go last, since each has no listener for a moment and is then a new claim.
    fn move_between_parents(&mut self) -> bool {
        let mut due: Vec<_> =
            self.claims().filter(|&(index, claim)| self.is_due_a_parent(index, claim)).collect();
        if due.is_empty() {
            return false;
        }
        let mut rivals = Rivals::new(&self.draft, &self.pending);
        due.retain(|&(index, claim)| {
            let rival = rivals.admit(claim).err();
            self.warnings.extend(rival.map(|it| (index, ClaimWarning::AwaitedBy(it.clone()))));
            rival.is_none()
        });
        self.attempt_all(due)
    }

    /// Tells whether anything changed.
    fn admit_pending(&mut self) -> bool {
        self.attempt_all(self.claims().filter(|(index, _)| self.pending.contains(index)).collect())
    }

    /// Whether a served claim has yet to get its Certificate's Secret or layout.
    fn is_due(&self, index: usize, claim: &Claim) -> bool {
        self.draft.placements.get(&index).is_some_and(|from| {
            !self.draft.is_frozen(claim)
                && (claim.has_new_secret(&from.secret)
                    || self.draft.is_misplaced(claim, &from.on.place))
        })
    }

    /// Whether that change takes it from the Gateway to a ListenerSet, or the other way.
    fn is_due_a_parent(&self, index: usize, claim: &Claim) -> bool {
        self.is_due(index, claim)
            && self.draft.placements.get(&index).is_some_and(|from| {
                claim.changes_parent(&from.on.place) && !claim.has_new_secret(&from.secret)
            })
    }

    /// The claims of a Secret that is checked whole go together, at the turn of the first.
    fn attempt_all(&mut self, claims: Vec<(usize, &'a Claim<'a>)>) -> bool {
        let fits = self.shared_fits_singly();
        let (mut has_changed, mut checked) = (false, BTreeSet::new());
        let is_listed: BTreeSet<_> = claims.iter().map(|&(index, _)| index).collect();
        for (index, claim) in claims {
            if !self.secrets.needs_check(claim, &self.draft) {
                has_changed |= self.attempt(index, claim, fits);
            } else if checked.insert((claim.by.secret, claim.by.layout == Layout::Shared)) {
                let mut members = self.secrets.members(claim.by.secret).to_vec();
                members.retain(|&(index, it)| {
                    is_listed.contains(&index) || !self.is_due_a_parent(index, it)
                });
                has_changed |= self.attempt_secret(claim, members, fits);
            }
        }
        has_changed
    }

    fn attempt_secret(
        &mut self,
        first: &Claim,
        mut members: Vec<(usize, &Claim)>,
        fits: bool,
    ) -> bool {
        let is_shared = |claim: &Claim| claim.by.layout == Layout::Shared;
        members.retain(|(_, it)| {
            is_shared(it) == is_shared(first) && self.secrets.needs_check(it, &self.draft)
        });
        let Err(refused) = self.secrets.check(first, &self.draft) else {
            return members
                .into_iter()
                .fold(false, |changed, (index, it)| self.attempt(index, it, fits) | changed);
        };
        for (index, claim) in members {
            if self.is_due(index, claim) {
                self.warnings.insert(index, ClaimWarning::Unchanged(refused.others.clone()));
            } else if self.pending.contains(&index) {
                let own = (index == refused.index).then(|| refused.own.clone()).or_else(|| {
                    ClaimChange::new(&self.draft, claim)
                        .permit()
                        .err()
                        .filter(|it| !it.asks_for_a_write())
                });
                self.refuse(index, own.unwrap_or_else(|| refused.others.clone()));
            }
        }
        false
    }

    /// Makes the one change that a claim is due, if it is possible. Tells whether it was.
    fn attempt(&mut self, index: usize, claim: &Claim, shared_fits_singly: bool) -> bool {
        let draft = &self.draft;
        let placement = match draft.placements.get(&index) {
            None if !self.pending.contains(&index) => return false,
            None => match ClaimChange::new(draft, claim).permit() {
                Ok(placement) => placement,
                Err(refusal) => {
                    self.refuse(index, refusal);
                    return false;
                }
            },
            Some(_) if !self.is_due(index, claim) => return false,
            Some(from) => {
                let rival_in_shared = self.secrets.rival_in_shared(claim, draft);
                let mut next =
                    Move { draft, claim, from, rival_in_shared, shared_fits_singly }.next();
                let may_go = next.as_ref().err().is_none_or(|stay| {
                    matches!(stay, Some(ClaimWarning::Unchanged(refusal)) if refusal.asks_for_a_write())
                });
                if may_go
                    && self.is_due_a_parent(index, claim)
                    && let Err(refusal) = (self.secrets.check_issuers(claim))
                        .and_then(|()| moves::check_returns(&mut self.draft, index, claim))
                {
                    next = Err(Some(ClaimWarning::Unchanged(refusal)));
                }
                match next {
                    Ok(placement) => placement,
                    Err(stay) => {
                        self.stay(index, stay);
                        return false;
                    }
                }
            }
        };
        self.place(index, claim, placement);
        true
    }

    /// The first refusal counts. But only a claim that says it awaits one gets a grant or a check listener.
    fn refuse(&mut self, index: usize, refusal: Refusal) {
        if refusal.asks_for_a_write() || !self.refusals.contains_key(&index) {
            self.refusals.insert(index, refusal);
        }
    }

    fn stay(&mut self, index: usize, warning: Stay) {
        self.warnings.remove(&index);
        self.warnings.extend(warning.map(|it| (index, it)));
    }

    fn place(&mut self, index: usize, claim: &Claim, placement: Placement) {
        self.pending.remove(&index);
        self.refusals.remove(&index);
        self.warnings.remove(&index);
        self.secrets.set_served(&placement.secret);
        self.draft.place(index, claim, placement);
    }

    /// The shared listener can serve more hostnames than the Gateway has room for singly. They then
    /// all stay in it, since a part would only use up the room.
    fn shared_fits_singly(&self) -> bool {
        let is_shared = |index| {
            self.draft.placements.get(&index).is_some_and(|it| it.on.place == Place::Shared)
        };
        let (mut leaving, mut is_emptied) = (0, self.draft.retained_secrets.is_empty());
        for (_, claim) in self.claims().filter(|&(index, _)| is_shared(index)) {
            let leaves = claim.by.layout == Layout::PerHostname && !self.draft.is_frozen(claim);
            leaving += usize::from(leaves);
            is_emptied &= leaves;
        }
        let Allocations { single, .. } = self.draft.allocations;
        self.draft.inputs.gateway.manual().count() + single + leaving + usize::from(!is_emptied)
            <= MAX_LISTENERS
    }

    fn finish(mut self) -> Resolution<'a> {
        let mut findings = Vec::new();
        let reported = self.claims().filter(|(_, claim)| !claim.by.is_stand_in);
        for (index, claim) in reported.clone() {
            if let Some(refusal) = self.refusals.remove(&index) {
                let (certificate, hostname) = (claim.certificate().clone(), claim.hostname.clone());
                findings.push(Finding::Refused { certificate, hostname, refusal });
            }
        }
        for (index, claim) in reported {
            if let Some(warning) = self.draft.placements.get(&index).and_then(|placement| {
                let rival_in_shared = self.secrets.rival_in_shared(claim, &self.draft);
                Served { draft: &self.draft, claim, placement, rival_in_shared }
                    .warning(self.warnings.remove(&index))
            }) {
                let (certificate, hostname) = (claim.certificate().clone(), claim.hostname.clone());
                findings.push(Finding::ServedWithWarning { certificate, hostname, warning });
            }
        }
        let placed = self.claims().filter_map(|(index, claim)| {
            let (adopted, placement) =
                (self.draft.is_adopted(claim), self.draft.placements.remove(&index)?);
            let is_stored = claim.is_stored_at(&placement.on.place);
            let awaits = self.draft.stored.repeated_by(&placement.on).filter(|_| !is_stored);
            if let Some(set) = awaits
                .and_then(|it| it.place.set())
                .filter(|_| placement.on.place == Place::Listener)
            {
                let (certificate, hostname) = (claim.certificate().clone(), claim.hostname.clone());
                findings.push(Finding::AwaitsRemoval { certificate, hostname, set: set.clone() });
            }
            let is_early =
                claim.is_new() && self.draft.awaits_full_gateway(claim, &placement.on.place);
            Some(Placed { claim, placement, adopted, is_deferred: awaits.is_some() || is_early })
        });
        let placed = placed.collect();
        let Draft { next_parents, retained_secrets, .. } = self.draft;
        Resolution { placed, retained_secrets, findings, next_parents: next_parents.take() }
    }
}
