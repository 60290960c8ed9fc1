//! What the companion does only when a flag asks for it.

use super::services::Defaults;

/// The optional parts of a pass.
#[derive(Clone, Debug, Default)]
pub struct Features {
    /// `None` if Services get no routes.
    pub services: Option<Defaults>,
    /// Whether routes and Services that name an issuer get Certificates.
    pub certificates: bool,
}
