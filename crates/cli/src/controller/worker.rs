//! Looks after one Gateway: when to act, and in which order.

use std::{
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
    time::Duration,
};

use anyhow::Result;
use gateway_cert_planner::{
    Gateway, ObjectName, Stall,
    companion::{Duties, Outcome, Report, Routing},
};
use tokio::{
    sync::{Semaphore, mpsc},
    task::block_in_place,
    time::{Instant, sleep_until, timeout_at},
};
use tracing::error;

use super::{
    Context, api,
    cache::Snapshot,
    convergence::Convergence,
    edits::Done,
    events::{Journals, Outbox},
    metrics::Operation,
    nudge,
};

/// Lets changes gather, and the policy server's cache see them too.
const DEBOUNCE: Duration = Duration::from_millis(100);
/// Each write of a Gateway has its data plane reloaded, so a burst gets two a second.
const NUDGE_INTERVAL: Duration = Duration::from_millis(500);

pub struct Worker {
    context: Arc<Context>,
    id: ObjectName,
    outbox: Outbox,
    turns: Arc<Semaphore>,
    journals: Journals,
    convergence: Convergence,
    /// A hash of what the latest nudge was to bring. The listeners themselves would be most of the
    /// companion's memory.
    last_goal: Option<u64>,
    next_nudge: Instant,
}

/// What a pass leaves to do.
enum Next {
    Retry,
    /// Nothing, until something changes.
    Rest,
    /// Nothing is left of the Gateway.
    Leave,
}

impl Worker {
    pub fn new(
        context: &Arc<Context>,
        id: &ObjectName,
        journals: Journals,
        outbox: &Outbox,
        turns: &Arc<Semaphore>,
    ) -> Self {
        Self {
            context: context.clone(),
            id: id.clone(),
            outbox: outbox.clone(),
            turns: turns.clone(),
            journals,
            convergence: Convergence::new(context.flags.patience),
            last_goal: None,
            next_nudge: Instant::now(),
        }
    }

    /// Runs for as long as there is a Gateway of this name, or anything that refers to one.
    pub async fn run(mut self, mut wakes: mpsc::Receiver<()>) -> (ObjectName, mpsc::Receiver<()>) {
        let mut pauses = api::backoff();
        loop {
            let noticed = Instant::now();
            sleep_until(self.next_nudge.max(noticed + DEBOUNCE)).await;
            wakes.try_recv().ok();
            let changed = match self.take_turn(noticed).await {
                Next::Retry => {
                    let now = Instant::now();
                    let retry = now + pauses.next().unwrap_or_default();
                    let deadline = self.convergence.deadline().filter(|&deadline| deadline > now);
                    timeout_at(deadline.map_or(retry, |at| at.min(retry)), wakes.recv())
                        .await
                        .is_ok()
                }
                Next::Rest if wakes.recv().await.is_some() => true,
                Next::Rest | Next::Leave => break,
            };
            if changed {
                pauses = api::backoff();
            }
        }
        self.context.metrics.forget(&self.id);
        (self.id, wakes)
    }

    async fn take_turn(&mut self, noticed: Instant) -> Next {
        let _turn = self.turns.clone().acquire_owned().await;
        let snapshot = self.context.cache.snapshot(&self.id).await;
        match self.pass(&snapshot, noticed).await {
            Ok(true) if snapshot.is_empty => Next::Leave,
            Ok(true) => Next::Rest,
            Ok(false) => Next::Retry,
            Err(error) => {
                error!(cause = error.to_string(), "cannot plan");
                self.context.metrics.error(Operation::Plan);
                Next::Retry
            }
        }
    }

    /// Does the duties once, and tells whether they are all done.
    ///
    /// Tenants decide how long the planner takes, and the Lease and the probes cannot wait for it.
    async fn pass(&mut self, snapshot: &Snapshot, noticed: Instant) -> Result<bool> {
        let cached = snapshot.gateway()?;
        let (duties, routing) = block_in_place(|| {
            let (stored, policy) = (cached.as_ref(), &snapshot.policy);
            let duties = Duties::of(&self.id, stored, policy, snapshot)?;
            let route = |defaults| Routing::of(&duties, stored, policy, &defaults, snapshot);
            let routing = self.context.flags.defaults().map(route).transpose()?;
            anyhow::Ok((duties, routing))
        })?;

        let mut done = Done::default();
        done.make(&self.context, &duties.write).await;
        if let Some(routing) = &routing {
            done.make(&self.context, &routing.edits).await;
        }
        let (stored, unmet) = self.converge(&duties, cached, noticed).await;
        done.make(&self.context, &duties.delete).await;

        let converged = unmet.is_none();
        if let Some(stall) = unmet {
            self.convergence.fall_behind(noticed, stall);
        }
        let stall = self.convergence.stall(Instant::now());
        let outcome = Outcome { stored: stored.as_ref(), failed: &done.failed, stall };
        let report = block_in_place(|| Report::of(&duties, outcome));
        let services = routing.as_ref().map(|routing| routing.counts(&done.failed));
        self.context.metrics.report(&self.id, &report, services.unwrap_or_default(), stall);
        let Journals { claims, services } = &mut self.journals;
        let told = self.outbox.tell(&self.context, &self.id, claims, &report)
            && routing.is_none_or(|it| self.outbox.tell_services(&self.id, services, &it, &done));
        Ok(!done.is_partial && converged && told)
    }

    /// Nudges if that is due. Gives the Gateway as it then is, and why it is still not as planned.
    async fn converge(
        &mut self,
        duties: &Duties,
        cached: Option<Gateway>,
        noticed: Instant,
    ) -> (Option<Gateway>, Option<Stall>) {
        let mut stored = cached;
        let mut keeps_up = false;
        if let Some(goal) = &duties.nudge {
            let answer = nudge::send(&self.context, &self.id, stored.as_ref()).await;
            self.next_nudge = Instant::now() + NUDGE_INTERVAL;
            let goal = BuildHasherDefault::<DefaultHasher>::new().hash_one(goal);
            let is_new_goal = self.last_goal.replace(goal) != Some(goal);
            match answer {
                Ok(Some(changed)) => (stored, keeps_up) = (Some(changed), is_new_goal),
                Ok(None) => {}
                Err(cause) => return (stored, Some(Stall::NudgeFailed(cause))),
            }
        }
        let unmet = duties.unmet(stored.as_ref());
        // In a long burst the policy is always a step ahead of the plan or behind it.
        if unmet.is_none() || keeps_up {
            let since = self.convergence.catch_up().or(duties.nudge.as_ref().map(|_| noticed));
            if let (Some(since), Some(_)) = (since, &stored) {
                self.context.metrics.converged(since.elapsed());
            }
        }
        (stored, unmet)
    }
}
