//! Who loses what between two states of a Gateway.
//!
//! This only finds the losses. A claim, the owner's write and `plan --fail-on` each decide which of
//! them they accept.

use std::collections::HashSet;

use super::{routes::TenantRoute, serve::Traffic};
use crate::{
    diagnostic::LostGuard,
    k8s::Hostname,
    plan::ownership::{Place, ServingListener},
};

/// Something that the requests for one hostname get on one port before a change, and not after it.
pub(crate) struct Loss<'a> {
    /// `None` for the names that no listener has.
    pub hostname: Option<Hostname>,
    /// The listener that gets those requests before the change.
    pub from: &'a ServingListener,
    /// The one that gets them afterwards.
    pub to: Option<&'a ServingListener>,
    pub lost: Lost<'a>,
}

pub(crate) enum Lost<'a> {
    /// The certificate that this holder has for exactly the hostname.
    Certificate(&'a ServingListener),
    /// A guard that the next listener lacks. That listener may be on another port, if it opens a
    /// second way to the hostname's routes.
    Guard(Box<LostGuard>),
    /// A route that does not attach to the next listener.
    Route {
        route: &'a TenantRoute<'a>,
        /// If not, it has a wildcard above the hostname, or no hostname.
        lists_hostname: bool,
        /// It still gets the hostname on another port, and over TLS if it did before.
        has_other_port: bool,
        /// No route at all gets the hostname on this port afterwards.
        is_last: bool,
    },
    /// The requests of another namespace's route, to this one, which attaches only to the next listener
    /// and goes first there.
    ToRoute(&'a TenantRoute<'a>),
    /// A route that attaches to the next listener, whose wildcard certificate does not cover the
    /// hostname. A listener that someone wrote by hand may have had a certificate that does.
    Coverage(&'a TenantRoute<'a>),
}

/// What `hostname` loses. Routes that do not list it are looked at only `with_inherited`.
pub(crate) fn losses<'a>(
    before: Traffic<'a>,
    after: Traffic<'a>,
    hostname: Option<&Hostname>,
    with_inherited: bool,
) -> Vec<Loss<'a>> {
    let routes_on = |traffic: Traffic<'a>, listener: &'a ServingListener| -> Vec<_> {
        let listing = hostname.into_iter().flat_map(|it| traffic.listing(listener, it));
        let inheriting = with_inherited.then(|| traffic.inheriting(listener, hostname));
        listing
            .map(|it| (it, true))
            .chain(inheriting.into_iter().flatten().map(|it| (it, false)))
            .collect()
    };
    let next: Vec<_> = (after.listeners(hostname).into_iter())
        .map(|listener| {
            let routes = routes_on(after, listener);
            let has_holder = routes.iter().any(|(route, _)| route.holds);
            (
                listener,
                routes.iter().map(|(it, _)| it.route.typed_id()).collect::<HashSet<_>>(),
                has_holder,
            )
        })
        .collect();

    // Guards come first. The advice for a route that would detach must not lead it past one.
    let mut losses = lost_guards(before, after, hostname);
    for from in before.listeners(hostname) {
        let (port, is_tls) = (from.binding().port, from.binding().speaks_tls());
        let as_secure = || next.iter().filter(|(it, ..)| it.binding().speaks_tls() >= is_tls);
        let on_port = as_secure()
            .find(|(it, ..)| (it.binding().port, it.binding().speaks_tls()) == (port, is_tls));
        let to = on_port.map(|&(listener, ..)| listener);
        let mut lose = |lost| losses.push(Loss { hostname: hostname.cloned(), from, to, lost });

        if let Some(held) = hostname.and_then(|it| holder(before, from, it))
            && to.zip(hostname).is_none_or(|(to, it)| {
                !to.is_same_listener(from) || holder(after, to, it).is_none()
            })
        {
            lose(Lost::Certificate(held));
        }
        let first = |traffic: Traffic<'a>, listener| {
            traffic.first_route(listener, hostname?, with_inherited)
        };
        if let Some((had, has)) = first(before, from).zip(to.and_then(|to| first(after, to)))
            && had.namespace != has.namespace
            && before.routes.takes(from, has).is_err()
        {
            lose(Lost::ToRoute(has));
        }
        for (route, lists_hostname) in routes_on(before, from) {
            let id = route.route.typed_id();
            if on_port.is_none_or(|(_, routes, _)| !routes.contains(&id)) {
                let has_other_port = as_secure().any(|(_, routes, _)| routes.contains(&id));
                let is_last = on_port.is_none_or(|&(.., has_holder)| !has_holder);
                lose(Lost::Route { route, lists_hostname, has_other_port, is_last });
            } else if lists_hostname && from.place.is_manual() && is_too_deep(hostname, to) {
                lose(Lost::Coverage(route));
            }
        }
    }
    losses
}

/// The guards that are missing on the listeners which get `hostname` only after the change, and on the
/// managed ones that the change rewrites.
fn lost_guards<'a>(
    before: Traffic<'a>,
    after: Traffic<'a>,
    hostname: Option<&Hostname>,
) -> Vec<Loss<'a>> {
    let Some((guards, hostname)) = after.guards.zip(hostname) else { return Vec::new() };
    let [had, has] = [before, after].map(|traffic| traffic.tls_listeners(hostname));
    let routes_on = |traffic: Traffic<'a>, listener: &'a ServingListener| -> HashSet<_> {
        traffic.serving(listener, hostname).map(|route| route.route.typed_id()).collect()
    };
    let mut losses = Vec::new();
    let mut lose = |from, to, guard: LostGuard| {
        let (hostname, lost) = (Some(hostname.clone()), Lost::Guard(guard.into()));
        losses.push(Loss { hostname, from, to: Some(to), lost });
    };
    for to in has {
        if let Some(&from) = had.iter().find(|from| from.is_same_listener(to)) {
            let is_rewritten = !to.place.is_manual() && from.listener != to.listener;
            if is_rewritten && let Some(guard) = guards.lost(from, to) {
                lose(from, to, guard);
            }
            continue;
        }
        let replaced = had.iter().find(|from| from.binding().port == to.binding().port);
        for &from in &had {
            let Some(guard) = guards.lost(from, to) else { continue };
            let guarded = routes_on(before, from);
            // A guard on another port is lost unless each of its routes was open on this port already.
            let is_bypassed = replaced.is_none_or(|&replaced| {
                replaced.is_same_listener(from)
                    || !(&guarded & &routes_on(after, to)).is_subset(&routes_on(before, replaced))
            });
            // Any tenant can write a ListenerSet, and must not block a neighbour with an unused guard.
            let is_unused = matches!(from.place, Place::ManualSet(_))
                && ![before.table.gateway.namespace(), &to.namespace].contains(&&*from.namespace)
                && guarded.is_empty();
            if is_bypassed && !is_unused {
                lose(from, to, guard);
            }
        }
    }
    losses
}

/// The losses of every hostname that a listener, a claim or a route of `before` has. `has_same_routes`
/// says that the routes with a wildcard or no hostname are the same in both.
pub(crate) fn all_losses<'a>(
    before: Traffic<'a>,
    after: Traffic<'a>,
    has_same_routes: bool,
) -> Vec<Loss<'a>> {
    let (mut hostnames, mut shifts, mut all) = (HashSet::new(), HashSet::new(), Vec::new());
    for hostname in before.table.hostnames().into_iter().map(Some).chain([None]) {
        // The shared listener can serve thousands of hostnames, and each route is tested once for all.
        let [from, to] = [before, after].map(|it| it.listeners(hostname.as_ref()));
        let names = [&from, &to]
            .map(|all| all.iter().map(|it| (it.place.set(), it.name())).collect::<Vec<_>>());
        let mut above = hostname.iter().flat_map(Hostname::wildcards_above);
        let wildcard = above.find(|it| before.routes.listing(it).next().is_some());
        let with_inherited = !(has_same_routes && from == to) && shifts.insert((names, wildcard));
        all.extend(losses(before, after, hostname.as_ref(), with_inherited));
        hostnames.extend(hostname.clone());
    }
    let listed = before.routes.all.iter().flat_map(|it| it.route.spec.hostnames());
    for hostname in listed.filter(|it| hostnames.insert(it.clone())) {
        all.extend(losses(before, after, Some(&hostname), false));
    }
    all
}

/// Who has a certificate for exactly `hostname`, whose connections go to `listener`.
fn holder<'a>(
    traffic: Traffic<'a>,
    listener: &'a ServingListener,
    hostname: &Hostname,
) -> Option<&'a ServingListener> {
    let by_name = Some(listener).filter(|it| it.hostname() == Some(hostname.as_str()));
    by_name
        .or(traffic.table.secrets(hostname.as_str()).first())
        .filter(|_| listener.binding().speaks_tls())
}

/// Whether `listener` is a managed wildcard that is more than one label above `hostname`.
fn is_too_deep(hostname: Option<&Hostname>, listener: Option<&ServingListener>) -> bool {
    let own =
        listener.filter(|it| !it.place.is_manual()).and_then(|it| it.hostname()?.parse().ok());
    hostname.zip(own).is_some_and(|(hostname, own)| !hostname.is_covered_by(&own))
}
