//! What the companion writes for one Gateway. The companion sends the requests and keeps the time;
//! what to send is decided here.
//!
//! | Step | Type | Question |
//! |---|---|---|
//! | 1 | [`Policy`] | Which settings would admission use? |
//! | 2 | [`ReconcilePlan`] | Which grants and ListenerSets are written or deleted, and is the Gateway nudged? |
//! | 3 | [`Routing`] | Which routes do its Services get? |
//! | 4 | [`CertificatePlan`] | Which Certificates do its routes and Services get? |
//! | 5 | [`GracePeriods`] | What of that stays for now, and until when? |
//! | 6 | [`Report`] | What is the state of each claim after those writes? |
//! | 7 | [`EventHistory`] | Which of that has not been sent as an Event yet? |
//! | 8 | [`Verdict`], [`CertificateStatus`] | Which condition `Served` does each Certificate get? |
//! | 9 | [`Settled`] | Which namespaces can the next pass leave out? |

mod certificates;
pub(crate) mod dry_run;
mod edit;
mod event;
mod features;
mod grace;
mod grants;
mod history;
mod links;
mod listener_sets;
mod plan;
mod policy;
mod release;
mod report;
mod served;
mod services;
mod settled;
mod target;

pub use crate::k8s::{trim_certificate, trim_certificate_status};
pub use certificates::{CertificatePlan, names_issuer};
pub use edit::Edit;
pub use event::{Event, Recipient};
pub use features::Features;
pub use grace::GracePeriods;
pub(crate) use grants::{entitled_to_grants, grant_manifest};
pub use history::EventHistory;
pub use links::{ObjectRef, links};
pub use plan::ReconcilePlan;
pub use policy::Policy;
pub use report::{Outcome, Report};
pub use served::{CertificateStatus, Observed, Verdict, Verdicts, trim_status};
pub use services::{Defaults, Routing};
pub use settled::Settled;
