//! Where a claim's hostname is served if it wins. That depends on no other claim.

use crate::{
    config::Layout,
    diagnostic::ClaimWarning,
    k8s::ObjectName,
    plan::{attached_sets::ListenerSets, claims::Claim, ownership::Holding},
};

#[derive(Clone)]
pub(crate) struct Placement<'a> {
    pub claim: Claim<'a>,
    /// What serves the hostname after this write.
    pub layout: Layout,
    /// It is still on the Gateway, and has a ListenerSet on the way.
    pub moving: bool,
    /// Nothing about its listener may change.
    pub unchanged: bool,
    /// It has no consent, and keeps its listener only because that was there first.
    pub adopted: bool,
    pub caveat: Option<ClaimWarning>,
}

impl<'a> Placement<'a> {
    /// `kept_for` is why the claim may keep what it holds and no more.
    pub fn new(claim: Claim<'a>, kept_for: Option<ClaimWarning>, sets: &ListenerSets) -> Self {
        let by = claim.by;
        let outranked = claim.rival.map(|set| ClaimWarning::Outranked(set.id.clone()));
        let mut award = Self {
            claim,
            layout: if claim.kept.is_some() { Layout::ListenerSet } else { by.layout },
            moving: false,
            unchanged: kept_for.is_some() || by.frozen,
            adopted: kept_for == Some(ClaimWarning::Adopted),
            caveat: kept_for,
        };
        if claim.held.is_none() {
            award.caveat = award.caveat.or(outranked);
            return award;
        }
        match by.layout {
            _ if award.unchanged => award.stay(award.caveat.clone()),
            Layout::ListenerSet if !sets.admit(by.namespace()) => {
                award.stay(Some(ClaimWarning::SetsNotAllowed));
            }
            // Leaving would hand the hostname to the other ListenerSet.
            Layout::ListenerSet if outranked.is_some() => award.stay(outranked),
            Layout::ListenerSet if claim.kept.is_none() => {
                award.stay(None);
                // A ListenerSet reads its Secret with no grant, so it gets only the Certificate's own.
                award.moving = !by.waiting;
            }
            Layout::Shared if by.waiting => award.stay(None),
            _ => {}
        }
        award
    }

    /// Leaves a held hostname on the Gateway, in the kind of listener that it has.
    pub fn stay(&mut self, caveat: Option<ClaimWarning>) {
        self.layout = if self.was_shared() { Layout::Shared } else { Layout::PerHostname };
        (self.moving, self.caveat) = (false, caveat);
    }

    /// What it carries on, in the place where it is served.
    pub fn holding(&self) -> Option<&'a Holding<'a>> {
        match self.layout {
            Layout::ListenerSet => self.claim.kept.map(|(_, holding)| holding),
            _ => self.claim.held,
        }
    }

    pub fn secret(&self) -> &'a ObjectName {
        match self.holding() {
            Some(holding) if self.unchanged || self.claim.by.waiting => &holding.secret,
            _ => self.claim.by.secret,
        }
    }

    pub fn stays_on_gateway(&self) -> bool {
        self.layout != Layout::ListenerSet && !self.moving
    }

    /// Whether it could put its Secret in the shared listener, or keep it there.
    pub fn shares_secret(&self) -> bool {
        let by = self.claim.by;
        match self.claim.held {
            None => self.layout == Layout::Shared && !by.frozen && !by.waiting,
            Some(_) if self.layout == Layout::ListenerSet => self.was_shared(),
            Some(_) => self.layout == Layout::Shared,
        }
    }

    pub fn was_shared(&self) -> bool {
        self.claim.held.is_some_and(|held| held.listener.is_shared())
    }
}
