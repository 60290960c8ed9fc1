//! Tells a Gateway's owner which routes a write would leave with no listener.
//!
//! Only the owner's own edit counts, so the write is compared with an empty patch of the stored
//! Gateway. A listener that goes because a tenant deleted its Certificate never rejects the write.

use std::collections::{BTreeMap, HashSet};

use crate::{
    config::{AllowedNamespaces, Options, value},
    diagnostic::{DetachedRoute, Finding},
    k8s::{Cluster, DETACH_ROUTES, Gateway, Listener, ListenerSet, Namespaces, Route},
    plan::{
        Guards, Loss, Lost, Plan, Routes, TenantRoute, Traffic, all_losses, list_policies,
        list_routes, ownership_of,
    },
};

/// A Gateway with its plan.
#[derive(Clone, Copy)]
pub(super) struct Planned<'a> {
    pub gateway: &'a Gateway,
    pub plan: &'a Plan,
    pub options: &'a Options,
}

/// The warnings for a write. `before` is the empty patch, or `None` if the write is no more than that.
///
/// # Errors
/// Under `protectRoutes`, the finding that rejects the write.
pub(super) fn check(
    before: Option<Planned>,
    after: Planned,
    cluster: &dyn Cluster,
) -> Result<Vec<Finding>, Finding> {
    let mut findings = Vec::new();
    let confirmation =
        after.gateway.annotations.ours(DETACH_ROUTES).map(|it| value::boolean(&it.into()));
    if let Some(Err(bad)) = &confirmation {
        findings.push(Finding::BadConfirmation(bad.clone()));
    }
    let Some(before) = before else { return Ok(findings) };
    let detached = detached(before, after, cluster, &mut findings);

    // A manifest that has lost all its annotations has lost this one too.
    let is_protected = after.options.protect_routes.or(before.options.protect_routes) == Some(true);
    if let [first, others @ ..] = detached.as_slice()
        && is_protected
        && confirmation != Some(Ok(true))
    {
        return Err(Finding::RoutesProtected { first: first.clone().into(), others: others.len() });
    }
    findings.extend(detached.into_iter().map(|it| Finding::RouteDetached(it.into())));
    Ok(findings)
}

/// Each route that loses a hostname, in order of name. A lost guard and a list that fails only add to
/// `findings`, and never keep the owner from writing the Gateway.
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
    let Ok((routes, labels)) = list_routes(listeners, cluster, findings)
        .map_err(|unlisted| findings.push(unlisted.for_check()))
    else {
        return Vec::new();
    };
    // A listener that is only planned has served no route.
    let is_stored =
        |planned: &&Listener| before.gateway.listeners.iter().any(|it| it.name() == planned.name());
    let stored: Vec<_> = before.on_gateway().iter().filter(is_stored).cloned().collect();
    let [had, has] = [(before, &*stored), (after, after.on_gateway())].map(|(it, listeners)| {
        (
            ownership_of(&it.gateway.id, listeners, it.sets(), &it.plan.accepted),
            it.routes(&routes, &labels),
        )
    });

    let policies = list_policies(after.options, cluster, findings)
        .map_err(|(kind, error)| findings.push(Finding::Unchecked { kind, error }))
        .unwrap_or_default();
    let guards = Guards::new(after.gateway, &policies);
    let mut losses = all_losses(
        Traffic::new(&had.0, &had.1),
        Traffic::new(&has.0, &has.1).with_guards(&guards),
        true,
    );
    losses.sort_by_key(|it| !matches!(it.lost, Lost::Route { lists_hostname: true, .. }));
    let mut by_route = BTreeMap::new();
    for Loss { hostname, from, to, lost } in losses {
        match (lost, hostname) {
            (
                Lost::Route { route: TenantRoute { route, .. }, has_other_port: false, .. },
                hostname,
            ) => {
                let was_https = from.binding().speaks_tls();
                let detached = DetachedRoute { route: route.typed_id(), hostname, was_https };
                by_route.entry((route.id(), route.kind)).or_insert(detached);
            }
            // The owner can see the guards of the listeners that it writes itself.
            (Lost::Guard(lost), Some(hostname))
                if to.is_some_and(|to| !to.place.is_manual())
                    && !after.options.waives_guards(&hostname) =>
            {
                findings.push(Finding::GuardDetached { hostname, lost });
            }
            _ => {}
        }
    }
    by_route.into_values().collect()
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

impl<'a> Planned<'a> {
    fn on_gateway(self) -> &'a [Listener] {
        self.plan.listeners.as_ref().unwrap_or(&self.gateway.listeners)
    }

    fn sets(self) -> impl Iterator<Item = &'a ListenerSet> {
        self.plan.sets.iter().chain(&self.plan.by_hand)
    }

    fn listeners(self) -> impl Iterator<Item = &'a Listener> {
        self.on_gateway().iter().chain(self.sets().flat_map(|set| &set.listeners))
    }

    /// Without those that the companion would delete, since their Services have no consent.
    fn routes(self, all: &'a [Route], labels: &'a Namespaces) -> Routes<'a> {
        let Self { gateway, options, .. } = self;
        let stays = |route: &&Route| {
            let TenantRoute { namespace, is_generated, .. } = TenantRoute::of(route, &gateway.id);
            !is_generated || options.keeps_service_route(gateway, &namespace, route)
        };
        Routes::new(&gateway.id, all.iter().filter(stays), labels)
    }
}
