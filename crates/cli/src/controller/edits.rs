//! Writes and deletes the companion's objects.

use gateway_cert_planner::reconcile::Edit;
use tracing::{debug, info, warn};

use super::{
    api_server::ApiServer,
    deletions::Deletions,
    metrics::{Metrics, Operation},
};

#[derive(Default)]
pub struct EditResults {
    pub deleted: Vec<Edit>,
    /// Those that the API server refused. A race or a lost connection is not the tenant's to fix.
    pub failed: Vec<(Edit, String)>,
    /// Some edit is still to be made.
    pub is_partial: bool,
}

impl EditResults {
    /// Makes each edit, whatever comes of the others: one tenant's failure must not hold up all.
    pub async fn make(
        &mut self,
        (api, metrics): (&impl ApiServer, &Metrics),
        edits: impl IntoIterator<Item = Edit>,
        deletions: &mut Deletions<'_>,
    ) {
        for mut edit in edits {
            let (kind, id) = (edit.kind.name, edit.id.as_str());
            if edit.is_deletion() && !deletions.is_still_due(&edit) {
                debug!(kind, id, "no longer due for deletion");
                self.is_partial = true;
                continue;
            }
            let action = if edit.is_deletion() { "delete" } else { "write" };
            let Err(failure) = api.edit(&edit).await else {
                info!(action, kind, id, "changed an object");
                self.deleted.extend(Some(edit).filter(Edit::is_deletion));
                continue;
            };
            self.is_partial = true;
            // To a creation, "not found" is about the kind or the namespace.
            if failure.is_race() && (edit.version.is_some() || failure.code != Some(404)) {
                debug!(action, kind, id, "the cache was behind");
                continue;
            }
            warn!(action, kind, id, cause = failure.cause, "cannot change an object");
            metrics.error(Operation::on(edit.kind));
            // Thousands may fail alike, and no report shows their fields.
            edit.json.as_object_mut().map(std::mem::take);
            self.failed.extend(failure.code.map(|_| (edit, failure.cause)));
        }
    }
}
