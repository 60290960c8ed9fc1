//! Make before break: a Secret replaces another only once it is issued, and the Gateway may read it.

use super::{draft::Draft, placement::Placement};
use crate::{
    diagnostic::Refusal,
    k8s::{LookupError, ObjectName},
    plan::{
        claims::Claim,
        grace::Retained,
        inputs::PlanInputs,
        ownership::{Place, ServingListener},
    },
};

/// Whether the claim's own Secret, in `place`, would serve as well as `old` does.
pub(super) fn check_replaces(
    draft: &Draft,
    claim: &Claim,
    old: &ObjectName,
    place: &Place,
) -> Result<(), Refusal> {
    claim.check_secret()?;
    if claim.by.awaits_issuance {
        return Err(claim.by.not_ready());
    }
    let needs_grant = claim.by.foreign && place.set().is_none();
    if needs_grant && is_granted(draft, old).unwrap_or(true) {
        return check_granted(draft, claim);
    }
    Ok(())
}

/// Whether the Gateway may read the claim's Secret.
pub(super) fn check_granted(draft: &Draft, claim: &Claim) -> Result<(), Refusal> {
    let is_granted = !claim.by.foreign || is_granted(draft, claim.by.secret).unwrap_or(false);
    is_granted.then_some(()).ok_or_else(|| Refusal::AwaitsGrant(claim.by.secret.clone()))
}

/// `None` if that is unknown. A policy that may not list grants goes on as if there were none.
fn is_granted(draft: &Draft, secret: &ObjectName) -> Option<bool> {
    match draft.inputs.grants() {
        Ok(grants) => Some(grants.iter().any(|it| it.covers(&draft.inputs.gateway.id, secret))),
        Err(LookupError::Forbidden(_)) => Some(false),
        Err(_) => None,
    }
}

/// Keeps a Secret of the shared listener that no Certificate has, if it is in its grace period
/// or may have a successor that cannot serve yet.
///
/// That listener records no hostnames, so any new claim of the Secret's namespace may be one.
pub(super) fn retain_secret(draft: &mut Draft, secret: &ObjectName) {
    let PlanInputs { gateway, before, options, grace, .. } = draft.inputs;
    let has_consent = options.adopts(before) || !options.is_stranger(gateway, secret.namespace());
    if !has_consent || gateway.manual_conflict(draft.shared.listener.binding()).is_some() {
        return;
    }
    let awaited: Vec<_> = (draft.claims.iter().enumerate())
        .filter(|(index, _)| !draft.placements.contains_key(index))
        .filter_map(|(_, claim)| awaits(draft, claim, secret).then_some(claim))
        .collect();
    let is_in_grace = grace.retains(secret, None);
    if !is_in_grace && awaited.is_empty() {
        return;
    }
    draft.reserved.extend(awaited.iter().map(|it| (it.by.namespace(), it.hostname)));
    let on = ServingListener { namespace: secret.namespace().into(), ..draft.shared.clone() };
    draft.retained_secrets.push(Retained {
        place: Place::Shared,
        listener: on.listener.clone(),
        secret: secret.clone(),
        hostname: None,
        is_in_grace,
        successor: awaited.first().map(|claim| claim.certificate().clone()),
    });
    draft.allocate(&Placement { on, secret: secret.clone() });
}

/// Whether `claim` may be what replaces `secret`, and cannot do so yet.
fn awaits(draft: &Draft, claim: &Claim, secret: &ObjectName) -> bool {
    let namespace = secret.namespace();
    let holder = draft.table.claimant(claim.hostname.as_str());
    claim.is_new()
        && claim.by.namespace() == namespace
        && !claim.by.frozen
        && claim.check_secret().is_ok()
        && draft.check_consent(claim).is_ok()
        && holder.is_none_or(|(_, on)| on.namespace == namespace)
        && check_replaces(draft, claim, secret, &draft.proposal(claim, claim.by.layout).on.place)
            .is_err()
}

/// A new claim waits while it would serve worse than its namespace's retained Secrets may.
pub(super) fn check_succeeds(draft: &Draft, claim: &Claim, place: &Place) -> Result<(), Refusal> {
    let secrets = draft.retained_secrets.iter().map(|it| &it.secret);
    let mut own = secrets.filter(|it| claim.is_new() && it.namespace() == claim.by.namespace());
    own.try_for_each(|secret| check_replaces(draft, claim, secret, place))
}

/// No other namespace gets a hostname that a retained Secret may serve. In a grace period, that
/// is any for which the Secret's namespace has consent.
pub(super) fn check_not_retained(draft: &Draft, claim: &Claim) -> Result<(), Refusal> {
    let PlanInputs { gateway, before, options, .. } = draft.inputs;
    for Retained { secret, is_in_grace, .. } in &draft.retained_secrets {
        let namespace = secret.namespace();
        if namespace == claim.by.namespace() {
            continue;
        }
        if draft.reserved.contains(&(namespace, claim.hostname)) {
            return Err(Refusal::Reserved(secret.clone()));
        }
        let consent = options.consent_to_keep(gateway, namespace, claim.hostname);
        if *is_in_grace && (consent.is_given() || options.adopts(before)) {
            return Err(Refusal::InGracePeriod(secret.clone()));
        }
    }
    Ok(())
}
