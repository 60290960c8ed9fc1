//! Watches a seed's Extensions, runs the operation that is due for each, and reports on it.

use std::{sync::Arc, time::Duration};

use anyhow::Context;
use futures::StreamExt;
use gateway_cert_planner::NAME;
use kube::{
    Api, Client, ResourceExt,
    runtime::{
        Controller,
        controller::{self, Action},
        reflector::ObjectRef,
        watcher,
    },
};
use tokio::{select, time::timeout};
use tracing::warn;

use crate::{
    extension::{self, Extension, Operation, State},
    heartbeat,
    managed_resource::{ManagedResource, Objects},
    manifests::Manifests,
    operations::Task,
    shoot::{self, ClusterObject},
    writer::Writer,
};

/// Each may hold a shoot's objects in memory.
const CONCURRENCY: u16 = 4;
const POLL: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(15);
const OPERATION_TIMEOUT: Duration = Duration::from_mins(2);

struct Seed {
    client: Client,
    clusters: Api<ClusterObject>,
    manifests: Manifests,
}

/// Runs until it is dropped. Every step can be repeated, so it may be dropped at any time.
pub async fn run(client: Client, manifests: Manifests) {
    let clusters = Api::all_with(client.clone(), &shoot::resource());
    let extensions = Api::all_with(client.clone(), &extension::resource());
    // gardenlet names an Extension after its type.
    let ours = watcher::Config::default().fields(&format!("metadata.name={NAME}"));
    let of_deleted_shoot = |cluster: ClusterObject| {
        let extension =
            ObjectRef::new_with(NAME, extension::resource()).within(&cluster.name_any());
        cluster.spec.shoot.is_being_deleted().then_some(extension)
    };
    let retry = |extension: Arc<Extension>, error: &kube::Error, _| {
        warn!(shoot = extension.namespace(), %error, "cannot work on the Extension");
        Action::requeue(RETRY)
    };
    let seed = Arc::new(Seed { client: client.clone(), clusters: clusters.clone(), manifests });
    let results = Controller::new_with(extensions, ours, extension::resource())
        .with_config(controller::Config::default().concurrency(CONCURRENCY))
        .watches_with(clusters, shoot::resource(), watcher::Config::default(), of_deleted_shoot)
        .run(async |extension, seed: Arc<Seed>| seed.reconcile(&extension).await, retry, seed);
    let work = results.for_each(async |result| {
        if let Err(controller::Error::QueueError(error)) = result {
            warn!(%error, "cannot watch Gardener's objects");
        }
    });
    select! {
        () = work => {}
        never = heartbeat::keep(client) => match never {},
    }
}

impl Seed {
    async fn reconcile(&self, cached: &Extension) -> kube::Result<Action> {
        let namespace = cached.namespace().unwrap_or_default();
        let extensions =
            Api::namespaced_with(self.client.clone(), &namespace, &extension::resource());
        // The cache may still have a request that has been carried out.
        let Some(stored) = extensions.get_opt(NAME).await?.filter(extension::is_ours) else {
            return Ok(Action::await_change());
        };
        let mut writer = Writer { api: &extensions, stored };
        let shoot = self.clusters.get(&namespace).await?.spec.shoot;
        let managed = ManagedResource::new(&self.client, &namespace);

        // gardenlet first deletes a shoot's objects, and a webhook with no Pods would hold their finalizers.
        if shoot.is_being_deleted() {
            managed.delete(Objects::Delete).await?;
        }
        let Some(operation) = Operation::due(&writer.stored) else {
            return Ok(Action::await_change());
        };
        if shoot.has_failed() && !shoot.is_being_deleted() {
            return Ok(Action::requeue(RETRY));
        }

        writer.begin(operation).await?;
        let task = Task {
            extension: &writer.stored,
            shoot: &shoot,
            manifests: &self.manifests,
            extensions: &extensions,
            secrets: Api::namespaced(self.client.clone(), &namespace),
            managed,
        };
        let outcome = timeout(OPERATION_TIMEOUT, task.run(operation)).await;
        let outcome = outcome.context("the operation took too long").flatten();
        Ok(match writer.end(operation, outcome).await? {
            State::Succeeded => Action::await_change(),
            State::Processing => Action::requeue(POLL),
            State::Error => Action::requeue(RETRY),
        })
    }
}
