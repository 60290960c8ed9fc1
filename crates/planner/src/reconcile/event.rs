//! One Event, as the planner words it.

use crate::{
    diagnostic::{Finding, Severity},
    k8s::{Kind, ObjectName, RouteId, claiming_object},
};

/// The object that an Event is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recipient {
    /// The Gateway of the report.
    Gateway,
    /// A Certificate that names it or did, or the id of a route with its own Secret.
    Certificate(ObjectName),
}

/// The content of one Event. To a Service, `to` is its name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are those of an Event")]
pub struct Event<To = Recipient> {
    pub to: To,
    /// What it gives the latest state of: a hostname, convergence, or else just what the note says.
    pub topic: String,
    pub reason: String,
    pub note: String,
    pub is_warning: bool,
}

impl Recipient {
    /// The kind and the name of that object, for a report on `gateway`.
    pub fn object(&self, gateway: &ObjectName) -> (Kind, ObjectName) {
        match self {
            Self::Gateway => (Kind::GATEWAY, gateway.clone()),
            Self::Certificate(id) => claiming_object(id),
        }
    }

    /// For the claims of a route with its own Secret.
    pub fn of_route(route: &RouteId) -> Self {
        Self::Certificate(route.claimant())
    }

    pub(super) fn of(finding: &Finding) -> Self {
        finding.certificate().cloned().map_or(Self::Gateway, Self::Certificate)
    }
}

impl<To> Event<To> {
    /// The same, with its recipient named in another way.
    pub fn to<Other>(self, to: Other) -> Event<Other> {
        let Self { topic, reason, note, is_warning, .. } = self;
        Event { to, topic, reason, note, is_warning }
    }

    pub(super) fn new(
        to: To,
        topic: Option<&str>,
        finding: &Finding,
        gateway: &ObjectName,
    ) -> Self {
        let note = finding.note(gateway);
        Self {
            to,
            topic: topic.unwrap_or(&note).to_owned(),
            reason: finding.reason().to_owned(),
            note,
            is_warning: finding.severity() > Severity::Normal,
        }
    }
}
