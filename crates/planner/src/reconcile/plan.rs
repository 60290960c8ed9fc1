//! The writes that bring one Gateway to its plan.

use super::{dry_run, edit::Edit, grants::Grants, listener_sets, policy::Policy};
use crate::{
    diagnostic::NotConvergedReason,
    k8s::{
        Certificate, Cluster, Gateway, Listener, ListenerSet, LookupError, ObjectName, StoredSet,
    },
    plan::{Accepted, Plan},
};

/// What to write for one Gateway, in the order of the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReconcilePlan {
    /// Grants and ListenerSets to create or repair, so that no listener is stored before it may read
    /// its Secret.
    pub write: Vec<Edit>,
    /// The listeners that a nudge should bring, if one is due.
    pub nudge: Option<Vec<Listener>>,
    /// Grants and ListenerSets that nothing needs any more.
    pub delete: Vec<Edit>,
    /// Why the Gateway cannot converge, if that is plain without trying.
    pub obstacle: Option<NotConvergedReason>,

    pub(super) id: ObjectName,
    /// `None` if nothing is known of the claims.
    pub(super) plan: Option<Plan>,
    /// The Certificates that name the Gateway.
    pub(super) claimants: Vec<ObjectName>,
    /// Ours, as they were before the writes.
    pub(super) sets: Vec<ListenerSet>,
}

impl ReconcilePlan {
    /// The writes for the Gateway `id`, which is `stored` unless there is none.
    ///
    /// # Errors
    /// If `cluster` cannot list something. Nothing may be written on a part of the truth.
    pub fn of(
        id: &ObjectName,
        stored: Option<&Gateway>,
        policy: &Policy,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let certificates = Certificate::list(cluster, id, None)?;
        let claimants = certificates.iter().map(|certificate| certificate.id.clone()).collect();
        let sets = StoredSet::ours(id, cluster)?;
        let mut reconcile = Self {
            write: Vec::new(),
            nudge: None,
            delete: Vec::new(),
            obstacle: None,
            id: id.clone(),
            plan: None,
            claimants,
            sets: sets.iter().map(|set| set.read(id)).collect(),
        };
        let plan = match (stored, &policy.settings) {
            (None, _) => Ok(dry_run::without_gateway(&certificates)),
            // It may serve for as long as a finalizer holds it, so its grants stay.
            (Some(gateway), _) if gateway.terminating => return Ok(reconcile),
            (Some(gateway), Ok(settings)) => {
                dry_run::write(gateway, stored, &certificates, settings, cluster)?
                    .map_err(|rejection| NotConvergedReason::Invalid(Box::new(rejection)))
            }
            (Some(_), Err(reason)) => Err(reason.clone()),
        };
        match plan {
            Ok(plan) => {
                if policy.monitors {
                    reconcile.obstacle =
                        plan.listeners.is_some().then_some(NotConvergedReason::MonitorMode);
                } else if policy.settings.is_ok() {
                    let grants = Grants::list(cluster, id)?;
                    (reconcile.write, reconcile.delete) =
                        grants.changes(&certificates, stored, &plan);
                    let (write, delete) =
                        listener_sets::changes(id, &certificates, stored, &plan, &sets);
                    reconcile.write.extend(write);
                    reconcile.delete.extend(delete);
                    reconcile.nudge.clone_from(&plan.listeners);
                }
                reconcile.plan = Some(plan);
            }
            Err(reason) => {
                let has_managed = stored.is_some_and(|gateway| gateway.managed().next().is_some());
                reconcile.obstacle = (has_managed || !certificates.is_empty()).then_some(reason);
            }
        }
        Ok(reconcile)
    }

    /// Whether `claim` has its listener, given those of the Gateway. A ListenerSet that is being
    /// written counts from the pass that its watch brings about.
    pub(super) fn is_stored(&self, claim: &Accepted, listeners: &[Listener]) -> bool {
        claim.is_among(listeners, &self.sets, &self.id)
    }

    /// Why the Gateway does not match its plan, now that it is `stored`.
    pub fn unmet(&self, stored: Option<&Gateway>) -> Option<NotConvergedReason> {
        let differs = |planned: &[Listener]| stored.map(Gateway::listeners) != Some(planned);
        let ignored =
            self.nudge.as_deref().is_some_and(differs).then_some(NotConvergedReason::NudgeIgnored);
        self.obstacle.clone().or(ignored)
    }
}
