//! Decides when one Gateway is reconciled.

use std::{sync::Arc, time::Duration};

use gateway_cert_planner::ObjectName;
use tokio::{
    sync::{Semaphore, mpsc},
    time::{Instant, sleep_until, timeout_at},
};

use super::{
    Context, api,
    events::{Histories, Outbox},
    reconciler::{Handles, Next, Reconciler, Start},
};

/// Lets changes gather, and the policy server's cache see them too.
const DEBOUNCE: Duration = Duration::from_millis(100);
/// Each write of a Gateway has its data plane reloaded, so a burst gets two a second.
const NUDGE_INTERVAL: Duration = Duration::from_millis(500);
/// After this long with no pass, a change is not taken for a part of a burst.
const QUIET: Duration = Duration::from_millis(500);
/// How many passes then skip the debounce. A route's hostname takes two: the first writes its Certificate.
const PASSES_AT_ONCE: u8 = 3;

pub struct Worker {
    context: Arc<Context>,
    outbox: Outbox,
    permits: Arc<Semaphore>,
    reconciler: Reconciler,
}

impl Worker {
    pub fn new(
        context: &Arc<Context>,
        id: &ObjectName,
        histories: Histories,
        outbox: &Outbox,
        permits: &Arc<Semaphore>,
    ) -> Self {
        let reconciler = Reconciler::new(id.clone(), histories, context.flags.patience);
        Self {
            context: context.clone(),
            outbox: outbox.clone(),
            permits: permits.clone(),
            reconciler,
        }
    }

    /// Runs for as long as there is a Gateway of this name, or anything that refers to one.
    pub async fn run(self, mut wakes: mpsc::Receiver<()>) -> (ObjectName, mpsc::Receiver<()>) {
        let Self { context, outbox, permits, mut reconciler } = self;
        let Context { client, cache, metrics, throttle, clock, .. } = &*context;
        let now = &|| clock.now();
        let handles = Handles { api: client, cache, metrics, outbox: &outbox, throttle, now };
        let mut pauses = api::backoff();
        let (mut last_pass, mut at_once) = (Instant::now(), 0_u8);
        loop {
            let noticed = Instant::now();
            at_once = if noticed >= last_pass + QUIET {
                PASSES_AT_ONCE
            } else {
                at_once.saturating_sub(1)
            };
            let next_nudge = reconciler.last_nudge.map_or(noticed, |last| last + NUDGE_INTERVAL);
            let start = if at_once > 0 && next_nudge <= noticed {
                Start::AtOnce
            } else {
                sleep_until(next_nudge.max(noticed + DEBOUNCE)).await;
                Start::Debounced
            };
            wakes.try_recv().ok();
            let permit = permits.acquire().await;
            let next = reconciler.reconcile(&handles, (noticed, start)).await;
            drop(permit);
            last_pass = Instant::now();
            let grace_ends = reconciler.grace.next_end().map(|end| clock.instant_of(end));
            let due = match next {
                Next::Retry => {
                    let now = Instant::now();
                    let retry = now + pauses.next().unwrap_or_default();
                    let deadlines = [reconciler.convergence.deadline(), grace_ends, Some(retry)];
                    deadlines.into_iter().flatten().filter(|&deadline| deadline >= now).min()
                }
                Next::Debounce => {
                    at_once = 0;
                    continue;
                }
                Next::AwaitChange => grace_ends,
                Next::Stop => break,
            };
            let woken = match due {
                Some(due) => timeout_at(due, wakes.recv()).await.ok(),
                None => Some(wakes.recv().await),
            };
            match woken {
                Some(Some(())) => pauses = api::backoff(),
                Some(None) => break,
                None => {}
            }
        }
        metrics.forget(&reconciler.id);
        (reconciler.id, wakes)
    }
}
