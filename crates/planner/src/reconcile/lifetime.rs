//! When the certificate of a Certificate expires, and when cert-manager means to renew it.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;

use crate::k8s::{Cluster, Kind, Metadata, ObjectName};

/// An expiry is near within this time, or within a sixth of a lifetime that is short.
const NEAR: SignedDuration = SignedDuration::from_hours(14 * 24);
/// An issuer may take this long over a renewal.
const RENEWAL_TIME: SignedDuration = SignedDuration::from_hours(1);

#[derive(Deserialize)]
struct Object {
    metadata: Metadata,
    status: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    not_before: Option<String>,
    not_after: String,
    renewal_time: Option<String>,
}

/// That of the certificate in a Certificate's Secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lifetime {
    start: Option<Timestamp>,
    /// When it expires.
    pub end: Timestamp,
    /// When cert-manager means to renew it.
    pub renewal: Option<Timestamp>,
}

impl Lifetime {
    pub(super) fn of(status: &Value) -> Option<Self> {
        let Status { not_before, not_after, renewal_time } = Status::deserialize(status).ok()?;
        let time = |text: Option<String>| text?.parse().ok();
        Some(Self {
            start: time(not_before),
            end: not_after.parse().ok()?,
            renewal: time(renewal_time),
        })
    }

    /// That of a certificate which nothing renews.
    pub(crate) fn between(start: Timestamp, end: Timestamp) -> Self {
        Self { start: Some(start), end, renewal: None }
    }

    /// For each Certificate that has been issued.
    pub(crate) fn all(cluster: &dyn Cluster) -> BTreeMap<ObjectName, Self> {
        let read = |Object { metadata, status }| Some((metadata.id(), Self::of(&status)?));
        Kind::CERTIFICATE
            .list(cluster, &["status"])
            .into_iter()
            .flatten()
            .filter_map(read)
            .collect()
    }

    /// The warning that its `certificate` gets `now`.
    pub(crate) fn warning(self, certificate: &ObjectName, now: Timestamp) -> Option<String> {
        Some(format!(
            "Certificate {} {}. Its conditions and Events say what cert-manager is doing.",
            certificate.as_str(),
            self.fault(now)?
        ))
    }

    /// What is wrong with it `now`, such as "expires soon, at …".
    pub(crate) fn fault(self, now: Timestamp) -> Option<String> {
        let Self { start, end, renewal } = self;
        let near = start.map_or(NEAR, |start| NEAR.min(end.duration_since(start) / 6));
        let overdue = renewal.filter(|&due| now.duration_since(due) > RENEWAL_TIME);
        let expiry = match end.duration_since(now) {
            left if !left.is_positive() => format!("expired at {end}"),
            left if left < near => format!("expires soon, at {end}"),
            _ => overdue.map(|_| format!("expires at {end}"))?,
        };
        let renewal = overdue.map(|due| format!(", and its renewal has been due since {due}"));
        Some(expiry + &renewal.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The start of the warning on the day `now` of a lifetime of `days`, whose renewal is due on the day `due`.
    fn warning(days: i64, due: i64, now: i64) -> Option<String> {
        let day = |n: i64| Timestamp::from_second(n * 86_400).unwrap();
        let lifetime = Lifetime { start: Some(day(0)), end: day(days), renewal: Some(day(due)) };
        let warning = lifetime.warning(&ObjectName::new("shop", "web"), day(now))?;
        Some(
            warning
                .split_once(". Its")
                .unwrap()
                .0
                .replace("T00:00:00Z", "")
                .replace("Certificate shop/web ", ""),
        )
    }

    #[test]
    fn a_renewal_is_overdue_before_the_expiry_is_near() {
        assert_eq!(warning(90, 60, 60), None);
        assert_eq!(
            warning(90, 60, 61).unwrap(),
            "expires at 1970-04-01, and its renewal has been due since 1970-03-02"
        );
        assert_eq!(warning(90, 85, 76), None);
        assert_eq!(warning(90, 85, 77).unwrap(), "expires soon, at 1970-04-01");
        assert!(warning(90, 60, 90).unwrap().starts_with("expired at 1970-04-01, and"));
    }

    #[test]
    fn a_short_lifetime_is_not_always_near_its_end() {
        assert_eq!(warning(6, 4, 4), None);
        assert!(warning(12, 12, 11).unwrap().starts_with("expires soon"));
    }
}
