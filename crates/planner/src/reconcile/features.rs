//! What the companion does only when a flag asks for it.

use super::{
    certificates::CertificatePlan,
    plan::ReconcilePlan,
    policy::Policy,
    services::{Defaults, Routing},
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
}
