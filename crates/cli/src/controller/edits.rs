//! Writes and deletes the companion's objects.
//!
//! The cache may be behind, so no request can touch an object other than the one that the planner
//! saw: a creation fails if the name is taken, and the others name the version that was ours.

use gateway_cert_planner::companion::Edit;
use kube::api::{DeleteParams, Patch, Preconditions};
use tracing::{debug, info, warn};

use super::{
    Context,
    api::{self, Failure},
    metrics::Operation,
};

#[derive(Default)]
pub struct Done {
    pub made: Vec<Edit>,
    /// Those that the API server refused. A race or a lost connection is not the tenant's to mend.
    pub failed: Vec<(Edit, String)>,
    /// Some edit is still to be made.
    pub is_partial: bool,
}

impl Done {
    /// Makes each edit, whatever comes of the others: one tenant's failure must not hold up all.
    pub async fn make(&mut self, context: &Context, edits: &[Edit]) {
        for edit in edits {
            let (kind, id) = (edit.kind.name, edit.id.as_str());
            let action = if edit.json.is_null() { "delete" } else { "write" };
            let Err(failure) = send(context, edit).await else {
                info!(action, kind, id, "changed an object");
                self.made.push(edit.clone());
                continue;
            };
            self.is_partial = true;
            // To a creation, "not found" is about the kind or the namespace.
            if failure.is_race() && (edit.version.is_some() || failure.code != Some(404)) {
                debug!(action, kind, id, "the cache was behind");
                continue;
            }
            warn!(action, kind, id, cause = failure.cause, "cannot change an object");
            context.metrics.error(Operation::on(edit.kind));
            self.failed.extend(failure.code.map(|_| (edit.clone(), failure.cause)));
        }
    }
}

async fn send(context: &Context, edit: &Edit) -> Result<(), Failure> {
    let (api, name) =
        (api::within(edit.kind, &context.client, edit.id.namespace()), edit.id.name());
    api::send(async {
        if edit.json.is_null() {
            let version = Preconditions { resource_version: edit.version.clone(), uid: None };
            api.delete(name, &DeleteParams::default().preconditions(version)).await.map(drop)
        } else if edit.version.is_some() {
            api.patch(name, &api::patch(), &Patch::Merge(&edit.json)).await.map(drop)
        } else {
            let object = serde_json::from_value(edit.json.clone());
            api.create(&api::post(), &object.map_err(kube::Error::SerdeError)?).await.map(drop)
        }
    })
    .await
}
