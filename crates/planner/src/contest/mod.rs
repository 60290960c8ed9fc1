//! Hears the claims in order, and gives each one an award or a refusal.
//!
//! Held claims come first, and a refusal depends only on what was awarded before it. So nothing new
//! can evict a served hostname or take its name, and a second contest over the result of the first
//! awards the same.

mod award;
mod ledger;
mod lot;
mod rules;

use std::collections::BTreeMap;

pub(crate) use award::Award;
use ledger::Ledger;
use lot::Lot;

use crate::{
    claim::Claim,
    finding::{Caveat, Finding, Refusal},
    gateway::Gateway,
    history::{Attached, History},
    listener::MAX_LISTENERS,
    listener_set::ListenerSets,
    name::ObjectName,
    options::{Layout, Options},
};

pub(crate) struct Contest<'a> {
    gateway: &'a Gateway,
    options: &'a Options,
    sets: &'a ListenerSets,
    history: &'a History<'a>,
    attached: &'a Attached<'a>,
    adopting: bool,
    ledger: Ledger<'a>,
}

impl<'a> Contest<'a> {
    pub fn new(
        gateway: &'a Gateway,
        before: &Gateway,
        options: &'a Options,
        sets: &'a ListenerSets,
        history: &'a History<'a>,
        attached: &'a Attached<'a>,
    ) -> Self {
        let adopting = options.adopts(before);
        Self { gateway, options, sets, history, attached, adopting, ledger: Ledger::default() }
    }

    /// A held claim never loses for want of room: it is for the caller to reject such a write.
    pub fn run(mut self, claims: Vec<Claim<'a>>, findings: &mut Vec<Finding>) -> Vec<Award<'a>> {
        let local = claims.iter().rev().filter(|claim| !claim.by.foreign);
        let local =
            local.map(|claim| (claim.hostname.as_str(), &claim.by.certificate.id)).collect();
        let mut wishes: Vec<_> = claims.into_iter().map(|claim| self.wish(claim, &local)).collect();
        keep_shared(&mut wishes, MAX_LISTENERS.saturating_sub(self.gateway.manual().count()));
        for lot in Lot::all(wishes) {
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
    fn wish(&self, claim: Claim<'a>, local: &BTreeMap<&str, &ObjectName>) -> Award<'a> {
        let kept_for = if self.adopting && claim.by.foreign && claim.held.is_some() {
            Some(Caveat::Adopted)
        } else {
            (!self.options.profile.terminates_tls).then_some(Caveat::TlsEndsAtEdge)
        };
        let mut wish = Award::new(claim, kept_for, self.sets);
        if claim.held.is_some()
            && !wish.stays_on_gateway()
            && let Some(threat) = self.threat(&claim, local)
        {
            wish.stay(Some(threat));
        }
        wish
    }

    /// Empty if the claims of `lot` may be heard one by one.
    fn refusals_of_whole(&self, lot: &Lot<'a>) -> Vec<Finding> {
        if lot.wishes.len() + lot.beside.len() == 1 {
            return Vec::new();
        }
        let refusal = |wish @ &Award { claim, .. }: &Award<'a>| {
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
        let whole = Refusal::Whole { hostname: first.hostname.clone(), reason: cause.reason() };
        let refused =
            |(claim, own): (Claim, Option<_>)| claim.refused(own.unwrap_or(whole.clone()));
        heard.into_iter().map(refused).collect()
    }
}

/// The shared listener can serve more hostnames than the Gateway has `room` for singly. They then
/// stay in it, so that none is dropped and no Certificate gets the write rejected.
fn keep_shared(wishes: &mut [Award], room: usize) {
    let is_single = |wish: &Award| wish.claim.held.is_some() && wish.layout == Layout::PerHostname;
    let stays_shared = |wish: &Award| wish.claim.held.is_some() && wish.layout == Layout::Shared;
    let singles = wishes.iter().filter(|wish| is_single(wish)).count();
    if singles + usize::from(wishes.iter().any(stays_shared)) > room {
        for wish in wishes.iter_mut().filter(|wish| is_single(wish) && wish.was_shared()) {
            wish.stay(Some(Caveat::NoRoom));
        }
    }
}

/// A Gateway needs one listener, and one that stayed with no claim would lose its grant and still
/// outrank its ListenerSet. So the last hostname does not move.
fn keep_one(awards: &mut [Award]) {
    if awards.iter().any(Award::stays_on_gateway) {
        return;
    }
    let held = awards.iter_mut().filter_map(|award| Some((award.claim.held?.listener, award)));
    // Not by the order of the claims, which changes as the others arrive in their ListenerSets.
    let last =
        held.min_by_key(|(it, Award { claim, .. })| (claim.by.foreign, it.name(), claim.hostname));
    if let Some((_, award)) = last {
        award.stay(Some(Caveat::LastListener));
    }
}

fn caveat(award: &Award) -> Option<Finding> {
    let waits = award.claim.by.waiting && !award.as_found;
    let waiting = || waits.then(|| Caveat::NotIssued { secret: award.secret().clone() });
    Some(award.claim.served(award.caveat.clone().or_else(waiting)?))
}
