//! What the companion writes for one Gateway. The companion sends the requests and keeps the time;
//! what to send is decided here.
//!
//! | Type | Question |
//! |---|---|
//! | [`Policy`] | Which settings would admission use? |
//! | [`Pass`] | Which [`Step`]s are sent, and in which order? The next four are its parts. |
//! | [`ReconcilePlan`] | Which grants and ListenerSets are written or deleted, and is the Gateway nudged? |
//! | [`Routing`] | Which routes do its Services get? |
//! | [`CertificatePlan`] | Which Certificates do its routes and Services get? |
//! | [`GracePeriods`] | What of that stays for now, and until when? |
//! | [`Report`] | What is the status of each claim after those steps? |
//! | [`EventHistory`] | Which of that has not been sent as an Event yet? |
//! | [`Verdict`], [`CertificateStatus`] | Which condition `Served` does each Certificate get? |
//! | [`Settled`] | Which namespaces can the next pass leave out? |

mod certificates;
mod condition;
pub(crate) mod dry_run;
mod edit;
mod event;
mod grace;
mod grants;
mod history;
mod lifetime;
mod links;
mod listener_sets;
mod pass;
mod plan;
mod policy;
mod release;
mod report;
mod services;
mod settled;
mod status;
mod target;
mod trim;
mod verdict;

pub use certificates::{CertificatePlan, names_issuer};
pub use condition::CertificateStatus;
pub use edit::Edit;
pub use event::{Event, Recipient};
pub use grace::GracePeriods;
pub(crate) use grants::{entitled_to_grants, grant_manifest};
pub use history::EventHistory;
pub use lifetime::Lifetime;
pub use links::{ObjectRef, links};
pub use pass::{Features, Pass, PassInput, Step};
pub use plan::{Nudge, Outcome, ReconcilePlan};
pub use policy::Policy;
pub use report::Report;
pub use services::{Defaults, Routing};
pub use settled::Settled;
pub(crate) use status::{ClaimStatus, Claims, Observed, Progress};
pub use trim::trim;
pub use verdict::{Verdict, Verdicts};
