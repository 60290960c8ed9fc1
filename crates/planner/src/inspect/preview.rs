//! What a write of one Gateway would change, for people to see beforehand.

use std::{collections::BTreeSet, ptr};

use serde_json::{Value, json};

use super::{
    change::{Change, SetPreview},
    prepared::PreparedCluster,
};
use crate::{
    config::Settings,
    diagnostic::{ClaimWarning, Finding},
    k8s::{
        Certificate, Cluster, Gateway, Hostname, Kind, Listener, ListenerSet, LookupError,
        Metadata, ObjectName, Route, Section, Slots, StoredSet,
    },
    plan::{Accepted, NextParents, Plan, Release, Retained},
    reconcile::{dry_run, entitled_to_grants, grant_manifest},
};

/// A Gateway's manifest, and the object that it replaces. For a refresh, the two are the same.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the comment above covers them")]
pub struct Write<'a> {
    pub manifest: &'a Value,
    pub stored: Option<&'a Value>,
}

/// What admission would say.
#[derive(Clone, Debug, PartialEq)]
pub enum WriteOutcome {
    /// The write goes through.
    Accepted,
    /// It does not, and nothing changes.
    Rejected(Finding),
    /// Certificates name a Gateway that does not exist.
    NotFound,
}

/// The outcome of a write that has not been made.
#[derive(Clone, Debug)]
pub struct Preview<'a> {
    /// The Gateway.
    pub id: ObjectName,
    /// Whether the write would go through.
    pub outcome: WriteOutcome,
    /// The whole of `spec.listeners` afterwards, as it would be stored.
    pub listeners: Vec<Listener>,
    /// All of them, the most urgent first. Admission carries only so many.
    pub findings: Vec<Finding>,

    pub(crate) write: Option<Write<'a>>,
    pub(crate) gateway: Option<Gateway>,
    pub(crate) before: Vec<Listener>,
    pub(crate) accepted: Vec<Accepted>,
    pub(crate) retained: Vec<Retained>,
    /// Both in order of name.
    pub(crate) sets: Vec<ListenerSet>,
    pub(crate) sets_before: Vec<ListenerSet>,
    pub(crate) by_hand: Vec<ListenerSet>,
    /// The routes that follow their hostnames are taken to name these.
    pub(crate) next_parents: NextParents,
    /// Each Certificate that is entitled to a grant, with its Secret.
    entitled: Vec<(ObjectName, ObjectName)>,
}

impl Write<'_> {
    /// A manifest that stands in for its stored object, and was never stored, has no old faults.
    fn is_first(self) -> bool {
        self.stored.is_some_and(|stored| ptr::eq(stored, self.manifest))
            && Metadata::of(self.manifest).creation_timestamp.is_none()
    }
}

impl<'a> Preview<'a> {
    /// Previews `write`, which is `None` if there is no Gateway `id`.
    ///
    /// # Errors
    /// If `cluster` cannot list the Certificates.
    pub fn of(
        id: &ObjectName,
        write: Option<Write<'a>>,
        settings: &Settings,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let claimants = Certificate::claimants(cluster, id)?;
        let read = |json| {
            let mut gateway = Gateway::from_json(json, id.namespace())?;
            gateway.listeners = gateway.listeners.iter().map(Listener::with_defaults).collect();
            gateway.secret_checks.are_assumed_to_pass = true;
            Ok(gateway)
        };
        let gateway = write.map(|write| read(write.manifest));
        let stored = write.and_then(|write| read(write.stored?).ok());
        let planned = match &gateway {
            Some(Ok(gateway)) => {
                let old = stored.as_ref().filter(|_| !write.is_some_and(Write::is_first));
                // A change that waits only for a write of the companion's is shown as made.
                let (mut prepared, release) =
                    (PreparedCluster::new(cluster, id), Release::default());
                loop {
                    match dry_run::write(gateway, old, &release, settings, &prepared)? {
                        Ok(plan) if prepared.add(&plan) => {}
                        planned => break planned,
                    }
                }
            }
            Some(Err(unreadable)) => Err(Finding::clone(unreadable)),
            None => Ok(dry_run::without_gateway(&claimants)),
        };

        let gateway = gateway.and_then(Result::ok);
        let before = stored.map(|stored| stored.listeners).unwrap_or_default();
        let (outcome, plan, unplanned) = match (planned, &gateway) {
            (Err(rejection), _) => (WriteOutcome::Rejected(rejection), Plan::default(), &before),
            (Ok(plan), Some(gateway)) => (WriteOutcome::Accepted, plan, &gateway.listeners),
            (Ok(plan), None) => (WriteOutcome::NotFound, plan, &before),
        };
        let entitled = (entitled_to_grants(id, &claimants, &plan).into_iter())
            .map(|(certificate, secret)| (certificate.id.clone(), secret.clone()))
            .collect();
        let Plan {
            listeners, mut findings, accepted, retained, sets, next_parents, by_hand, ..
        } = plan;
        // Where that list decides anything, the plan has failed or warned already.
        let ours = StoredSet::ours(id, cluster).unwrap_or_default();
        let sets_before: Vec<_> = ours.iter().map(|set| set.read(id)).collect();
        let is_on_hold = matches!(outcome, WriteOutcome::Rejected(_))
            || gateway.as_ref().is_some_and(|gateway| gateway.terminating);
        let sets = if is_on_hold { sets_before.clone() } else { sets };
        let mut listeners = listeners.unwrap_or_else(|| unplanned.clone());
        findings.retain(|finding| !matches!(finding, Finding::AwaitsRemoval { .. }));
        let awaited = accepted.iter().filter(|claim| claim.awaits_set());
        listeners.extend(awaited.map(|claim| claim.listener.clone()));
        Ok(Self {
            id: id.clone(),
            outcome,
            listeners,
            findings,
            write,
            gateway,
            before,
            accepted,
            retained,
            sets,
            sets_before,
            by_hand,
            next_parents,
            entitled,
        })
    }

    /// The claim that `section` serves `hostname` for. The shared listener has many, of which the data
    /// plane picks the closest.
    pub(crate) fn claim_on(&self, section: Section, hostname: &Hostname) -> Option<&Accepted> {
        let is_there = |claim: &&Accepted| {
            let own = claim.place.section(&self.id, &claim.listener);
            (own.listener.name(), own.kind, own.parent)
                == (section.listener.name(), section.kind, section.parent)
        };
        let closeness = |claim: &&Accepted| hostname.specificity_of(claim.hostname.as_str());
        self.accepted
            .iter()
            .filter(is_there)
            .filter(|it| closeness(it).is_some())
            .max_by_key(closeness)
    }

    /// Whether `route` names the Gateway or one of its ListenerSets.
    pub(crate) fn is_named_by(&self, route: &Route) -> bool {
        let is_own = |id: &ObjectName| {
            [&self.sets, &self.sets_before].iter().any(|sets| ListenerSet::find(sets, id).is_some())
                || self.by_hand.iter().any(|set| set.id == *id)
        };
        route.parent_refs().gateways().contains(&self.id)
            || route.parents_of(Kind::LISTENER_SET).any(|(_, id)| is_own(&id))
    }

    /// Whether the write is rejected for the routes that it detaches, which `detach-routes` can confirm.
    pub fn awaits_confirmation(&self) -> bool {
        matches!(self.outcome, WriteOutcome::Rejected(Finding::RoutesProtected { .. }))
    }

    /// Empty if the stored listeners stay exactly as they are.
    pub fn changes(&self) -> Vec<Change> {
        Change::between(&self.before, &self.listeners)
    }

    /// The ListenerSets that the companion has written or would write, in order of name.
    pub fn listener_sets(&self) -> impl Iterator<Item = SetPreview<'_>> {
        let ids: BTreeSet<_> =
            self.sets.iter().chain(&self.sets_before).map(|set| &set.id).collect();
        let listeners =
            |sets, id| ListenerSet::find(sets, id).map_or(&[][..], |set| &set.listeners);
        ids.into_iter().map(move |id| SetPreview {
            id,
            before: listeners(&self.sets_before, id),
            listeners: listeners(&self.sets, id),
        })
    }

    /// Whether a listener changes, on the Gateway or in a ListenerSet.
    pub fn has_changes(&self) -> bool {
        self.listeners != self.before || self.listener_sets().any(|set| set.listeners != set.before)
    }

    /// The planned ListenerSets, for a person to apply.
    pub fn listener_set_manifests(&self) -> impl Iterator<Item = Value> {
        self.sets.iter().map(|set| set.manifest(&self.id))
    }

    /// The room that is used afterwards.
    pub fn slots(&self) -> Slots {
        Slots::of(&self.listeners)
    }

    /// The ReferenceGrants that the accepted claims need, whether or not they exist.
    pub fn grants(&self) -> impl Iterator<Item = Value> {
        (self.entitled.iter())
            .map(|(certificate, secret)| grant_manifest(&self.id, certificate, secret))
    }

    /// The findings that remain once those grants exist.
    pub fn findings_after_grants(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| match finding {
            Finding::ServedWithWarning {
                warning: ClaimWarning::MissingGrant { secret, .. },
                ..
            } => !self.entitled.iter().any(|(_, opened)| opened == secret),
            _ => true,
        })
    }

    /// The manifest with its planned listeners. One that needs no change stays as it was written.
    pub fn manifest(&self) -> Option<Value> {
        let mut manifest = self.write?.manifest.clone();
        let written = Gateway::from_json(&manifest, "").ok()?.listeners;
        let defaulted = &self.gateway.as_ref()?.listeners;
        let as_written =
            |planned: &Listener| written.get(defaulted.iter().position(|own| own == planned)?);
        let listeners: Vec<_> =
            self.listeners.iter().map(|planned| as_written(planned).unwrap_or(planned)).collect();
        manifest.get_mut("spec")?.as_object_mut()?.insert("listeners".into(), json!(listeners));
        Some(manifest)
    }
}
