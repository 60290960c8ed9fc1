//! Decides which claims win, and where each is served.

mod allocations;
mod placement;
mod resolver;
mod secret_group;

pub(crate) use placement::Placement;
pub(crate) use resolver::Resolver;
