//! One claim for each hostname of each Certificate, in the order in which they are evaluated.

use super::{
    claimant::Claimant,
    ownership::{Owner, Place, RouteOwner},
    stored::StoredState,
};
use crate::{
    config::Layout,
    k8s::{Hostname, ObjectName},
};

/// One Certificate's request for one hostname.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub by: &'a Claimant<'a>,
    pub hostname: &'a Hostname,
    /// Its namespace's listener for the hostname, or the shared listener if that has its Secret.
    pub on_gateway: Option<&'a Owner>,
    pub in_own_set: Option<&'a Owner>,
    /// Any other ListenerSet that the data plane would give the hostname to.
    other_set: Option<&'a Owner>,
}

/// Every claim of `claimants`, the strongest first.
pub(super) fn in_order<'a>(claimants: &'a [Claimant], stored: &'a StoredState) -> Vec<Claim<'a>> {
    let claim = |by: &'a Claimant, hostname: &'a Hostname| {
        let in_own_set = stored.in_own_set(&by.certificate.id, by.secret, hostname);
        let is_other = |set: &&Owner| in_own_set.is_none_or(|own| own.place != set.place);
        let other_set = stored.first_set(hostname.as_str()).filter(is_other);
        Claim {
            by,
            hostname,
            on_gateway: stored.on_gateway(by.secret, hostname),
            in_own_set,
            other_set,
        }
    };
    let mut claims: Vec<_> = (claimants.iter())
        .flat_map(|by| by.hostnames.iter().map(move |hostname| claim(by, hostname)))
        .collect();
    // The sort is stable, so ties stay in order of `namespace/name` and then of `dnsNames`.
    claims.sort_by_cached_key(|claim| {
        // What is served goes first, in the order of the data plane. `false` sorts first.
        let served = match claim.stored().map(|owner| (owner, &owner.place)) {
            Some((owner, Place::Listener)) => {
                (0, stored.secret(owner).as_ref() != Some(claim.by.secret))
            }
            Some((_, Place::Set(_) | Place::ManualSet(_))) => (1, claim.other_set.is_some()),
            Some((_, Place::Shared | Place::Manual)) => (2, false),
            None => (3, false),
        };
        // A Certificate with no timestamp is not stored yet, and so is the youngest.
        let created = claim.by.certificate.created.as_deref();
        (served, claim.by.foreign, claim.by.waiting, created.is_none(), created)
    });
    claims
}

impl<'a> Claim<'a> {
    /// The most specific of the stored listeners that serve it.
    pub fn stored(&self) -> Option<&'a Owner> {
        let own_listener = self.on_gateway.filter(|owner| owner.place == Place::Listener);
        own_listener.or(self.in_own_set).or(self.on_gateway)
    }

    pub fn is_new(&self) -> bool {
        self.stored().is_none()
    }

    pub fn certificate(&self) -> &'a ObjectName {
        &self.by.certificate.id
    }

    /// Whether `owner` is a listener for this claim alone.
    pub fn is_served_by(&self, owner: &Owner) -> bool {
        owner.certificate.as_ref() == Some(self.certificate())
            && owner.listener.hostname() == Some(self.hostname.as_str())
    }

    /// Whether its Certificate says to detach `route`, and has the right to.
    pub fn gives_up(&self, route: &RouteOwner) -> bool {
        self.by.detaches_routes && (route.namespace == self.by.namespace() || !self.by.foreign)
    }

    /// The ListenerSet that stands in its way. A tenant yields to another namespace's. And no
    /// ListenerSet of ours could win against an older one that the companion may not change.
    pub fn rival_set(&self) -> Option<&'a ObjectName> {
        let yields = |set: &&Owner| {
            (self.by.foreign && set.namespace != self.by.namespace())
                || (self.by.layout == Layout::ListenerSet && set.certificate.is_none())
        };
        self.other_set.filter(yields)?.place.set()
    }
}
