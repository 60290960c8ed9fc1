//! The routes and grants whose Services have gone.

use std::collections::BTreeSet;

use super::{
    owned::predates_consent,
    state::{PendingEdits, ServiceState},
};
use crate::{
    config::Options,
    k8s::{Gateway, Kind, ObjectName, RouteSpec, Stored},
    reconcile::edit::Edit,
};

/// Deletes them once their grace period is over. Until then a route holds its hostname for its
/// namespace, unless that has lost its consent or one of the `exposed` Services has taken over.
pub(super) fn remove(
    is_known: impl Fn(&ObjectName) -> bool,
    exposed: &[ServiceState],
    stored: Option<(&Gateway, &Options)>,
    PendingEdits { routes, grants, grace, edits }: &mut PendingEdits,
) {
    let routed: BTreeSet<_> = exposed.iter().filter_map(ServiceState::routed).collect();
    let may_stay = |service: &ObjectName, route: &Stored| {
        let Some(hostname) = route.typed_spec::<RouteSpec>().hostnames().next() else {
            return false;
        };
        let has_consent = stored.is_none_or(|(gateway, options)| {
            options.consent_to_keep(gateway, service.namespace(), &hostname).is_given()
                || (options.allowed_namespaces.is_none() && predates_consent(route))
        });
        // The older of two routes gets the traffic, and this one has no backend.
        has_consent && !routed.contains(&(service.namespace(), &hostname))
    };
    for (service, route) in routes.orphans(&is_known) {
        if !(may_stay(service, route) && grace.keeps_object(Kind::HTTP_ROUTE, route.metadata.id()))
        {
            edits.push(Edit::deletion(Kind::HTTP_ROUTE, &route.metadata).on_behalf_of(service));
        }
    }
    for (service, grant) in grants.orphans(&is_known) {
        let is_withdrawn = stored.is_some_and(|(gateway, options)| {
            options.allowed_namespaces.is_some()
                && options.is_stranger(gateway, service.namespace())
        });
        if !is_withdrawn && grace.keeps_object(Kind::GRANT, grant.metadata.id()) {
            edits.extend(Edit::disowning(Kind::GRANT, &grant.metadata));
        } else {
            edits.push(Edit::deletion(Kind::GRANT, &grant.metadata));
        }
    }
}
