//! What a request gets on one Gateway, and the two decisions that follow from that: whether a
//! namespace is `entitled` to a hostname, and the `losses` between two states of the Gateway.

mod entitled;
mod following;
mod guards;
mod losses;
mod routes;
mod serve;

pub(crate) use entitled::{Applicant, Denial, HostnameUse};
pub(crate) use following::Following;
pub(crate) use guards::Guards;
pub(crate) use losses::{Loss, Lost, all_losses, losses};
pub(crate) use routes::{Routes, TenantRoute};
pub(crate) use serve::Traffic;
