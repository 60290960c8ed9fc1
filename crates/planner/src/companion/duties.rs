//! The writes that bring one Gateway to its plan.

use super::{Edit, Policy, grants::Grants, sets};
use crate::{
    accepted::Accepted,
    certificate::Certificate,
    cluster::{Cluster, LookupError},
    finding::Stall,
    gateway::Gateway,
    listener::Listener,
    listener_set::{self, ListenerSet},
    name::ObjectName,
    plan::Plan,
    survey,
};

/// What to write for one Gateway, in the order of the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Duties {
    /// Grants and ListenerSets to create or mend, so that no listener is stored before it may read
    /// its Secret.
    pub write: Vec<Edit>,
    /// The listeners that a nudge should bring, if one is due.
    pub nudge: Option<Vec<Listener>>,
    /// Grants and ListenerSets that nothing needs any more.
    pub delete: Vec<Edit>,
    /// Why the Gateway cannot converge, if that is plain without trying.
    pub obstacle: Option<Stall>,

    pub(super) id: ObjectName,
    /// `None` if nothing is known of the claims.
    pub(super) plan: Option<Plan>,
    /// The Certificates that name the Gateway.
    pub(super) claimants: Vec<ObjectName>,
    /// Ours, as they were before the writes.
    pub(super) sets: Vec<ListenerSet>,
}

impl Duties {
    /// The duties towards the Gateway `id`, which is `stored` unless there is none.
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
        let sets = listener_set::Object::ours(id, cluster)?;
        let mut duties = Self {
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
            (None, _) => Ok(survey::without_gateway(&certificates)),
            // It may serve for as long as a finalizer holds it, so its grants stay.
            (Some(gateway), _) if gateway.terminating => return Ok(duties),
            (Some(gateway), Ok(settings)) => {
                survey::write(gateway, stored, &certificates, settings, cluster)?
                    .map_err(|rejection| Stall::Invalid(Box::new(rejection)))
            }
            (Some(_), Err(stall)) => Err(stall.clone()),
        };
        match plan {
            Ok(plan) => {
                if policy.monitors {
                    duties.obstacle = plan.listeners.is_some().then_some(Stall::MonitorMode);
                } else if policy.settings.is_ok() {
                    let grants = Grants::list(cluster, id)?;
                    (duties.write, duties.delete) = grants.changes(&certificates, stored, &plan);
                    let (write, delete) = sets::changes(id, &certificates, stored, &plan, &sets);
                    duties.write.extend(write);
                    duties.delete.extend(delete);
                    duties.nudge.clone_from(&plan.listeners);
                }
                duties.plan = Some(plan);
            }
            Err(stall) => {
                let has_managed = stored.is_some_and(|gateway| gateway.managed().next().is_some());
                duties.obstacle = (has_managed || !certificates.is_empty()).then_some(stall);
            }
        }
        Ok(duties)
    }

    /// Whether `claim` has its listener, given those of the Gateway. A ListenerSet that is being
    /// written counts from the pass that its watch brings about.
    pub(super) fn is_stored(&self, claim: &Accepted, listeners: &[Listener]) -> bool {
        claim.is_among(listeners, &self.sets, &self.id)
    }

    /// Why the Gateway does not match its plan, now that it is `stored`.
    pub fn unmet(&self, stored: Option<&Gateway>) -> Option<Stall> {
        let differs = |planned: &[Listener]| stored.map(Gateway::listeners) != Some(planned);
        let ignored = self.nudge.as_deref().is_some_and(differs).then_some(Stall::NudgeIgnored);
        self.obstacle.clone().or(ignored)
    }
}
