//! Hears the claims in order, and gives each one an award or a refusal.
//!
//! Held claims come first, and a refusal depends only on what was awarded before it. So nothing new
//! can evict a served hostname or take its name, and a second contest over the result of the first
//! awards the same.

use std::collections::BTreeMap;

use super::{allocations::Allocations, placement::Placement, secret_group::SecretGroup};
use crate::{
    config::{Consent, Layout, Options, TlsHandling},
    diagnostic::{ClaimWarning, Finding, Refusal},
    k8s::{Binding, Conflict, Gateway, Listener, MAX_LISTENERS, MAX_SECRETS, ObjectName},
    plan::{
        attached_sets::ListenerSets,
        claims::Claim,
        ownership::{Attached, History},
    },
};

pub(crate) struct Resolver<'a> {
    gateway: &'a Gateway,
    options: &'a Options,
    sets: &'a ListenerSets,
    history: &'a History<'a>,
    attached: &'a Attached<'a>,
    adopting: bool,
    ledger: Allocations<'a>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        gateway: &'a Gateway,
        before: &Gateway,
        options: &'a Options,
        sets: &'a ListenerSets,
        history: &'a History<'a>,
        attached: &'a Attached<'a>,
    ) -> Self {
        let adopting = options.adopts(before);
        Self { gateway, options, sets, history, attached, adopting, ledger: Allocations::default() }
    }

    /// A held claim never loses for want of room: it is for the caller to reject such a write.
    pub fn run(
        mut self,
        claims: Vec<Claim<'a>>,
        findings: &mut Vec<Finding>,
    ) -> Vec<Placement<'a>> {
        let local = claims.iter().rev().filter(|claim| !claim.by.foreign);
        let local =
            local.map(|claim| (claim.hostname.as_str(), &claim.by.certificate.id)).collect();
        let mut wishes: Vec<_> = claims.into_iter().map(|claim| self.wish(claim, &local)).collect();
        keep_shared(&mut wishes, MAX_LISTENERS.saturating_sub(self.gateway.manual().count()));
        for lot in SecretGroup::all(wishes) {
            let refusals = self.refusals_of_whole(&lot);
            if !refusals.is_empty() {
                findings.extend(refusals);
                continue;
            }
            for wish in
                lot.wishes.into_iter().filter(|it| !(it.claim.by.frozen && it.claim.is_new()))
            {
                match self.hear(&wish) {
                    Ok(()) => self.ledger.add(wish),
                    Err(refusal) => findings.push(wish.claim.refused(refusal)),
                }
            }
        }
        let mut awards = self.ledger.awards;
        if self.gateway.manual().next().is_none() {
            keep_one(&mut awards);
        }
        findings.extend(awards.iter().filter_map(caveat));
        awards
    }

    /// What `claim` gets if it wins.
    fn wish(&self, claim: Claim<'a>, local: &BTreeMap<&str, &ObjectName>) -> Placement<'a> {
        let kept_for = if self.adopting && claim.by.foreign && claim.held.is_some() {
            Some(ClaimWarning::Adopted)
        } else {
            (self.options.profile.tls == TlsHandling::EndsAtEdge)
                .then_some(ClaimWarning::TlsEndsAtEdge)
        };
        let mut wish = Placement::new(claim, kept_for, self.sets);
        if claim.held.is_some()
            && !wish.stays_on_gateway()
            && let Some(threat) = self.threat(&claim, local)
        {
            wish.stay(Some(threat));
        }
        wish
    }

    /// Empty if the claims of `lot` may be heard one by one.
    fn refusals_of_whole(&self, lot: &SecretGroup<'a>) -> Vec<Finding> {
        if lot.wishes.len() + lot.beside.len() == 1 {
            return Vec::new();
        }
        let refusal = |wish @ &Placement { claim, .. }: &Placement<'a>| {
            let winner = self.ledger.winner(claim.hostname.as_str());
            let is_served = winner.is_some_and(|winner| winner.by.secret == claim.by.secret);
            (claim, self.hear(wish).err().filter(|_| !is_served))
        };
        let mut heard: Vec<_> = lot.wishes.iter().map(refusal).collect();
        heard.sort_by_key(|(_, refusal)| refusal.is_none());
        let mut all = heard.iter().cloned().chain(lot.beside.iter().map(refusal));
        let Some((first, cause)) = all.find_map(|(claim, it)| Some((claim, it?))) else {
            return Vec::new();
        };
        let whole =
            Refusal::Whole { hostname: first.hostname.clone(), reason: cause.reason().as_str() };
        let refused =
            |(claim, own): (Claim, Option<_>)| claim.refused(own.unwrap_or(whole.clone()));
        heard.into_iter().map(refused).collect()
    }
}

/// The shared listener can serve more hostnames than the Gateway has `room` for singly. They then
/// stay in it, so that none is dropped and no Certificate gets the write rejected.
fn keep_shared(wishes: &mut [Placement], room: usize) {
    let is_single =
        |wish: &Placement| wish.claim.held.is_some() && wish.layout == Layout::PerHostname;
    let stays_shared =
        |wish: &Placement| wish.claim.held.is_some() && wish.layout == Layout::Shared;
    let singles = wishes.iter().filter(|wish| is_single(wish)).count();
    if singles + usize::from(wishes.iter().any(stays_shared)) > room {
        for wish in wishes.iter_mut().filter(|wish| is_single(wish) && wish.was_shared()) {
            wish.stay(Some(ClaimWarning::NoRoom));
        }
    }
}

/// A Gateway needs one listener, and one that stayed with no claim would lose its grant and still
/// outrank its ListenerSet. So the last hostname does not move.
fn keep_one(awards: &mut [Placement]) {
    if awards.iter().any(Placement::stays_on_gateway) {
        return;
    }
    let held = awards.iter_mut().filter_map(|award| Some((award.claim.held?.listener, award)));
    // Not by the order of the claims, which changes as the others arrive in their ListenerSets.
    let last = held
        .min_by_key(|(it, Placement { claim, .. })| (claim.by.foreign, it.name(), claim.hostname));
    if let Some((_, award)) = last {
        award.stay(Some(ClaimWarning::LastListener));
    }
}

fn caveat(award: &Placement) -> Option<Finding> {
    let waits = award.claim.by.waiting && !award.unchanged;
    let waiting = || waits.then(|| ClaimWarning::NotIssued { secret: award.secret().clone() });
    Some(award.claim.served(award.caveat.clone().or_else(waiting)?))
}

impl Resolver<'_> {
    fn hear(&self, wish: &Placement) -> Result<(), Refusal> {
        let claim = &wish.claim;
        if claim.is_new() && self.options.profile.tls == TlsHandling::EndsAtEdge {
            return Err(Refusal::TlsEndsAtEdge);
        }
        let consent = self.options.consent(self.gateway, claim.by.namespace(), claim.hostname);
        match consent {
            Consent::Withheld if !wish.adopted => return Err(Refusal::NamespaceNotAllowed),
            Consent::OtherHostnames => return Err(Refusal::HostnameNotAllowed),
            _ => {}
        }
        self.check_free(wish)?;
        if claim.held.is_none() && consent == Consent::FirstCome {
            self.check_wildcards(claim)?;
        }
        if claim.is_new() {
            if wish.layout == Layout::ListenerSet && !self.sets.admit(claim.by.namespace()) {
                return Err(Refusal::SetsNotAllowed);
            }
            if let Some(rival) = claim.rival {
                return Err(Refusal::TakenBySet(rival.id.clone()));
            }
            if claim.by.waiting {
                return Err(Refusal::NotIssued);
            }
        }
        self.check_limits(wish)
    }

    fn check_free(&self, wish: &Placement) -> Result<(), Refusal> {
        let binding = match wish.holding() {
            Some(found) if wish.unchanged && wish.layout != Layout::Shared => {
                found.listener.binding()
            }
            _ => Binding::https(self.options.port, wish.claim.hostname),
        };
        let port = binding.port;
        let conflict = |binding| {
            let (conflict, manual) = self.gateway.manual_conflict(binding)?;
            Some((conflict, manual.name().to_owned()))
        };
        let catch_all = || conflict(Binding { hostname: None, ..binding });
        match conflict(binding) {
            Some((Conflict::Port, listener)) => Err(Refusal::PortConflict { listener, port }),
            Some((Conflict::Hostname, listener)) => Err(Refusal::TakenByListener(listener)),
            None if wish.layout == Layout::Shared
                && let Some((_, listener)) = catch_all() =>
            {
                Err(Refusal::CatchAll { listener, port })
            }
            None => match self.ledger.winner(wish.claim.hostname.as_str()) {
                Some(winner) => Err(Refusal::TakenByCertificate(winner.by.certificate.id.clone())),
                None => Ok(()),
            },
        }
    }

    /// Traffic goes to the most specific listener, so a hostname under someone else's wildcard
    /// would take some of theirs.
    fn check_wildcards(&self, claim: &Claim) -> Result<(), Refusal> {
        // Which of two tenants' ListenerSets had its hostname first is unknown, so both keep it.
        let is_peer =
            |other: &Claim| claim.kept.is_some() && other.by.foreign && other.held.is_none();
        let is_of_another = |wildcard: &String| match self.ledger.winner(wildcard) {
            Some(other) => other.by.namespace() != claim.by.namespace() && !is_peer(other),
            None => (self.attached.holder(wildcard))
                .is_some_and(|set| claim.is_new() && set.id.namespace() != claim.by.namespace()),
        };
        self.wildcard_above(claim, is_of_another)
            .map_or(Ok(()), |it| Err(Refusal::UnderWildcard(it)))
    }

    /// What would take the hostname from a held claim once it has left the Gateway. `local` has the
    /// Certificates of the Gateway's namespace, by hostname.
    fn threat(&self, claim: &Claim, local: &BTreeMap<&str, &ObjectName>) -> Option<ClaimWarning> {
        let (own, hostname) = (claim.by.namespace(), claim.hostname);
        if let Some(&rival) = local.get(hostname.as_str()).filter(|_| claim.by.foreign) {
            return Some(ClaimWarning::Wanted(rival.clone()));
        }
        let outranks = |wildcard: &String| {
            local.contains_key(wildcard.as_str())
                || self.history.holder(wildcard).is_some_and(|holder| holder != own)
        };
        let is_exposed = self.options.consent(self.gateway, own, hostname) == Consent::FirstCome;
        self.wildcard_above(claim, outranks).filter(|_| is_exposed).map(ClaimWarning::UnderWildcard)
    }

    /// A manual one, or else the most specific that `counts`.
    fn wildcard_above(&self, claim: &Claim, counts: impl Fn(&String) -> bool) -> Option<String> {
        let manual = self.gateway.manual_above(self.options.port, claim.hostname);
        let manual = manual.and_then(Listener::hostname).map(String::from);
        manual.or_else(|| claim.hostname.wildcards_above().find(counts))
    }

    fn check_limits(&self, wish: &Placement) -> Result<(), Refusal> {
        let (claim, shared) = (&wish.claim, &self.ledger.shared);
        let needs_slot = match wish.layout {
            Layout::Shared if shared.contains(wish.secret()) => return Ok(()),
            Layout::Shared if shared.len() >= MAX_SECRETS => return Err(Refusal::SecretsFull),
            _ if !claim.is_new() => return Ok(()),
            Layout::PerHostname => true,
            Layout::Shared => shared.is_empty(),
            Layout::ListenerSet => false,
        };
        if needs_slot && self.gateway.manual().count() + self.ledger.slots() >= MAX_LISTENERS {
            return Err(Refusal::GatewayFull);
        }
        let limit = self.options.max_listeners_per_namespace;
        if claim.by.foreign && self.ledger.share(claim.by.namespace()) >= limit {
            return Err(Refusal::NamespaceFull { limit });
        }
        Ok(())
    }
}
