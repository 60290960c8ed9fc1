//! Gathers what decides the claims on one Gateway, and has them heard.

use crate::{
    certificate::Certificate,
    claim,
    cluster::Cluster,
    contest::{Award, Contest},
    finding::Finding,
    gateway::Gateway,
    history::{Attached, History},
    listener_set::ListenerSets,
    managed::Managed,
    options::{Layers, Options},
    seating,
};

pub(crate) struct Hearing<'a> {
    gateway: &'a Gateway,
    before: &'a Gateway,
    pub options: Options,
    certificates: Vec<Certificate>,
    pub sets: ListenerSets,
}

impl<'a> Hearing<'a> {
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
        let options = layers.resolve(gateway, cluster, findings)?;
        let namespaces = certificates.iter().map(|certificate| certificate.id.namespace());
        let sets = ListenerSets::of(gateway, namespaces, cluster, findings)?;
        Ok(Self { gateway, before, options, certificates, sets })
    }

    pub fn run(&self, history: &History, findings: &mut Vec<Finding>) -> Managed {
        self.contest(history, findings, |awards| {
            let (accepted, sets) = seating::seat(awards, self.gateway, &self.options, &self.sets);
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
        then: impl FnOnce(&[Award]) -> T,
    ) -> T {
        let Self { gateway, before, options, certificates, sets } = self;
        let attached = Attached::of(sets, options.port);
        let claimants = claim::claimants(certificates, gateway, options, history, findings);
        let claims = claim::in_order(&claimants, history, &attached);
        then(
            &Contest::new(gateway, before, options, sets, history, &attached).run(claims, findings),
        )
    }
}
