//! One pass over one Gateway: plan, write, nudge, delete, report.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    mem::take,
    time::{Duration, SystemTime},
};

use gateway_cert_planner::{
    Gateway, NotConvergedReason, ObjectName, Scope,
    reconcile::{GracePeriods, Outcome, Pass, ReconcilePlan, Step, Tally},
};
use tokio::{task::block_in_place, time::Instant};
use tracing::error;

use super::{
    api_server::ApiServer,
    cache::Cache,
    convergence::Convergence,
    deletions::Deletions,
    edits::EditResults,
    events::{Histories, Outbox},
    metrics::{Metrics, Operation},
    nudge,
    pass::{self, Planned},
    route_nudges::RouteResults,
    throttle::Throttle,
};

/// What one Gateway's passes remember.
pub struct Reconciler {
    pub id: ObjectName,
    pub convergence: Convergence,
    pub last_nudge: Option<Instant>,
    pub grace: GracePeriods,
    histories: Histories,
    /// A hash of what the latest nudge was to bring. The listeners themselves would be most of the
    /// companion's memory.
    last_goal: Option<u64>,
    /// The namespaces that have changed or have something unfinished.
    due: Scope,
    claims: Tally,
    services: Tally,
    /// Apart from the one for Gateways, so that no route holds up a listener.
    route_throttle: Throttle,
}

/// When a pass begins.
#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    /// As soon as the change is seen. It may be half of a `kubectl replace --force`, so the pass goes
    /// ahead only if it takes nothing away.
    AtOnce,
    Debounced,
}

/// What a pass reads and writes through.
pub struct Handles<'a, A> {
    pub api: &'a A,
    pub cache: &'a Cache,
    pub metrics: &'a Metrics,
    pub outbox: &'a Outbox,
    pub throttle: &'a Throttle,
    /// The time of day.
    pub now: &'a (dyn Fn() -> SystemTime + Sync),
}

/// What a pass leaves to do.
pub enum Next {
    Retry,
    /// All of it, since the pass began too early.
    Debounce,
    /// Nothing, until something changes or a grace period ends.
    AwaitChange,
    /// Nothing is left of the Gateway.
    Stop,
}

impl Reconciler {
    pub fn new(id: ObjectName, histories: Histories, patience: Duration) -> Self {
        let (convergence, grace) = (Convergence::new(patience), GracePeriods::default());
        Self {
            id,
            convergence,
            last_nudge: None,
            grace,
            histories,
            last_goal: None,
            due: Scope::default(),
            claims: Tally::default(),
            services: Tally::default(),
            route_throttle: Throttle::default(),
        }
    }

    /// Makes one pass, for a change that was `noticed` then. It waits for the cache to sync.
    pub async fn reconcile(
        &mut self,
        handles: &Handles<'_, impl ApiServer>,
        (noticed, start): (Instant, Start),
    ) -> Next {
        handles.cache.take_affected(&self.id).await.inspect(|affected| self.due.add(affected));
        handles.metrics.planned();
        let planned = pass::plan(&self.id, handles.cache, &self.due, &self.grace, (handles.now)());
        // Even a pass that goes no further has seen each claim, which then gets a whole grace period.
        match planned.inspect(|it| self.grace = it.pass.grace().clone()) {
            Ok(Planned { pass, stored, .. })
                if start == Start::AtOnce && !pass.only_adds(stored.as_ref()) =>
            {
                self.due = pass.scope;
                Next::Debounce
            }
            Ok(planned) => self.carry_out(handles, planned, (noticed, start)).await,
            Err(error) => {
                error!(cause = error.to_string(), "cannot plan");
                handles.metrics.error(Operation::Plan);
                Next::Retry
            }
        }
    }

    /// Sends the steps of a pass, and reports what came of them.
    async fn carry_out(
        &mut self,
        handles: &Handles<'_, impl ApiServer>,
        Planned { pass, stored, snapshot, now }: Planned,
        (noticed, start): (Instant, Start),
    ) -> Next {
        let (&Handles { api, cache, metrics, outbox, .. }, id) = (handles, self.id.clone());
        let is_empty = snapshot.is_empty;
        let mut deletions = Deletions::new(&id, cache, (pass.grace(), now), snapshot);
        let Pass { plan, routing, certificates, dns, .. } = &pass;

        let (mut results, mut routes) = (EditResults::default(), RouteResults::default());
        let mut nudged = None;
        for step in pass.steps() {
            match step {
                Step::Edit(edit) => results.make(api, metrics, edit, &mut deletions).await,
                Step::RouteNudge(nudge) => {
                    routes.nudge((api, &self.route_throttle, metrics), &id, nudge).await;
                }
                Step::Nudge(_) => {
                    let converge =
                        self.converge(handles, (plan, &routes), stored.clone(), (noticed, start));
                    nudged = Some(converge.await);
                }
            }
        }
        let (stored, unmet) = match nudged {
            Some(nudged) => nudged,
            None => self.converge(handles, (plan, &routes), stored, (noticed, start)).await,
        };

        let converged = unmet.is_none();
        if let Some(cause) = unmet {
            self.convergence.fall_behind(noticed, cause);
        }
        let overdue = self.convergence.overdue(Instant::now());
        let outcome = Outcome {
            stored: stored.as_ref(),
            failed: &results.failed,
            unattached: &routes.unattached,
            not_converged: overdue,
        };
        let mut report = block_in_place(|| pass.report(outcome));
        cache.publish(&id, take(&mut report.verdicts), &pass.scope);
        let services = routing.as_ref().map(|routing| routing.counts(&results.failed));
        self.claims.replace(&pass.scope, take(&mut report.claims));
        self.services.replace(&pass.scope, services.unwrap_or_default());
        let counts = [&self.claims, &self.services].map(Tally::totals);
        metrics.report(&self.id, counts, report.slots, &self.grace, overdue);
        let Histories { claims, services, requests, records } = &mut self.histories;
        let is_reported = outbox.report_claims(cache, &self.id, claims, &report)
            && routing
                .as_ref()
                .is_none_or(|it| outbox.report_services(&self.id, services, it, &results))
            && (certificates.as_ref())
                .is_none_or(|it| outbox.report_requests(&self.id, requests, it, &results))
            && dns.as_ref().is_none_or(|it| outbox.report_records(&self.id, records, it, &results));
        self.due = if is_reported { pass.unfinished() } else { pass.scope.clone() };
        match (!results.is_partial && converged && is_reported, is_empty) {
            (true, true) => Next::Stop,
            (true, false) => Next::AwaitChange,
            (false, _) => Next::Retry,
        }
    }

    /// Nudges if that is due. Gives the Gateway as it then is, and why it is still not as planned.
    async fn converge(
        &mut self,
        &Handles { api, metrics, throttle, .. }: &Handles<'_, impl ApiServer>,
        (plan, routes): (&ReconcilePlan, &RouteResults),
        cached: Option<Gateway>,
        (noticed, start): (Instant, Start),
    ) -> (Option<Gateway>, Option<NotConvergedReason>) {
        let mut stored = cached;
        let mut keeps_up = plan.nudge.is_none() && routes.has_attached_any;
        if stored.is_none() {
            throttle.forget(&self.id);
        }
        if let Some(due) = &plan.nudge {
            let answer = nudge::send(
                (api, throttle, metrics),
                &self.id,
                &due.field_manager,
                stored.as_ref(),
            )
            .await;
            // One that came before the policy server's cache had the change wrote nothing.
            if start == Start::Debounced || !matches!(answer, Ok(None)) {
                self.last_nudge = Some(Instant::now());
            }
            let goal = BuildHasherDefault::<DefaultHasher>::new().hash_one(&due.listeners);
            let is_new_goal = self.last_goal.replace(goal) != Some(goal);
            match answer {
                Ok(Some(changed)) => (stored, keeps_up) = (Some(changed), is_new_goal),
                Ok(None) => {}
                Err(cause) => return (stored, Some(cause)),
            }
        }
        let unmet = plan.unmet(stored.as_ref(), &routes.unattached);
        // In a long burst the policy is always a step ahead of the plan or behind it.
        if unmet.is_none() || keeps_up {
            let since = self.convergence.catch_up().or(plan.nudge.as_ref().map(|_| noticed));
            if let (Some(since), Some(_)) = (since, &stored) {
                metrics.converged(since.elapsed());
            }
        }
        (stored, unmet)
    }
}
