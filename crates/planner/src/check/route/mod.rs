//! Tells the author of a route why it would get no traffic, or may not have it.

mod backends;
pub(crate) mod failures;
mod parents;
pub(super) mod plain_text;
mod tenancy;
pub(super) mod traffic;
