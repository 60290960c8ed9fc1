//! Asks the planner for one pass over one Gateway.

use std::time::SystemTime;

use anyhow::Result;
use gateway_cert_planner::{
    Gateway, ObjectName,
    reconcile::{GracePeriods, Pass, PassInput, Settled},
};
use tokio::task::block_in_place;

use super::{cache::Snapshot, features::Features};

/// Gives the stored Gateway too. `earlier` are the grace periods of the pass before.
pub fn plan(
    id: &ObjectName,
    snapshot: &Snapshot,
    left_out: Settled,
    features: &Features,
    earlier: &GracePeriods,
    now: SystemTime,
) -> Result<(Option<Gateway>, Pass)> {
    let (gateway, policy, grace) =
        (snapshot.gateway()?, &snapshot.policy, earlier.continued_at(now));
    let input = PassInput { id, stored: gateway.as_ref(), policy, features, grace, left_out };
    // Tenants decide how long the planner takes, and the Lease and the probes cannot wait for it.
    let pass = block_in_place(|| input.plan(snapshot))?;
    Ok((gateway, pass))
}
