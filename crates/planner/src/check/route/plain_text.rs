//! Whether a route answers over plain HTTP where the Gateway's owner means clients to be redirected.

use crate::{
    config::{CheckMode, Layers, Settings},
    diagnostic::{CheckFailure, Finding},
    k8s::{Cluster, Gateway, Namespaces, Route, RouteId, Section},
    plan::load_options,
};

pub(in crate::check) fn check(
    route: &Route,
    gateway: &Gateway,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Option<Finding> {
    if !route.holds_hostnames() || route.answers_only_challenges() {
        return None;
    }
    let layers = Layers::read(settings, gateway).ok()?;
    let mut plain = gateway
        .sections()
        .filter(|&section| section.listener.binding().protocol == "HTTP" && route.names(section));
    let is_forbidden = layers.stated().forbids_plain_text(gateway, &route.metadata.namespace);
    let (listener, redirect) = if is_forbidden {
        // Whether the listener admits the route does not count, since that can change with no check.
        (plain.next()?, None)
    } else if settings.checks == CheckMode::Off {
        return None;
    } else {
        plain.find_map(|it| Some((it, Some(overridden_redirect(route, it, cluster)?.into()))))?
    };
    let options = load_options(&layers, gateway, gateway, cluster, &mut Vec::new());
    let port = options.unwrap_or_else(|_| layers.stated()).port;
    Some(CheckFailure::PlainText { listener: listener.id().into(), port, redirect }.into())
}

/// The owner's redirect to HTTPS that `route` goes before on `listener`, though it does not ask for that listener.
fn overridden_redirect(route: &Route, listener: Section, cluster: &dyn Cluster) -> Option<RouteId> {
    let mut parents = route.spec.parent_refs().iter();
    let parent =
        parents.find(|it| it.takes_all_listeners() && route.selects(it, listener).is_ok())?;
    let labels = Namespaces::list_for([listener.listener.route_namespaces()], cluster).ok()?;
    route.attaches_through(parent, listener, &labels).ok()?;

    let is_overridden = |redirect: &Route| {
        !redirect.holds_hostnames()
            && redirect.attaches(listener, &labels).is_ok()
            && route.spec.hostnames().any(|hostname| redirect.takes(&hostname))
    };
    let owners = Route::list_by_hand(listener.parent.namespace(), cluster).ok()?;
    owners.iter().filter(|it| is_overridden(it)).map(Route::typed_id).min()
}
