//! What the planner reads of an HTTPRoute or a GRPCRoute.

use serde::{Deserialize, de::IgnoredAny};

use crate::{
    cluster::{Cluster, LookupError},
    condition::Condition,
    gateway::Gateway,
    hostname::Hostname,
    kind::Kind,
    listener::Listener,
    name::ObjectName,
};

/// The kinds that attach to an HTTPS listener.
const KINDS: [Kind; 2] = [Kind::HTTP_ROUTE, Kind::GRPC_ROUTE];

#[derive(Deserialize)]
pub(crate) struct Route {
    #[serde(skip)]
    pub kind: &'static str,
    metadata: Metadata,
    spec: Spec,
    status: Option<Status>,
}

#[derive(Deserialize)]
struct Metadata {
    name: String,
    namespace: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    parent_refs: Vec<Parent>,
    hostnames: Option<Vec<String>>,
    rules: Option<Vec<Rule>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Rule {
    backend_refs: Option<Vec<IgnoredAny>>,
}

/// One of a route's `parentRefs`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Parent {
    kind: Option<String>,
    namespace: Option<String>,
    name: String,
    pub section_name: Option<String>,
    port: Option<u16>,
}

#[derive(Deserialize)]
struct Status {
    #[serde(default)]
    parents: Vec<ParentStatus>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ParentStatus {
    parent_ref: Parent,
    #[serde(default)]
    conditions: Vec<Condition>,
}

impl Route {
    /// Those of each kind that is installed.
    pub fn list(cluster: &impl Cluster) -> Result<Vec<Self>, LookupError> {
        let fields = &["spec.hostnames", "spec.parentRefs", "spec.rules.backendRefs", "status"];
        let mut routes = Vec::new();
        for kind in KINDS {
            let listed = kind.list(cluster, fields)?.into_iter();
            routes.extend(listed.map(|route| Self { kind: kind.name, ..route }));
        }
        routes.sort_by_cached_key(Self::id);
        Ok(routes)
    }

    pub fn id(&self) -> ObjectName {
        ObjectName::new(&self.metadata.namespace, &self.metadata.name)
    }

    /// Whether one of its own hostnames overlaps `hostname`.
    pub fn lists(&self, hostname: &Hostname) -> bool {
        let overlaps = |own: Hostname| {
            own == *hostname
                || hostname.falls_under(own.as_str())
                || own.falls_under(hostname.as_str())
        };
        self.spec.hostnames.iter().flatten().any(|own| own.parse().is_ok_and(overlaps))
    }

    /// A route with no hostnames takes those of its listeners.
    pub fn takes(&self, hostname: &Hostname) -> bool {
        self.spec.hostnames.as_ref().is_none_or(Vec::is_empty) || self.lists(hostname)
    }

    /// A route that only redirects has none.
    pub fn has_backend(&self) -> bool {
        let mut rules = self.spec.rules.iter().flatten();
        rules.any(|rule| rule.backend_refs.as_ref().is_some_and(|backends| !backends.is_empty()))
    }

    /// Those of its `parentRefs` that name `gateway`, each with its index.
    pub fn parents<'a>(
        &'a self,
        gateway: &'a ObjectName,
    ) -> impl Iterator<Item = (usize, &'a Parent)> {
        self.spec.parent_refs.iter().enumerate().filter(|(_, parent)| self.names(parent, gateway))
    }

    /// What the controller of `gateway` says about its attachment to `listener`.
    pub fn conditions(&self, gateway: &ObjectName, listener: &Listener) -> Vec<&Condition> {
        (self.status.iter().flat_map(|status| &status.parents))
            .filter(|status| self.names(&status.parent_ref, gateway))
            .filter(|status| status.parent_ref.selects(listener))
            .flat_map(|status| &status.conditions)
            .collect()
    }

    fn names(&self, parent: &Parent, gateway: &ObjectName) -> bool {
        let namespace = parent.namespace.as_ref().unwrap_or(&self.metadata.namespace);
        parent.kind.as_deref().is_none_or(|kind| kind == Gateway::KIND)
            && (namespace.as_str(), parent.name.as_str()) == (gateway.namespace(), gateway.name())
    }
}

impl Parent {
    pub fn selects(&self, listener: &Listener) -> bool {
        self.section_name.as_deref().is_none_or(|section| section == listener.name())
            && self.port.is_none_or(|port| port == listener.binding().port)
    }
}
