//! What the policy's settings, a Gateway's annotations and its implementation's profile ask for, and
//! what a route's annotations do.

mod allowed_issuers;
mod allowed_namespaces;
mod allowed_routes;
mod certificate_template;
mod check_mode;
mod choice;
mod detach_routes;
mod enforcement;
mod layers;
mod layout;
mod namespace_entry;
mod options;
mod profile;
mod settings;
mod tls_options;
pub(crate) mod value;

pub(crate) use allowed_namespaces::{AllowedNamespaces, Consent};
pub(crate) use allowed_routes::AllowedRoutes;
pub(crate) use certificate_template::{COMMON_NAME, CertificateTemplate, TemplateError};
pub(crate) use check_mode::CheckMode;
pub(crate) use detach_routes::DetachRoutes;
pub(crate) use enforcement::Enforcement;
pub(crate) use layers::{BadAnnotation, Layers};
pub(crate) use layout::Layout;
pub(crate) use options::Options;
pub(crate) use profile::{Profile, TlsHandling, Vendor};
pub use settings::Settings;
pub(crate) use settings::{SettingsError, Task};
