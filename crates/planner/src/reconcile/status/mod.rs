//! Whether a client gets each claim's certificate. The condition `Served`, Events, metrics, `list` and
//! `explain` all show this one answer.

mod claim_status;
mod observed;

pub(crate) use claim_status::{ClaimReport, ClaimStatus, Claims, Progress};
pub(crate) use observed::Observed;
pub(super) use observed::trim_status;
