//! What the command line shows: a [`Preview`] of a write with what else it would bring, and why a
//! hostname is served or is not.

mod change;
mod checked;
pub mod explain;
mod generated;
mod in_use;
pub mod ingress;
mod loss;
mod prepared;
mod preview;

pub use change::{Change, SetPreview};
pub use checked::Checked;
pub use generated::{Generated, Summary};
pub use in_use::with_managed_listeners;
pub use loss::{ReportedLoss, Serving};
pub use preview::{Preview, Write, WriteOutcome};
