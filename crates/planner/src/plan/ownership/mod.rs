//! Which listener has each hostname of a Gateway, and for which namespace.

mod serving_listener;
mod table;

pub(crate) use serving_listener::{Place, ServingListener};
pub(crate) use table::{ANY_HOSTNAME, Ownership};
