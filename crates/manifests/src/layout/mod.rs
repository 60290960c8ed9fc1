//! Follows kustomizations and Flux Kustomizations to each file, to learn its namespace, its variables
//! and whether it is patched. A file that several include is placed once for each.

pub(crate) mod argo;
pub(crate) mod flux;
mod kustomization;
mod order;
mod patch;
mod placements;
mod variables;
mod walk;

pub(crate) use placements::{Layout, Placement};
pub(crate) use walk::follow;
