//! Tells an HTTPRoute's author why it would get no traffic.

mod backends;
pub(crate) mod failures;
mod parents;
pub(super) mod traffic;
