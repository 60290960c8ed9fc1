//! One claim for each hostname of each Certificate, in the order in which they are evaluated.

use std::collections::{HashMap, HashSet};

use super::{
    claimant::Claimant,
    grace::{self, Grace},
    inputs::PlanInputs,
    ownership::{Place, ServingListener},
    stored::StoredState,
};
use crate::{
    config::Layout,
    diagnostic::Refusal,
    k8s::{Certificate, Dependency, Hostname, ObjectName},
};

/// One Certificate's request for one hostname.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub by: &'a Claimant<'a>,
    pub hostname: &'a Hostname,
    /// Its namespace's listener for the hostname, or the shared listener if that has its Secret.
    pub on_gateway: Option<&'a ServingListener>,
    pub in_own_set: Option<&'a ServingListener>,
    /// It is new, and may replace a Secret that its namespace has left in the shared listener.
    pub may_succeed_shared: bool,
    /// Another Certificate that issues into its Secret, and does not list the hostname.
    pub secret_holder: Option<&'a ObjectName>,
    /// Any other ListenerSet that the data plane would give the hostname to.
    other_set: Option<&'a ServingListener>,
}

/// The Certificates that keep the listeners which are in their grace period.
pub(super) fn stand_ins(
    claimants: &[Claimant],
    stored: &StoredState,
    inputs: &PlanInputs,
) -> Vec<Certificate> {
    let (grace, scope) = (inputs.grace, inputs.scope());
    if grace.period.is_none() {
        return Vec::new();
    }
    let claimed: HashSet<_> = (claimants.iter())
        .flat_map(|by| by.hostnames.iter().map(|hostname| (by.namespace(), hostname)))
        .collect();
    let unclaimed = stored.single_listeners().filter(|(_, secret, hostname)| {
        scope.contains(secret.namespace()) && !claimed.contains(&(secret.namespace(), hostname))
    });
    grace::stand_ins(unclaimed.filter(|(_, secret, hostname)| {
        // When a wildcard goes, the routes below it lose their listener.
        if hostname.is_wildcard() {
            inputs.depends_on(Dependency::Hostname(hostname.clone()));
        }
        grace.retains(secret, Some(hostname))
    }))
}

/// The Secrets of the shared listener that none of `claimants` has.
pub(super) fn unclaimed_secrets<'a>(
    claimants: &[Claimant],
    stored: &'a StoredState,
) -> Vec<&'a ObjectName> {
    let all = stored.shared_secrets.iter();
    all.filter(|&secret| !claimants.iter().any(|by| by.secret == secret && !by.is_tenants_route()))
        .collect()
}

/// Every claim of `claimants`, the strongest first.
pub(super) fn in_order<'a>(
    claimants: &'a [Claimant],
    stored: &'a StoredState,
    unclaimed_secrets: &[&ObjectName],
    grace: Grace,
) -> Vec<Claim<'a>> {
    // A Secret holds the names of one Certificate. cert-manager keeps it for the one that is issued.
    let mut holders = HashMap::<_, &Claimant>::new();
    let rank = |by: &'a Claimant| {
        let is_served = |name: &Hostname| {
            stored.on_gateway(by.secret, name).or(stored.first_set(name.as_str())).is_some()
        };
        let created = by.certificate.created.as_deref();
        (!by.certificate.issued, !by.hostnames.iter().any(is_served), created.is_none(), created)
    };
    for by in claimants.iter().filter(|by| !by.is_stand_in && !by.certificate.is_route) {
        let holder = holders.entry(by.secret).or_insert(by);
        if holder.certificate.id != by.certificate.id && rank(by) < rank(holder) {
            *holder = by;
        }
    }
    let claim = |by: &'a Claimant, hostname: &'a Hostname| {
        let on_gateway = stored
            .on_gateway(by.secret, hostname)
            .filter(|it| it.place != Place::Shared || !by.is_tenants_route());
        let in_own_set = stored.in_own_set(&by.certificate.id, by.secret, hostname);
        let is_new = on_gateway.is_none() && in_own_set.is_none();
        let is_other = |set: &&ServingListener| in_own_set.is_none_or(|own| own.place != set.place);
        // The next holder of a released hostname gets its grant before the old listener is deleted.
        let is_released = |set: &ServingListener| {
            is_new
                && set.certificate.is_some()
                && stored.secret(set).is_some_and(|secret| grace.ends(&secret, hostname))
        };
        let other_set =
            stored.first_set(hostname.as_str()).filter(is_other).filter(|it| !is_released(it));
        let may_succeed_shared = is_new
            && !by.is_tenants_route()
            && unclaimed_secrets.iter().any(|it| it.namespace() == by.namespace());
        let secret_holder = (holders.get(by.secret).copied())
            .filter(|holder| holder.certificate.id != by.certificate.id && !by.is_stand_in)
            .filter(|holder| !holder.covers(hostname))
            .map(|holder| &holder.certificate.id);
        Claim { by, hostname, on_gateway, in_own_set, may_succeed_shared, secret_holder, other_set }
    };
    let mut claims: Vec<_> = (claimants.iter())
        .flat_map(|by| by.hostnames.iter().map(move |hostname| claim(by, hostname)))
        .collect();
    remove_repeats(&mut claims);
    // The sort is stable, so ties stay in order of `namespace/name` and then of `dnsNames`.
    claims.sort_by_cached_key(|claim| {
        let has_other_secret = |listener| stored.secret(listener).as_ref() != Some(claim.by.secret);
        // What is served goes first, in the order of the data plane. `false` sorts first.
        let served = match claim.stored().map(|listener| (listener, &listener.place)) {
            Some((listener, Place::Listener)) => (0, [has_other_secret(listener), false, false]),
            Some((listener, Place::Set(_) | Place::ManualSet(_))) => (
                1,
                [claim.other_set.is_some(), has_other_secret(listener), claim.is_in_anothers_set()],
            ),
            Some((_, Place::Shared | Place::Manual)) => (2, [false; 3]),
            None => (3, [!claim.may_succeed_shared, false, false]),
        };
        // A Certificate with no timestamp is not stored yet, and so is the youngest.
        let created = claim.by.certificate.created.as_deref();
        (served, claim.by.foreign, claim.by.waiting, created.is_none(), created)
    });
    claims
}

/// Many routes can list one hostname and name one Secret. The oldest claims for them all, unless a
/// Certificate has both.
fn remove_repeats(claims: &mut Vec<Claim>) {
    if !claims.iter().any(|claim| claim.by.certificate.is_route) {
        return;
    }
    let mut first = HashMap::new();
    for &Claim { by: Claimant { certificate, secret, .. }, hostname, .. } in &*claims {
        let created = certificate.created.as_deref();
        let rank = (certificate.is_route, created.is_none(), created, &certificate.id);
        let best = first.entry((secret, hostname)).or_insert(rank);
        *best = rank.min(*best);
    }
    claims.retain(|claim| {
        let first = first.get(&(&claim.by.secret, claim.hostname));
        !claim.by.certificate.is_route || first.is_some_and(|(.., id)| *id == claim.certificate())
    });
}

impl<'a> Claim<'a> {
    /// The most specific of the stored listeners that serve it.
    pub fn stored(&self) -> Option<&'a ServingListener> {
        let own_listener = self.on_gateway.filter(|listener| listener.place == Place::Listener);
        own_listener.or(self.in_own_set).or(self.on_gateway)
    }

    /// Whether it needs no new listener to be served at `place`.
    pub fn is_stored_at(&self, place: &Place) -> bool {
        place.is_manual() || self.stored().is_some_and(|listener| listener.place == *place)
    }

    pub fn is_new(&self) -> bool {
        self.stored().is_none()
    }

    pub fn certificate(&self) -> &'a ObjectName {
        &self.by.certificate.id
    }

    /// Whether its hostname is in the ListenerSet that was written for another Certificate.
    pub fn is_in_anothers_set(&self) -> bool {
        let written_for = self.in_own_set.and_then(|it| it.certificate.as_ref());
        written_for.is_some_and(|it| it != self.certificate())
    }

    /// Whether its Secret can have the hostname.
    pub fn check_secret(&self) -> Result<(), Refusal> {
        self.by.check_secret()?;
        self.secret_holder.map_or(Ok(()), |holder| Err(Refusal::SecretTaken(holder.clone())))
    }

    /// Whether its Certificate has another Secret than `served`, and that may serve by now.
    pub fn has_new_secret(&self, served: &ObjectName) -> bool {
        served != self.by.secret && !self.by.awaits_issuance
    }

    /// Whether its layout would take it from `place` on the Gateway to a ListenerSet, or the other way.
    pub fn changes_parent(&self, place: &Place) -> bool {
        !place.is_manual() && place.set().is_some() != (self.by.layout == Layout::ListenerSet)
    }

    /// The claim as a plan sees it after its listener was removed.
    pub fn once_removed(&self) -> Self {
        Self { on_gateway: None, in_own_set: None, ..*self }
    }

    /// The ListenerSet that stands in its way. A tenant yields to another namespace's. And no
    /// claim repeats the hostname of one that the companion may not change.
    pub fn rival_set(&self) -> Option<&'a ObjectName> {
        let yields = |set: &&ServingListener| {
            (self.by.foreign && set.namespace != self.by.namespace())
                || (self.by.layout != Layout::Shared && set.certificate.is_none())
        };
        self.other_set.filter(yields)?.place.set()
    }
}
