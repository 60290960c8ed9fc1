//! The writes that bring one Gateway to its plan.

use std::collections::BTreeSet;

use super::{
    dry_run,
    edit::{Edit, PackedEdit},
    grace::GracePeriods,
    grants::StoredGrants,
    listener_sets,
    policy::Policy,
    release::Goal,
    route_nudges::RouteNudge,
    status::{ClaimReport, Claims, Observed, Progress},
    target::Target,
};
use crate::{
    config::{Layers, Options},
    diagnostic::{Finding, NotConvergedReason},
    k8s::{
        Certificate, Cluster, Gateway, Hostname, Listener, ListenerSet, LookupError, NAME,
        ObjectName, RouteId, StoredSet,
    },
    plan::{Accepted, Plan},
};

/// The grants, ListenerSets and listeners that one Gateway is due.
#[derive(Clone, Debug)]
pub struct ReconcilePlan {
    /// `None` if the stored Gateway has its planned listeners.
    pub nudge: Option<Nudge>,
    /// The routes that are to follow their hostnames.
    pub route_nudges: Vec<RouteNudge>,
    /// Grants and ListenerSets that nothing needs any more.
    pub delete: Vec<Edit>,
    /// Why the Gateway cannot converge, if that is plain without trying.
    pub obstacle: Option<NotConvergedReason>,

    pub(super) grace: GracePeriods,
    pub(super) id: ObjectName,
    /// The policy is in monitor mode, and a trial changes no object.
    pub(super) is_trial: bool,
    /// `None` if nothing is known of the claims.
    pub(super) plan: Option<Plan>,
    /// The Certificates that name the Gateway, and its routes with their own Secrets.
    pub(super) claimants: Vec<Certificate>,
    /// Ours, as they were before the writes.
    pub(super) sets: Vec<ListenerSet>,
    /// The Gateway's, as far as they are known without its class.
    pub(super) options: Option<Options>,
    /// The accepted hostnames whose ListenerSets are not written yet, on purpose.
    pub(super) postponed: BTreeSet<Hostname>,
    grants: Vec<Edit>,
    packed_sets: Vec<PackedEdit>,
}

/// An empty patch of the Gateway, which has the policy write its listeners.
#[derive(Clone, Debug, PartialEq)]
pub struct Nudge {
    /// Those that it should bring.
    pub listeners: Vec<Listener>,
    /// It tells the policy which grace periods are over.
    pub field_manager: String,
}

/// What came of the writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Outcome<'a> {
    /// The Gateway as it was last seen, which may be in the answer to a nudge.
    pub stored: Option<&'a Gateway>,
    /// The objects that could not be written, each with the error.
    pub failed: &'a [(Edit, String)],
    /// The routes that their nudges have not attached.
    pub unattached: &'a [RouteId],
    /// Set once the Gateway has had its time to converge.
    pub not_converged: Option<&'a NotConvergedReason>,
}

impl ReconcilePlan {
    pub(super) fn of(
        id: &ObjectName,
        stored: Option<&Gateway>,
        policy: &Policy,
        grace: GracePeriods,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let claimants = || Certificate::claimants(cluster, id);
        let settings = policy.settings.as_ref().ok();
        let layers =
            stored.zip(settings).and_then(|(it, settings)| Layers::read(settings, it).ok());
        let mut reconcile = Self {
            nudge: None,
            route_nudges: Vec::new(),
            delete: Vec::new(),
            obstacle: None,
            grace: grace.lasting(settings.and_then(|it| it.grace_period)),
            id: id.clone(),
            is_trial: policy.monitors,
            plan: None,
            claimants: Vec::new(),
            sets: Vec::new(),
            options: layers.map(|it| it.stated().with_namespaces(cluster)).transpose()?,
            postponed: BTreeSet::new(),
            grants: Vec::new(),
            packed_sets: Vec::new(),
        };
        let goal = match (stored, &policy.settings) {
            (None, _) => {
                Ok(Goal { plan: dry_run::without_gateway(&claimants()?), ..Goal::default() })
            }
            // It may serve for as long as a finalizer holds it, so its grants stay.
            (Some(gateway), _) if gateway.terminating => {
                return Ok(Self { claimants: claimants()?, ..reconcile });
            }
            (Some(gateway), Ok(settings)) => {
                Goal::of(gateway, settings, &mut reconcile.grace, cluster)?
                    .map_err(|rejection| NotConvergedReason::Invalid(Box::new(rejection)))
            }
            (Some(_), Err(reason)) => Err(reason.clone()),
        };
        if let Some((gateway, settings)) = stored.zip(settings)
            && settings.attach_routes
            && !policy.monitors
            && goal.is_ok()
        {
            reconcile.route_nudges = RouteNudge::all(gateway, settings, cluster)?;
        }
        // Decode these after planning, so that two copies are never in memory at once.
        let (certificates, sets) = (claimants()?, StoredSet::ours(id, cluster)?);
        reconcile.sets = sets.iter().map(|set| set.read(id)).collect();
        match goal {
            Ok(goal) => {
                if policy.monitors {
                    reconcile.obstacle =
                        goal.plan.listeners.is_some().then_some(NotConvergedReason::MonitorMode);
                } else if settings.is_some() {
                    let grants = StoredGrants::list(cluster, id)?;
                    reconcile.add_writes(&goal, stored, &certificates, grants, &sets);
                }
                reconcile.plan = Some(goal.plan);
            }
            Err(reason) => {
                let has_managed = stored.is_some_and(|gateway| gateway.managed().next().is_some());
                reconcile.obstacle = (has_managed || !certificates.is_empty()).then_some(reason);
            }
        }
        Ok(Self { claimants: certificates, ..reconcile })
    }

    fn add_writes(
        &mut self,
        goal: &Goal,
        stored: Option<&Gateway>,
        certificates: &[Certificate],
        grants: StoredGrants,
        sets: &[StoredSet],
    ) {
        let stored = stored.zip(self.options.as_ref());
        let target = Target { id: &self.id, stored, certificates, goal };
        (self.grants, self.delete) = grants.changes(target, &mut self.grace);
        self.postponed = listener_sets::postponed(target, &mut self.grace);
        let (write, delete) =
            listener_sets::changes(target, sets, &self.postponed, &mut self.grace);
        self.packed_sets = write;
        self.delete.extend(delete);
        let field_manager = goal.field_manager().unwrap_or_else(|| NAME.into());
        self.nudge =
            goal.plan.listeners.clone().map(|listeners| Nudge { listeners, field_manager });
    }

    /// The grants, so that no listener is stored before it may read its Secret, and then the ListenerSets.
    pub fn writes(&self) -> impl Iterator<Item = Edit> {
        self.grants.iter().cloned().chain(self.packed_sets.iter().filter_map(PackedEdit::unpack))
    }

    /// Whether it changes and removes nothing that the `stored` Gateway or any other object has.
    pub(super) fn only_adds(&self, stored: Option<&Gateway>) -> bool {
        let listeners = stored.map(Gateway::listeners).unwrap_or_default();
        self.delete.is_empty()
            && self.route_nudges.iter().all(|nudge| nudge.only_adds)
            && self.grants.iter().all(Edit::is_creation)
            && self.packed_sets.iter().all(PackedEdit::is_creation)
            && self
                .nudge
                .iter()
                .all(|planned| listeners.iter().all(|it| planned.listeners.contains(it)))
    }

    /// Whether it is about the Gateway itself: that is to be written, or nothing is known of its claims.
    /// The policy plans such a write from the whole cluster.
    pub(super) fn concerns_gateway(&self, stored: Option<&Gateway>) -> bool {
        stored.is_none() || self.plan.as_ref().is_none_or(|plan| plan.listeners.is_some())
    }

    /// The namespaces with a claim that waits or is refused, or with something still to be written. So
    /// are those with a hand-written ListenerSet, which the Gateway itself may be warned of.
    pub(super) fn unfinished(&self) -> impl Iterator<Item = &str> {
        let planned = self.plan.iter().flat_map(|plan| {
            let new = plan
                .accepted
                .iter()
                .filter(|it| it.is_deferred || self.postponed.contains(&it.hostname));
            (new.map(|claim| &claim.certificate))
                .chain(plan.findings.iter().filter_map(Finding::certificate))
                .chain(plan.retained.iter().map(|it| &it.secret))
                .chain(plan.by_hand.iter().map(|set| &set.id))
        });
        (planned.chain(self.route_nudges.iter().map(|nudge| &nudge.route.id)))
            .chain(self.grants.iter().chain(&self.delete).map(|edit| &edit.id))
            .chain(self.packed_sets.iter().map(PackedEdit::id))
            .map(ObjectName::namespace)
    }

    /// Whether `claim` has its listener, given those of the Gateway. A ListenerSet that is being
    /// written counts from the pass that its watch brings about.
    pub(super) fn is_stored(&self, claim: &Accepted, listeners: &[Listener]) -> bool {
        claim.is_among(listeners, &self.sets, &self.id)
    }

    /// The Certificates whose grants are among the writes.
    pub(super) fn grantees(&self) -> BTreeSet<&ObjectName> {
        self.grants.iter().filter_map(Edit::certificate).collect()
    }

    /// The status of each claim after the writes.
    pub(super) fn claims<'a>(
        &'a self,
        observed: &'a Observed,
        outcome: Outcome<'a>,
    ) -> Vec<ClaimReport<'a>> {
        let Some(Plan { accepted, findings, .. }) = &self.plan else { return Vec::new() };
        let failed = outcome.failed.iter().rev();
        let unattached: BTreeSet<_> = outcome.unattached.iter().collect();
        let unattached = self.route_nudges.iter().filter(|it| unattached.contains(&it.route));
        let progress = Progress {
            grantees: self.grantees(),
            failed: failed
                .filter_map(|(edit, cause)| Some(((edit.kind, edit.certificate()?), cause)))
                .collect(),
            postponed: Some((&self.postponed, self.grace.seconds())),
            not_converged: outcome.not_converged,
            nudged: self.route_nudges.iter().map(|nudge| &nudge.route).collect(),
            unattached: unattached.flat_map(|nudge| &nudge.awaiting).collect(),
        };
        let listeners = outcome.stored.map(Gateway::listeners).unwrap_or_default();
        Claims {
            gateway: &self.id,
            accepted,
            findings,
            certificates: &self.claimants,
            listeners,
            sets: &self.sets,
            observed,
        }
        .reports(&progress)
    }

    /// Why the Gateway does not match its plan, now that it is `stored` and some routes are `unattached`.
    pub fn unmet(
        &self,
        stored: Option<&Gateway>,
        unattached: &[RouteId],
    ) -> Option<NotConvergedReason> {
        let differs = |nudge: &Nudge| stored.map(Gateway::listeners) != Some(&nudge.listeners);
        let ignored =
            self.nudge.as_ref().is_some_and(differs).then_some(NotConvergedReason::NudgeIgnored);
        let route =
            unattached.first().cloned().map(|it| NotConvergedReason::RouteNotAttached(it.into()));
        self.obstacle.clone().or(ignored).or(route)
    }
}
