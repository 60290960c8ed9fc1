//! The empty patch that has the API server call the policy. The companion never writes a listener.

use gateway_cert_planner::{Gateway, ObjectName};
use tracing::{debug, info, warn};

use super::{
    api_server::ApiServer,
    metrics::{Metrics, Nudge, Operation},
};

/// Gives the stored Gateway if its listeners now differ from those of `before`, or the error.
pub async fn send(
    api: &impl ApiServer,
    metrics: &Metrics,
    id: &ObjectName,
    before: Option<&Gateway>,
) -> Result<Option<Gateway>, String> {
    let result = api.nudge(id).await.map(|after| {
        Some(after).filter(|after| before.map(Gateway::listeners) != Some(after.listeners()))
    });
    match &result {
        Ok(Some(after)) => {
            info!(listeners = after.listeners().len(), "nudged");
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
    result
}
