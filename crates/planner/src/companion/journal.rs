//! What each object has been told, so that it hears of each change once.

use std::collections::{BTreeMap, BTreeSet};

use super::Report;
use crate::{
    finding::{Finding, NOT_CONVERGED, SERVED},
    name::ObjectName,
};

/// The object that an Event is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Recipient {
    /// The Gateway of the report.
    Gateway,
    /// A Certificate that names it, or did.
    Certificate(ObjectName),
}

/// The content of one Event. To a Service, `to` is its name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "they are those of an Event")]
pub struct Notice<To = Recipient> {
    pub to: To,
    /// What it is the latest word on: a hostname, convergence, or else just what the note says.
    pub topic: String,
    pub reason: String,
    pub note: String,
    pub is_warning: bool,
}

/// The latest notice on each topic: for one Gateway and its Certificates, or for its Services.
#[derive(Debug)]
pub struct Journal<To = Recipient>(BTreeMap<(To, String), Told>);

/// What becomes of a topic on which there is nothing to say now.
pub(super) enum Fate<To> {
    /// It is still to be settled.
    Open,
    /// It is forgotten, and so is news if it comes back.
    Over,
    /// This takes it back.
    Ended(Notice<To>),
}

#[derive(Debug)]
struct Told {
    /// An object that is made again under the same name has been told nothing.
    uid: String,
    reason: String,
    note: String,
}

impl Recipient {
    pub(super) fn of(finding: &Finding) -> Self {
        finding.certificate().cloned().map_or(Self::Gateway, Self::Certificate)
    }
}

impl<To> Notice<To> {
    /// The same, with its recipient named in another way.
    pub fn to<Other>(self, to: Other) -> Notice<Other> {
        let Self { topic, reason, note, is_warning, .. } = self;
        Notice { to, topic, reason, note, is_warning }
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
            is_warning: !matches!(
                finding,
                Finding::Listening { .. }
                    | Finding::ListeningInSet { .. }
                    | Finding::Released { .. }
                    | Finding::Converged
            ),
        }
    }
}

impl<To> Default for Journal<To> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<To: Clone + Ord> Journal<To> {
    /// Notes that the object with `uid` has had `notice`.
    pub fn record(&mut self, notice: Notice<To>, uid: String) {
        let Notice { to, topic, reason, note, .. } = notice;
        self.0.insert((to, topic), Told { uid, reason, note });
    }

    /// Those of `notices` that are not recorded. `fate` gets each other topic, with its last reason.
    pub(super) fn update(
        &mut self,
        notices: &[Notice<To>],
        uid: impl Fn(&To) -> Option<String>,
        fate: impl Fn(&To, &str, &str) -> Fate<To>,
    ) -> Vec<(Notice<To>, String)> {
        let current: BTreeSet<_> = notices.iter().map(|n| (&n.to, &n.topic)).collect();
        let mut endings = Vec::new();
        self.0.retain(|(to, topic), told| {
            if uid(to).as_ref() != Some(&told.uid) {
                return false;
            }
            if current.contains(&(to, topic)) {
                return true;
            }
            match fate(to, topic, &told.reason) {
                Fate::Over => return false,
                Fate::Open => {}
                // It stays until its ending is recorded, in case that cannot be sent.
                Fate::Ended(ending) => endings.push(ending),
            }
            true
        });
        let is_news = |notice: &&Notice<To>| {
            let told = self.0.get(&(notice.to.clone(), notice.topic.clone()));
            told.is_none_or(|told| told.note != notice.note)
        };
        (endings.iter().chain(notices))
            .filter(is_news)
            .filter_map(|notice| Some((notice.clone(), uid(&notice.to)?)))
            .collect()
    }
}

impl Journal {
    /// What `report` has that is not recorded, each with the `uid` to send it to. An object for
    /// which there is none is gone, and is told nothing.
    ///
    /// Forgets what no longer holds, so that it is news if it comes back.
    pub fn news(
        &mut self,
        report: &Report,
        uid: impl Fn(&Recipient) -> Option<String>,
    ) -> Vec<(Notice, String)> {
        self.update(&report.notices, uid, |to, topic, reason| match ending(to, topic, reason) {
            _ if is_open(report, to, topic) => Fate::Open,
            Some(ending) => {
                Fate::Ended(Notice::new(to.clone(), Some(topic), &ending, &report.gateway))
            }
            None => Fate::Over,
        })
    }
}

/// Whether a topic on which `report` is silent is still to be settled.
fn is_open(report: &Report, to: &Recipient, topic: &str) -> bool {
    match (&report.claimed, to) {
        _ if topic == NOT_CONVERGED => !report.converged,
        (None, _) => true,
        (Some(claimed), Recipient::Certificate(id)) => {
            claimed.contains(&(id.clone(), topic.into()))
        }
        (Some(_), Recipient::Gateway) => false,
    }
}

/// What takes back a notice that would otherwise be the last word, and mislead.
fn ending(to: &Recipient, topic: &str, reason: &str) -> Option<Finding> {
    match (reason, to) {
        (NOT_CONVERGED, _) => Some(Finding::Converged),
        (SERVED, Recipient::Certificate(certificate)) => Some(Finding::Released {
            certificate: certificate.clone(),
            hostname: topic.parse().ok()?,
        }),
        _ => None,
    }
}
