//! What the planner reads of an HTTPRoute, a GRPCRoute or a TLSRoute.

use serde::{Deserialize, Serialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    annotation::PARENT_REFS,
    cluster::{Cluster, LookupError, Within},
    condition::Condition,
    hostname::Hostname,
    json_peek,
    kind::Kind,
    labels::{ADOPTED_ANNOTATION, SECRET_LABEL, SERVICE_ANNOTATION},
    lenient,
    metadata::Metadata,
    name::ObjectName,
    namespace::Namespaces,
    parent_refs::ParentRefs,
    reference::Reference,
    route_rule::Rule,
    section::{NotAttached, Section},
    selector::LabelSelector,
};

/// The kinds that attach to an HTTPS listener.
pub(crate) const ROUTE_KINDS: [Kind; 2] = [Kind::HTTP_ROUTE, Kind::GRPC_ROUTE];
/// cert-manager's label on the route of an HTTP-01 challenge.
pub(crate) const SOLVER_LABEL: &str = "acme.cert-manager.io/http01-solver";
const ADMISSION_FIELDS: &[&str] = &[
    "spec.hostnames",
    "spec.parentRefs",
    "spec.rules.backendRefs",
    "spec.rules.filters.requestRedirect",
];

#[derive(Clone, Deserialize)]
pub(crate) struct Route {
    #[serde(skip, default = "http")]
    pub kind: Kind,
    pub metadata: Metadata,
    pub spec: RouteSpec,
    status: Option<Status>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RouteSpec {
    parent_refs: Option<Vec<Reference>>,
    hostnames: Option<Vec<String>>,
    rules: Option<Vec<Rule>>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
struct Status {
    #[serde(default)]
    parents: Vec<ParentStatus>,
}

#[derive(Clone, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct ParentStatus {
    parent_ref: Reference,
    #[serde(default)]
    conditions: Vec<Condition>,
}

impl ParentStatus {
    /// Envoy Gateway never removes the status for a parent that the route no longer has.
    fn is_for_any(&self, parents: &[Reference], home: &str) -> bool {
        parents.iter().any(|parent| parent.is_same_parent(&self.parent_ref, home))
    }
}

/// Names a route of any kind.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub struct RouteId {
    pub kind: Kind,
    pub id: ObjectName,
}

/// The `status` of `route` with only its conditions `Accepted`, or `None` if no parent refuses it.
pub fn trim_route_status(route: &Value, status: &Value) -> Option<Value> {
    let mut status: Status = lenient::parse(status);
    let home = route.pointer("/metadata/namespace").and_then(Value::as_str).unwrap_or_default();
    let parents: Vec<_> = route.pointer("/spec/parentRefs").map(lenient::parse).unwrap_or_default();
    status.parents.retain(|parent| parent.is_for_any(&parents, home));
    for ParentStatus { conditions, .. } in &mut status.parents {
        conditions.retain(|condition| condition.r#type == "Accepted");
        for condition in conditions {
            condition.observed_generation = None;
        }
    }
    let mut conditions = status.parents.iter().flat_map(|parent| &parent.conditions);
    conditions.any(|it| it.is("Accepted", "False")).then(|| json!(status))
}

fn http() -> Kind {
    Kind::HTTP_ROUTE
}

impl Route {
    pub fn from_json(kind: Kind, json: &Value) -> Option<Self> {
        Some(Self { kind, ..serde_json::from_str(&json.to_string()).ok()? })
    }

    /// Those of each kind that is installed, with their status, in order of name.
    pub fn list(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        let mut routes = Vec::new();
        for kind in ROUTE_KINDS {
            routes.extend(Self::select(kind, &["spec", "status"], cluster)?);
        }
        routes.sort_by_cached_key(Self::id);
        Ok(routes)
    }

    /// The same if a data plane may have refused any. Most of the time none has, and none is decoded.
    pub fn list_if_any_refused(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        for kind in ROUTE_KINDS {
            let may_be_refused = |json: &str| json.contains(r#""False""#);
            if !kind.list_where::<IgnoredAny>(cluster, &["status"], &may_be_refused)?.is_empty() {
                return Self::list(cluster);
            }
        }
        Ok(Vec::new())
    }

    /// The TLSRoutes, with their status.
    pub fn list_tls(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        Self::select(Kind::TLS_ROUTE, &["spec", "status"], cluster)
    }

    /// Those of one `kind`, with no more than admission reads.
    pub fn list_kind(kind: Kind, cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        Self::select(kind, ADMISSION_FIELDS, cluster)
    }

    /// Those of one `kind` that have the label for a Secret of their own.
    pub fn list_with_own_secret(
        kind: Kind,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Self>, LookupError> {
        let read = |json: &str| {
            let is_in_scope = cluster.scope().contains(&json_peek::namespace(json));
            Some(Self { kind, ..is_in_scope.then(|| serde_json::from_str(json).ok())?? })
        };
        let selector = LabelSelector::having(SECRET_LABEL);
        match kind.select(cluster, (Within::Cluster, Some(&selector)), ADMISSION_FIELDS, read) {
            Err(LookupError::NotInstalled) => Ok(Vec::new()),
            listed => listed,
        }
    }

    /// The HTTPRoutes in `namespace` that the companion did not write.
    pub fn list_by_hand(namespace: &str, cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        let (within, selector) = (Within::Namespace(namespace), LabelSelector::not_ours());
        Kind::HTTP_ROUTE.find(cluster, (within, Some(&selector)), ADMISSION_FIELDS)
    }

    fn select(
        kind: Kind,
        fields: &[&str],
        cluster: &dyn Cluster,
    ) -> Result<Vec<Self>, LookupError> {
        Ok(kind.list(cluster, fields)?.into_iter().map(|it| Self { kind, ..it }).collect())
    }

    pub fn typed_id(&self) -> RouteId {
        RouteId { kind: self.kind, id: self.id() }
    }

    pub fn is_acme_challenge(&self) -> bool {
        self.metadata.label(SOLVER_LABEL) == Some("true")
    }

    /// The name of the Secret with which it claims its hostnames, as it is written.
    pub fn own_secret(&self) -> Option<&str> {
        let may_claim = self.kind != Kind::TLS_ROUTE
            && !self.metadata.is_terminating()
            && !self.is_acme_challenge();
        self.metadata.label(SECRET_LABEL).filter(|_| may_claim)
    }

    /// Whether its rules bear the label of a challenge out. Anyone can put it on a route.
    pub fn answers_only_challenges(&self) -> bool {
        let rules = self.spec.rules.as_deref().unwrap_or_default();
        self.is_acme_challenge()
            && !rules.is_empty()
            && rules.iter().all(Rule::matches_only_challenges)
    }

    /// Whether it has a rule, and each answers with a redirect.
    pub fn only_redirects(&self) -> bool {
        self.spec
            .rules
            .as_ref()
            .is_some_and(|all| !all.is_empty() && all.iter().all(Rule::redirects))
    }

    /// Whether it keeps its hostnames from other namespaces and from new listeners. A fixed answer
    /// such as a 403 does, as much as a backend. A plain redirect to HTTPS only leads to another route.
    pub fn holds_hostnames(&self) -> bool {
        let rules = self.spec.rules.as_deref().unwrap_or_default();
        rules.is_empty() || !rules.iter().all(Rule::redirects_to_https)
    }

    /// Whether it is marked as the route that the companion writes for a Service.
    pub fn is_for_service(&self) -> bool {
        self.metadata.written_for(SERVICE_ANNOTATION).is_some()
    }

    /// Whether the companion took it over from httproute-controller, with no consent.
    pub fn is_adopted(&self) -> bool {
        self.metadata.annotations.get(ADOPTED_ANNOTATION).is_some()
    }

    pub fn id(&self) -> ObjectName {
        self.metadata.id()
    }

    /// Whether one of its own hostnames overlaps `hostname`.
    pub fn lists(&self, hostname: &Hostname) -> bool {
        self.spec.hostnames().any(|own| own.overlaps(hostname))
    }

    /// A route with no hostnames takes those of its listeners.
    pub fn takes(&self, hostname: &Hostname) -> bool {
        self.takes_any() || self.lists(hostname)
    }

    fn takes_any(&self) -> bool {
        self.spec.hostnames.as_ref().is_none_or(Vec::is_empty)
    }

    /// Whether it takes hostnames that it does not spell out.
    pub fn has_wildcard(&self) -> bool {
        self.takes_any() || self.spec.hostnames().any(|it| it.is_wildcard())
    }

    /// Whether a listener's `hostname`, or its lack of one, is among those.
    pub fn inherits(&self, hostname: Option<&Hostname>) -> bool {
        let is_below =
            |it: &Hostname| self.spec.hostnames().any(|own| it.falls_under(own.as_str()));
        self.takes_any() || hostname.is_some_and(is_below)
    }

    /// Whether it answers some request to `section` with a redirect to that same URL. That needs
    /// its matches, which [`Self::list_kind`] leaves out.
    pub fn loops_on(&self, section: Section) -> bool {
        let binding = section.listener.binding();
        let is_listed = |hostname: &Hostname| self.spec.hostnames().any(|own| own == *hostname);
        let loops = |rule: &Rule| rule.redirects_to_itself(binding.port, is_listed);
        binding.protocol == "HTTPS" && self.spec.rules.iter().flatten().any(loops)
    }

    /// How closely `section` matches the best of its hostnames, if they have any name in common.
    pub fn specificity(&self, section: Section) -> Option<usize> {
        let closest = self.spec.hostnames().filter_map(|own| section.specificity(&own)).max();
        let takes = |text: &str| text.parse().is_ok_and(|hostname| self.takes(&hostname));
        closest.or_else(|| section.listener.hostname().is_none_or(takes).then_some(0))
    }

    /// Those of its `parentRefs` that name a `kind`, each with the object that it names.
    pub fn parents_of(&self, kind: Kind) -> impl Iterator<Item = (&Reference, ObjectName)> {
        let home = &self.metadata.namespace;
        self.spec.parent_refs().iter().filter_map(move |it| Some((it, it.parent(kind, home)?)))
    }

    pub fn parent_refs(&self) -> ParentRefs {
        ParentRefs::of(&self.metadata, self.spec.parent_refs())
    }

    /// The same route with these in its `spec` and its annotation.
    pub fn with_parent_refs(&self, parents: &ParentRefs) -> Self {
        let mut route = self.clone();
        route.spec.parent_refs = Some(parents.all.clone());
        route.metadata.annotations.set_ours(PARENT_REFS, parents.annotation().as_deref());
        route
    }

    /// The Gateways that it names, and then the ListenerSets.
    pub fn parents(&self) -> impl Iterator<Item = (Kind, ObjectName)> {
        let kinds = [Kind::GATEWAY, Kind::LISTENER_SET].into_iter();
        kinds.flat_map(|kind| self.parents_of(kind).map(move |(_, id)| (kind, id)))
    }

    /// Whether its author has named a ListenerSet, and so maybe not the Gateway.
    pub fn has_written_set(&self) -> bool {
        let parents = self.parent_refs();
        self.parents_of(Kind::LISTENER_SET)
            .any(|(set, _)| parents.added().all(|added| added != set))
    }

    /// Whether it names `gateway`, or a ListenerSet that may be of that Gateway.
    pub fn may_name(&self, gateway: &ObjectName) -> bool {
        self.parents().any(|(kind, id)| kind == Kind::LISTENER_SET || id == *gateway)
    }

    /// Whether it attaches to `section` through any of its `parentRefs`. The error is the nearest miss.
    pub fn attaches(&self, section: Section, labels: &Namespaces) -> Result<(), NotAttached> {
        let mut nearest = NotAttached::OtherParent;
        for parent in self.spec.parent_refs() {
            let Err(miss) = self.attaches_through(parent, section, labels) else { return Ok(()) };
            nearest = nearest.max(miss);
        }
        Err(nearest)
    }

    /// Whether it attaches to `section` through `parent`, a `parentRef` that it has or could have.
    pub fn attaches_through(
        &self,
        parent: &Reference,
        section: Section,
        labels: &Namespaces,
    ) -> Result<(), NotAttached> {
        self.selects(parent, section)?;
        self.specificity(section).ok_or(NotAttached::OtherHostnames)?;
        section.admits(self.kind, &self.metadata.namespace, labels)
    }

    /// Whether `parent` names that very listener, or all of the object that has it.
    pub fn selects(&self, parent: &Reference, section: Section) -> Result<(), NotAttached> {
        if parent.parent(section.kind, &self.metadata.namespace).as_ref() != Some(section.parent) {
            return Err(NotAttached::OtherParent);
        }
        let is_picked = parent.picks(section.listener.name(), section.listener.binding().port);
        is_picked.then_some(()).ok_or(NotAttached::OtherSection)
    }

    /// Whether one of its `parentRefs` selects `section`.
    pub fn names(&self, section: Section) -> bool {
        self.spec.parent_refs().iter().any(|parent| self.selects(parent, section).is_ok())
    }

    /// Why the data plane of `gateway` has refused it, if it has: at each parent that selects
    /// `section` or, if it has no such parent, at each that names the Gateway or the ListenerSet.
    pub fn refusal(&self, gateway: &ObjectName, section: Section) -> Option<&Condition> {
        let (home, names_section) = (&self.metadata.namespace, self.names(section));
        let is_meant = |parent: &Reference| match self.selects(parent, section) {
            Ok(()) => true,
            Err(_) if names_section => false,
            Err(miss) => {
                miss != NotAttached::OtherParent
                    || parent.parent(Kind::GATEWAY, home).as_ref() == Some(gateway)
            }
        };
        let conditions =
            self.statuses().filter(|it| is_meant(&it.parent_ref)).flat_map(|it| &it.conditions);
        let mut accepted = conditions.filter(|it| it.r#type == "Accepted");
        accepted.clone().next().filter(|_| accepted.all(|it| it.status == "False"))
    }

    /// What controllers say about it, for any parent.
    pub fn all_conditions(&self) -> Vec<&Condition> {
        self.statuses().flat_map(|it| &it.conditions).collect()
    }

    /// What the Gateway's controller says about its attachment to `section`.
    pub fn conditions(&self, section: Section) -> Vec<&Condition> {
        self.statuses()
            .filter(|status| self.selects(&status.parent_ref, section).is_ok())
            .flat_map(|status| &status.conditions)
            .collect()
    }

    fn statuses(&self) -> impl Iterator<Item = &ParentStatus> + Clone {
        let all = self.status.iter().flat_map(|status| &status.parents);
        all.filter(|status| status.is_for_any(self.spec.parent_refs(), &self.metadata.namespace))
    }
}

impl RouteSpec {
    pub fn parent_refs(&self) -> &[Reference] {
        self.parent_refs.as_deref().unwrap_or_default()
    }

    pub fn hostnames(&self) -> impl Iterator<Item = Hostname> {
        self.hostnames.iter().flatten().filter_map(|text| text.parse().ok())
    }

    /// As they are written, whether or not they are DNS names.
    pub fn written_hostnames(&self) -> &[String] {
        self.hostnames.as_deref().unwrap_or_default()
    }

    /// A route that only redirects has none.
    pub fn backends(&self) -> impl Iterator<Item = &Reference> {
        self.rules.iter().flatten().flat_map(|rule| rule.backend_refs.iter().flatten())
    }
}
