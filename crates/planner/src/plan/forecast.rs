//! How the claims on a stored Gateway will stand once every Certificate is issued.

use super::{
    accepted::Accepted,
    grace::{Grace, Release},
    inputs::{PlanInputs, PlanRequest},
    outcome::ownership_of,
    ownership::Ownership,
    pipeline::evaluate,
    stored::StoredState,
};
use crate::{
    config::{Layers, Settings},
    diagnostic::Finding,
    k8s::{Certificate, Cluster, Gateway, Kind, Listener, ListenerSet, Namespaces, Route, Section},
};

/// A Certificate that waits for its issuer counts here, or two would be issued for one listener.
pub(crate) struct Forecast<'a> {
    pub inputs: PlanInputs<'a>,
    /// The Gateway's own.
    pub listeners: Vec<Listener>,
    pub sets: Vec<ListenerSet>,
    pub accepted: Vec<Accepted>,
    /// Those about Certificates.
    pub findings: Vec<Finding>,
}

impl<'a> Forecast<'a> {
    /// # Errors
    /// The finding for a list that failed.
    pub fn load(
        gateway: &'a Gateway,
        settings: &Settings,
        release: &'a Release,
        tenants: &[&str],
        cluster: &'a dyn Cluster,
    ) -> Result<Self, Finding> {
        Self::inputs(gateway, settings, release, tenants, cluster).map(Self::of)
    }

    /// The same as it would be with `certificate` stored.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn load_with(
        gateway: &'a Gateway,
        settings: &Settings,
        release: &'a Release,
        certificate: &Certificate,
        cluster: &'a dyn Cluster,
    ) -> Result<Self, Finding> {
        let tenants = [certificate.id.namespace()];
        let mut inputs = Self::inputs(gateway, settings, release, &tenants, cluster)?;
        inputs.add_certificates([certificate.clone().once_issued()].into_iter());
        Ok(Self::of(inputs))
    }

    /// The same as it would be with `route` stored, as far as a Secret of its own goes.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn load_with_route(
        gateway: &'a Gateway,
        settings: &Settings,
        route: &Route,
        cluster: &'a dyn Cluster,
    ) -> Result<Self, Finding> {
        let (tenants, id) = ([route.metadata.namespace.as_str()], route.typed_id().claimant());
        let mut inputs = Self::inputs(gateway, settings, Release::NOTHING, &tenants, cluster)?;
        inputs.certificates.retain(|stored| stored.id != id);
        if let Some(claimant) = Certificate::of_route(route, &[gateway.id.clone()].into()) {
            inputs.add_certificates([claimant.once_issued()].into_iter());
        }
        Ok(Self::of(inputs))
    }

    fn inputs(
        gateway: &'a Gateway,
        settings: &Settings,
        release: &'a Release,
        tenants: &[&str],
        cluster: &'a dyn Cluster,
    ) -> Result<PlanInputs<'a>, Finding> {
        let grace = Grace { period: settings.grace_period, release };
        let request = PlanRequest { gateway, before: gateway, grace, cluster };
        let mut inputs =
            request.load_stored(&Layers::read(settings, gateway)?, settings, tenants)?;
        inputs.certificates =
            inputs.certificates.into_iter().map(Certificate::once_issued).collect();
        Ok(inputs)
    }

    /// The same with more Certificates, in the namespaces that it has or was loaded for.
    pub fn with(mut self, more: Vec<Certificate>) -> Self {
        if more.is_empty() {
            return self;
        }
        self.inputs.add_certificates(more.into_iter().map(Certificate::once_issued));
        Self::of(self.inputs)
    }

    /// The same with these in place of all its Certificates.
    pub fn with_only(mut self, certificates: Vec<Certificate>) -> Self {
        self.inputs.certificates = certificates;
        Self::of(self.inputs)
    }

    pub fn table(&self) -> Ownership<'_> {
        ownership_of(&self.inputs.gateway.id, &self.listeners, &self.sets, &self.accepted)
    }

    /// The same, and after those the stored listeners that no claim backs. They serve until the
    /// Gateway is written, and their Certificates may be back by then.
    pub fn table_with_stored(&self) -> Ownership<'_> {
        self.table_with_sets(|_| true)
    }

    /// The same without the listeners that the companion has yet to write into ListenerSets.
    pub fn table_with_stored_sets_only(&self) -> Ownership<'_> {
        self.table_with_sets(|set| set.certificate.is_none())
    }

    /// With every stored ListenerSet, after the planned ones that `is_included` picks.
    fn table_with_sets(&self, is_included: fn(&&ListenerSet) -> bool) -> Ownership<'_> {
        let PlanInputs { gateway, sets, .. } = &self.inputs;
        let leaving = gateway.managed().filter(|it| !self.listeners.contains(it));
        let listeners: Vec<_> = self.listeners.iter().chain(leaving).cloned().collect();
        let written = sets.attached.iter().filter(|set| set.certificate.is_some());
        let sets = self.sets.iter().filter(is_included).chain(written);
        ownership_of(&gateway.id, &listeners, sets, &self.accepted)
    }

    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        let on_gateway = Section::all(Kind::GATEWAY, &self.inputs.gateway.id, &self.listeners);
        on_gateway.chain(self.sets.iter().flat_map(ListenerSet::sections))
    }

    /// The labels that its listeners' `allowedRoutes` select by.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn labels(&self, cluster: &dyn Cluster) -> Result<Namespaces, Finding> {
        Namespaces::list_for(self.sections().map(|it| it.listener.route_namespaces()), cluster)
            .map_err(|error| Finding::Unlisted { kind: Kind::NAMESPACE, error })
    }

    fn of(inputs: PlanInputs<'a>) -> Self {
        let (managed, findings) = evaluate(&inputs, &StoredState::of(&inputs));
        let listeners = managed.listeners(inputs.gateway, inputs.before);
        let sets = managed.sets.into_iter().chain(inputs.sets.by_hand().cloned()).collect();
        Self { inputs, listeners, sets, accepted: managed.accepted, findings }
    }
}
