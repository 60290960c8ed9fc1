//! Decides which listeners one write of a Gateway ends with.

mod accepted;
mod attached_sets;
mod claims;
mod inputs;
mod managed;
pub(crate) mod naming;
mod outcome;
mod ownership;
mod pipeline;
mod render;
mod resolve;
mod warnings;

pub(crate) use accepted::Accepted;
pub(crate) use attached_sets::ListenerSets;
pub(crate) use inputs::{PlanInputs, load_options};
pub use outcome::Plan;
pub(crate) use ownership::History;
pub(crate) use pipeline::plan_listeners;
