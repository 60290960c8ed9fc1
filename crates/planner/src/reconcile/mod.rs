//! What the companion writes for one Gateway. The companion sends the requests and keeps the time;
//! what to send is decided here.
//!
//! | Step | Type | Question |
//! |---|---|---|
//! | 1 | [`Policy`] | Which settings would admission use? |
//! | 2 | [`ReconcilePlan`] | Which grants and ListenerSets are written or deleted, and is the Gateway nudged? |
//! | 3 | [`Routing`] | Which routes do its Services get? |
//! | 4 | [`Report`] | What is the state of each claim after those writes? |
//! | 5 | [`EventHistory`] | Which of that has not been sent as an Event yet? |

pub(crate) mod dry_run;
mod edit;
mod event;
mod grants;
mod history;
mod links;
mod listener_sets;
mod plan;
mod policy;
mod report;
mod services;

pub use edit::Edit;
pub use event::{Event, Recipient};
pub(crate) use grants::{entitled_to_grants, grant_manifest};
pub use history::EventHistory;
pub use links::{Link, links};
pub use plan::ReconcilePlan;
pub use policy::Policy;
pub use report::{Outcome, Report};
pub use services::{Defaults, Routing};
