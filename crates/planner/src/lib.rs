//! Decides which HTTPS listeners a Gateway gets from the Certificates that name it.
//!
//! Nothing here does I/O or reads a clock: [`plan`] sees the cluster only through the [`Cluster`]
//! that it is given. Data flows one way:
//!
//! | Step | Module | Question |
//! |---|---|---|
//! | 1 | `options`, `profile` | What do the implementation, the settings and the annotations ask for? |
//! | 2 | `claim` | Who wants which hostname, and who goes first? |
//! | 3 | `contest` | Which claims win, and in which layout? |
//! | 4 | `seating` | Which listener does each get, on the Gateway or in a ListenerSet? |
//! | 5 | `hazard` | Which of those listeners may not work as meant? |
//! | 6 | `managed` | What is the Gateway left with? |
//! | 7 | `finding` | What is the writer told? |
//!
//! [`Check`] judges the writes of other kinds.
//! [`companion`] goes on from the plan for a stored Gateway to what must be written around it.
//! [`Preview`] shows a plan before it is carried out, and [`explain`] follows one hostname through it.

mod accepted;
mod annotation;
mod certificate;
mod check;
mod claim;
mod cluster;
pub mod companion;
mod condition;
mod contest;
pub mod explain;
mod finding;
mod gateway;
mod glance;
mod grant;
mod hazard;
mod hearing;
mod history;
mod hostname;
mod kind;
mod listener;
mod listener_set;
mod managed;
mod metadata;
mod name;
mod namespace;
mod naming;
mod options;
mod plan;
mod preview;
mod profile;
mod reference;
mod route;
mod seating;
mod section;
mod selector;
mod service;
mod survey;
mod target;

pub use certificate::named_gateways;
pub use check::Check;
pub use cluster::{Cluster, LookupError, Query};
pub use finding::{Caveat, Finding, Flaw, Refusal, Remark, Stall};
pub use gateway::Gateway;
pub use hostname::{Hostname, HostnameFault};
pub use kind::Kind;
pub use listener::{Listener, Slots};
pub use name::ObjectName;
pub use options::{BadValue, Settings};
pub use plan::{Plan, plan};
pub use preview::{Change, Preview, SetPreview, Verdict, Write};
pub use selector::LabelSelector;
