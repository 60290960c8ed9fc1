//! Decides which claims are served, and where.
//!
//! Whatever is served is first kept where it is. Every change after that, be it a new claim or a move
//! to another layout, must pass `permit`. Changes are tried until none is possible, so that the next
//! write finds nothing to do.
//!
//! | Module | Holds |
//! |---|---|
//! | `resolver` | That order of work. |
//! | `draft` | The plan so far, with each claim's `placement`. |
//! | `permit` | The one test for every change. |
//! | `fits` | Its part on conflicts, room and limits. |
//! | `moves` | The change that a served claim is due. |
//! | `rivals` | The claims that keep a hostname from moving to or from a ListenerSet. |
//! | `succession` | When one Secret may replace another, and what stays until then. |
//! | `secrets` | When the hostnames of one Secret stand or fall together. |
//! | `served` | The warning for a claim that has its listener. |
//! | `allocations`, `listeners` | Room, names, and the listener that a claim would get. |

mod allocations;
mod draft;
mod fits;
mod listeners;
mod moves;
mod permit;
mod placement;
mod resolver;
mod rivals;
mod secrets;
mod served;
mod succession;

pub(crate) use listeners::ListenerBuilder;
pub(crate) use placement::{NextParents, Placement};
pub(crate) use resolver::{Placed, resolve};
