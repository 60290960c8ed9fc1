//! Decides which listeners one write of a Gateway ends with. `pipeline` runs these steps:
//!
//! | Step | Question |
//! |---|---|
//! | `inputs` | What does the cluster hold? The later steps are functions of these values. |
//! | `ownership` | Who owns each hostname, and in which place? |
//! | `traffic` | What does a request get, who may have a hostname, and who loses what by a change? |
//! | `grace` | Which hostnames stay for now, though their Certificates have gone? |
//! | `claims` | Who wants which hostname, and who goes first? |
//! | `resolve` | Which claims are served, and where? |
//! | `render` | Which listeners and ListenerSets does that make? |
//! | `secret_checks` | Which Secrets of routes is the data plane asked about? |
//! | `warnings` | Which of those may not work as meant? |
//!
//! `forecast` runs them as if every Certificate were issued, and `requests` decides from that which
//! Certificates routes and Services get. `attachments` gives routes the parents that a plan calls for.

mod accepted;
mod attached_sets;
mod attachments;
mod claimant;
mod claims;
mod forecast;
mod grace;
mod inputs;
mod lists;
mod managed;
mod merged;
pub(crate) mod naming;
mod order;
mod outcome;
mod ownership;
mod pipeline;
mod removal_mark;
mod render;
mod requests;
mod resolve;
mod secret_checks;
mod stored;
mod traffic;
mod warnings;

pub(crate) use accepted::Accepted;
pub(crate) use attached_sets::ListenerSets;
pub(crate) use attachments::Attachments;
pub(crate) use forecast::Forecast;
pub use grace::Release;
pub(crate) use grace::{Grace, GraceKey, MAX_KEYS, Retained};
pub(crate) use inputs::{PlanRequest, load_options};
pub(crate) use lists::{list_policies, list_routes};
pub use outcome::Plan;
pub(crate) use outcome::ownership_of;
pub(crate) use ownership::{Ownership, Place, ServingListener};
pub(crate) use pipeline::{evaluate, plan_listeners};
pub(crate) use removal_mark::RemovalMark;
pub(crate) use requests::{Decisions, Need, RefusedRequest, Requester, Takeovers};
pub(crate) use resolve::NextParents;
pub(crate) use stored::StoredState;
pub(crate) use traffic::{
    Applicant, Denial, Following, Guards, HostnameUse, Loss, Lost, Routes, TenantRoute, Traffic,
    all_losses, losses,
};
