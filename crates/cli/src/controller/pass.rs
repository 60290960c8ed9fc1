//! All that the planner asks of one pass over one Gateway.

use std::time::SystemTime;

use anyhow::Result;
use gateway_cert_planner::{
    Gateway, ObjectName,
    reconcile::{Defaults, Edit, GracePeriods, ReconcilePlan, Routing},
};
use tokio::task::block_in_place;

use super::cache::Snapshot;

pub struct Pass {
    pub stored: Option<Gateway>,
    pub plan: ReconcilePlan,
    /// `None` if Services get no routes.
    pub routing: Option<Routing>,
}

impl Pass {
    /// Tenants decide how long the planner takes, and the Lease and the probes cannot wait for it.
    pub fn plan(
        id: &ObjectName,
        snapshot: &Snapshot,
        defaults: Option<&Defaults>,
        (earlier, now): (&GracePeriods, SystemTime),
    ) -> Result<Self> {
        let (stored, policy) = (snapshot.gateway()?, &snapshot.policy);
        block_in_place(|| {
            let grace = earlier.continued_at(now);
            let plan = ReconcilePlan::with_grace(id, stored.as_ref(), policy, grace, snapshot)?;
            let route = |defaults| Routing::of(&plan, stored.as_ref(), policy, defaults, snapshot);
            let routing = defaults.map(route).transpose()?;
            Ok(Self { stored, plan, routing })
        })
    }

    pub fn grace(&self) -> &GracePeriods {
        self.routing.as_ref().map_or(&self.plan.grace, |routing| &routing.grace)
    }

    pub fn route_edits(&self) -> &[Edit] {
        self.routing.as_ref().map_or(&[], |routing| &routing.edits)
    }
}
