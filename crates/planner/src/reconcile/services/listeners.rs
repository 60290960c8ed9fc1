//! The listeners that a Service's route could attach to, and the one that it does.

use std::collections::HashMap;

use super::request::Defaults;
use crate::{
    config::{Layers, Options, Settings},
    diagnostic::Finding,
    k8s::{
        Cluster, Gateway, Hostname, Kind, Listener, ListenerId, LookupError, MAX_PARENTS,
        Namespaces, ObjectName, Route, RouteId, RouteSpec, Stored,
    },
    plan::{
        ListenerSets, NextParents, Ownership, Plan, Routes, ServingListener, load_options,
        ownership_of,
    },
};

/// One Gateway with its ListenerSets, as it is stored and as it is planned.
pub(super) struct ListenerView<'a> {
    pub gateway: &'a Gateway,
    pub cluster: &'a dyn Cluster,
    pub options: Options,
    pub namespaces: &'a Namespaces,
    /// Once the plan is carried out.
    pub planned: Ownership<'a>,
    /// Those that are not the routes of its Services.
    pub routes: Routes<'a>,
    planned_listeners: &'a [Listener],
    next_parents: &'a NextParents,
    stored: Ownership<'a>,
    default_section: &'a str,
    /// The Service that gets the requests for each hostname on each listener.
    receivers: HashMap<(Hostname, ListenerId), ObjectName>,
}

/// Where a route attaches.
pub(super) struct RouteParents {
    /// The planned one first. Another follows for as long as that is not stored.
    pub listeners: Vec<ListenerId>,
    /// The listeners that get its hostname only once it names them.
    next_parents: Vec<ListenerId>,
    /// The first, if there is such a listener and it shares a hostname with the route.
    pub listener: Option<ServingListener>,
    /// Whether that listener takes the route.
    pub is_attached: bool,
}

impl RouteParents {
    /// Whether the listener is that namespace's own for exactly `hostname`.
    pub fn is_listener_of(&self, namespace: &str, hostname: &Hostname) -> bool {
        self.listener
            .as_ref()
            .is_some_and(|it| it.namespace == namespace && it.hostname() == Some(hostname.as_str()))
    }

    /// All that the route must name, the newest first, as far as a route has room.
    pub fn parent_refs(&self) -> Vec<ListenerId> {
        let next = self.next_parents.iter().filter(|it| !self.listeners.contains(it));
        next.take(MAX_PARENTS - self.listeners.len()).chain(&self.listeners).cloned().collect()
    }
}

impl<'a> ListenerView<'a> {
    pub fn new(
        gateway: &'a Gateway,
        plan: &'a Plan,
        (settings, defaults): (&Settings, &'a Defaults),
        (routes, labels): (&'a [Route], &'a Namespaces),
        cluster: &'a dyn Cluster,
    ) -> Result<Self, LookupError> {
        let failed = |finding: Finding| LookupError::Failed(finding.to_string());
        let layers = Layers::read(settings, gateway).map_err(Finding::from).map_err(failed)?;
        let sets = ListenerSets::load(gateway, [], cluster, &mut Vec::new()).map_err(failed)?;
        let planned_listeners = plan.listeners.as_ref().unwrap_or(&gateway.listeners);
        let planned = ownership_of(
            &gateway.id,
            planned_listeners,
            plan.sets.iter().chain(&plan.by_hand),
            &plan.accepted,
        );
        Ok(Self {
            gateway,
            cluster,
            options: load_options(&layers, gateway, gateway, cluster, &mut Vec::new())
                .map_err(failed)?,
            namespaces: labels,
            planned,
            routes: Routes::new(&gateway.id, routes, labels),
            planned_listeners,
            next_parents: &plan.next_parents,
            stored: Ownership::new(&gateway.id, &gateway.listeners, &sets.attached),
            default_section: &defaults.section,
            receivers: HashMap::new(),
        })
    }

    /// Whether it is the port of the managed listeners or that of the default one. Any other
    /// may be for another audience, which a Service must ask for by name.
    pub fn is_public(&self, port: u16) -> bool {
        let is_default =
            |it: &Listener| it.name() == self.default_section && it.binding().port == port;
        port == self.options.port || self.gateway.manual().any(is_default)
    }

    /// Gives `service` the hostname, and names any other that got it first on the same listener.
    pub fn add_service(
        &mut self,
        service: &ObjectName,
        hostname: &Hostname,
        parents: &RouteParents,
    ) -> Option<ObjectName> {
        self.planned.add_service(hostname, service.namespace());
        let key = (hostname.clone(), parents.listeners.first()?.clone());
        let first = self.receivers.entry(key).or_insert_with(|| service.clone());
        (first != service && first.namespace() == service.namespace()).then(|| first.clone())
    }

    /// For a Service in `namespace` that may name a `section`, and whose route is `found` so far.
    pub fn attach(
        &self,
        namespace: &str,
        hostname: &Hostname,
        section: Option<&str>,
        found: Option<&Stored>,
    ) -> RouteParents {
        let id = &self.gateway.id;
        let fallback = section.unwrap_or(self.default_section);
        let is_default = |it: &ServingListener| it.place.set().is_none() && it.name() == fallback;
        let is_candidate = |it: &ServingListener| match section {
            _ if !self.routes.is_open_to(it, namespace) => false,
            Some(name) => it.name() == name,
            None => it.binding().protocol == "HTTPS" && self.is_public(it.binding().port),
        };
        let named = || {
            let listener = self.planned_listeners.iter().find(|it| it.name() == fallback)?;
            let overlaps = |own: &str| own.parse().is_ok_and(|own| hostname.overlaps(&own));
            listener
                .hostname()
                .is_none_or(overlaps)
                .then(|| ServingListener::on_gateway(id, listener))
        };
        let listener =
            self.planned.most_specific(hostname, is_candidate, is_default).cloned().or_else(named);
        let parent = listener.as_ref().map_or_else(
            || ListenerId { kind: Kind::GATEWAY, parent: id.clone(), name: fallback.into() },
            |it| it.section(id).id(),
        );

        // What serves the route now goes on doing so, until the planned listener has taken over.
        let current = self
            .stored
            .most_specific(hostname, is_candidate, is_default)
            .map(|it| it.section(id).id());
        let had = found.map(Stored::typed_spec::<RouteSpec>).unwrap_or_default();
        let current =
            current.filter(|it| *it != parent && had.parent_refs().contains(&it.parent_ref()));
        let next_parents = found.and_then(|route| {
            self.next_parents.get(&RouteId { kind: Kind::HTTP_ROUTE, id: route.metadata.id() })
        });
        RouteParents {
            listeners: [parent].into_iter().chain(current).collect(),
            next_parents: next_parents.cloned().unwrap_or_default(),
            is_attached: listener.as_ref().is_some_and(|it| self.routes.admits(it, id.namespace())),
            listener,
        }
    }
}
