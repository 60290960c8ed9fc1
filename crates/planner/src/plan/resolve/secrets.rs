//! When the hostnames of one Secret stand or fall together.
//!
//! The shared listener serves every name inside a Secret, and so does a data plane that picks
//! certificates by their contents. There a Secret is given only if none of its names is refused.

use std::collections::{BTreeMap, BTreeSet};

use super::{draft::Draft, permit::ClaimChange};
use crate::{
    config::{Layout, TlsHandling},
    diagnostic::Refusal,
    k8s::{Hostname, ObjectName, Section},
    plan::{claims::Claim, inputs::PlanInputs},
};

/// The claims, by their Secret.
pub(super) struct SecretGroups<'a> {
    by_secret: BTreeMap<&'a ObjectName, Vec<(usize, &'a Claim<'a>)>>,
    of_certificate: BTreeMap<&'a ObjectName, &'a ObjectName>,
    /// For each hostname, the claims whose Secret the stored shared listener has.
    in_shared: BTreeMap<&'a Hostname, Vec<&'a Claim<'a>>>,
    /// The Secrets that the data plane has already. `None` unless it picks by contents.
    served: Option<BTreeSet<ObjectName>>,
}

impl<'a> SecretGroups<'a> {
    pub fn new(Draft { inputs, stored, claims, .. }: &Draft<'a>) -> Self {
        let (mut by_secret, mut in_shared) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        let claims = claims
            .iter()
            .enumerate()
            .filter(|(_, claim)| !claim.by.is_stand_in && !claim.by.is_tenants_route());
        for (index, claim) in claims.clone() {
            by_secret.entry(claim.by.secret).or_default().push((index, claim));
            if stored.shared_secrets.contains(claim.by.secret) {
                in_shared.entry(claim.hostname).or_default().push(claim);
            }
        }
        let served = (inputs.options.profile.tls == TlsHandling::ByContents).then(|| {
            let listeners = stored.listeners.iter().copied().chain(inputs.gateway.manual());
            let on_gateway = listeners.flat_map(|it| it.secrets(inputs.gateway.namespace()));
            on_gateway.chain(inputs.sets.sections().filter_map(Section::secret)).collect()
        });
        let of_certificate = claims.map(|(_, it)| (it.certificate(), it.by.secret)).collect();
        Self { by_secret, of_certificate, in_shared, served }
    }

    pub fn members(&self, secret: &ObjectName) -> &[(usize, &'a Claim<'a>)] {
        self.by_secret.get(secret).map_or(&[], Vec::as_slice)
    }

    /// Whether `secret` is that of `certificate`.
    pub fn has(&self, secret: &ObjectName, certificate: &ObjectName) -> bool {
        self.of_certificate.get(certificate) == Some(&secret)
    }

    /// Whether the claim's Secret has its hostname whichever Certificate issues into it. A served
    /// Certificate counts as the issuer, so that may be another one while the hostname is moving.
    pub fn check_issuers(&self, claim: &Claim) -> Result<(), Refusal> {
        let issuers = self.members(claim.by.secret).iter().map(|(_, member)| member);
        let mut others = issuers
            .filter(|it| it.certificate() != claim.certificate() && !it.by.certificate.is_route);
        let other = others.find(|it| !it.by.covers(claim.hostname));
        other.map_or(Ok(()), |it| Err(Refusal::SecretTaken(it.certificate().clone())))
    }

    /// Whether the claim would give a tenant's Secret to a data plane that picks by contents.
    pub fn is_unserved(&self, claim: &Claim) -> bool {
        claim.by.foreign
            && self.served.as_ref().is_some_and(|served| !served.contains(claim.by.secret))
    }

    pub fn set_served(&mut self, secret: &ObjectName) {
        if let Some(served) = &mut self.served {
            served.insert(secret.clone());
        }
    }

    /// Whether the claim may go ahead only if [`Self::check`] passes for its Secret.
    pub fn needs_check(&self, claim: &Claim, draft: &Draft) -> bool {
        !claim.by.is_tenants_route() && (self.is_unserved(claim) || enters_shared(claim, draft))
    }

    /// The refusal that the claims of a Secret get for one of its names, and that claim with its own.
    pub fn check(&self, claim: &Claim, draft: &Draft) -> Result<(), Box<SecretRefusal>> {
        let is_shared = enters_shared(claim, draft);
        let members = self.members(claim.by.secret).iter();
        let refused = members
            .filter(|(index, _)| !draft.placements.contains_key(index))
            .filter_map(|&(index, member)| {
                let winner = draft.table.claimant(member.hostname.as_str());
                let is_served_by_twin =
                    winner.is_some_and(|(winner, _)| self.has(claim.by.secret, winner));
                let own = if is_shared {
                    ClaimChange::new(draft, member).permit().err().filter(|_| !is_served_by_twin)
                } else {
                    ClaimChange::new(draft, member).entitled().err()
                };
                Some((index, member.hostname.clone(), own?))
            });
        let Some((index, hostname, own)) = refused.min_by_key(|(.., own)| own.asks_for_a_write())
        else {
            return Ok(());
        };
        let others = Refusal::SecretHasRefusedName { hostname, reason: own.reason(), is_shared };
        Err(Box::new(SecretRefusal { index, own, others }))
    }

    /// The Secrets that must leave the shared listener, since one of their names has no consent.
    pub fn without_consent(&self, draft: &Draft) -> BTreeSet<&'a ObjectName> {
        let PlanInputs { options, before, .. } = draft.inputs;
        let claims = self.in_shared.values().flatten().filter(|_| !options.adopts(before));
        claims
            .filter(|claim| draft.check_consent(claim).is_err())
            .map(|claim| claim.by.secret)
            .collect()
    }

    /// A Certificate that lists the claim's hostname in another Secret of the shared listener.
    pub fn rival_in_shared(&self, claim: &Claim, draft: &Draft) -> Option<&'a ObjectName> {
        let mut others =
            self.in_shared.get(claim.hostname)?.iter().filter(|it| it.by.secret != claim.by.secret);
        others
            .find(|it| draft.allocations.shared.contains_key(it.by.secret))
            .map(|it| it.certificate())
    }
}

/// Why a Secret is refused.
pub(super) struct SecretRefusal {
    /// The claim that is at fault, and its refusal.
    pub index: usize,
    pub own: Refusal,
    /// What the Secret's other claims are told.
    pub others: Refusal,
}

fn enters_shared(claim: &Claim, draft: &Draft) -> bool {
    claim.by.layout == Layout::Shared && !draft.allocations.shared.contains_key(claim.by.secret)
}
