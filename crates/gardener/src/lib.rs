//! The Gardener extension. It runs in a seed, and installs the standalone policy server and the
//! companion in each shoot that asks for them.
//!
//! These objects are in the shoot's namespace of the seed, but for the Cluster, which has that name:
//!
//! | Object | Written by | Holds |
//! |---|---|---|
//! | Extension | gardenlet; its status is ours | The shoot's `providerConfig`, and which operation is due |
//! | Cluster | gardenlet | A copy of the Shoot |
//! | Secret `gardener-internal` | gardenlet | A kubeconfig for the shoot, with which we only read |
//! | ManagedResource, and its Secret | Us | The objects that gardener-resource-manager applies to the shoot |
//! | Secret `gateway-cert-webhook` | Us | The policy server's certificate |

mod certificate;
mod controller;
mod extension;
mod heartbeat;
mod managed_resource;
mod manifests;
mod operations;
mod shoot;
mod shoot_objects;
mod writer;

pub use controller::run;
pub use manifests::Manifests;
