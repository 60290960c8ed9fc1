//! Stands in for Cloudflare's API: tunnels, Access, and the DNS records of one zone. It keeps state, gives
//! two objects to a page, and fails on demand.
//!
//! With `CLOUDFLARE_SCHEMA` set to Cloudflare's `openapi.json`, each request and each answer is held to that.
#![expect(
    clippy::indexing_slicing,
    clippy::missing_panics_doc,
    clippy::unwrap_used,
    missing_docs,
    reason = "only tests use this, and a panic is how they fail"
)]

mod account;
mod schema;
mod server;
mod visit;

pub use account::{ACCOUNT, Account, ZONE};
pub use server::{Fault, StandIn, TOKEN};
pub use visit::Visitor;
