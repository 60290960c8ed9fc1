//! Where one plan sends the requests for each hostname.

use crate::{
    config::Options,
    k8s::{Gateway, Hostname, Listener, ListenerSet, Namespaces, Route},
    plan::{Ownership, Plan, ServingListener, TenantRoute, ownership_of},
};

/// A Gateway with its plan.
#[derive(Clone, Copy)]
pub(super) struct Planned<'a> {
    pub gateway: &'a Gateway,
    pub plan: &'a Plan,
    pub options: &'a Options,
}

pub(super) struct Traffic<'a> {
    pub planned: Planned<'a>,
    table: Ownership<'a>,
    labels: &'a Namespaces,
}

/// How a route gets a hostname's requests, from worse to better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scheme {
    Http,
    Https,
}

impl<'a> Planned<'a> {
    pub fn on_gateway(self) -> &'a [Listener] {
        self.plan.listeners.as_ref().unwrap_or(&self.gateway.listeners)
    }

    pub fn sets(self) -> impl Iterator<Item = &'a ListenerSet> {
        self.plan.sets.iter().chain(&self.plan.by_hand)
    }

    pub fn listeners(self) -> impl Iterator<Item = &'a Listener> {
        self.on_gateway().iter().chain(self.sets().flat_map(|set| &set.listeners))
    }
}

impl<'a> Traffic<'a> {
    /// `on_gateway` are those of the Gateway's planned listeners that count.
    pub fn new(planned: Planned<'a>, on_gateway: &[Listener], labels: &'a Namespaces) -> Self {
        let table =
            ownership_of(&planned.gateway.id, on_gateway, planned.sets(), &planned.plan.accepted);
        Self { planned, table: table.with_routes([], labels), labels }
    }

    /// The listeners that serve `hostname`, or else a name that no listener has.
    pub fn receivers(&self, hostname: Option<&Hostname>) -> Vec<&ServingListener> {
        let mut receivers = self.table.receivers(hostname);
        receivers.retain(|it| match hostname {
            Some(hostname) => self.table.can_serve(it, hostname),
            None => !it.listener.is_shared(),
        });
        receivers
    }

    /// The best way in which `route` gets requests from `receivers`.
    pub fn scheme(&self, route: &Route, receivers: &[&ServingListener]) -> Option<Scheme> {
        let gateway = &self.planned.gateway.id;
        let generated = TenantRoute::of(route, gateway).filter(|it| it.is_generated);
        let takes = |listener: &&&ServingListener| match &generated {
            Some(route) => self.has_consent(route) && self.table.takes(listener, route).is_ok(),
            None => route.attaches(listener.section(gateway), self.labels).is_ok(),
        };
        let scheme = |it: &&ServingListener| {
            if it.listener.binding().speaks_tls() { Scheme::Https } else { Scheme::Http }
        };
        receivers.iter().filter(takes).map(scheme).max()
    }

    /// The companion deletes the route of a Service that has lost its consent.
    fn has_consent(&self, TenantRoute { route, namespace, .. }: &TenantRoute) -> bool {
        let Planned { gateway, options, .. } = self.planned;
        let is_given = |hostname| options.consent_to_keep(gateway, namespace, &hostname).is_given();
        route.spec.hostnames().all(is_given)
            || (options.allowed_namespaces.is_none() && route.is_adopted())
    }
}
