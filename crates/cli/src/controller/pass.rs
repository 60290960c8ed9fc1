//! Asks the planner for one pass over one Gateway, with no more of the cache than that depends on.

use std::time::SystemTime;

use anyhow::{Context, Result};
use gateway_cert_planner::{
    Gateway, ObjectName, Scope,
    reconcile::{GracePeriods, Pass, PassInput},
};
use tokio::task::block_in_place;

use super::cache::{Cache, Snapshot};

/// A rival's namespace can have rivals of its own, and tenants decide how long such a chain is.
const MAX_ROUNDS: usize = 3;

/// A pass, with what it was planned from.
pub struct Planned {
    pub pass: Pass,
    pub stored: Option<Gateway>,
    pub snapshot: Snapshot,
    pub now: SystemTime,
}

/// For the `wanted` namespaces at least. `earlier` are the grace periods of the pass before.
pub fn plan(
    id: &ObjectName,
    cache: &Cache,
    wanted: &Scope,
    earlier: &GracePeriods,
    now: SystemTime,
) -> Result<Planned> {
    let plan_for = |wanted: &Scope| -> Result<Planned> {
        let snapshot = cache.snapshot(id, wanted).context("a watch is listing again")?;
        let (stored, policy, scope) =
            (snapshot.gateway()?, &snapshot.policy, snapshot.scope.clone());
        let (features, grace) = (&cache.features, earlier.continued_at(now));
        let pass = PassInput { id, stored: stored.as_ref(), policy, features, grace, scope }
            .plan(&snapshot)?;
        Ok(Planned { pass, stored, snapshot, now })
    };
    // Tenants decide how long the planner takes, and the Lease and the probes cannot wait for it.
    block_in_place(|| {
        let mut wanted = wanted.clone();
        for _ in 0..MAX_ROUNDS {
            let planned = plan_for(&wanted)?;
            wanted = cache.scope_for(&planned.pass.scope, &planned.pass.dependencies);
            if wanted == planned.pass.scope {
                return Ok(planned);
            }
        }
        plan_for(Scope::CLUSTER)
    })
}

#[cfg(test)]
mod tests;
