//! The grace period: what no Certificate claims any more stays until a write releases it.
//!
//! The policy has no clock and no memory. The companion keeps the time, and says in the field
//! manager of its nudge what is over.

mod release;
mod retained;

pub use release::Release;
pub(crate) use release::{Grace, GraceKey, MAX_KEYS};
pub(crate) use retained::Retained;
pub(super) use retained::stand_ins;
