//! The Events that each object has been sent, so that each change is reported once.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    edit::ObjectRef,
    event::{Event, Recipient},
    report::Report,
};
use crate::{
    diagnostic::{Finding, Reason},
    k8s::{ObjectName, Scope},
};

/// The latest event on each topic: for one Gateway and its Certificates, or for its Services.
#[derive(Clone, Debug)]
pub struct EventHistory<To = Recipient> {
    by_namespace: BTreeMap<String, BTreeMap<(To, String), Sent>>,
}

/// What an Event can be sent to.
pub trait Addressee: Clone + Ord {
    /// Empty for the Gateway, which every pass reports on.
    fn namespace(&self) -> &str;
}

impl Addressee for Recipient {
    fn namespace(&self) -> &str {
        match self {
            Self::Gateway => "",
            Self::Certificate(id) => id.namespace(),
        }
    }
}

impl Addressee for ObjectName {
    fn namespace(&self) -> &str {
        Self::namespace(self)
    }
}

impl Addressee for ObjectRef {
    fn namespace(&self) -> &str {
        self.1.namespace()
    }
}

/// What becomes of a topic on which there is nothing to say now.
pub(super) enum TopicState<To> {
    /// It is still to be settled.
    Open,
    /// It is forgotten, and so is sent again if it comes back.
    Over,
    /// This takes it back.
    Ended(Event<To>),
}

#[derive(Clone, Debug)]
struct Sent {
    /// An object that is made again under the same name has had no Event.
    uid: String,
    reason: String,
    note: String,
}

impl<To> Default for EventHistory<To> {
    fn default() -> Self {
        Self { by_namespace: BTreeMap::new() }
    }
}

impl<To: Addressee> EventHistory<To> {
    /// Notes that the object with `uid` has had `event`.
    pub fn record(&mut self, event: Event<To>, uid: String) {
        let Event { to, topic, reason, note, .. } = event;
        let sent = self.by_namespace.entry(to.namespace().into()).or_default();
        sent.insert((to, topic), Sent { uid, reason, note });
    }

    /// Those of `events` that are not recorded. `state_of` gets each other topic in `scope`, with its last reason.
    pub(super) fn update(
        &mut self,
        scope: &Scope,
        events: &[Event<To>],
        uid: impl Fn(&To) -> Option<String>,
        state_of: impl Fn(&To, &str, &str) -> TopicState<To>,
    ) -> Vec<(Event<To>, String)> {
        let current: BTreeSet<_> = events.iter().map(|n| (&n.to, &n.topic)).collect();
        let mut endings = Vec::new();
        let mut stays = |(to, topic): &(To, String), sent: &mut Sent| {
            if uid(to).as_ref() != Some(&sent.uid) {
                return false;
            }
            if current.contains(&(to, topic)) {
                return true;
            }
            match state_of(to, topic, &sent.reason) {
                TopicState::Over => return false,
                TopicState::Open => {}
                // It stays until its ending is recorded, in case that cannot be sent.
                TopicState::Ended(ending) => endings.push(ending),
            }
            true
        };
        let namespaces: Vec<_> = match scope.namespaces() {
            Some(namespaces) => [String::new()].into_iter().chain(namespaces.clone()).collect(),
            None => self.by_namespace.keys().cloned().collect(),
        };
        for namespace in namespaces {
            let mut sent = self.by_namespace.remove(&namespace).unwrap_or_default();
            sent.retain(&mut stays);
            self.by_namespace.extend((!sent.is_empty()).then_some((namespace, sent)));
        }
        let is_new = |Event { to, topic, note, .. }: &&Event<To>| {
            let beside = self.by_namespace.get(to.namespace());
            beside
                .and_then(|it| it.get(&(to.clone(), topic.clone())))
                .is_none_or(|sent| sent.note != *note)
        };
        (endings.iter().chain(events))
            .filter(is_new)
            .filter_map(|event| Some((event.clone(), uid(&event.to)?)))
            .collect()
    }
}

impl EventHistory {
    /// What `report` has that is not recorded, each with the `uid` to send it to. An object for
    /// which there is none is gone, and is sent nothing.
    ///
    /// Forgets what no longer holds, so that it is sent again if it comes back.
    pub fn new_events(
        &mut self,
        report: &Report,
        uid: impl Fn(&Recipient) -> Option<String>,
    ) -> Vec<(Event, String)> {
        self.update(&report.scope, &report.events, uid, |to, topic, reason| {
            match ending(to, topic, reason) {
                _ if is_open(report, to, topic) => TopicState::Open,
                Some(ending) => {
                    TopicState::Ended(Event::new(to.clone(), Some(topic), &ending, &report.gateway))
                }
                None => TopicState::Over,
            }
        })
    }
}

/// Whether a topic on which `report` is silent is still to be settled.
fn is_open(report: &Report, to: &Recipient, topic: &str) -> bool {
    match (&report.claimed, to) {
        _ if topic == Reason::NotConverged.as_str() => !report.converged,
        (None, _) => true,
        (Some(claimed), Recipient::Certificate(id)) => {
            claimed.contains(&(id.clone(), topic.into()))
        }
        (Some(_), Recipient::Gateway) => false,
    }
}

/// What supersedes an Event that would otherwise be the latest, and mislead.
fn ending(to: &Recipient, topic: &str, reason: &str) -> Option<Finding> {
    match (Reason::parse(reason)?, to) {
        (Reason::NotConverged, _) => Some(Finding::Converged),
        (Reason::Served, Recipient::Certificate(certificate)) => Some(Finding::Released {
            certificate: certificate.clone(),
            hostname: topic.parse().ok()?,
        }),
        _ => None,
    }
}
