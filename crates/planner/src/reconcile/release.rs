//! The plan for a Gateway once the grace periods that are over have ended.

use std::collections::BTreeSet;

use super::{dry_run, grace::GracePeriods};
use crate::{
    config::Settings,
    diagnostic::Finding,
    k8s::{Cluster, Gateway, LookupError},
    plan::{MAX_KEYS, Plan, Release, Retained},
};

/// What one pass is to bring about.
#[derive(Default)]
pub(super) struct Goal {
    pub plan: Plan,
    /// What `plan` no longer retains, those on the Gateway first.
    pub released: Vec<Retained>,
    /// The plan after all grace periods, if a claim may wait for one. Its grants are written now, so
    /// that a hostname changes hands in one write.
    pub later: Option<Plan>,
}

impl Goal {
    /// Gives the rejection if a nudge would meet one.
    pub fn of(
        gateway: &Gateway,
        settings: &Settings,
        grace: &mut GracePeriods,
        cluster: &impl Cluster,
    ) -> Result<Result<Self, Finding>, LookupError> {
        let plan_with =
            |release: &Release| dry_run::write(gateway, Some(gateway), release, settings, cluster);
        let mut planned = plan_with(&Release::default())?;
        let retained = planned.iter().flat_map(|plan| &plan.retained);
        let over = retained.filter(|it| it.is_in_grace && !grace.keeps_retained(it)).cloned();
        let (mut released, in_sets): (Vec<_>, Vec<_>) = over.partition(Retained::is_on_gateway);
        // One nudge releases only so many. A Secret that awaits a successor stays all the same, and
        // must not take the turn of one that would go.
        released.sort_by_key(|it| it.successor.is_some());
        released.truncate(MAX_KEYS);
        released.extend(in_sets);
        if !released.is_empty() {
            planned = plan_with(&Release::of(released.iter().map(Retained::key)))?;
        }
        // The Gateway's only listener stays, and goes before the ListenerSet that a rival would get.
        let has_hostname = |it: &Retained| it.is_on_gateway() && it.hostname.is_some();
        if planned.as_ref().is_ok_and(keeps_last_listener) && released.iter().any(has_hostname) {
            released.retain(|it| !has_hostname(it));
            planned = plan_with(&Release::of(released.iter().map(Retained::key)))?;
        }

        let is_awaited = planned.as_ref().is_ok_and(is_awaited);
        let later = if is_awaited { plan_with(Release::EVERYTHING)?.ok() } else { None };
        Ok(planned.map(|plan| Self { plan: as_reported(plan, later.as_ref()), released, later }))
    }

    /// That of a nudge which releases something. The policy needs to hear of a ListenerSet's
    /// hostname only if that is to go to a listener of the Gateway.
    pub fn field_manager(&self) -> Option<String> {
        let arriving = self.plan.accepted.iter().filter(|claim| claim.is_on_managed_listener());
        let arriving: BTreeSet<_> = arriving.map(|claim| Some(&claim.hostname)).collect();
        let concerns_policy =
            |it: &&Retained| it.is_on_gateway() || arriving.contains(&it.hostname.as_ref());
        Release::field_manager(self.released.iter().filter(concerns_policy).map(Retained::key))
    }
}

fn keeps_last_listener(plan: &Plan) -> bool {
    plan.listeners.is_none()
        && plan.findings.iter().any(|it| matches!(it, Finding::LastListener { .. }))
}

/// Whether a claim may be waiting for a grace period.
fn is_awaited(plan: &Plan) -> bool {
    let is_about_a_claim = |finding: &Finding| {
        matches!(finding, Finding::Refused { .. } | Finding::ServedWithWarning { .. })
    };
    plan.retained.iter().any(|it| it.is_in_grace) && plan.findings.iter().any(is_about_a_claim)
}

/// If the end of the grace periods would change no listener, the claims are reported as they stand
/// `later`. A Gateway's only listener and a Secret that awaits a successor outlast their periods,
/// and each new leader would otherwise tell the other claims to wait again.
fn as_reported(plan: Plan, later: Option<&Plan>) -> Plan {
    match later.filter(|later| later.listeners == plan.listeners && later.sets == plan.sets) {
        Some(later) => Plan { retained: plan.retained, ..later.clone() },
        None => plan,
    }
}
