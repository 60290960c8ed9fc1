//! What the tests of all crates share. It is never shipped.
//!
//! | Module | Holds |
//! |---|---|
//! | [`objects`] | The plainest object of each kind, for a test to patch. |
//! | [`manifests`] | Objects that a real API server takes. |
//! | [`FakeCluster`] | Stores objects, and lists them to the planner. |
//! | [`admission`] | One request, and the planner's answer to it. |
//! | [`companion`] | Sends the steps of the planner's passes, as the companion does. |
//! | [`golden`] | Plays the cases in `test_data/golden`. |
//! | [`fuzz`] | Damages those cases, and any text. |
//! | [`tenants`] | Random edits by many namespaces that share one Gateway. |
//! | [`writes`] | Random histories of writes to one Gateway. |
#![expect(
    clippy::indexing_slicing,
    clippy::missing_errors_doc,
    clippy::missing_panics_doc,
    clippy::panic,
    clippy::unwrap_used,
    missing_docs,
    reason = "only tests use this, and a panic is how they fail"
)]

pub mod admission;
mod cluster;
pub mod companion;
pub mod data_plane;
pub mod fuzz;
pub mod golden;
pub mod manifests;
pub mod objects;
pub mod tenants;
pub mod writes;

pub use cluster::FakeCluster;
