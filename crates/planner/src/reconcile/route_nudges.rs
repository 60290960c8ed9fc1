//! The routes that lack the parents which the policy would give them.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{
    check::attach,
    config::Settings,
    k8s::{
        Cluster, Gateway, Hostname, LookupError, ObjectName, PREFIX, ParentRefs, Route, RouteId,
        annotation::PARENT_REFS,
    },
    plan::Following,
};

/// An empty patch of a route, which has the policy attach it.
#[derive(Clone, Debug, PartialEq)]
pub struct RouteNudge {
    /// The route.
    pub route: RouteId,
    gateway: ObjectName,
    /// Those that it should bring.
    parents: ParentRefs,
    /// The route's hostnames, if it gains a parent.
    pub(super) awaiting: BTreeSet<Hostname>,
    /// It loses no parent.
    pub(super) only_adds: bool,
}

impl RouteNudge {
    /// Those that the routes of `gateway` are due.
    pub(super) fn all(
        gateway: &Gateway,
        settings: &Settings,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Self>, LookupError> {
        let (id, routes) = (&gateway.id, Route::list(cluster)?);
        let is_concerned = |route: &&Route| {
            let parents = route.parent_refs();
            parents.replacement(id).is_some()
                || (Following::applies_to(route) && parents.gateways().contains(id))
        };
        let routes: Vec<_> = routes.iter().filter(is_concerned).collect();
        if routes.is_empty() {
            return Ok(Vec::new());
        }
        let due = attach(&routes, gateway, settings, cluster)
            .map_err(|finding| LookupError::Failed(finding.sentence()))?;
        let nudge = |(route, parents): (&Route, ParentRefs)| {
            let stored = route.parent_refs();
            let gains = parents.all.iter().any(|it| !stored.all.contains(it));
            (stored.replacement(id) != parents.replacement(id)).then(|| Self {
                route: route.typed_id(),
                gateway: id.clone(),
                awaiting: route.spec.hostnames().filter(|_| gains).collect(),
                only_adds: stored.all.iter().all(|it| parents.all.contains(it)),
                parents,
            })
        };
        Ok(routes.into_iter().zip(due).filter_map(nudge).collect())
    }

    /// Whether the `stored` route, as in the answer to the nudge, has its parents.
    pub fn is_done_in(&self, stored: &Value) -> bool {
        Route::from_json(self.route.kind, stored).is_some_and(|route| {
            route.parent_refs().replacement(&self.gateway)
                == self.parents.replacement(&self.gateway)
        })
    }

    /// What the policy would change, as a merge patch.
    pub fn patch(&self) -> Value {
        json!({
            "metadata": { "annotations": { [PREFIX, PARENT_REFS].concat(): self.parents.annotation() } },
            "spec": { "parentRefs": self.parents.all },
        })
    }
}
