//! Follows a hostname from its Certificate to its routes, as far as the first link that is broken,
//! and lists all hostnames by those links.

mod certificate;
mod context;
mod edge;
mod explainer;
mod explanation;
mod gaps;
mod http;
mod kubectl;
mod link;
mod list;
mod listener;
mod path;
mod route_events;
mod route_fixes;
mod routes;
mod row;
mod secrets;
mod state;
mod tenant;
mod trace;
mod unserved;

pub use context::{Admission, Sources};
pub use edge::Edge;
pub use explainer::Explainer;
pub use explanation::Explanation;
pub use gaps::Gap;
pub use kubectl::Kubectl;
pub use link::{Link, LinkState, Step};
pub use row::Row;
pub use secrets::{SecretContents, Secrets};
pub use tenant::TenantView;
