//! Runs the built `policy.wasm` as Kubewarden's policy server does, against a cluster made of
//! manifests. It serves the tests and the demo, and is never shipped.

mod host;
mod interpreter;
mod policy;
#[cfg(feature = "rig")]
pub mod rig;

pub use gateway_cert_manifests as manifest;
pub use host::{CAPABILITIES, host};
pub use policy::{Answer, Host, HostCall, Policy, review};
