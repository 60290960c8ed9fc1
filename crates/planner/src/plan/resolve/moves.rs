//! The tests that a served hostname must pass to get its Certificate's Secret and layout.

use super::{placement::Placement, state::State};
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
pub(super) struct Move<'a> {
    pub state: &'a State<'a>,
    pub claim: &'a Claim<'a>,
    pub from: &'a Placement,
    /// A Certificate that lists the hostname in another Secret of the shared listener.
    pub rival_in_shared: Option<&'a ObjectName>,
    /// Whether the Gateway has room for all hostnames that are to leave the shared listener.
    pub shared_fits_singly: bool,
}

impl Move<'_> {
    /// The Secret changes first, and the layout in a later step.
    pub fn next(&self) -> Result<Placement, Box<Stay>> {
        let Self { state, claim, from, .. } = self;
        if from.secret == *claim.by.secret || claim.by.awaits_issuance {
            return self.to_layout();
        }
        let Err(refusal) = state.check_replaces(claim, &from.secret, &from.owner.place) else {
            return Ok(state.staying_at(claim, &from.owner, claim.by.secret.clone()));
        };
        // Its ListenerSet needs no grant, and stays for the routes that name it.
        match from.is_misplaced(claim).then(|| self.to_layout()) {
            Some(Ok(to)) => Ok(to),
            Some(Err(stay)) => Err(Box::new(Stay { warning: Some(refusal.into()), ..*stay })),
            None => Err(refusal.into()),
        }
    }

    fn to_layout(&self) -> Result<Placement, Box<Stay>> {
        let Self { state, claim, from, .. } = self;
        let layout = claim.by.layout;
        // Among the Secrets of the shared listener, nothing records who had a hostname first.
        if let Some(rival) = self.rival_in_shared
            && (from.owner.place == Place::Shared || layout == Layout::Shared)
        {
            return Err(ClaimWarning::AlsoClaimedBy { rival: rival.clone(), is_first: true }.into());
        }
        if layout == Layout::ListenerSet && !state.inputs.sets.admit(claim.by.namespace()) {
            return Err(ClaimWarning::SetsNotAllowed.into());
        }
        if layout == Layout::ListenerSet && !state.inputs.options.has_listener_sets {
            return Err(ClaimWarning::StaysWithoutSets.into());
        }
        state.check_tls_overlap(claim)?;
        // The Gateway's own listener goes before any ListenerSet, and no other place does.
        let has_first_place = layout == Layout::PerHostname && !claim.by.foreign;
        if let Some(set) = claim.rival_set().filter(|_| !has_first_place) {
            return Err(ClaimWarning::Outranked(set.clone()).into());
        }
        let to = match layout {
            Layout::PerHostname => self.to_listener()?,
            Layout::Shared => self.to_shared()?,
            Layout::ListenerSet => return self.to_set(),
        };
        state.check_service_routes_name(claim, &to.owner)?;
        // A ListenerSet reads its Secret with no grant, and the Gateway's listener would go before it.
        if from.owner.place.set().is_some() {
            state.check_granted(claim)?;
        }
        Ok(to)
    }

    fn to_listener(&self) -> Result<Placement, Box<Stay>> {
        let Self { state, claim, from, .. } = self;
        let is_shared = from.owner.place == Place::Shared;
        if !is_shared {
            self.check_issued()?;
        } else if !self.shared_fits_singly {
            return Err(ClaimWarning::NoRoom.into());
        }
        let is_last_shared = is_shared && state.allocations.shared.values().sum::<usize>() == 1;
        state.check_room(claim, is_last_shared)?;
        self.as_a_new_listener(state.proposal(claim))
    }

    fn to_shared(&self) -> Result<Placement, Box<Stay>> {
        let Self { state, claim, from, .. } = self;
        self.check_issued()?;
        state.check_manual_listeners(claim, Layout::Shared)?;
        state.check_room(claim, from.owner.place == Place::Listener)?;
        if let Some(ServingListener { listener, .. }) = state.next_best(claim, &from.owner.place) {
            return Err(ClaimWarning::MoreSpecificListener(listener.name().into()).into());
        }
        let to = state.proposal(claim);
        if from.owner.place == Place::Listener {
            state.check_routes_follow(claim, &to.owner)?;
            return Ok(to);
        }
        self.as_a_new_listener(to)
    }

    /// It takes two writes: the ListenerSet is written first, and the Gateway lets go once that exists.
    fn to_set(&self) -> Result<Placement, Box<Stay>> {
        let Self { state, claim, from, .. } = self;
        let to = if let Some(stored) = claim.in_own_set {
            let secret = state.stored.secret(stored).filter(|_| claim.by.awaits_issuance);
            let to =
                state.staying_at(claim, stored, secret.unwrap_or_else(|| claim.by.secret.clone()));
            let follow = state.check_routes_follow(claim, &to.owner);
            if let Err(refusal) =
                follow.and_then(|()| state.check_service_routes_name(claim, &to.owner))
            {
                return Err(Box::new(Stay { warning: Some(refusal.into()), next: Some(to.owner) }));
            }
            to
        } else {
            self.check_issued()?;
            let mut next = state.proposal(claim);
            // Unlike a listener of the hostname's own, the shared one loses to a ListenerSet at once.
            if from.owner.place == Place::Shared {
                next = self.as_a_new_listener(next)?;
                state.check_service_routes_name(claim, &next.owner)?;
            }
            Placement {
                owner: from.owner.clone(),
                secret: from.secret.clone(),
                next: Some(next.owner),
            }
        };
        // A Gateway needs one listener, and one that stayed with no claim would lose its grant.
        let others_staying = state.allocations.staying - usize::from(from.next.is_none());
        if others_staying == 0 && state.inputs.gateway.manual().next().is_none() {
            return Err(ClaimWarning::LastListener.into());
        }
        Ok(to)
    }

    /// A tenant can write a ListenerSet, or add a name to a Secret of the shared listener, with no
    /// test of ours. So neither earns a place that a new claim would be refused.
    fn as_a_new_listener(&self, to: Placement) -> Result<Placement, Box<Stay>> {
        let Self { state, claim, from, .. } = self;
        let is_served_beside = |wildcard: &ServingListener| {
            wildcard.place == Place::Shared && from.owner.place == Place::Shared
        };
        state.check_wildcards(claim, |wildcard| !is_served_beside(wildcard))?;
        state.check_takes_nothing(claim, &to.owner)?;
        // Until then, another Secret of the shared listener may be what serves the hostname.
        if from.owner.place == Place::Shared && claim.by.is_unready() {
            return Err(ClaimWarning::NotIssued { secret: from.secret.clone() }.into());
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
