//! What would be left with nobody to keep it, if the policy and the companion were removed.

use std::collections::BTreeSet;

use crate::k8s::{Cluster, Gateway, LookupError, ObjectName, StoredSet};

/// The Gateways that have a managed listener, in their own `spec` or in one of our ListenerSets.
///
/// # Errors
/// If either kind is installed and cannot be listed.
pub fn with_managed_listeners(cluster: &dyn Cluster) -> Result<BTreeSet<ObjectName>, LookupError> {
    let gateways = match Gateway::list(cluster, |_| true) {
        Err(LookupError::NotInstalled) => Vec::new(),
        listed => listed?,
    };
    let sets = StoredSet::list(cluster)?;
    let is_in_use = |gateway: &Gateway| {
        gateway.managed().next().is_some() || sets.iter().any(|set| set.is_written_for(&gateway.id))
    };
    Ok(gateways.into_iter().filter(is_in_use).map(|gateway| gateway.id).collect())
}
