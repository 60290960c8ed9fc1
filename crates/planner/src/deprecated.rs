//! The names of release 0.1.0 that have changed since. They keep working.
#![expect(missing_docs, reason = "each note names the item that has the documentation")]

use crate::{
    diagnostic::{CertificateError, CheckFailure, ClaimWarning, NotConvergedReason},
    k8s::{Kind, ObjectName},
    reconcile::{Edit, Event, EventHistory, Recipient, Report, Routing},
};

/// A type alias would not let its variants be imported.
pub use crate::diagnostic::HostnameRefusal as ServiceRefusal;

#[deprecated = "use `CertificateError`"]
pub type Flaw = CertificateError;
#[deprecated = "use `ClaimWarning`"]
pub type Caveat = ClaimWarning;
#[deprecated = "use `CheckFailure`"]
pub type Remark = CheckFailure;
#[deprecated = "use `NotConvergedReason`"]
pub type Stall = NotConvergedReason;

#[deprecated = "use `reconcile`"]
pub mod companion {
    use crate::reconcile::{Event, EventHistory, ReconcilePlan};
    pub use crate::{
        k8s::{GATEWAY_ANNOTATION, NAME, OWNER_LABEL, Slots},
        reconcile::{Defaults, Edit, Link, Outcome, Policy, Recipient, Report, Routing, links},
    };

    #[deprecated = "use `reconcile::ReconcilePlan`"]
    pub type Duties = ReconcilePlan;
    #[deprecated = "use `reconcile::Edit`"]
    pub type Grant = Edit;
    #[deprecated = "use `reconcile::EventHistory`"]
    pub type Journal<To = Recipient> = EventHistory<To>;
    #[deprecated = "use `reconcile::Event`"]
    pub type Notice<To = Recipient> = Event<To>;
}

/// Follows a hostname from its Certificate to its routes, as far as the first link that is broken.
pub mod explain {
    pub use crate::inspect::explain::*;

    #[deprecated = "use `Explainer`"]
    pub type Scene<'a> = Explainer<'a>;
}

impl Kind {
    /// Without the routes, which callers of this function list apart.
    #[deprecated = "use `plan_inputs`"]
    pub fn planned_from() -> impl Iterator<Item = Self> {
        Self::plan_inputs().filter(|kind| ![Self::HTTP_ROUTE, Self::GRPC_ROUTE].contains(kind))
    }
}

impl EventHistory {
    #[deprecated = "use `new_events`"]
    pub fn news(
        &mut self,
        report: &Report,
        uid: impl Fn(&Recipient) -> Option<String>,
    ) -> Vec<(Event, String)> {
        self.new_events(report, uid)
    }
}

impl Routing {
    #[deprecated = "use `new_events`"]
    pub fn news(
        &self,
        made: &[Edit],
        failed: &[(Edit, String)],
        history: &mut EventHistory<ObjectName>,
    ) -> Vec<(Event<ObjectName>, String)> {
        self.new_events(made, failed, history)
    }
}
