//! One term as the leader: a worker for each Gateway, woken by the changes that concern it.

use std::{collections::BTreeMap, convert::Infallible, sync::Arc};

use anyhow::{Context as _, Result};
use gateway_cert_planner::ObjectName;
use tokio::{
    select,
    sync::{Semaphore, mpsc},
    task::JoinSet,
};
use tracing::{Instrument, info_span};

use super::{Context, conditions, events, worker::Worker};

/// How many Gateways are worked on at once. Each nudge has the policy read every Certificate.
const CONCURRENCY: usize = 8;

/// Dropping the future stops every worker, and with them every write.
pub async fn lead(context: &Arc<Context>) -> Result<Infallible> {
    let mut histories = events::recall(context).await;
    let (outbox, queue) = events::outbox();
    let permits = Arc::new(Semaphore::new(CONCURRENCY));
    let mut changes = context.cache.subscribe();
    let mut wakers = BTreeMap::<ObjectName, mpsc::Sender<()>>::new();
    let mut workers = JoinSet::<(ObjectName, mpsc::Receiver<()>)>::new();

    let dispatch = async {
        loop {
            let gateway = select! {
                Some(gateway) = changes.recv() => gateway,
                Some(ended) = workers.join_next() => {
                    let (gateway, receiver) = ended.context("a worker crashed, which is a bug")?;
                    wakers.remove(&gateway);
                    if receiver.is_empty() {
                        continue;
                    }
                    // A change came as the worker was leaving.
                    gateway
                }
            };
            let waker = wakers.entry(gateway).or_insert_with_key(|gateway| {
                let (waker, receiver) = mpsc::channel(1);
                let sent = histories.remove(gateway).unwrap_or_default();
                let worker = Worker::new(context, gateway, sent, &outbox, &permits);
                workers.spawn(
                    worker.run(receiver).instrument(info_span!("gateway", id = gateway.as_str())),
                );
                waker
            });
            // If it is full, the worker has yet to look, and will see this change too.
            waker.try_send(()).ok();
        }
    };
    select! {
        result = dispatch => result,
        never = events::deliver(context, queue) => Ok(never),
        never = conditions::keep(context) => Ok(never),
    }
}
