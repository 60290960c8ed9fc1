//! What the planner reads of an HTTPRoute or a GRPCRoute.

use serde::Deserialize;
use serde_json::Value;

use crate::{
    cluster::{Cluster, LookupError},
    condition::Condition,
    hostname::Hostname,
    kind::Kind,
    metadata::Metadata,
    name::ObjectName,
    reference::Reference,
    section::Section,
};

/// The kinds that attach to an HTTPS listener.
const KINDS: [Kind; 2] = [Kind::HTTP_ROUTE, Kind::GRPC_ROUTE];

#[derive(Deserialize)]
pub(crate) struct Route {
    #[serde(skip, default = "http")]
    pub kind: Kind,
    pub metadata: Metadata,
    spec: Spec,
    status: Option<Status>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    parent_refs: Option<Vec<Reference>>,
    hostnames: Option<Vec<String>>,
    rules: Option<Vec<Rule>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    backend_refs: Option<Vec<Reference>>,
}

#[derive(Deserialize)]
struct Status {
    #[serde(default)]
    parents: Vec<ParentStatus>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ParentStatus {
    parent_ref: Reference,
    #[serde(default)]
    conditions: Vec<Condition>,
}

fn http() -> Kind {
    Kind::HTTP_ROUTE
}

impl Route {
    /// Reads an HTTPRoute.
    pub fn from_json(json: &Value) -> Option<Self> {
        Self::deserialize(json).ok()
    }

    /// Those of each kind that is installed.
    pub fn list(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        let fields = &["spec.hostnames", "spec.parentRefs", "spec.rules.backendRefs", "status"];
        let mut routes = Vec::new();
        for kind in KINDS {
            routes.extend(kind.list(cluster, fields)?.into_iter().map(|it| Self { kind, ..it }));
        }
        routes.sort_by_cached_key(Self::id);
        Ok(routes)
    }

    pub fn id(&self) -> ObjectName {
        self.metadata.id()
    }

    pub fn hostnames(&self) -> impl Iterator<Item = Hostname> {
        self.spec.hostnames.iter().flatten().filter_map(|text| text.parse().ok())
    }

    /// Whether one of its own hostnames overlaps `hostname`.
    pub fn lists(&self, hostname: &Hostname) -> bool {
        self.hostnames().any(|own| own.overlaps(hostname))
    }

    /// A route with no hostnames takes those of its listeners.
    pub fn takes(&self, hostname: &Hostname) -> bool {
        self.spec.hostnames.as_ref().is_none_or(Vec::is_empty) || self.lists(hostname)
    }

    /// How closely `section` matches the best of its hostnames, if they have any name in common.
    pub fn specificity(&self, section: Section) -> Option<usize> {
        let closest = self.hostnames().filter_map(|own| section.specificity(&own)).max();
        let takes = |text: &str| text.parse().is_ok_and(|hostname| self.takes(&hostname));
        closest.or_else(|| section.listener.hostname().is_none_or(takes).then_some(0))
    }

    /// A route that only redirects has none.
    pub fn backends(&self) -> impl Iterator<Item = &Reference> {
        self.spec.rules.iter().flatten().flat_map(|rule| rule.backend_refs.iter().flatten())
    }

    pub fn parent_refs(&self) -> &[Reference] {
        self.spec.parent_refs.as_deref().unwrap_or_default()
    }

    /// Those of its `parentRefs` that name a `kind`, each with the object that it names.
    pub fn parents_of(&self, kind: Kind) -> impl Iterator<Item = (&Reference, ObjectName)> {
        let home = &self.metadata.namespace;
        self.parent_refs().iter().filter_map(move |it| Some((it, it.parent(kind, home)?)))
    }

    /// Whether `parent`, one of its own, names the object that has `section`.
    pub fn names(&self, parent: &Reference, section: Section) -> bool {
        parent.parent(section.kind, &self.metadata.namespace).as_ref() == Some(section.parent)
    }

    /// Whether it also names that very listener, or none.
    pub fn selects(&self, parent: &Reference, section: Section) -> bool {
        self.names(parent, section) && parent.selects(section.listener)
    }

    /// What the Gateway's controller says about its attachment to `section`.
    pub fn conditions(&self, section: Section) -> Vec<&Condition> {
        (self.status.iter().flat_map(|status| &status.parents))
            .filter(|status| self.selects(&status.parent_ref, section))
            .flat_map(|status| &status.conditions)
            .collect()
    }
}
