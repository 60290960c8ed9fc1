//! The ListenerSets that a plan calls for, against those that are stored.

use std::collections::{BTreeMap, BTreeSet};

use super::edit::Edit;
use crate::{
    k8s::{Certificate, Gateway, Kind, ObjectName, StoredSet},
    plan::Plan,
};

/// Those to write, and those of `ours` to delete.
pub(super) fn changes(
    gateway: &ObjectName,
    certificates: &[Certificate],
    stored: Option<&Gateway>,
    plan: &Plan,
    ours: &[StoredSet],
) -> (Vec<Edit>, Vec<Edit>) {
    let mut ours: BTreeMap<_, _> = ours.iter().map(|set| (set.metadata.id(), set)).collect();
    let uids: BTreeMap<_, _> = certificates.iter().map(|it| (&it.id, it.uid.as_deref())).collect();

    // A hostname that moves to the Gateway is served by its ListenerSet until it has arrived.
    let listeners = stored.map(Gateway::listeners).unwrap_or_default();
    let arriving: BTreeSet<_> = (plan.accepted.iter())
        .filter(|claim| claim.is_on_managed_listener() && !claim.is_among(listeners, &[], gateway))
        .map(|claim| (claim.certificate.namespace(), claim.hostname.as_str()))
        .collect();
    let still_needed = |set: &StoredSet| {
        let (namespace, arriving) = (set.metadata.namespace.clone(), &arriving);
        let is_arriving = move |hostname: &str| arriving.contains(&(&*namespace, hostname));
        set.read(gateway)
            .listeners
            .into_iter()
            .filter(move |it| it.hostname().is_some_and(&is_arriving))
    };

    let mut write = Vec::new();
    for set in &plan.sets {
        let Some(owner) = &set.certificate else { continue };
        let found = ours.remove(&set.id);
        let mut set = set.clone();
        set.listeners.extend(found.into_iter().flat_map(still_needed));
        set.listeners.sort_by(|a, b| a.name().cmp(b.name()));
        let metadata = found.map(|found| &found.metadata);
        let edit = Edit::new(Kind::LISTENER_SET, set.id.clone(), metadata, set.manifest(gateway))
            .owned_by(Kind::CERTIFICATE, owner, uids.get(owner).copied().flatten());
        if !found.is_some_and(|found| edit.is_done_in(&found.metadata, &found.spec())) {
            write.push(edit);
        }
    }

    let is_needed = |set: &StoredSet| still_needed(set).next().is_some();
    let spare = ours.into_values().filter(|set| !set.metadata.is_terminating() && !is_needed(set));
    (write, spare.map(|set| Edit::deletion(Kind::LISTENER_SET, &set.metadata)).collect())
}
