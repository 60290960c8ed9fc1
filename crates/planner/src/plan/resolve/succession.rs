//! Make before break: a Secret replaces another only once it is issued, and the Gateway may read it.

use super::{placement::Placement, state::State};
use crate::{
    diagnostic::Refusal,
    k8s::{LookupError, ObjectName},
    plan::{
        claims::Claim,
        grace::Retained,
        inputs::{Needs, PlanInputs},
        ownership::{Place, ServingListener},
    },
};

impl State<'_> {
    /// Whether the claim's own Secret, in `place`, would serve as well as `old` does.
    pub(super) fn check_replaces(
        &self,
        claim: &Claim,
        old: &ObjectName,
        place: &Place,
    ) -> Result<(), Refusal> {
        if claim.by.awaits_issuance {
            return Err(Refusal::NotIssued);
        }
        let needs_grant = claim.by.foreign && place.set().is_none();
        if needs_grant && self.is_granted(old).unwrap_or(true) {
            return self.check_granted(claim);
        }
        Ok(())
    }

    /// Whether the Gateway may read the claim's Secret.
    pub(super) fn check_granted(&self, claim: &Claim) -> Result<(), Refusal> {
        let is_granted = !claim.by.foreign || self.is_granted(claim.by.secret).unwrap_or(false);
        is_granted.then_some(()).ok_or_else(|| Refusal::AwaitsGrant(claim.by.secret.clone()))
    }

    /// `None` if that is unknown. A policy that may not list grants goes on as if there were none.
    fn is_granted(&self, secret: &ObjectName) -> Option<bool> {
        self.needs.update(|needs| Needs { grants: true, ..needs });
        match self.inputs.grants.as_ref()? {
            Ok(grants) => Some(grants.iter().any(|it| it.covers(&self.inputs.gateway.id, secret))),
            Err(LookupError::Forbidden(_)) => Some(false),
            Err(_) => None,
        }
    }

    /// Keeps a Secret of the shared listener that no Certificate has, if it is in its grace period
    /// or may have a successor that cannot serve yet.
    ///
    /// That listener records no hostnames, so any new claim of the Secret's namespace may be one.
    pub(super) fn retain_secret(&mut self, secret: &ObjectName) {
        let PlanInputs { gateway, before, options, grace, .. } = self.inputs;
        let has_consent =
            options.adopts(before) || !options.is_stranger(gateway, secret.namespace());
        if !has_consent || self.check_binding(self.shared.listener.binding()).is_err() {
            return;
        }
        let awaited: Vec<_> = (self.claims.iter().enumerate())
            .filter(|(index, _)| !self.placements.contains_key(index))
            .filter_map(|(_, claim)| self.awaits(claim, secret).then_some(claim))
            .collect();
        let is_in_grace = grace.retains(secret, None);
        if !is_in_grace && awaited.is_empty() {
            return;
        }
        self.reserved.extend(awaited.iter().map(|it| (it.by.namespace(), it.hostname)));
        let owner = ServingListener { namespace: secret.namespace().into(), ..self.shared.clone() };
        self.retained_secrets.push(Retained {
            place: Place::Shared,
            listener: owner.listener.clone(),
            secret: secret.clone(),
            hostname: None,
            is_in_grace,
            successor: awaited.first().map(|claim| claim.certificate().clone()),
        });
        self.allocations.add(&Placement { owner, secret: secret.clone(), next: None });
    }

    /// Whether `claim` may be what replaces `secret`, and cannot do so yet.
    fn awaits(&self, claim: &Claim, secret: &ObjectName) -> bool {
        let namespace = secret.namespace();
        let holder = self.table.claimant(claim.hostname.as_str());
        claim.is_new()
            && claim.by.namespace() == namespace
            && !claim.by.frozen
            && self.check_consent(claim).is_ok()
            && holder.is_none_or(|(_, owner)| owner.namespace == namespace)
            && self.check_replaces(claim, secret, &self.proposal(claim).owner.place).is_err()
    }

    /// A new claim waits while it would serve worse than its namespace's retained Secrets may.
    pub(super) fn check_succeeds(
        &self,
        claim: &Claim,
        to: &ServingListener,
    ) -> Result<(), Refusal> {
        let secrets = self.retained_secrets.iter().map(|it| &it.secret);
        let mut own = secrets.filter(|it| claim.is_new() && it.namespace() == claim.by.namespace());
        own.try_for_each(|secret| self.check_replaces(claim, secret, &to.place))
    }

    /// No other namespace gets a hostname that a retained Secret may serve. In a grace period, that
    /// is any for which the Secret's namespace has consent.
    pub(super) fn check_not_retained(&self, claim: &Claim) -> Result<(), Refusal> {
        let PlanInputs { gateway, before, options, .. } = self.inputs;
        for Retained { secret, is_in_grace, .. } in &self.retained_secrets {
            let namespace = secret.namespace();
            if namespace == claim.by.namespace() {
                continue;
            }
            if self.reserved.contains(&(namespace, claim.hostname)) {
                return Err(Refusal::Reserved(secret.clone()));
            }
            let consent = options.consent_to_keep(gateway, namespace, claim.hostname);
            if *is_in_grace && (consent.is_given() || options.adopts(before)) {
                return Err(Refusal::InGracePeriod(secret.clone()));
            }
        }
        Ok(())
    }
}
