//! `gateway-cert controller`: makes the API server call the policy when a Gateway's plan changes.
//!
//! `watch` fills the `cache`, which names the Gateways that a change concerns. The replica that
//! holds the `lease` runs a `worker` for each, which decides when to call its `reconciler`. That
//! makes `edits`, a `nudge` and `events` as the planner tells it, and leaves its verdicts for the
//! task that writes the `conditions`.

mod api_server;
mod cache;
mod clock;
mod conditions;
mod convergence;
mod deletions;
mod edits;
mod events;
mod flags;
mod http;
mod leader;
mod lease;
mod metrics;
mod nudge;
mod pass;
mod preflight;
mod reconciler;
mod route_nudges;
#[cfg(test)]
mod simulation;
mod throttle;
mod watch;
mod worker;

use std::{convert::Infallible, sync::Arc};

use anyhow::Result;
use kube::Client;
use tokio::select;
use tracing::{info, warn};

use crate::{api, daemon, features};
use cache::Cache;
use clock::Clock;
pub use flags::Flags;
use lease::Election;
use metrics::Metrics;
use throttle::Throttle;

/// What every part of one replica shares.
struct Context {
    flags: Flags,
    client: Client,
    /// Names this process in the Lease and in Events.
    identity: String,
    cache: Cache,
    metrics: Metrics,
    throttle: Throttle,
    clock: Clock,
}

/// Runs until a signal asks it to stop.
pub async fn run(flags: Flags) -> Result<()> {
    daemon::start_logging();
    let (stopped, listener) = (daemon::stopped()?, daemon::listen(flags.listen).await?);
    let client = api::connect().await?;
    let context = Arc::new(Context {
        client,
        identity: format!("{}_{:08x}", hostname::get()?.to_string_lossy(), fastrand::u32(..)),
        cache: Cache::new(flags.policy(), &watch::kinds(&flags), flags.features()),
        metrics: Metrics::new(),
        throttle: Throttle::default(),
        clock: Clock::start(),
        flags,
    });
    info!(identity = context.identity, listen = %listener.local_addr()?, "starting");

    let mut election = Election::new(context.clone());
    let result = select! {
        result = http::serve(listener, context.clone()) => result,
        Err(error) = work(&context, &mut election) => Err(error),
        () = stopped => Ok(()),
    };
    // Every write stands alone and the next leader starts from what is stored, so none is waited for.
    election.resign().await;
    info!("stopped");
    result
}

async fn work(context: &Arc<Context>, election: &mut Election) -> Result<Infallible> {
    preflight::check(context).await?;
    select! {
        never = watch::all(context) => Ok(never),
        result = campaign(context, election) => result,
    }
}

/// A leader that loses the Lease stands by, so that an outage of the API server restarts no Pod.
async fn campaign(context: &Arc<Context>, election: &mut Election) -> Result<Infallible> {
    loop {
        context.cache.synced().await;
        let won = election.win().await?;
        info!("leading");
        context.metrics.lead();
        select! {
            Err(error) = leader::lead(context) => return Err(error),
            () = election.hold(won) => warn!("lost the Lease; standing by"),
        }
        context.metrics.stand_by();
    }
}
