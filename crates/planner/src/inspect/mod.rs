//! What the command line shows: a [`Preview`] of a write, and why a hostname is served or is not.

mod change;
pub mod explain;
mod prepared;
mod preview;

pub use change::{Change, SetPreview};
pub use preview::{Preview, Verdict, Write};
