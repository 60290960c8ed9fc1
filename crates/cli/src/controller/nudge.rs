//! The empty patch that has the API server call the policy. The companion never writes a listener.

use gateway_cert_planner::{Gateway, Kind, ObjectName};
use kube::api::Patch;
use serde_json::json;
use tracing::{debug, info, warn};

use super::{
    Context,
    api::{self},
    metrics::{Nudge, Operation},
};

/// Gives the stored Gateway if its listeners now differ from those of `before`, or the error.
pub async fn send(
    context: &Context,
    id: &ObjectName,
    before: Option<&Gateway>,
) -> Result<Option<Gateway>, String> {
    let result = patch(context, id).await.map(|after| {
        Some(after).filter(|after| before.map(Gateway::listeners) != Some(after.listeners()))
    });
    match &result {
        Ok(Some(after)) => {
            info!(listeners = after.listeners().len(), "nudged");
            context.metrics.nudged(Nudge::Changed);
        }
        Ok(None) => {
            debug!("nudged, and nothing changed");
            context.metrics.nudged(Nudge::Unchanged);
        }
        Err(cause) => {
            warn!(cause, "cannot nudge");
            context.metrics.nudged(Nudge::Failed);
            context.metrics.error(Operation::Nudge);
        }
    }
    result
}

async fn patch(context: &Context, id: &ObjectName) -> Result<Gateway, String> {
    let gateways = api::within(Kind::GATEWAY, &context.client, id.namespace());
    let answer =
        api::send(gateways.patch(id.name(), &api::patch(), &Patch::Merge(json!({})))).await;
    let stored = answer.map_err(|failure| failure.cause)?;
    Gateway::from_json(&json!(stored), id.namespace()).map_err(|finding| finding.to_string())
}
