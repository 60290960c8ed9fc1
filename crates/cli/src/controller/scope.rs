//! How much of a snapshot one pass looks at.

use anyhow::Result;
use gateway_cert_planner::{ObjectName, reconcile::Settled};

use super::cache::Snapshot;

/// What the latest pass over a Gateway found settled, and in which snapshot.
pub struct Scope {
    settled: Settled,
    snapshot: Snapshot,
}

impl Scope {
    /// `None` if nothing is settled, so that no snapshot is kept in vain.
    pub fn new(settled: Settled, snapshot: Snapshot) -> Option<Self> {
        (!settled.is_empty()).then_some(Self { settled, snapshot })
    }

    /// The namespaces that a pass over `snapshot` can leave out.
    pub fn left_out(&self, gateway: &ObjectName, snapshot: &Snapshot) -> Result<Settled> {
        let Some(changed) = snapshot.namespaces_changed_since(&self.snapshot) else {
            return Ok(Settled::default());
        };
        let mut settled = self.settled.clone();
        for namespace in changed {
            settled.reopen(namespace);
        }
        settled
            .reopen_rivals((gateway, snapshot.gateway()?.as_ref()), &snapshot.without(&settled))?;
        Ok(settled)
    }
}

#[cfg(test)]
mod tests;
