//! The change that gives a served hostname its Certificate's Secret or layout.

use super::{draft::Draft, permit::ClaimChange, placement::Placement, succession};
use crate::{
    config::Layout,
    diagnostic::{ClaimWarning, Refusal},
    k8s::ObjectName,
    plan::{
        claims::Claim,
        ownership::{Place, ServingListener},
    },
};

/// Why a hostname stays where it is.
pub(super) struct Stay {
    /// `None` if it only waits for its Certificate to be issued.
    pub warning: Option<ClaimWarning>,
    /// Its place in a ListenerSet, which is kept for its routes to name.
    pub next: Option<ServingListener>,
}

/// One served claim that lacks its Certificate's Secret, its layout, or both.
pub(super) struct Move<'a, 'plan> {
    pub draft: &'a Draft<'plan>,
    pub claim: &'a Claim<'a>,
    pub from: &'a Placement,
    /// A Certificate that lists the hostname in another Secret of the shared listener.
    pub rival_in_shared: Option<&'a ObjectName>,
    /// Whether the Gateway has room for all hostnames that are to leave the shared listener.
    pub shared_fits_singly: bool,
}

impl Move<'_, '_> {
    /// The Secret changes first, and the layout in a later step.
    pub fn next(&self) -> Result<Placement, Box<Stay>> {
        let Self { draft, claim, from, .. } = self;
        if from.secret == *claim.by.secret || claim.by.awaits_issuance {
            return self.to_layout();
        }
        let Err(refusal) = succession::check_replaces(draft, claim, &from.secret, &from.on.place)
        else {
            return Ok(draft.staying_at(claim, &from.on, claim.by.secret.clone()));
        };
        // Its ListenerSet needs no grant, and stays for the routes that name it.
        match from.is_misplaced(claim).then(|| self.to_layout()) {
            Some(Ok(to)) => Ok(to),
            Some(Err(stay)) => Err(Box::new(Stay { warning: Some(refusal.into()), ..*stay })),
            None => Err(refusal.into()),
        }
    }

    fn to_layout(&self) -> Result<Placement, Box<Stay>> {
        let Self { draft, claim, from, .. } = self;
        let layout = claim.by.layout;
        // Among the Secrets of the shared listener, nothing records who had a hostname first.
        if let Some(rival) = self.rival_in_shared
            && (from.on.place == Place::Shared || layout == Layout::Shared)
        {
            return Err(ClaimWarning::AlsoClaimedBy { rival: rival.clone(), is_first: true }.into());
        }
        let (change, from_place) = (ClaimChange { draft, claim, from: Some(from) }, &from.on.place);
        match layout {
            Layout::ListenerSet => return self.to_set(change),
            Layout::PerHostname if *from_place == Place::Shared && !self.shared_fits_singly => {
                return Err(ClaimWarning::NoRoom.into());
            }
            Layout::PerHostname if *from_place == Place::Shared => {}
            Layout::PerHostname => self.check_issued()?,
            Layout::Shared => {
                self.check_issued()?;
                if let Some(listener) = self.more_specific_than_shared() {
                    return Err(ClaimWarning::MoreSpecificListener(listener.name().into()).into());
                }
            }
        }
        Ok(change.permit().map_err(|refusal| self.warning(refusal))?)
    }

    fn warning(&self, refusal: Refusal) -> ClaimWarning {
        match refusal {
            Refusal::NotIssued => ClaimWarning::NotIssued { secret: self.from.secret.clone() },
            other => other.into(),
        }
    }

    /// A listener that would get the hostname before the shared one. A ListenerSet counts from when it
    /// is planned until it is deleted.
    fn more_specific_than_shared(&self) -> Option<&ServingListener> {
        let Self { draft, claim, from, .. } = self;
        let others = draft.listeners().with_claim(claim.certificate(), claim.hostname, None);
        claim.hostname.patterns().find_map(|pattern| {
            let stored = draft
                .stored
                .sets_on_port(&pattern)
                .filter(|it| it.place != from.on.place || pattern != claim.hostname.as_str());
            let mut all = others.holders(&pattern).into_iter().chain(stored);
            all.find(|it| {
                it.hostname() == Some(&pattern) && it.binding().port == draft.inputs.options.port
            })
        })
    }

    /// It takes two writes: the ListenerSet is written first, and the Gateway lets go once that exists.
    fn to_set(&self, change: ClaimChange) -> Result<Placement, Box<Stay>> {
        let Self { draft, claim, from, .. } = self;
        if !draft.inputs.sets.admit(claim.by.namespace()) {
            return Err(ClaimWarning::SetsNotAllowed.into());
        }
        if !draft.inputs.options.has_listener_sets {
            return Err(ClaimWarning::StaysWithoutSets.into());
        }
        if let Some(set) = claim.rival_set() {
            return Err(ClaimWarning::Outranked(set.clone()).into());
        }
        let to = if let Some(stored) = claim.in_own_set {
            let secret = draft.stored.secret(stored).filter(|_| claim.by.awaits_issuance);
            let to =
                draft.staying_at(claim, stored, secret.unwrap_or_else(|| claim.by.secret.clone()));
            if let Err(refusal) =
                change.check_losses(&to.on).and_then(|()| change.check_works_at_once(&to.on))
            {
                return Err(Box::new(Stay { warning: Some(refusal.into()), next: Some(to.on) }));
            }
            to
        } else {
            self.check_issued()?;
            // Unlike a listener of the hostname's own, the shared one loses to a ListenerSet at once.
            let next = match from.on.place {
                Place::Shared => change.permit().map_err(|refusal| self.warning(refusal))?,
                _ => draft.proposal(claim),
            };
            Placement { on: from.on.clone(), secret: from.secret.clone(), next: Some(next.on) }
        };
        // A Gateway needs one listener, and one that stayed with no claim would lose its grant.
        let others_staying = draft.allocations.staying - usize::from(from.next.is_none());
        if others_staying == 0 && draft.inputs.gateway.manual().next().is_none() {
            return Err(ClaimWarning::LastListener.into());
        }
        Ok(to)
    }

    /// A new place gets only the Certificate's own Secret, which must serve by then.
    fn check_issued(&self) -> Result<(), Box<Stay>> {
        if self.claim.by.waiting || self.from.secret != *self.claim.by.secret {
            Err(Box::new(Stay { warning: None, next: None }))
        } else {
            Ok(())
        }
    }
}

impl From<ClaimWarning> for Box<Stay> {
    fn from(warning: ClaimWarning) -> Self {
        Self::new(Stay { warning: Some(warning), next: None })
    }
}

impl From<Refusal> for Box<Stay> {
    fn from(refusal: Refusal) -> Self {
        ClaimWarning::from(refusal).into()
    }
}
