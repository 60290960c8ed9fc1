//! Searches the JSON of a Kubernetes list without decoding it.
//!
//! Each Gateway write is handed every Certificate of the cluster, and wants a few dozen. These are the
//! only loops over the others, so this crate is optimised for speed where the planner is for size.

mod key;
mod list;

pub use key::KeySearch;
pub use list::list_items;
