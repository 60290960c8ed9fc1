//! The routes that get a hostname's requests under one plan, and not under another.

use std::collections::HashMap;

use super::traffic::{Scheme, Traffic};
use crate::{
    diagnostic::DetachedRoute,
    k8s::{Hostname, Kind, ObjectName, Route},
    plan::ServingListener,
};

/// Hostnames whose requests go from the same listeners to the same others.
struct Shift<'a> {
    from: Vec<&'a ServingListener>,
    to: Vec<&'a ServingListener>,
    /// `None` stands for the names that no listener has.
    hostnames: Vec<Option<Hostname>>,
}

/// Each of `routes` that loses anything, with the first hostname that it loses.
pub(super) fn find(routes: &[Route], before: &Traffic, after: &Traffic) -> Vec<DetachedRoute> {
    let shifts = shifts(before, after);
    let gateway = &before.planned.gateway.id;
    let mut by_parent = HashMap::<(Kind, &ObjectName), Vec<_>>::new();
    for shift in &shifts {
        for section in shift.from.iter().map(|it| it.section(gateway)) {
            by_parent.entry((section.kind, section.parent)).or_default().push(shift);
        }
    }

    let loss = |route: &Route| {
        let lost = |from: &[&ServingListener], to: &[&ServingListener]| {
            before.scheme(route, from).filter(|&had| after.scheme(route, to) < Some(had))
        };
        let listed = route.spec.hostnames().find_map(|it| {
            let scheme = lost(&before.receivers(Some(&it)), &after.receivers(Some(&it)))?;
            Some((Some(it), scheme))
        });
        // A route with a wildcard or with no hostname also gets those of its listeners.
        let inherited = || {
            let parents = [Kind::GATEWAY, Kind::LISTENER_SET].into_iter();
            let parents =
                parents.flat_map(|kind| route.parents_of(kind).map(move |it| (kind, it.1)));
            let shifts = parents.filter_map(|(kind, id)| by_parent.get(&(kind, &id)).cloned());
            shifts.flatten().find_map(|shift| {
                let scheme = lost(&shift.from, &shift.to)?;
                let hostname = shift.hostnames.iter().find(|it| route.inherits(it.as_ref()))?;
                Some((hostname.clone(), scheme))
            })
        };
        let (hostname, scheme) = listed.or_else(|| route.has_wildcard().then(inherited)?)?;
        Some(DetachedRoute {
            route: route.typed_id(),
            hostname,
            was_https: scheme == Scheme::Https,
        })
    };
    routes.iter().filter(|it| !it.is_acme_challenge()).filter_map(loss).collect()
}

/// The shared listener can serve thousands of hostnames, and each route is tested once for all.
fn shifts<'a>(before: &'a Traffic, after: &'a Traffic) -> Vec<Shift<'a>> {
    let of_listeners = before.planned.listeners().filter_map(|it| it.hostname()?.parse().ok());
    let claimed = before.planned.plan.accepted.iter().map(|claim| claim.hostname.clone());

    let (mut shifts, mut positions) = (Vec::new(), HashMap::new());
    for hostname in of_listeners.chain(claimed).map(Some).chain([None]) {
        let [from, to] = [before, after].map(|it| it.receivers(hostname.as_ref()));
        let names = |all: &[&'a ServingListener]| -> Vec<_> {
            all.iter().map(|it| (it.place.set(), it.listener.name())).collect()
        };
        if from != to {
            let position = *positions.entry((names(&from), names(&to))).or_insert(shifts.len());
            match shifts.get_mut(position) {
                Some(Shift { hostnames, .. }) => hostnames.push(hostname),
                None => shifts.push(Shift { from, to, hostnames: vec![hostname] }),
            }
        }
    }
    shifts
}
