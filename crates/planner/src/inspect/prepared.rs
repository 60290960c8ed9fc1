//! A cluster as it will be once the companion has written what a plan waits for.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    k8s::{Cluster, Kind, LookupError, Named, ObjectName, Query, ROUTE_KINDS, RouteId},
    plan::{NextParents, Plan},
    reconcile::grant_manifest,
};

pub(super) struct PreparedCluster<'a> {
    cluster: &'a dyn Cluster,
    gateway: &'a ObjectName,
    /// The Certificate and the Secret of each added grant.
    grants: BTreeSet<(ObjectName, ObjectName)>,
    next_parents: NextParents,
}

impl<'a> PreparedCluster<'a> {
    pub fn new(cluster: &'a dyn Cluster, gateway: &'a ObjectName) -> Self {
        Self { cluster, gateway, grants: BTreeSet::new(), next_parents: NextParents::new() }
    }

    /// Adds the grants, and the parents of routes, that `plan` asks for. Returns whether any is new.
    pub fn add(&mut self, plan: &Plan) -> bool {
        let mut is_changed = false;
        for (certificate, secret) in plan.awaiting_grants(self.gateway) {
            is_changed |= self.grants.insert((certificate.clone(), secret.clone()));
        }
        for (route, parents) in &plan.next_parents {
            let added = self.next_parents.entry(route.clone()).or_default();
            for parent in parents {
                if !added.contains(parent) {
                    added.push(parent.clone());
                    is_changed = true;
                }
            }
        }
        is_changed
    }

    /// `None` if the route gains no parent.
    fn with_next_parents(&self, kind: Kind, route: &str) -> Option<String> {
        let mut route: Value = serde_json::from_str(route).ok()?;
        let id = Named::deserialize(&route).ok()?.metadata.id();
        let parents = self.next_parents.get(&RouteId { kind, id })?;
        let parent_refs = route.pointer_mut("/spec/parentRefs")?.as_array_mut()?;
        parent_refs.extend(parents.iter().map(|parent| json!(parent.parent_ref())));
        Some(route.to_string())
    }
}

impl Cluster for PreparedCluster<'_> {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let kind = ROUTE_KINDS.into_iter().find(|kind| kind.name == query.kind);
        if let Some(kind) = kind.filter(|_| !self.next_parents.is_empty()) {
            return self.cluster.list(query, &mut |route| {
                visit(self.with_next_parents(kind, route).as_deref().unwrap_or(route));
            });
        }
        if query.kind == Kind::GRANT.name {
            for (certificate, secret) in &self.grants {
                visit(&grant_manifest(self.gateway, certificate, secret).to_string());
            }
        }
        self.cluster.list(query, visit)
    }
}
