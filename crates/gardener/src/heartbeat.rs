//! The Lease by which gardenlet knows that the extension runs.

use std::{convert::Infallible, time::Duration};

use gateway_cert_planner::NAME;
use k8s_openapi::{
    api::coordination::v1::Lease, apimachinery::pkg::apis::meta::v1::MicroTime, jiff::Timestamp,
};
use kube::{
    Api, Client,
    api::{Patch, PatchParams},
};
use serde_json::json;
use tokio::time::sleep;
use tracing::warn;

const LEASE: &str = "gardener-extension-heartbeat";
const SECONDS: u64 = 30;

/// gardenlet looks in the namespace in which it installed the extension.
pub async fn keep(client: Client) -> Infallible {
    let leases = Api::<Lease>::default_namespaced(client);
    loop {
        let now = MicroTime(Timestamp::now());
        let spec =
            json!({ "holderIdentity": NAME, "leaseDurationSeconds": SECONDS, "renewTime": now });
        let lease = json!({ "apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": { "name": LEASE }, "spec": spec });
        if let Err(error) =
            leases.patch(LEASE, &PatchParams::apply(NAME).force(), &Patch::Apply(lease)).await
        {
            warn!(%error, "cannot renew the heartbeat");
        }
        sleep(Duration::from_secs(SECONDS)).await;
    }
}
