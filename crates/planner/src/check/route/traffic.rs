//! Whether a route gets the requests that it is written for, on the listeners that it attaches to.

use crate::{
    diagnostic::CheckFailure,
    k8s::{Gateway, Hostname, ListenerSet, Namespaces, Route, Section},
    plan::{Lost, Ownership, Routes, Traffic, losses},
};

/// One Gateway with its ListenerSets, as one route sees them.
pub(crate) struct Listeners<'a> {
    pub route: &'a Route,
    pub gateway: &'a Gateway,
    pub sets: &'a [ListenerSet],
    pub labels: &'a Namespaces,
}

impl<'a> Listeners<'a> {
    /// For the route of an HTTP-01 challenge, which the ACME server requests over plain HTTP.
    pub fn unreachable_challenge(&self) -> Option<CheckFailure> {
        (!self.attached().any(is_http)).then(|| CheckFailure::ChallengeUnreachable {
            gateway: self.gateway.id.clone(),
            namespace: self.route.metadata.namespace.clone(),
            http: self.http_listener(),
        })
    }

    pub fn redirect_loop(&self) -> Option<CheckFailure> {
        let listener = self.attached().find(|&it| self.route.loops_on(it))?.id();
        Some(CheckFailure::RedirectLoop { listener: listener.into(), http: self.http_listener() })
    }

    /// One for each of its hostnames that goes to a more specific listener, which does not take it.
    pub fn shadowed(&self) -> Vec<CheckFailure> {
        let id = &self.gateway.id;
        let (table, routes) = (
            Ownership::new(id, &self.gateway.listeners, self.sets),
            Routes::new(id, [self.route], self.labels),
        );
        // The Gateway as the route's author sees it: with only the listeners that the route attaches to.
        let mut attached = Ownership::new(id, [], []);
        let own = table
            .all_listeners()
            .filter(|it| self.route.attaches(it.section(id), self.labels).is_ok());
        own.for_each(|it| attached.add_listener(it.clone()));
        let [meant, actual] = [&attached, &table].map(|it| Traffic::new(it, &routes));
        let shadowed = |hostname: Hostname| {
            let lost = losses(meant, actual, Some(&hostname), false);
            let to = lost
                .iter()
                .find_map(|it| it.to.filter(|_| matches!(it.lost, Lost::Route { .. })))?;
            Some(CheckFailure::RouteShadowed { hostname, listener: to.section(id).id().into() })
        };
        self.route.spec.hostnames().filter_map(shadowed).collect()
    }

    /// The name of an HTTP listener of the Gateway that would take the route.
    pub fn http_listener(&self) -> Option<String> {
        let would_take = |it: &Section| {
            is_http(*it)
                && self.route.attaches_through(&it.id().parent_ref(), *it, self.labels).is_ok()
        };
        self.gateway.sections().find(would_take).map(|it| it.listener.name().to_owned())
    }

    pub fn sections(&self) -> impl Iterator<Item = Section<'a>> + Clone + use<'a> {
        self.gateway.sections().chain(self.sets.iter().flat_map(ListenerSet::sections))
    }

    fn attached(&self) -> impl Iterator<Item = Section<'a>> {
        self.sections().filter(|&it| self.route.attaches(it, self.labels).is_ok())
    }
}

fn is_http(section: Section) -> bool {
    section.listener.binding().protocol == "HTTP"
}
