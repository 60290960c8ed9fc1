//! The test that keeps a Service's route attached while its hostname changes listeners.
//!
//! Such a route names one listener, and only the companion changes it. So the plan says which listener
//! the route must name next, and the hostname goes there once the stored route does.

use super::state::State;
use crate::{
    diagnostic::Refusal,
    plan::{claims::Claim, ownership::ServingListener},
};

impl State<'_> {
    /// Call it after [`Self::check_routes_follow`], which finds the routes that cannot follow at all.
    pub(super) fn check_service_routes_name(
        &self,
        claim: &Claim,
        to: &ServingListener,
    ) -> Result<(), Refusal> {
        let section = to.section(&self.inputs.gateway.id);
        let mut next_parents = self.next_parents.borrow_mut();
        let mut awaited = None;
        for route in self.routes_taken(claim, to) {
            if !route.is_generated || self.table.takes(to, route).is_err() {
                continue;
            }
            let parents = next_parents.entry(route.route.id()).or_default();
            if !parents.contains(&section.id()) {
                parents.push(section.id());
            }
            if !self.table.attaches(to, route) && !claim.gives_up(route) {
                awaited.get_or_insert_with(|| route.route.id());
            }
        }
        awaited.map_or(Ok(()), |route| Err(Refusal::AwaitsServiceRoute(route)))
    }
}
