//! The ListenerSets that a plan calls for, against those that are stored.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    edit::{Edit, PackedEdit},
    grace::GracePeriods,
    target::Target,
};
use crate::k8s::{Hostname, Kind, ListenerSet, ObjectName, StoredSet};

/// The hostnames that get no new listener in a ListenerSet yet. While a backup is being restored,
/// the ListenerSet of their holder may be still to come, and the older of two would win.
/// A hostname that only one tenant can have has no such holder.
pub(super) fn postponed(target: Target, grace: &mut GracePeriods) -> BTreeSet<Hostname> {
    let Some((gateway, options)) = target.stored else { return BTreeSet::new() };
    let new = target.goal.plan.accepted.iter().filter(|it| it.is_new && it.place.set().is_some());
    new.filter(|claim| !options.has_no_rival(claim.certificate.namespace(), &claim.hostname))
        .filter(|_| grace.awaits_restore(gateway))
        .map(|claim| claim.hostname.clone())
        .collect()
}

/// Those to write, and those of `ours` to delete.
pub(super) fn changes(
    target: Target,
    ours: &[StoredSet],
    postponed: &BTreeSet<Hostname>,
    grace: &mut GracePeriods,
) -> (Vec<PackedEdit>, Vec<Edit>) {
    let plan = &target.goal.plan;
    let mut ours: BTreeMap<_, _> = ours.iter().map(|set| (set.metadata.id(), set)).collect();
    let deferred =
        plan.accepted.iter().filter(|claim| claim.is_deferred).map(|claim| &claim.hostname);
    let postponed: BTreeSet<_> = postponed.iter().chain(deferred).map(Hostname::as_str).collect();
    let mut members = BTreeMap::<_, BTreeSet<_>>::new();
    for claim in &plan.accepted {
        members.entry(claim.place.set()).or_default().insert(&claim.certificate);
    }

    let mut write = Vec::new();
    for mut set in plan.sets.iter().cloned() {
        set.listeners.retain(|it| !it.hostname().is_some_and(|it| postponed.contains(it)));
        if set.listeners.is_empty() {
            continue;
        }
        let found = ours.remove(&set.id);
        let members = members.get(&Some(&set.id)).into_iter().flatten().copied();
        let edit = edit(&set, found, members, target, grace);
        if !found.is_some_and(|found| edit.is_done_in(&found.metadata, &found.spec())) {
            write.push(PackedEdit::new(edit));
        }
    }

    let mut delete = Vec::new();
    for (id, spare) in ours.into_iter().filter(|(_, set)| !set.metadata.is_terminating()) {
        if target.stored.is_none() && grace.keeps_object(Kind::LISTENER_SET, id) {
            write.extend(Edit::disowning(Kind::LISTENER_SET, &spare.metadata).map(PackedEdit::new));
        } else {
            delete.push(Edit::deletion(Kind::LISTENER_SET, &spare.metadata));
        }
    }
    (write, delete)
}

/// `members` are the Certificates that have a hostname in `set`.
fn edit<'a>(
    set: &'a ListenerSet,
    found: Option<&StoredSet>,
    members: impl Iterator<Item = &'a ObjectName>,
    target: Target,
    grace: &GracePeriods,
) -> Edit {
    let others = members.filter(|&it| Some(it) != set.certificate.as_ref());
    let owners: Vec<_> =
        set.certificate.iter().chain(others).map(|it| (it, target.uid(it))).collect();
    let metadata = found.map(|found| &found.metadata);
    let edit = Edit::new(Kind::LISTENER_SET, set.id.clone(), metadata, set.manifest(target.id));
    edit.owned_by_claimants(&owners, grace)
}
