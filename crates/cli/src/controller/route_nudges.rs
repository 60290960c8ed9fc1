//! The empty patches that have the policy attach routes. The companion never writes their parents.

use gateway_cert_planner::{ObjectName, RouteId, reconcile::RouteNudge};
use tokio::time::Instant;
use tracing::{debug, info, warn};

use super::{
    api_server::ApiServer,
    metrics::{Metrics, Operation},
    throttle::Throttle,
};

/// What came of those of one pass.
#[derive(Default)]
pub struct RouteResults {
    pub unattached: Vec<RouteId>,
    pub has_attached_any: bool,
}

impl RouteResults {
    /// A failure is only noted, since one tenant's must not hold up the others. But after a time-out
    /// `throttle` holds the rest back, or a policy server that hangs would cost that for each route.
    pub async fn nudge(
        &mut self,
        (api, throttle, metrics): (&impl ApiServer, &Throttle, &Metrics),
        gateway: &ObjectName,
        nudge: &RouteNudge,
    ) {
        let (sent, kind, id) = (Instant::now(), nudge.route.kind.name, nudge.route.id.as_str());
        if !throttle.admits(gateway, sent) {
            return self.unattached.push(nudge.route.clone());
        }
        let answer = api.nudge_route(&nudge.route).await;
        let is_attached = answer.as_ref().is_ok_and(|stored| nudge.is_done_in(stored));
        throttle.record(gateway, !is_attached, [sent, Instant::now()]);
        match answer {
            _ if is_attached => info!(kind, id, "nudged a route"),
            Err(failure) if !failure.is_race() => {
                warn!(kind, id, cause = failure.cause, "cannot nudge a route");
                metrics.error(Operation::Route);
            }
            _ => debug!(kind, id, "nudged a route, and the policy saw another cluster"),
        }
        self.has_attached_any |= is_attached;
        self.unattached.extend((!is_attached).then(|| nudge.route.clone()));
    }
}
