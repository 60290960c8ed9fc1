//! Writes the condition `Served`, one Certificate at a time. No worker waits for that.

use std::{convert::Infallible, time::Duration};

use backon::Retryable;
use gateway_cert_planner::{Kind, NAME, ObjectName};
use k8s_openapi::api::authorization::v1::ResourceAttributes;
use kube::{
    Client,
    api::{Patch, PatchParams},
};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout_at};
use tracing::{debug, info, warn};

use super::{
    Context,
    api::{self, Failure},
    metrics::Operation,
};

/// How long until a permission that is missing is asked for again, or a refused write is tried again.
const RETRY: Duration = Duration::from_secs(30);

pub async fn keep(context: &Context) -> Infallible {
    let Context { client, cache, metrics, clock, .. } = context;
    await_permission(client).await;
    let mut retry = None;
    loop {
        let next = cache.next_condition(|| clock.now());
        let next = match retry {
            Some(due) => timeout_at(due, next).await.ok(),
            None => Some(next.await),
        };
        let Some((id, patch)) = next else {
            retry = None;
            cache.recheck_conditions();
            continue;
        };
        match apply(client, &id, &patch).await {
            Ok(()) => debug!(id = id.as_str(), "wrote the condition Served"),
            // The watch is about to show that change, which has the condition compared again.
            Err(failure) if failure.is_race() => {}
            Err(failure) => {
                retry.get_or_insert_with(|| Instant::now() + RETRY);
                if await_permission(client).await == Permission::AsBefore {
                    warn!(
                        id = id.as_str(),
                        cause = failure.cause,
                        "cannot write the condition Served"
                    );
                    metrics.error(Operation::Condition);
                }
            }
        }
    }
}

/// It forces, since cert-manager writes the whole status and a restore brings other field managers.
async fn apply(client: &Client, id: &ObjectName, patch: &Value) -> Result<(), Failure> {
    let certificates = api::within::<Value>(Kind::CERTIFICATE, client, id.namespace());
    let params = PatchParams::apply(NAME).force();
    api::send(certificates.patch_status(id.name(), &params, &Patch::Apply(patch))).await.map(drop)
}

#[derive(PartialEq)]
enum Permission {
    AsBefore,
    Regained,
}

/// An installation that was upgraded without its roles lacks it, and all else works without it.
async fn await_permission(client: &Client) -> Permission {
    let request = ResourceAttributes {
        group: Some(Kind::CERTIFICATE.group.into()),
        resource: Some(Kind::CERTIFICATE.plural.into()),
        subresource: Some("status".into()),
        verb: Some("patch".into()),
        ..ResourceAttributes::default()
    };
    let is_allowed = || async {
        let ask = || api::allows(client, request.clone());
        ask.retry(api::backoff()).await.unwrap_or_default()
    };
    if is_allowed().await {
        return Permission::AsBefore;
    }
    warn!(
        "Certificates get no condition Served, since the cluster denies patch on \
         certificates.cert-manager.io/status. Grant that, as deploy/companion/rbac.yaml does"
    );
    loop {
        sleep(RETRY).await;
        if is_allowed().await {
            info!("Certificates get the condition Served from now on");
            return Permission::Regained;
        }
    }
}
