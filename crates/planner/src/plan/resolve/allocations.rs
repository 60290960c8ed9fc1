//! What has been awarded so far, as the next claim needs to know it.

use std::collections::{BTreeMap, BTreeSet};

use super::placement::Placement;
use crate::{config::Layout, k8s::ObjectName, plan::claims::Claim};

#[derive(Default)]
pub(super) struct Allocations<'a> {
    pub awards: Vec<Placement<'a>>,
    winners: BTreeMap<&'a str, Claim<'a>>,
    /// The Secrets of the shared listener.
    pub shared: BTreeSet<&'a ObjectName>,
    /// The listeners that the Gateway has for single hostnames.
    single: usize,
    /// For each namespace, its listeners anywhere and its Secrets in the shared one.
    shares: BTreeMap<&'a str, usize>,
}

impl<'a> Allocations<'a> {
    pub fn add(&mut self, award: Placement<'a>) {
        let claim = award.claim;
        if award.layout != Layout::Shared || self.shared.insert(award.secret()) {
            *self.shares.entry(claim.by.namespace()).or_default() += 1;
        }
        self.single += usize::from(award.layout == Layout::PerHostname);
        self.winners.insert(claim.hostname.as_str(), claim);
        self.awards.push(award);
    }

    pub fn winner(&self, hostname: &str) -> Option<&Claim<'a>> {
        self.winners.get(hostname)
    }

    /// How many managed listeners the Gateway has.
    pub fn slots(&self) -> usize {
        self.single + usize::from(!self.shared.is_empty())
    }

    pub fn share(&self, namespace: &str) -> usize {
        self.shares.get(namespace).copied().unwrap_or_default()
    }
}
