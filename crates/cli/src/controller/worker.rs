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
    reconciler::{Handles, Next, Reconciler},
};

/// Lets changes gather, and the policy server's cache see them too.
const DEBOUNCE: Duration = Duration::from_millis(100);
/// Each write of a Gateway has its data plane reloaded, so a burst gets two a second.
const NUDGE_INTERVAL: Duration = Duration::from_millis(500);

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
        let Context { client, cache, metrics, .. } = &*context;
        let handles = Handles { api: client, cache, metrics, outbox: &outbox };
        let mut pauses = api::backoff();
        loop {
            let noticed = Instant::now();
            let next_nudge = reconciler.last_nudge.map_or(noticed, |last| last + NUDGE_INTERVAL);
            sleep_until(next_nudge.max(noticed + DEBOUNCE)).await;
            wakes.try_recv().ok();
            let permit = permits.acquire().await;
            let next = reconciler.reconcile(&handles, noticed).await;
            drop(permit);
            let changed = match next {
                Next::Retry => {
                    let now = Instant::now();
                    let retry = now + pauses.next().unwrap_or_default();
                    let deadline =
                        reconciler.convergence.deadline().filter(|&deadline| deadline > now);
                    timeout_at(deadline.map_or(retry, |at| at.min(retry)), wakes.recv())
                        .await
                        .is_ok()
                }
                Next::AwaitChange if wakes.recv().await.is_some() => true,
                Next::AwaitChange | Next::Stop => break,
            };
            if changed {
                pauses = api::backoff();
            }
        }
        metrics.forget(&reconciler.id);
        (reconciler.id, wakes)
    }
}
