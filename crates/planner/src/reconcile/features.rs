//! What the companion does only when a flag asks for it.

use super::{
    certificates::CertificatePlan,
    plan::ReconcilePlan,
    policy::Policy,
    services::{Defaults, Routing},
    settled::Settled,
};
use crate::k8s::{Cluster, Gateway, LookupError};

/// The optional parts of a pass.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// `None` if Services get no routes.
    pub services: Option<Defaults>,
    /// Whether routes and Services that name an issuer get Certificates.
    pub certificates: bool,
}

impl Features {
    /// What follows from `plan` for Services, and then for whatever names an issuer. Each is `None`
    /// if it is turned off.
    ///
    /// # Errors
    /// If `cluster` cannot list something.
    pub fn plan(
        &self,
        plan: &ReconcilePlan,
        gateway: Option<&Gateway>,
        policy: &Policy,
        cluster: &impl Cluster,
    ) -> Result<(Option<Routing>, Option<CertificatePlan>), LookupError> {
        let route = |defaults| Routing::of(plan, gateway, policy, defaults, cluster);
        let routing = self.services.as_ref().map(route).transpose()?;
        let request = || CertificatePlan::of((plan, routing.as_ref()), gateway, policy, cluster);
        let certificates = self.certificates.then(request).transpose()?;
        Ok((routing, certificates))
    }

    /// What the pass after `plan` can leave out. Nothing if either part is on, since a Service or a
    /// route may use the listener of any namespace.
    ///
    /// # Errors
    /// If `cluster` cannot list something.
    pub fn settled(
        &self,
        plan: &ReconcilePlan,
        gateway: Option<&Gateway>,
        cluster: &impl Cluster,
    ) -> Result<Settled, LookupError> {
        if self.services.is_some() || self.certificates {
            return Ok(Settled::default());
        }
        plan.settled(gateway, cluster)
    }
}
