//! What the companion does only when a flag asks for it.

use gateway_cert_planner::reconcile::Defaults;

#[derive(Default)]
pub struct Features {
    /// `None` if Services get no routes.
    pub services: Option<Defaults>,
    /// Whether routes and Services that name an issuer get Certificates.
    pub certificates: bool,
}
