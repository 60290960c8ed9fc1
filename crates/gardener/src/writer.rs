//! Writes the status, the finalizer and the annotation of one Extension, as gardenlet expects them.

use anyhow::Result;
use gateway_cert_planner::NAME;
use kube::{
    Api, ResourceExt,
    api::{Patch, PatchParams},
};
use serde_json::json;
use tracing::info;

use crate::{
    extension::{self, Extension, FINALIZER, Operation, Progress, REQUEST, State},
    operations::{BadConfig, Outcome},
};

pub struct Writer<'a> {
    pub api: &'a Api<Extension>,
    pub stored: Extension,
}

impl Writer<'_> {
    /// The status comes first, so that a restart between the two writes does not lose the request.
    pub async fn begin(&mut self, r#type: Operation) -> kube::Result<()> {
        let is_requested = extension::request(&self.stored) == Some("reconcile");
        if is_requested {
            let progress =
                Progress { r#type, state: State::Processing, description: "Started.".into() };
            self.report(&progress, &[]).await?;
        }
        let mut finalizers = self.stored.finalizers().to_vec();
        let lacks_finalizer = !extension::has_finalizer(&self.stored)
            && !matches!(r#type, Operation::Delete | Operation::Migrate);
        finalizers.extend(lacks_finalizer.then(|| FINALIZER.into()));
        if is_requested || lacks_finalizer {
            self.update(&finalizers, Operation::Reconcile).await?;
        }
        Ok(())
    }

    /// Gives the state that it has reported.
    pub async fn end(
        &mut self,
        r#type: Operation,
        outcome: Result<Outcome>,
    ) -> kube::Result<State> {
        let is_bad_config = outcome.as_ref().is_err_and(anyhow::Error::is::<BadConfig>);
        let (state, description) = match outcome {
            Ok(Outcome::Done(text)) => (State::Succeeded, text.into()),
            Ok(Outcome::Waiting(text)) => (State::Processing, text.into()),
            Err(error) => (State::Error, format!("{error:#}")),
        };
        let progress = Progress { r#type, state, description };
        // Each write starts another attempt, so the same error is written only once.
        if state == State::Succeeded || extension::progress(&self.stored) != Some(&progress) {
            info!(shoot = self.stored.namespace(), ?progress);
            self.report(
                &progress,
                if is_bad_config { &["ERR_CONFIGURATION_PROBLEM"] } else { &[] },
            )
            .await?;
        }
        if state == State::Succeeded && !matches!(r#type, Operation::Create | Operation::Reconcile)
        {
            let mut finalizers = self.stored.finalizers().to_vec();
            finalizers.retain(|it| it != FINALIZER || r#type == Operation::Restore);
            self.update(&finalizers, r#type).await?;
        }
        Ok(state)
    }

    /// The generation is the one that was worked on, even if gardenlet has written a later one since.
    async fn report(&mut self, progress: &Progress, codes: &[&str]) -> kube::Result<()> {
        let patch = Patch::Merge(progress.patch(self.stored.metadata.generation, codes));
        self.stored = self.api.patch_status(NAME, &PatchParams::default(), &patch).await?;
        Ok(())
    }

    /// Also removes the request for `operation`. It fails if gardenlet has written since, as it may have made another.
    async fn update(&mut self, finalizers: &[String], operation: Operation) -> kube::Result<()> {
        let request = extension::request(&self.stored).filter(|it| *it != operation.request());
        let patch = json!({ "metadata": {
            "resourceVersion": self.stored.resource_version(),
            "finalizers": finalizers,
            "annotations": { REQUEST: request },
        } });
        self.stored = self.api.patch(NAME, &PatchParams::default(), &Patch::Merge(patch)).await?;
        Ok(())
    }
}
