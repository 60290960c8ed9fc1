//! Gathers what decides the claims on one Gateway, and has them heard.

use super::{
    attached_sets::ListenerSets,
    claims,
    managed::Managed,
    ownership::{Attached, History},
    render,
    resolve::{Placement, Resolver},
};
use crate::{
    config::{Layers, Options, Profile},
    diagnostic::{Finding, unless_forbidden},
    k8s::{Certificate, Cluster, Gateway, GatewayClass, Kind},
};

pub(crate) struct PlanInputs<'a> {
    gateway: &'a Gateway,
    before: &'a Gateway,
    pub options: Options,
    certificates: Vec<Certificate>,
    pub sets: ListenerSets,
}

impl<'a> PlanInputs<'a> {
    /// For the write of `gateway` over `before`, which `certificates` name.
    ///
    /// # Errors
    /// The finding for a list that failed.
    pub fn new(
        (gateway, before): (&'a Gateway, &'a Gateway),
        layers: &Layers,
        certificates: Vec<Certificate>,
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Finding> {
        let options = load_options(layers, gateway, cluster, findings)?;
        let namespaces = certificates.iter().map(|certificate| certificate.id.namespace());
        let sets = ListenerSets::load(gateway, namespaces, cluster, findings)?;
        Ok(Self { gateway, before, options, certificates, sets })
    }

    pub fn run(&self, history: &History, findings: &mut Vec<Finding>) -> Managed {
        self.contest(history, findings, |awards| {
            let (accepted, sets) = render::render(awards, self.gateway, &self.options, &self.sets);
            Managed::seated(accepted, sets)
        })
    }

    /// What [`Self::run`] would say, with no listener built.
    pub fn findings(&self, history: &History) -> Vec<Finding> {
        let mut findings = Vec::new();
        self.contest(history, &mut findings, |_| ());
        findings
    }

    /// The awards borrow from this call, and so are lent to `then`.
    fn contest<T>(
        &self,
        history: &History,
        findings: &mut Vec<Finding>,
        then: impl FnOnce(&[Placement]) -> T,
    ) -> T {
        let Self { gateway, before, options, certificates, sets } = self;
        let attached = Attached::of(sets, options.port);
        let claimants = claims::claimants(certificates, gateway, options, history, findings);
        let claims = claims::in_order(&claimants, history, &attached);
        then(
            &Resolver::new(gateway, before, options, sets, history, &attached)
                .run(claims, findings),
        )
    }
}

/// Asks `cluster` for the Gateway's class, unless a layer names the profile.
///
/// # Errors
/// The finding for a list that failed.
pub(crate) fn load_options(
    layers: &Layers,
    gateway: &Gateway,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Options, Finding> {
    if let Some(profile) = layers.profile() {
        return Ok(layers.over(profile));
    }
    let controller = GatewayClass::controller(&gateway.class, cluster);
    let controller = unless_forbidden(Kind::CLASS, controller, findings)?;
    Ok(layers.over(Profile::for_controller(controller.as_deref())))
}
