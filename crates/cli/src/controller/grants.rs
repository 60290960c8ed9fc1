//! Writes and deletes ReferenceGrants.
//!
//! The cache may be behind, so no request can touch an object other than the one that the planner
//! saw: a creation fails if the name is taken, and the others name the version that was ours.

use gateway_cert_planner::{Kind, companion::Grant};
use kube::api::{DeleteParams, Patch, Preconditions};
use tracing::{debug, info, warn};

use super::{
    Context,
    api::{self, Failure},
    metrics::Operation,
};

pub struct Written {
    pub all: bool,
    /// Those that the API server refused. A race or a lost connection is not the tenant's to mend.
    pub failed: Vec<(Grant, String)>,
}

pub async fn write(context: &Context, grants: &[Grant]) -> Written {
    let mut written = Written { all: true, failed: Vec::new() };
    for grant in grants {
        let api = api::within(Kind::GRANT, &context.client, grant.id.namespace());
        let request = async {
            if grant.version.is_some() {
                api.patch(grant.id.name(), &api::patch(), &Patch::Merge(&grant.json)).await
            } else {
                let object = serde_json::from_value(grant.json.clone());
                api.create(&api::post(), &object.map_err(kube::Error::SerdeError)?).await
            }
        };
        if let Err(failure) = log(context, "write", grant, api::send(request).await) {
            written.all = false;
            let refused = failure.code.is_some() && !failure.is_race();
            written.failed.extend(refused.then(|| (grant.clone(), failure.cause)));
        }
    }
    written
}

/// Tells whether all are deleted.
pub async fn delete(context: &Context, grants: &[Grant]) -> bool {
    let mut all = true;
    for grant in grants {
        let api = api::within(Kind::GRANT, &context.client, grant.id.namespace());
        let version = Preconditions { resource_version: grant.version.clone(), uid: None };
        let params = DeleteParams::default().preconditions(version);
        all &= log(context, "delete", grant, api::send(api.delete(grant.id.name(), &params)).await)
            .is_ok();
    }
    all
}

fn log<T>(
    context: &Context,
    action: &str,
    grant: &Grant,
    result: Result<T, Failure>,
) -> Result<T, Failure> {
    let grant = grant.id.as_str();
    match &result {
        Ok(_) => info!(action, grant, "changed a ReferenceGrant"),
        Err(failure) if failure.is_race() => debug!(action, grant, "the cache was behind"),
        Err(Failure { cause, .. }) => {
            warn!(action, grant, cause, "cannot change a ReferenceGrant");
            context.metrics.error(Operation::Grant);
        }
    }
    result
}
