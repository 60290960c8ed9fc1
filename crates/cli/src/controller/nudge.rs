//! The empty patch that has the API server call the policy. The companion never writes a listener.

use gateway_cert_planner::{Gateway, NotConvergedReason, ObjectName};
use tokio::time::Instant;
use tracing::{debug, info, warn};

use super::{
    api_server::ApiServer,
    metrics::{Metrics, Nudge, Operation},
    throttle::Throttle,
};

/// Gives the stored Gateway if its listeners now differ from those of `before`.
pub async fn send(
    (api, throttle, metrics): (&impl ApiServer, &Throttle, &Metrics),
    id: &ObjectName,
    field_manager: &str,
    before: Option<&Gateway>,
) -> Result<Option<Gateway>, NotConvergedReason> {
    let sent = Instant::now();
    if !throttle.admits(id, sent) {
        debug!("not nudged, since earlier nudges timed out");
        return Err(NotConvergedReason::NudgeTimedOut);
    }
    let result = api.nudge(id, field_manager).await.map(|after| {
        Some(after).filter(|after| before.map(Gateway::listeners) != Some(after.listeners()))
    });
    let has_timed_out = throttle.record(id, result.is_err(), [sent, Instant::now()]);
    match &result {
        Ok(Some(after)) => {
            info!(listeners = after.listeners().len(), field_manager, "nudged");
            metrics.nudged(Nudge::Changed);
        }
        Ok(None) => {
            debug!("nudged, and nothing changed");
            metrics.nudged(Nudge::Unchanged);
        }
        Err(cause) => {
            warn!(cause, "cannot nudge");
            metrics.nudged(Nudge::Failed);
            metrics.error(Operation::Nudge);
        }
    }
    result.map_err(|cause| {
        if has_timed_out {
            NotConvergedReason::NudgeTimedOut
        } else {
            NotConvergedReason::NudgeFailed(cause)
        }
    })
}
