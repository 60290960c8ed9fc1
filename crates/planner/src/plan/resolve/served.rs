//! The one warning that a claim with a listener gets.

use super::{draft::Draft, fits, placement::Placement};
use crate::{
    config::TlsHandling,
    diagnostic::ClaimWarning,
    k8s::{LAYOUT, ObjectName},
    plan::{claims::Claim, inputs::PlanInputs, ownership::Place},
};

/// A claim at its final placement.
pub(super) struct Served<'a, 'plan> {
    pub draft: &'a Draft<'plan>,
    pub claim: &'a Claim<'a>,
    pub placement: &'a Placement,
    /// A Certificate that lists the hostname in another Secret of the shared listener.
    pub rival_in_shared: Option<&'a ObjectName>,
}

impl Served<'_, '_> {
    /// The most urgent. `stay` is why the change that it is due was not made.
    pub fn warning(&self, stay: Option<ClaimWarning>) -> Option<ClaimWarning> {
        let Self { draft, claim, placement: Placement { on, secret }, .. } = self;
        if on.place == Place::Manual {
            return None;
        }
        if draft.is_adopted(claim) {
            return Some(ClaimWarning::Adopted);
        }
        if draft.inputs.options.profile.tls == TlsHandling::EndsAtEdge {
            return Some(ClaimWarning::TlsEndsAtEdge);
        }
        let secret_taken = claim.secret_holder.filter(|_| secret == claim.by.secret);
        let is_on_old_secret = claim.by.awaits_issuance && secret != claim.by.secret;
        let waiting = ((claim.by.waiting || is_on_old_secret) && !claim.by.frozen)
            .then(|| ClaimWarning::staying_on(secret, claim.by.not_ready()));
        (secret_taken.cloned().map(ClaimWarning::SecretTaken))
            .or_else(|| self.contested())
            .or(stay)
            .or(waiting)
            .or_else(|| self.unsupported())
            .or_else(|| self.not_moved())
    }

    fn contested(&self) -> Option<ClaimWarning> {
        let Self { draft, claim, placement: Placement { on, .. }, .. } = self;
        if on.place == Place::Shared {
            let first = draft.table.claimant(claim.hostname.as_str());
            let is_first = first.is_some_and(|(certificate, _)| certificate == claim.certificate());
            return Some(ClaimWarning::AlsoClaimedBy {
                rival: self.rival_in_shared?.clone(),
                is_first,
            });
        }
        // The companion removes its own.
        let mut sets = draft.stored.sets_on_port(claim.hostname.as_str());
        let by_hand = sets.find(|it| it.place.is_manual() && it.place != on.place)?;
        let is_outranked = on.place.set().is_some() && claim.rival_set().is_some();
        let is_lost = is_outranked || !draft.inputs.options.profile.serves_repeated_hostnames;
        Some(ClaimWarning::RepeatedIn { set: by_hand.place.set()?.clone(), is_lost })
    }

    /// Why the data plane may not serve it there.
    fn unsupported(&self) -> Option<ClaimWarning> {
        let Self { draft, claim, placement: Placement { on, .. }, .. } = self;
        let options = &draft.inputs.options;
        let (is_shared, limit) = (on.place == Place::Shared, options.profile.max_secrets);
        if is_shared && draft.allocations.shared.len() > limit {
            Some(ClaimWarning::OverSecretLimit(limit))
        } else if let Some(listener) = fits::overlapped_passthrough(draft, claim, is_shared) {
            Some(ClaimWarning::OverlapsTls(listener.name().into()))
        } else if on.place.set().is_some() && !options.has_listener_sets {
            Some(ClaimWarning::SetsUnsupported)
        } else {
            let is_ignored = options.profile.tls == TlsHandling::FromAcm && claim.is_new();
            is_ignored.then_some(ClaimWarning::SecretIgnored)
        }
    }

    /// A hostname may stay outside its layout for good, so only those who ask for the move are told:
    /// its Certificate, or the write that changes the Gateway's layout.
    fn not_moved(&self) -> Option<ClaimWarning> {
        let Self { draft, claim, placement: Placement { on, .. }, .. } = self;
        let PlanInputs { gateway, before, options, .. } = draft.inputs;
        let is_asked = claim.by.layout != options.layout
            || gateway.annotations.ours(LAYOUT) != before.annotations.ours(LAYOUT);
        let stays = claim.changes_parent(&on.place) && !draft.is_misplaced(claim, &on.place);
        (is_asked && stays).then(|| ClaimWarning::NotMoved { is_in_set: on.place.set().is_some() })
    }
}
