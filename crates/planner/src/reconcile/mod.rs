//! What the companion writes for one Gateway. The companion sends the requests and keeps the time;
//! what to send is decided here.
//!
//! | Type | Question |
//! |---|---|
//! | [`Policy`] | Which settings would admission use? |
//! | [`Pass`] | Which [`Step`]s are sent, and in which order? The next six are its parts. |
//! | [`ReconcilePlan`] | Which grants and ListenerSets are written or deleted, and is the Gateway nudged? |
//! | [`Routing`] | Which routes do its Services get? |
//! | [`RouteNudge`] | Which other routes are to follow their hostnames? |
//! | [`CertificatePlan`] | Which Certificates do its routes and Services get? |
//! | [`DnsPlan`] | Which hostnames get a DNS record, or a rule in a tunnel? |
//! | [`GracePeriods`] | What of that stays for now, and until when? |
//! | [`Report`] | What is the status of each claim after those steps? |
//! | [`EventHistory`] | Which of that has not been sent as an Event yet? |
//! | [`Verdict`], [`CertificateStatus`] | Which condition `Served` does each Certificate get? |
//! | [`HostnameIndex`] | Which namespaces must a pass be shown? |

mod certificates;
mod condition;
mod dns;
pub(crate) mod dry_run;
mod edit;
mod event;
mod grace;
mod grants;
mod history;
mod index;
mod lifetime;
mod links;
mod listener_sets;
mod pass;
mod plan;
mod policy;
mod release;
mod report;
mod route_nudges;
mod services;
mod status;
mod tally;
mod target;
mod trim;
mod verdict;

pub use certificates::{CertificatePlan, is_from_ingress, names_issuer};
pub use condition::CertificateStatus;
pub use dns::{DnsPlan, DnsTarget};
pub use edit::{Edit, ObjectRef};
pub use event::{Event, Recipient};
pub use grace::GracePeriods;
pub(crate) use grants::{entitled_to_grants, grant_manifest};
pub use history::{Addressee, EventHistory};
pub use index::{Footprint, HostnameIndex};
pub use lifetime::Lifetime;
pub use links::links;
pub use pass::{Features, Pass, PassInput, Step};
pub use plan::{Nudge, Outcome, ReconcilePlan};
pub use policy::Policy;
pub use report::Report;
pub use route_nudges::RouteNudge;
pub use services::{Defaults, Routing};
pub(crate) use status::{ClaimStatus, Claims, Observed, Progress};
pub use tally::Tally;
pub use trim::trim;
pub use verdict::{Verdict, Verdicts};
