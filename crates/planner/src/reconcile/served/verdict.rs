//! Whether one Gateway serves all that a Certificate claims, or else the first cause that it does not.

use std::collections::{BTreeMap, BTreeSet};

use super::observed::Observed;
use crate::{
    diagnostic::{ClaimWarning, Finding, Refusal},
    k8s::{Certificate, Gateway, Hostname, ObjectName},
    plan::Accepted,
    reconcile::{plan::ReconcilePlan, report::Outcome},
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
}

/// By Certificate. One that is left out keeps the condition that it has.
pub type Verdicts = BTreeMap<ObjectName, Verdict>;

/// What a plan has about one Certificate.
#[derive(Default)]
struct Claims<'a> {
    accepted: Vec<&'a Accepted>,
    findings: Vec<&'a Finding>,
}

struct Pass<'a> {
    reconcile: &'a ReconcilePlan,
    outcome: Outcome<'a>,
    observed: &'a Observed,
    grantees: BTreeSet<&'a ObjectName>,
}

impl Verdict {
    /// For each Certificate that names the Gateway, once the writes of `reconcile` are done.
    pub fn all(reconcile: &ReconcilePlan, outcome: Outcome, observed: &Observed) -> Verdicts {
        let claimants = reconcile.claimants.iter().filter(|_| !reconcile.is_trial);
        let verdict = |it: &Certificate, is_served, finding: &Finding| {
            (
                it.id.clone(),
                Self::new((it.uid.clone(), it.generation), is_served, finding, &reconcile.id),
            )
        };
        let Some(plan) = &reconcile.plan else {
            let Some(not_converged) = outcome.not_converged else { return Verdicts::new() };
            let finding = Finding::NotConverged(not_converged.clone());
            return claimants.map(|it| verdict(it, None, &finding)).collect();
        };
        let mut claims = BTreeMap::<_, Claims>::new();
        for claim in &plan.accepted {
            claims.entry(&claim.certificate).or_default().accepted.push(claim);
        }
        for (id, finding) in plan.findings.iter().filter_map(|it| Some((it.certificate()?, it))) {
            claims.entry(id).or_default().findings.push(finding);
        }
        let pass = Pass { reconcile, outcome, observed, grantees: reconcile.grantees() };
        let decide = |certificate: &Certificate| {
            let claims = claims.get(&certificate.id)?;
            Some(match pass.obstacle(certificate, claims) {
                Some(finding) => verdict(certificate, Some(false), &finding),
                None if claims.accepted.is_empty() => return None,
                None => {
                    let finding = Finding::AllServed { certificate: certificate.id.clone() };
                    verdict(certificate, Some(true), &finding)
                }
            })
        };
        claimants.filter_map(decide).collect()
    }

    pub(super) fn new(
        (uid, generation): (Option<String>, Option<i64>),
        is_served: Option<bool>,
        finding: &Finding,
        gateway: &ObjectName,
    ) -> Self {
        Self {
            uid,
            generation,
            is_served,
            reason: finding.reason(),
            message: finding.note(gateway),
        }
    }
}

impl Pass<'_> {
    /// What someone has to change comes before what passes by itself.
    fn obstacle(&self, certificate: &Certificate, claims: &Claims) -> Option<Finding> {
        let (id, accepted) = (&certificate.id, || claims.accepted.iter());
        let mut faults: Vec<_> = (claims.findings.iter().copied())
            .filter(|finding| {
                finding.is_refusal() || is_served_by_another(finding, certificate, claims)
            })
            .collect();
        faults.sort_by_key(|finding| passes_by_itself(finding));
        let fault = faults.first().map(|&finding| match finding.awaited_grant() {
            Some((_, hostname, _)) if self.grantees.contains(id) => self.unwritten(id, hostname),
            _ => finding.clone(),
        });
        fault
            .or_else(|| accepted().find_map(|claim| self.unstored(claim)))
            .or_else(|| {
                (!certificate.issued).then(|| Finding::NotReady { certificate: id.clone() })
            })
            .or_else(|| accepted().find_map(|claim| self.observed.fault(claim)))
    }

    /// Why the listener of an accepted claim, or its grant, is not stored.
    fn unstored(&self, claim: &Accepted) -> Option<Finding> {
        let listeners = self.outcome.stored.map(Gateway::listeners).unwrap_or_default();
        let (certificate, hostname) = (claim.certificate.clone(), claim.hostname.clone());
        let lacks_grant = self.observed.lacks_grant(claim);
        if self.reconcile.postponed.contains(&hostname) {
            let seconds = self.reconcile.grace.seconds();
            Some(Finding::AwaitsRestore { certificate, hostname, seconds })
        } else if lacks_grant && !self.grantees.contains(&certificate) {
            let gateway_namespace = self.reconcile.id.namespace().into();
            let warning =
                ClaimWarning::MissingGrant { secret: claim.secret.clone(), gateway_namespace };
            Some(Finding::ServedWithWarning { certificate, hostname, warning })
        } else {
            (lacks_grant || !self.reconcile.is_stored(claim, listeners))
                .then(|| self.unwritten(&certificate, &hostname))
        }
    }

    /// For a claim that waits for a write of the companion's.
    fn unwritten(&self, id: &ObjectName, hostname: &Hostname) -> Finding {
        let (certificate, hostname) = (id.clone(), hostname.clone());
        let failed = self.outcome.failed.iter().find(|(edit, _)| edit.certificate() == Some(id));
        match (failed, self.outcome.not_converged) {
            (Some((edit, cause)), _) => Finding::WriteFailed {
                kind: edit.kind,
                certificate,
                hostname,
                cause: cause.clone(),
            },
            (None, Some(not_converged)) => Finding::NotConverged(not_converged.clone()),
            (None, None) => Finding::NotStored { certificate, hostname },
        }
    }
}

/// Whether it says that a hostname has its listener, and clients get another certificate or none.
fn is_served_by_another(finding: &Finding, certificate: &Certificate, claims: &Claims) -> bool {
    let Finding::ServedWithWarning { hostname, warning, .. } = finding else { return false };
    let is_on_old_secret =
        |it: &&Accepted| it.hostname == *hostname && Some(&it.secret) != certificate.secret();
    match warning {
        ClaimWarning::Outranked(_)
        | ClaimWarning::AlsoClaimedBy { is_first: false, .. }
        | ClaimWarning::TlsEndsAtEdge
        | ClaimWarning::OverSecretLimit(_)
        | ClaimWarning::SetsUnsupported
        | ClaimWarning::NotIssued { .. } => true,
        ClaimWarning::Unchanged(_) | ClaimWarning::UnderWildcard(_) => {
            claims.accepted.iter().any(is_on_old_secret)
        }
        _ => false,
    }
}

fn passes_by_itself(finding: &Finding) -> bool {
    finding.awaited_grant().is_some()
        || matches!(
            finding,
            Finding::Refused { refusal: Refusal::NotIssued, .. }
                | Finding::ServedWithWarning { warning: ClaimWarning::NotIssued { .. }, .. }
        )
}
