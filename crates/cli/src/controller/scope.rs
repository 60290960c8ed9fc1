//! How much of the cache one pass looks at.

use gateway_cert_planner::{ObjectName, reconcile::Settled};
use tokio::task::block_in_place;

use super::cache::{Cache, Snapshot};

/// A rival's namespace can have rivals of its own, and tenants decide how long such a chain is.
const MAX_ROUNDS: usize = 3;

/// What a pass over `gateway` is to see. `settled` is what the one before found, and becomes what this
/// one leaves out.
pub async fn snapshot(cache: &Cache, gateway: &ObjectName, settled: &mut Settled) -> Snapshot {
    for _ in 0..MAX_ROUNDS {
        let snapshot = cache.snapshot(gateway, settled).await;
        if settled.is_empty() {
            return snapshot;
        }
        let has_no_rival = || {
            let stored = snapshot.gateway().ok().flatten();
            settled.reopen_rivals((gateway, stored.as_ref()), &snapshot) == Ok(false)
        };
        if block_in_place(has_no_rival) {
            return snapshot;
        }
    }
    *settled = Settled::default();
    cache.snapshot(gateway, settled).await
}

#[cfg(test)]
mod tests;
