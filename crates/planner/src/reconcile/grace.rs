//! When each grace period began. That is kept only in memory, so a new leader starts each again,
//! which can only make it longer.

use std::{
    collections::BTreeMap,
    time::{Duration, SystemTime},
};

use jiff::Timestamp;

use crate::{
    k8s::{Gateway, Kind, ObjectName, SECRET},
    plan::{GraceKey, Retained},
};

/// That of a generated Certificate and of a DNSEndpoint where the settings have none. A route that is
/// being recreated would otherwise place another order, and resolvers would cache that it has no record.
const FALLBACK: Duration = Duration::from_mins(5);

/// The grace periods of one Gateway, as one pass finds them. The default has no clock, and ends none.
#[derive(Clone, Debug, Default)]
pub struct GracePeriods {
    now: Option<SystemTime>,
    length: Option<Duration>,
    /// The starts of those that the pass before found.
    earlier: BTreeMap<Subject, SystemTime>,
    /// The starts of those that this pass has found. So one ends when its cause does.
    current: BTreeMap<Subject, SystemTime>,
}

/// What has a grace period.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Listener(GraceKey),
    SharedSecret(GraceKey),
    Object(Kind, ObjectName),
    /// The addresses of a DNSEndpoint, or one of its Access policies.
    Part(ObjectName, String),
    NewGateway,
}

impl GracePeriods {
    /// For the next pass, which begins `now`.
    #[must_use]
    pub fn continued_at(&self, now: SystemTime) -> Self {
        Self { now: Some(now), earlier: self.current.clone(), ..Self::default() }
    }

    /// When the next one ends, and so another pass is due.
    pub fn next_end(&self) -> Option<SystemTime> {
        self.running().map(|(_, end)| end).min()
    }

    /// How many listeners, Secrets of the shared listener, and objects of each kind are in one.
    pub fn counts(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::from_iter(self.length.map(|_| ("Listener", 0)));
        for (subject, _) in self.running() {
            let kind = match subject {
                Subject::Listener(_) => "Listener",
                Subject::SharedSecret(_) => SECRET,
                Subject::Object(kind, _) => kind.name,
                Subject::Part(..) | Subject::NewGateway => continue,
            };
            *counts.entry(kind).or_default() += 1;
        }
        counts
    }

    /// The namespaces of the objects that nothing needs.
    pub(super) fn namespaces(&self) -> impl Iterator<Item = &str> {
        self.current.keys().filter_map(|subject| match subject {
            Subject::Object(_, id) => Some(id.namespace()),
            _ => None,
        })
    }

    pub(super) fn lasting(self, length: Option<Duration>) -> Self {
        Self { length, ..self }
    }

    pub(super) fn is_set(&self) -> bool {
        self.length.is_some()
    }

    pub(super) fn seconds(&self) -> u64 {
        self.length.unwrap_or_default().as_secs()
    }

    /// Notes that nothing needs an object of ours, and tells whether it still stays.
    pub(super) fn keeps_object(&mut self, kind: Kind, id: ObjectName) -> bool {
        self.keeps(Subject::Object(kind, id), None)
    }

    /// The same for a `part` of the DNSEndpoint `id`.
    pub(super) fn keeps_part(&mut self, id: &ObjectName, part: &str) -> bool {
        self.keeps(Subject::Part(id.clone(), part.into()), None)
    }

    /// The same for a listener, or a Secret of the shared listener.
    pub(super) fn keeps_retained(&mut self, retained: &Retained) -> bool {
        let subject =
            if retained.hostname.is_some() { Subject::Listener } else { Subject::SharedSecret };
        self.keeps(subject(retained.key()), None)
    }

    /// Whether `gateway` is so new that a restore may still bring its ListenerSets and routes.
    pub(super) fn awaits_restore(&mut self, gateway: &Gateway) -> bool {
        let created = gateway.created.as_deref().and_then(|it| it.parse::<Timestamp>().ok());
        self.now.is_some()
            && created.is_some_and(|it| self.keeps(Subject::NewGateway, Some(it.into())))
    }

    /// A `known` start counts unless it is in the future, as another machine's clock may have it.
    fn keeps(&mut self, subject: Subject, known: Option<SystemTime>) -> bool {
        let length = self.length_of(&subject);
        let (Some(length), Some(now)) = (length, self.now) else { return length.is_some() };
        let noticed = self.earlier.get(&subject).copied().unwrap_or(now);
        let start = known.map_or(noticed, |known| known.min(noticed));
        self.current.insert(subject, start);
        now < start + length
    }

    fn length_of(&self, subject: &Subject) -> Option<Duration> {
        let has_fallback = matches!(
            subject,
            Subject::Object(Kind::CERTIFICATE | Kind::DNS_ENDPOINT, _) | Subject::Part(..)
        );
        self.length.or(has_fallback.then_some(FALLBACK))
    }

    fn running(&self) -> impl Iterator<Item = (&Subject, SystemTime)> {
        let ends =
            self.current.iter().filter_map(|(it, &start)| Some((it, start + self.length_of(it)?)));
        ends.filter(|&(_, end)| Some(end) > self.now)
    }
}
