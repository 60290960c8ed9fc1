//! The listeners that a Service's route could attach to, and the one that it does.

use super::request::{Defaults, RouteRequest};
use crate::{
    config::{Layers, Options, Settings},
    diagnostic::Finding,
    k8s::{
        Cluster, Gateway, Hostname, Kind, Listener, ListenerId, ListenerSet, LookupError,
        Namespaces, RouteSpec, Section, Stored, most_specific,
    },
    plan::{ListenerSets, Plan, load_options},
};

/// One Gateway with its ListenerSets, as it is stored and as it is planned.
pub(super) struct ListenerView<'a> {
    pub gateway: &'a Gateway,
    pub plan: &'a Plan,
    pub options: Options,
    pub namespaces: Namespaces,
    pub sets: ListenerSets,
    default_section: &'a str,
}

/// Where a route attaches.
pub(super) struct Attachment {
    /// The planned one first. Another follows for as long as that is not stored.
    pub parents: Vec<ListenerId>,
    /// Whether the first is a listener that takes the route.
    pub is_attached: bool,
    /// That listener's hostname, if it is only a part of the route's wildcard.
    pub narrowed: Option<Hostname>,
}

impl<'a> ListenerView<'a> {
    pub fn new(
        gateway: &'a Gateway,
        plan: &'a Plan,
        settings: &Settings,
        defaults: &'a Defaults,
        cluster: &dyn Cluster,
    ) -> Result<Self, LookupError> {
        let failed = |finding: Finding| LookupError::Failed(finding.to_string());
        let layers = Layers::read(settings, gateway).map_err(Finding::from).map_err(failed)?;
        Ok(Self {
            gateway,
            plan,
            options: load_options(&layers, gateway, cluster, &mut Vec::new()).map_err(failed)?,
            namespaces: Namespaces::list(cluster)?,
            sets: ListenerSets::load(gateway, [], cluster, &mut Vec::new()).map_err(failed)?,
            default_section: &defaults.section,
        })
    }

    /// In the order of their precedence, once the plan is carried out.
    pub fn planned(&self) -> impl Iterator<Item = Section<'_>> {
        let listeners = self.plan.listeners.as_ref().unwrap_or(&self.gateway.listeners);
        let sets = self.plan.sets.iter().chain(&self.plan.by_hand).flat_map(ListenerSet::sections);
        Section::all(Kind::GATEWAY, &self.gateway.id, listeners).chain(sets)
    }

    /// Whether it is on the port of the managed listeners or on that of the default one. Any other
    /// may be for another audience, which a Service must ask for by name.
    pub fn is_public(&self, listener: &Listener) -> bool {
        let port = listener.binding().port;
        port == self.options.port
            || self
                .gateway
                .manual()
                .any(|it| it.name() == self.default_section && it.binding().port == port)
    }

    /// For a Service in `namespace`, whose route is `found` so far.
    pub fn attach(
        &self,
        namespace: &str,
        request: &RouteRequest,
        found: Option<&Stored>,
    ) -> Attachment {
        let home = self.gateway.namespace();
        let fallback = request.section.as_deref().unwrap_or(self.default_section);
        let is_default = |it: Section| it.is_on_gateway() && it.listener.name() == fallback;
        let is_candidate = |it: &Section| match &request.section {
            _ if ![home, namespace].contains(&it.parent.namespace()) => false,
            Some(name) => it.listener.name() == name,
            None => it.listener.binding().protocol == "HTTPS" && self.is_public(it.listener),
        };
        let serving =
            most_specific(self.planned().filter(is_candidate), &request.hostname, is_default);
        let planned = serving.or_else(|| self.planned().find(|&it| is_default(it)));
        let parent = planned.map_or_else(
            || ListenerId {
                kind: Kind::GATEWAY,
                parent: self.gateway.id.clone(),
                name: fallback.into(),
            },
            Section::id,
        );

        // What serves the route now goes on doing so, until the planned listener has taken over.
        let stored = self.gateway.sections().chain(self.sets.sections());
        let current = most_specific(stored.filter(is_candidate), &request.hostname, is_default);
        let had = found.map(Stored::typed_spec::<RouteSpec>).unwrap_or_default();
        let current = current.map(Section::id);
        let current =
            current.filter(|it| *it != parent && had.parent_refs().contains(&it.parent_ref()));

        let own = planned.and_then(|it| it.listener.hostname()?.parse::<Hostname>().ok());
        let admits = |it: Section| it.admits(Kind::HTTP_ROUTE, home, &self.namespaces).is_ok();
        Attachment {
            parents: [parent].into_iter().chain(current).collect(),
            is_attached: planned.is_some_and(admits)
                && own.as_ref().is_none_or(|own| own.overlaps(&request.hostname)),
            narrowed: own.filter(|own| own.falls_under(request.hostname.as_str())),
        }
    }
}
