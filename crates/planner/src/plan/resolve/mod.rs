//! Decides which claims are served, and where.
//!
//! Whatever is served is first kept where it is. Every change after that, be it a new claim or a move
//! to another layout, is tested against the table so far, and is left out if it would cost anyone a
//! hostname. Changes are tried until none is possible, so that the next write finds nothing to do.
//!
//! | Module | Holds |
//! |---|---|
//! | `resolver` | That order of work. |
//! | `state` | The table so far, and each claim's `placement`. |
//! | `new_claims`, `moves`, `routes`, `service_routes`, `data_plane` | The tests. |
//! | `succession` | When one Secret may replace another, and what stays until then. |
//! | `secrets` | When the hostnames of one Secret stand or fall together. |
//! | `allocations`, `listeners` | Room, names, and the listener that a claim would get. |

mod allocations;
mod data_plane;
mod listeners;
mod moves;
mod new_claims;
mod placement;
mod resolver;
mod routes;
mod secrets;
mod service_routes;
mod state;
mod succession;

pub(crate) use listeners::ListenerBuilder;
pub(crate) use placement::{NextParents, Placement};
pub(crate) use resolver::{Placed, resolve};
