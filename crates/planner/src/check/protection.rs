//! Which routes a change would leave with no listener, and whether that rejects the change.
//!
//! Only the change itself counts, so it is compared with an empty patch of the stored Gateway. A
//! listener that goes because a tenant deleted its Certificate never rejects a write.

use std::collections::{BTreeMap, HashSet};

use super::planned::Planned;
use crate::{
    config::DetachRoutes,
    diagnostic::{DetachedRoute, Finding, Missing},
    k8s::{Listener, NamespaceScope},
    plan::{
        Guards, Loss, Lost, TenantRoute, Traffic, all_losses, list_policies, list_routes,
        ownership_of,
    },
};

/// One Gateway without and with a change: to itself, to the policy's settings, or to a Namespace.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub before: &'a Planned<'a>,
    pub after: &'a Planned<'a>,
    pub confirmed: &'a DetachRoutes,
    /// The two see other labels on a Namespace.
    pub changes_labels: bool,
}

/// What a change costs.
#[derive(Default)]
struct Costs {
    /// Each with the namespace that would confirm it, or `None` if it is confirmed.
    routes: Vec<(DetachedRoute, Option<String>)>,
    /// The guards that are lost, and the lists that failed.
    findings: Vec<Finding>,
    /// A list that failed, and that may hide a route which is detached.
    unknown: Option<Finding>,
}

impl Comparison<'_> {
    /// The warnings for the change.
    ///
    /// # Errors
    /// Under `protectRoutes`, the finding that rejects it.
    pub fn check(self) -> Result<Vec<Finding>, Finding> {
        let costs = self.costs();
        // A manifest that has lost all its annotations has lost `protect-routes` too.
        if (self.before.is_protected() || self.after.is_protected())
            && let Some(rejection) = self.rejection(&costs)
        {
            return Err(rejection);
        }
        let detached = costs.routes.into_iter().map(|(it, _)| Finding::RouteDetached(it.into()));
        Ok(costs.findings.into_iter().chain(detached).collect())
    }

    /// The same for the writer of another object, who needs the Gateway's name.
    ///
    /// # Errors
    /// As for [`Self::check`].
    pub fn check_on(self) -> Result<Vec<Finding>, Finding> {
        let on = |finding: Finding| finding.on(&self.before.gateway.id);
        self.check().map(|warnings| warnings.into_iter().map(on).collect()).map_err(on)
    }

    fn rejection(self, Costs { routes, findings, unknown }: &Costs) -> Option<Finding> {
        let mut unconfirmed = routes.iter().filter_map(|(route, it)| Some((route, it.as_deref()?)));
        let confirmation = self.confirmed.text_with(unconfirmed.clone().map(|(_, it)| it));
        if let Some((first, _)) = unconfirmed.next() {
            let (first, others) = (first.clone().into(), unconfirmed.count());
            return Some(Finding::RoutesProtected { first, others, confirmation });
        }
        let unknown = unknown.as_ref().filter(|_| *self.confirmed == DetachRoutes::NONE);
        let unchecked = (unknown.and_then(Finding::failed_lookup))
            .map(|(kind, error)| Finding::RoutesUnchecked { kind, error: error.clone() });
        findings
            .iter()
            .find(|it| matches!(it, Finding::GuardDetached { .. }))
            .cloned()
            .or(unchecked)
    }

    fn costs(self) -> Costs {
        let (Self { before, after, .. }, mut costs) = (self, Costs::default());
        let outages = [before, after].map(Planned::outage);
        // The listeners stay for now, and the next write would drop them with nothing to compare.
        let may_have_tenants = before.gateway.managed().next().is_some()
            || !matches!(before.gateway.allowed_listeners, NamespaceScope::None);
        costs.unknown = outages[1].filter(|_| may_have_tenants && !self.keeps_consent()).cloned();
        match outages {
            [Some(outage), None] => costs.findings.push(outage.clone().for_check()),
            // The plans differ by what could not be listed, and the write's own says so.
            [None, Some(_)] => {}
            _ if !self.may_detach() => {}
            _ => {
                if let Err(unlisted) = self.add_losses(&mut costs) {
                    let kept: HashSet<_> = after.listeners().map(Listener::name).collect();
                    if before.listeners().any(|it| it.is_managed() && !kept.contains(it.name())) {
                        costs.unknown = Some(unlisted.clone());
                    }
                    costs.findings.push(unlisted.for_check());
                }
            }
        }
        costs
    }

    /// # Errors
    /// The finding for a list that failed.
    fn add_losses(
        self,
        Costs { routes: detached, findings, .. }: &mut Costs,
    ) -> Result<(), Finding> {
        let Self { before, after, .. } = self;
        let listeners = || before.listeners().chain(after.listeners());
        let listed = list_routes(listeners(), before.cluster, findings)?;
        let relabelled =
            self.changes_labels.then(|| list_routes(listeners(), after.cluster, &mut Vec::new()));
        let relabelled = relabelled.transpose()?;
        // A listener that is only planned has served no route.
        let is_stored = |planned: &&Listener| {
            before.gateway.listeners.iter().any(|it| it.name() == planned.name())
        };
        let stored: Vec<_> = before.on_gateway().iter().filter(is_stored).cloned().collect();
        let states = [
            (before, &*stored, &listed),
            (after, after.on_gateway(), relabelled.as_ref().unwrap_or(&listed)),
        ];
        let [had, has] = states.map(|(state, listeners, (routes, labels))| {
            let table =
                ownership_of(&state.gateway.id, listeners, state.sets(), &state.plan.accepted);
            (table, state.routes(routes, labels))
        });

        let policies = list_policies(&after.options, after.cluster, findings)
            .map_err(|(kind, error)| findings.push(Finding::Unchecked { kind, error }))
            .unwrap_or_default();
        let guards = Guards::new(after.gateway, &policies);
        let (had, has) =
            (Traffic::new(&had.0, &had.1), Traffic::new(&has.0, &has.1).with_guards(&guards));
        let mut losses = all_losses(had, has, !self.changes_labels);
        losses.sort_by_key(|it| !matches!(it.lost, Lost::Route { lists_hostname: true, .. }));

        let mut by_route = BTreeMap::new();
        for loss in &losses {
            findings.extend(self.lost_guard(loss));
            let Some((route, missing)) = detached_by(loss, had, has) else { continue };
            if self.is_attached_next(loss, route) {
                continue;
            }
            let (id, hostname) = (route.route.typed_id(), loss.hostname.clone());
            let unconfirmed = self.unconfirmed(loss, route);
            let entry = (DetachedRoute { route: id, hostname, missing }, unconfirmed);
            // One line for each route is enough, and it is the one that rejects if any does.
            let first = by_route
                .entry((route.route.id(), route.route.kind))
                .or_insert_with(|| entry.clone());
            if first.1.is_none() && entry.1.is_some() {
                *first = entry;
            }
        }
        detached.extend(by_route.into_values());
        Ok(())
    }

    /// A move under `detach-routes` does not wait for the routes that follow, and those are not lost.
    fn is_attached_next(self, loss: &Loss, route: &TenantRoute) -> bool {
        let next = self.after.plan.next_parents.get(&route.route.typed_id());
        let to = loss.to.map(|to| to.section(&self.after.gateway.id).id());
        next.zip(to).is_some_and(|(next, to)| next.contains(&to))
    }

    /// The owner can see the guards of the listeners that it writes itself.
    fn lost_guard(self, Loss { hostname, to, lost, .. }: &Loss) -> Option<Finding> {
        let (Lost::Guard(lost), Some(hostname)) = (lost, hostname) else { return None };
        (to.is_some_and(|to| !to.place.is_manual()) && !self.after.options.waives_guards(hostname))
            .then(|| Finding::GuardDetached { hostname: hostname.clone(), lost: lost.clone() })
    }

    /// The namespace that `detach-routes` has yet to list. A tenant's listener goes with all its routes.
    fn unconfirmed(self, Loss { from, .. }: &Loss, route: &TenantRoute) -> Option<String> {
        let is_tenants = from.namespace != self.before.gateway.namespace();
        let namespace = if is_tenants { &from.namespace } else { &route.namespace };
        (!self.confirmed.covers(namespace) && !self.confirmed.covers(&route.namespace))
            .then(|| namespace.clone())
    }

    /// Most edits take nothing away, and do not pay for listing the routes.
    fn may_detach(self) -> bool {
        let [had, has] = [self.before, self.after].map(|it| it.listeners().collect::<HashSet<_>>());
        let may_shadow = |new: &Listener| new.hostname().is_some() && !new.is_managed();
        !had.is_subset(&has)
            || has.difference(&had).any(|it| may_shadow(it))
            || !self.keeps_consent()
    }

    fn keeps_consent(self) -> bool {
        let [before, after] = [self.before, self.after].map(|it| &it.options);
        let keeps_entries = match (&before.allowed_namespaces, &after.allowed_namespaces) {
            (Some(had), Some(has)) => has.keeps_all_of(had),
            (had, has) => had.is_none() && has.is_none(),
        };
        keeps_entries
            && !self.changes_labels
            && (after.namespace_selector.is_none()
                || after.selector_text() == before.selector_text())
    }
}

/// The route that suffers `loss`, and what it is left without.
fn detached_by<'a>(
    loss: &Loss<'a>,
    had: Traffic<'a>,
    has: Traffic,
) -> Option<(&'a TenantRoute<'a>, Missing)> {
    match loss.lost {
        Lost::Route { route, has_other_port: false, .. } => {
            let is_tls = loss.from.binding().speaks_tls();
            Some((route, if is_tls { Missing::HttpsListener } else { Missing::Listener }))
        }
        // The route follows to a wildcard or catch-all listener, whose certificate may not cover the name.
        Lost::Certificate(holder) if !holder.place.is_manual() && loss.to.is_some() => {
            let hostname = loss.hostname.as_ref()?;
            let mut holders = has.holders(hostname.as_str()).into_iter();
            let is_kept =
                holders.any(|it| it.place.is_manual() || it.namespace == holder.namespace);
            let route = had.first_route(loss.from, hostname, true).filter(|_| !is_kept)?;
            Some((route, Missing::Certificate))
        }
        _ => None,
    }
}
