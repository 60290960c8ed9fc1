//! Follows a hostname from its Certificate to its routes, as far as the first link that is broken.

mod certificate;
mod context;
mod explainer;
mod explanation;
mod http;
mod kubectl;
mod link;
mod listener;
mod path;
mod routes;
mod trace;
mod unserved;

pub use context::Admission;
pub use explainer::Explainer;
pub use explanation::Explanation;
pub use kubectl::Kubectl;
pub use link::{Link, State, Step};
