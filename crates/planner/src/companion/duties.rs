//! The writes that bring one Gateway to its plan.

use std::collections::BTreeSet;

use super::{Grant, Policy, grants::Grants};
use crate::{
    certificate::Certificate,
    cluster::{Cluster, LookupError},
    finding::{Finding, Flaw, Stall},
    gateway::Gateway,
    listener::Listener,
    name::ObjectName,
    options::Settings,
    plan::{Plan, plan},
};

/// What to write for one Gateway, in the order of the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Duties {
    /// Grants to create or mend, so that no listener is stored before it may read its Secret.
    pub write: Vec<Grant>,
    /// The listeners that a nudge should bring, if one is due.
    pub nudge: Option<Vec<Listener>>,
    /// Grants that nothing needs any more.
    pub delete: Vec<Grant>,
    /// Why the Gateway cannot converge, if that is plain without trying.
    pub obstacle: Option<Stall>,

    pub(super) id: ObjectName,
    /// `None` if nothing is known of the claims.
    pub(super) plan: Option<Plan>,
    /// The Certificates that name the Gateway.
    pub(super) claimants: Vec<ObjectName>,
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
        let mut duties = Self {
            write: Vec::new(),
            nudge: None,
            delete: Vec::new(),
            obstacle: None,
            id: id.clone(),
            plan: None,
            claimants,
        };
        let plan = match (stored, &policy.settings) {
            (None, _) => Ok(duties.plan_for_none()),
            // It may serve for as long as a finalizer holds it, so its grants stay.
            (Some(gateway), _) if gateway.terminating => return Ok(duties),
            (Some(gateway), Ok(settings)) => duties.plan_for(gateway, settings, cluster)?,
            (Some(_), Err(stall)) => Err(stall.clone()),
        };
        match plan {
            Ok(plan) => {
                if policy.monitors {
                    duties.obstacle = plan.listeners.is_some().then_some(Stall::MonitorMode);
                } else if policy.settings.is_ok() {
                    let grants = Grants::list(cluster, id)?;
                    (duties.write, duties.delete) = grants.changes(&certificates, stored, &plan);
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

    /// Why the Gateway does not match its plan, now that it is `stored`.
    pub fn unmet(&self, stored: Option<&Gateway>) -> Option<Stall> {
        let differs = |planned: &[Listener]| stored.map(Gateway::listeners) != Some(planned);
        let ignored = self.nudge.as_deref().is_some_and(differs).then_some(Stall::NudgeIgnored);
        self.obstacle.clone().or(ignored)
    }

    fn plan_for_none(&self) -> Plan {
        let findings = flawed(&self.claimants, Flaw::GatewayNotFound).collect();
        Plan { findings, ..Plan::default() }
    }

    /// What the policy would make of an empty patch, and a word for each Certificate that it cannot see.
    fn plan_for(
        &self,
        gateway: &Gateway,
        settings: &Settings,
        cluster: &impl Cluster,
    ) -> Result<Result<Plan, Stall>, LookupError> {
        let mut plan = match plan(gateway, Some(gateway), settings, cluster) {
            Ok(plan) => plan,
            Err(rejection) => return Ok(Err(Stall::Invalid(Box::new(rejection)))),
        };
        if let Some(Finding::CertificatesUnlisted(error)) = plan.findings.first() {
            return Err(error.clone());
        }
        if let Some(selector) = &settings.certificate_selector {
            let selected = Certificate::list(cluster, &self.id, Some(selector))?;
            let selected: BTreeSet<_> =
                selected.iter().map(|certificate| &certificate.id).collect();
            let hidden = self.claimants.iter().filter(|id| !selected.contains(id));
            plan.findings.extend(flawed(hidden, Flaw::NotSelected(selector.as_str().to_owned())));
        }
        Ok(Ok(plan))
    }
}

fn flawed<'a>(
    certificates: impl IntoIterator<Item = &'a ObjectName>,
    flaw: Flaw,
) -> impl Iterator<Item = Finding> {
    let finding =
        move |id: &ObjectName| Finding::Flawed { certificate: id.clone(), flaw: flaw.clone() };
    certificates.into_iter().map(finding)
}
