//! Tells a Gateway's owner which routes a write would leave with no listener.
//!
//! The write is compared with an empty patch of the stored Gateway. Whatever a tenant has done is in
//! both plans, so only the owner's own change can warn or reject.

mod enforcement;
mod losses;
mod traffic;

pub(super) use enforcement::check;
