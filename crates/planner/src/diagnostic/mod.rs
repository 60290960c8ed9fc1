//! Everything that the planner reports: each [`Finding`] has a reason, a severity and one sentence.

mod check;
mod claim;
mod errors;
mod finding;
mod hostname;
mod reason;
mod request;
mod service;
mod warnings;
mod wording;

pub(crate) use check::Missing;
pub use check::{CheckFailure, DetachedRoute, ParentMismatch, RefusedHostname};
pub(crate) use claim::Guard;
pub use claim::{CertificateError, ClaimWarning, Detachment, LostGuard, OwnSecretFault, Refusal};
pub(crate) use errors::unless_forbidden;
pub use finding::{DataPlaneFault, Finding, NotConvergedReason};
pub use hostname::HostnameRefusal;
pub use reason::{Reason, Severity};
pub use request::RequestEvent;
pub use service::ServiceEvent;
pub(crate) use warnings::{count_by_reason, warning_lines};
