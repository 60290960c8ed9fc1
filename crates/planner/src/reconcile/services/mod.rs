//! Turns annotated Services into HTTPRoutes, as httproute-controller did.
//!
//! | Module | Question |
//! |---|---|
//! | `request` | What does a Service ask for? |
//! | `listeners` | Which listener does its route attach to? |
//! | `hostnames` | May it have that hostname? |
//! | `owned` | What do its route and grant look like, and which stored ones are its own? |
//! | `state` | What is written or deleted for it? |
//! | `orphans` | When do the route and the grant of a Service that has gone follow it? |
//! | `status` | Which Events does it get? |
//! | `routing` | Runs those for all Services of one Gateway. |

mod hostnames;
mod listeners;
mod orphans;
mod owned;
mod request;
mod routing;
mod state;
mod status;

pub(super) use owned::has_plain_rule;
pub use request::Defaults;
pub(super) use request::PREFIX;
pub use routing::Routing;
