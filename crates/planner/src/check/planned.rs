//! A Gateway with its plan, as one side of a comparison.

use crate::{
    config::{Options, Settings},
    diagnostic::Finding,
    k8s::{Cluster, Gateway, Listener, ListenerSet, Namespaces, Route},
    plan::{Plan, Release, Routes, TenantRoute, plan_listeners},
};

pub(super) struct Planned<'a> {
    pub gateway: &'a Gateway,
    pub plan: Plan,
    pub options: Options,
    /// What the plan has seen.
    pub cluster: &'a dyn Cluster,
}

impl<'a> Planned<'a> {
    /// An empty patch of the stored `gateway`. `None` if that would be rejected.
    pub fn unedited(
        gateway: &'a Gateway,
        release: &Release,
        settings: &Settings,
        cluster: &'a dyn Cluster,
    ) -> Option<Self> {
        let (plan, options) = plan_listeners(gateway, gateway, release, settings, cluster).ok()?;
        Some(Self { gateway, plan, options, cluster })
    }

    /// `protectRoutes` is on unless it is set, for a Gateway that has tenants or listeners of ours.
    pub fn is_protected(&self) -> bool {
        self.options.protect_routes.unwrap_or_else(|| {
            self.options.has_tenants()
                || !self.plan.sets.is_empty()
                || self.on_gateway().iter().any(Listener::is_managed)
        })
    }

    /// The list that kept the claims from being evaluated.
    pub fn outage(&self) -> Option<&Finding> {
        self.plan.findings.iter().find(|finding| finding.outage().is_some())
    }

    pub fn on_gateway(&self) -> &[Listener] {
        self.plan.listeners.as_ref().unwrap_or(&self.gateway.listeners)
    }

    pub fn sets(&self) -> impl Iterator<Item = &ListenerSet> {
        self.plan.sets.iter().chain(&self.plan.by_hand)
    }

    pub fn listeners(&self) -> impl Iterator<Item = &Listener> {
        self.on_gateway().iter().chain(self.sets().flat_map(|set| &set.listeners))
    }

    /// Without those that the companion would delete, since their Services have no consent.
    pub fn routes(&self, all: &'a [Route], labels: &'a Namespaces) -> Routes<'a> {
        let gateway = self.gateway;
        let stays = |route: &&Route| {
            let TenantRoute { namespace, is_generated, .. } = TenantRoute::of(route, &gateway.id);
            !is_generated || self.options.keeps_service_route(gateway, &namespace, route)
        };
        Routes::new(&gateway.id, all.iter().filter(stays), labels)
    }
}
