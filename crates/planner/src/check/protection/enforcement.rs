//! Whether a write is looked into, and whether the routes that it detaches warn or reject.

use std::collections::HashSet;

use super::{
    losses,
    traffic::{Planned, Traffic},
};
use crate::{
    config::{AllowedNamespaces, Options, Settings, value},
    diagnostic::{DetachedRoute, Finding},
    k8s::{Cluster, DETACH_ROUTES, Gateway, Listener, Route},
    plan::{Plan, Release, list_routes, plan_listeners},
};

/// The warnings for the write of `gateway` over `old`, which has this `plan`.
///
/// # Errors
/// Under `protectRoutes`, the finding that rejects it.
pub(in crate::check) fn check(
    (gateway, old): (&Gateway, &Gateway),
    (plan, options): (&Plan, &Options),
    (release, settings): (&Release, &Settings),
    cluster: &dyn Cluster,
) -> Result<Vec<Finding>, Finding> {
    let mut findings = Vec::new();
    let confirmation = gateway.annotations.ours(DETACH_ROUTES).map(|it| value::boolean(&it.into()));
    if let Some(Err(bad)) = &confirmation {
        findings.push(Finding::BadConfirmation(bad.clone()));
    }
    if gateway.is_configured_like(old) {
        return Ok(findings);
    }
    let Ok((old_plan, old_options)) = plan_listeners(old, old, release, settings, cluster) else {
        return Ok(findings);
    };
    let before = Planned { gateway: old, plan: &old_plan, options: &old_options };
    let detached = detached(before, Planned { gateway, plan, options }, cluster, &mut findings);

    // A manifest that has lost all its annotations has lost this one too.
    let is_protected = options.protect_routes.or(old_options.protect_routes) == Some(true);
    if let [first, others @ ..] = detached.as_slice()
        && is_protected
        && confirmation != Some(Ok(true))
    {
        return Err(Finding::RoutesProtected { first: first.clone().into(), others: others.len() });
    }
    findings.extend(detached.into_iter().map(|it| Finding::RouteDetached(it.into())));
    Ok(findings)
}

/// A list that fails adds to `findings`, and must not keep the owner from writing the Gateway.
fn detached(
    before: Planned,
    after: Planned,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Vec<DetachedRoute> {
    match [before, after].map(|it| it.plan.findings.iter().find(|it| it.outage().is_some())) {
        [Some(outage), None] => {
            findings.push(outage.clone().for_check());
            return Vec::new();
        }
        // The plans differ by what could not be listed, and the write's own says so.
        [None, Some(_)] => return Vec::new(),
        _ if !may_detach(before, after) => return Vec::new(),
        _ => {}
    }
    let listeners = before.listeners().chain(after.listeners());
    let Ok((mut routes, labels)) = list_routes(listeners, cluster, findings)
        .map_err(|unlisted| findings.push(unlisted.for_check()))
    else {
        return Vec::new();
    };
    routes.sort_by_cached_key(Route::id);
    // A listener that is only planned has served no route.
    let is_stored = |planned: &&Listener| {
        before.gateway.listeners.iter().any(|stored| stored.name() == planned.name())
    };
    let stored: Vec<_> = before.on_gateway().iter().filter(is_stored).cloned().collect();
    let before = Traffic::new(before, &stored, &labels);
    losses::find(&routes, &before, &Traffic::new(after, after.on_gateway(), &labels))
}

/// Most edits take nothing away, and do not pay for listing the routes.
fn may_detach(before: Planned, after: Planned) -> bool {
    let [had, has] = [before, after].map(|it| it.listeners().collect::<HashSet<_>>());
    let [old_entries, entries] = [before, after].map(|it| {
        let allowed = it.options.allowed_namespaces.as_ref();
        allowed.map(|it| AllowedNamespaces::entries(it).collect::<HashSet<_>>())
    });
    let may_shadow = |new: &Listener| new.hostname().is_some() && !new.is_managed();
    let keeps_consent = match (old_entries, entries) {
        (Some(old), Some(new)) => old.is_subset(&new),
        (old, new) => old == new,
    };
    let keeps_consent = keeps_consent
        && (after.options.namespace_selector.is_none()
            || after.options.selector_text() == before.options.selector_text());
    !had.is_subset(&has) || has.difference(&had).any(|it| may_shadow(it)) || !keeps_consent
}
