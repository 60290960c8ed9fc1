//! All that the planner asks of one pass over one Gateway.

use std::time::SystemTime;

use anyhow::Result;
use gateway_cert_planner::{
    Gateway, ObjectName,
    reconcile::{CertificatePlan, Edit, GracePeriods, Observed, ReconcilePlan, Routing, Settled},
};
use tokio::task::block_in_place;

use super::{cache::Snapshot, features::Features};

pub struct Pass {
    pub stored: Option<Gateway>,
    pub plan: ReconcilePlan,
    /// `None` if Services get no routes.
    pub routing: Option<Routing>,
    /// `None` if routes and Services get no Certificates.
    pub certificates: Option<CertificatePlan>,
    pub observed: Observed,
    /// What the next pass can leave out, if this one reports all that it has to.
    pub settled: Settled,
}

impl Pass {
    /// Tenants decide how long the planner takes, and the Lease and the probes cannot wait for it.
    pub fn plan(
        id: &ObjectName,
        (snapshot, left_out): (&Snapshot, Settled),
        features: &Features,
        (earlier, now): (&GracePeriods, SystemTime),
    ) -> Result<Self> {
        let (stored, policy) = (snapshot.gateway()?, &snapshot.policy);
        block_in_place(|| {
            let (gateway, grace) = (stored.as_ref(), earlier.continued_at(now));
            let plan = ReconcilePlan::for_pass(id, gateway, policy, (grace, left_out), snapshot)?;
            let (routing, certificates) = features.plan(&plan, gateway, policy, snapshot)?;
            let observed = Observed::list(&plan, snapshot)?;
            let settled = features.settled(&plan, gateway, snapshot)?;
            Ok(Self { stored, plan, routing, certificates, observed, settled })
        })
    }

    /// Each step adds to those of the one before.
    pub fn grace(&self) -> &GracePeriods {
        let before = self.routing.as_ref().map_or(&self.plan.grace, |routing| &routing.grace);
        self.certificates.as_ref().map_or(before, |certificates| &certificates.grace)
    }

    pub fn route_edits(&self) -> &[Edit] {
        self.routing.as_ref().map_or(&[], |routing| &routing.edits)
    }

    pub fn certificate_edits(&self) -> &[Edit] {
        self.certificates.as_ref().map_or(&[], |certificates| &certificates.edits)
    }

    /// Whether it changes and removes nothing that is stored.
    pub fn only_adds(&self) -> bool {
        let mut edits = self.route_edits().iter().chain(self.certificate_edits());
        self.plan.only_adds(self.stored.as_ref()) && edits.all(Edit::is_creation)
    }

    pub fn deletions(&self) -> impl Iterator<Item = &Edit> {
        let edits = [self.route_edits(), &self.plan.delete, self.certificate_edits()];
        edits.into_iter().flatten().filter(|edit| edit.is_deletion())
    }
}
