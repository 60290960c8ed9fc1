//! What one Gateway says of a whole Certificate, for its condition `Served`.

use std::collections::BTreeMap;

use super::status::{ClaimReport, ClaimStatus};
use crate::{
    diagnostic::Finding,
    k8s::{Certificate, ObjectName},
};

/// What one Gateway says of one version of one Certificate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub(super) uid: Option<String>,
    pub(super) generation: Option<i64>,
    /// `None` if nothing is known of the claims.
    pub(super) is_served: Option<bool>,
    pub(super) reason: &'static str,
    pub(super) message: String,
    /// Whether any of its claims has a listener, whatever the others' faults are.
    pub has_listener: bool,
}

/// By Certificate. One that is left out keeps the condition that it has.
pub type Verdicts = BTreeMap<ObjectName, Verdict>;

impl Verdict {
    /// Each Certificate's worst claim counts: what someone has to change, before what passes by itself.
    pub(super) fn all(claims: &[ClaimReport], gateway: &ObjectName) -> Verdicts {
        let mut claims: Vec<_> = claims.iter().filter(|it| !it.certificate.is_route).collect();
        claims.sort_by_key(|it| match it.status {
            ClaimStatus::Refused(_) => 0,
            ClaimStatus::Waiting(_) => 1,
            ClaimStatus::Served(_) => 2,
        });
        let mut verdicts = Verdicts::new();
        for ClaimReport { certificate, status, accepted } in claims {
            let verdict = verdicts.entry(certificate.id.clone()).or_insert_with(|| match status {
                ClaimStatus::Served(_) => Self::of(
                    certificate,
                    Some(true),
                    &Finding::AllServed { certificate: certificate.id.clone() },
                    gateway,
                ),
                _ => Self::of(certificate, Some(false), status.finding(), gateway),
            });
            verdict.has_listener |= accepted.is_some();
        }
        verdicts
    }

    pub(super) fn of(
        certificate: &Certificate,
        is_served: Option<bool>,
        finding: &Finding,
        gateway: &ObjectName,
    ) -> Self {
        let (uid, generation) = (certificate.uid.clone(), certificate.generation);
        Self {
            uid,
            generation,
            is_served,
            reason: finding.reason(),
            message: finding.note(gateway),
            has_listener: false,
        }
    }
}
