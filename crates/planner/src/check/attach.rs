//! Gives a route the parents that have its hostnames, under `attachRoutes`.

use serde_json::Value;

use super::{holders::Holders, scope::Subject};
use crate::{
    config::Settings,
    diagnostic::Finding,
    k8s::{Cluster, Gateway, Kind, ParentRefs, Route, annotation::PARENT_REFS},
    plan::{Attachments, Following, Forecast, Plan, Release, RemovalMark},
};

/// The admission of a route: its plan has no findings but those of a list that failed.
pub(super) fn plan(
    (kind, object, old): (Kind, &Value, Option<&Value>),
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Plan {
    let Some(written) = Route::from_json(kind, object) else { return Plan::default() };
    let old = old.and_then(|old| Route::from_json(kind, old));
    let route = with_stored_parents(&written, old.as_ref());

    let attach = |cluster: &dyn Cluster| attach_to_all(route.clone(), settings, cluster);
    let attached = Subject::of_route(&route).narrowed(settings, cluster, &attach);
    let mut plan = Plan::default();
    let parents = match attached {
        Ok(parents) => {
            plan.removal_mark = RemovalMark::of_route(&written, old.as_ref(), &parents);
            parents
        }
        // With no removal mark, the API server refuses the write if it would drop a parent.
        Err(unlisted) => {
            plan.findings.push(unlisted.for_check());
            route.parent_refs()
        }
    };
    let is_as_written = parents.all == written.spec.parent_refs()
        && parents.annotation().as_deref() == written.metadata.annotations.ours(PARENT_REFS);
    Plan { parent_refs: (!is_as_written).then_some(parents), ..plan }
}

/// A replace from Git has only the author's parents. For each Gateway that it names as before, it
/// starts from what is stored, as an empty patch does.
fn with_stored_parents(written: &Route, old: Option<&Route>) -> Route {
    let mut parents = written.parent_refs();
    let stored = old.map(Route::parent_refs);
    for gateway in parents.gateways() {
        let replacement = stored.as_ref().and_then(|it| it.replacement(&gateway));
        if let Some(same) = replacement.filter(|it| it.written == parents.written_for(&gateway)) {
            parents = parents.with(&gateway, same.attached.clone());
        }
    }
    written.with_parent_refs(&parents)
}

/// On a Gateway that is missing or being deleted, the route stays as it is: that may be about to be recreated.
fn attach_to_all(
    mut route: Route,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Result<ParentRefs, Finding> {
    let parents = route.parent_refs();
    if !Following::applies_to(&route) && parents.annotation().is_none() {
        return Ok(parents);
    }
    let named = parents.gateways();
    let gateways = Gateway::list(cluster, |id| named.contains(id))
        .map_err(|error| Finding::Unchecked { kind: Kind::GATEWAY, error })?;
    for gateway in gateways.iter().filter(|gateway| !gateway.terminating) {
        match attach(&[&route], gateway, settings, cluster).map(|mut all| all.pop()) {
            Ok(Some(parents)) => route = route.with_parent_refs(&parents),
            Err(unlisted) if unlisted.failed_lookup().is_some() => return Err(unlisted),
            // A Gateway's own fault is not for this author to fix.
            _ => {}
        }
    }
    Ok(route.parent_refs())
}

/// The `parentRefs` that each of `routes` is due on the stored `gateway`.
///
/// # Errors
/// The finding for a list that failed, or for a bad option.
pub(crate) fn attach(
    routes: &[&Route],
    gateway: &Gateway,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Result<Vec<ParentRefs>, Finding> {
    let attachments = Attachments::load(gateway, settings, cluster)?;
    let mut all: Vec<_> = routes.iter().map(|&route| (route, attachments.parents(route))).collect();

    // No check sees a nudge. So a route gains another namespace's listener only if its author could
    // have named that, even if the route was stored before any check was made.
    let is_tenants = |route: &Route| route.metadata.namespace != gateway.namespace();
    let mut doubtful = (all.iter_mut())
        .filter(|(route, parents)| is_tenants(route) && parents.iter().any(|it| it.needs_check))
        .peekable();
    if doubtful.peek().is_some() {
        let forecast = Forecast::load(gateway, settings, Release::NOTHING, &[], cluster)?;
        let labels = forecast.labels(cluster)?;
        let holders = Holders::new(&forecast, &labels);
        for (route, parents) in doubtful {
            let attached = route.with_parent_refs(&attachments.attach(route, parents));
            if holders.check_route(&attached).iter().any(Finding::is_enforced) {
                parents.retain(|parent| !parent.needs_check);
            }
        }
        forecast.inputs.check_lookups()?;
    }
    attachments.inputs.check_lookups()?;
    Ok(all.iter().map(|(route, parents)| attachments.attach(route, parents)).collect())
}
