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
    /// A failure is only noted, since one tenant's must not hold up the others.
    pub async fn make(
        &mut self,
        api: &impl ApiServer,
        metrics: &Metrics,
        mut edit: Edit,
        deletions: &mut Deletions<'_>,
    ) {
        let (kind, id) = (edit.kind.name, edit.id.as_str());
        if edit.is_deletion() && !deletions.is_still_due(&edit) {
            debug!(kind, id, "no longer due for deletion");
            self.is_partial = true;
            return;
        }
        let action = if edit.is_deletion() { "delete" } else { "write" };
        let Err(failure) = api.edit(&edit).await else {
            info!(action, kind, id, "changed an object");
            self.deleted.extend(Some(edit).filter(Edit::is_deletion));
            return;
        };
        self.is_partial = true;
        // To a creation, "not found" is about the kind or the namespace.
        if failure.is_race() && (edit.version.is_some() || failure.code != Some(404)) {
            debug!(action, kind, id, "the cache was behind");
            return;
        }
        warn!(action, kind, id, cause = failure.cause, "cannot change an object");
        metrics.error(Operation::on(edit.kind));
        // Thousands may fail alike, and no report shows their fields.
        edit.json.as_object_mut().map(std::mem::take);
        self.failed.extend(failure.code.map(|_| (edit, failure.cause)));
    }
}
