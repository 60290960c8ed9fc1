//! The status of each claim on one Gateway, with the first cause if it is not served.

use std::collections::{BTreeMap, BTreeSet};

use super::observed::Observed;
use crate::{
    diagnostic::{ClaimWarning, Finding, NotConvergedReason, Reason, Refusal},
    k8s::{Certificate, Hostname, Kind, Listener, ListenerSet, ObjectName, RouteId},
    plan::Accepted,
};

/// Each has the finding that says so.
#[derive(Clone, Debug)]
pub(crate) enum ClaimStatus {
    /// Someone must change something.
    Refused(Finding),
    /// It waits for cert-manager, the companion or the data plane.
    Waiting(Finding),
    Served(Finding),
}

/// One claim, or a Certificate that is refused whole.
pub(crate) struct ClaimReport<'a> {
    pub certificate: &'a Certificate,
    /// `None` if it gets no listener.
    pub accepted: Option<&'a Accepted>,
    pub status: ClaimStatus,
}

/// A plan, and what is stored of it.
#[derive(Clone, Copy)]
pub(crate) struct Claims<'a> {
    pub gateway: &'a ObjectName,
    pub accepted: &'a [Accepted],
    pub findings: &'a [Finding],
    /// In order of name.
    pub certificates: &'a [Certificate],
    /// The Gateway's stored listeners, and the companion's stored ListenerSets in order of name.
    pub listeners: &'a [Listener],
    pub sets: &'a [ListenerSet],
    pub observed: &'a Observed,
}

/// What only the companion knows: how its writes went. The default is that it has made none.
#[derive(Default)]
pub(crate) struct Progress<'a> {
    /// The Certificates whose grants it has just sent.
    pub grantees: BTreeSet<&'a ObjectName>,
    /// The error for each Certificate's grant or ListenerSet that could not be written.
    pub failed: BTreeMap<(Kind, &'a ObjectName), &'a String>,
    /// The hostnames whose ListenerSets wait for a restore, and for how many seconds.
    pub postponed: Option<(&'a BTreeSet<Hostname>, u64)>,
    pub not_converged: Option<&'a NotConvergedReason>,
    /// The routes that it has just nudged.
    pub nudged: BTreeSet<&'a RouteId>,
    /// The hostnames of those that are still not attached.
    pub unattached: BTreeSet<&'a Hostname>,
}

impl ClaimStatus {
    pub fn finding(&self) -> &Finding {
        let (Self::Refused(finding) | Self::Waiting(finding) | Self::Served(finding)) = self;
        finding
    }
}

impl<'a> Claims<'a> {
    /// The accepted claims, and then the others.
    pub fn reports(self, progress: &Progress) -> Vec<ClaimReport<'a>> {
        let mut warnings = BTreeMap::<_, Vec<_>>::new();
        for finding in self.findings {
            if let Finding::ServedWithWarning { certificate, hostname, .. } = finding {
                warnings.entry((certificate, hostname)).or_default().push(finding);
            }
        }
        let accepted = self.accepted.iter().filter_map(|claim| {
            let certificate = Certificate::find(self.certificates, &claim.certificate)?;
            let mut own =
                warnings.get(&(&claim.certificate, &claim.hostname)).into_iter().flatten();
            let status = match own.find(|it| shows_another_certificate(it, claim, certificate)) {
                Some(warning) => progress.status_of(warning),
                None => self.status_of(claim, certificate, progress),
            };
            Some(ClaimReport { certificate, accepted: Some(claim), status })
        });
        let refused = self.findings.iter().filter(|it| it.is_refusal()).filter_map(|finding| {
            let certificate = Certificate::find(self.certificates, finding.certificate()?)?;
            Some(ClaimReport { certificate, accepted: None, status: progress.status_of(finding) })
        });
        accepted.chain(refused).collect()
    }

    /// In the order in which `explain` follows a hostname, but for a write that has failed.
    fn status_of(self, claim: &Accepted, own: &Certificate, progress: &Progress) -> ClaimStatus {
        let Accepted { certificate, hostname, secret, .. } = claim.clone();
        let gateway = self.gateway;
        let section = claim.place.section(gateway, &claim.listener);
        let (lacks_grant, is_stored) = (
            self.observed.lacks_grant(gateway, claim),
            claim.is_among(self.listeners, self.sets, gateway),
        );
        let failure = (lacks_grant
            .then(|| progress.failure(Kind::GRANT, &certificate, &hostname))
            .flatten())
        .or_else(|| {
            progress.failure(Kind::LISTENER_SET, &certificate, &hostname).filter(|_| !is_stored)
        });
        if let Some(failure) = failure {
            ClaimStatus::Refused(failure)
        } else if !own.issued && !own.is_route {
            ClaimStatus::Waiting(Finding::NotReady { certificate, hostname })
        } else if lacks_grant && !progress.grantees.contains(&certificate) {
            let warning = ClaimWarning::MissingGrant {
                secret,
                gateway_namespace: gateway.namespace().into(),
            };
            ClaimStatus::Refused(Finding::ServedWithWarning { certificate, hostname, warning })
        } else if !is_stored || progress.unattached.contains(&hostname) {
            ClaimStatus::Waiting(progress.unwritten(certificate, hostname))
        } else if let Some(fault) = self.observed.fault(gateway, section) {
            ClaimStatus::Waiting(Finding::DataPlane {
                hostname,
                listener: section.id().into(),
                fault,
            })
        } else if let Some(refused) =
            self.observed.refused_routes(gateway, section, &hostname, certificate.namespace())
        {
            ClaimStatus::Refused(refused)
        } else {
            let listener = section.id().into();
            ClaimStatus::Served(Finding::Served { certificate, hostname, listener, secret })
        }
    }
}

impl Progress<'_> {
    /// That of a claim which the plan has `finding` against.
    fn status_of(&self, finding: &Finding) -> ClaimStatus {
        match (finding, finding.awaited_grant()) {
            (_, Some((certificate, hostname, _))) if self.grantees.contains(certificate) => {
                let unwritten =
                    || ClaimStatus::Waiting(self.unwritten(certificate.clone(), hostname.clone()));
                self.failure(Kind::GRANT, certificate, hostname)
                    .map_or_else(unwritten, ClaimStatus::Refused)
            }
            (
                Finding::Refused { certificate, hostname, refusal: Refusal::AwaitsRoute(route) },
                _,
            ) if self.nudged.contains(&**route) => {
                ClaimStatus::Waiting(self.unwritten(certificate.clone(), hostname.clone()))
            }
            (
                Finding::Refused { refusal: Refusal::NotIssued, .. }
                | Finding::ServedWithWarning { warning: ClaimWarning::NotIssued { .. }, .. },
                _,
            )
            | (_, Some(_)) => ClaimStatus::Waiting(finding.clone()),
            _ if finding.reason_code() == Reason::Pending => ClaimStatus::Waiting(finding.clone()),
            _ => ClaimStatus::Refused(finding.clone()),
        }
    }

    fn failure(
        &self,
        kind: Kind,
        certificate: &ObjectName,
        hostname: &Hostname,
    ) -> Option<Finding> {
        let cause = self.failed.get(&(kind, certificate))?.as_str().into();
        Some(Finding::WriteFailed {
            kind,
            certificate: certificate.clone(),
            hostname: hostname.clone(),
            cause,
        })
    }

    /// For a claim that waits for a write of the companion's.
    fn unwritten(&self, certificate: ObjectName, hostname: Hostname) -> Finding {
        match (self.postponed.filter(|(all, _)| all.contains(&hostname)), self.not_converged) {
            (Some((_, seconds)), _) => Finding::AwaitsRestore { certificate, hostname, seconds },
            (None, Some(reason)) => Finding::NotConverged(reason.clone()),
            (None, None) => Finding::NotStored { certificate, hostname },
        }
    }
}

/// Whether `finding` says that the hostname has its listener, and clients get another certificate or none.
fn shows_another_certificate(
    finding: &Finding,
    claim: &Accepted,
    certificate: &Certificate,
) -> bool {
    let Finding::ServedWithWarning { warning, .. } = finding else { return false };
    match warning {
        ClaimWarning::RepeatedIn { is_lost: true, .. }
        | ClaimWarning::SecretTaken(_)
        | ClaimWarning::AlsoClaimedBy { is_first: false, .. }
        | ClaimWarning::TlsEndsAtEdge
        | ClaimWarning::OverSecretLimit(_)
        | ClaimWarning::SetsUnsupported
        | ClaimWarning::NotIssued { .. } => true,
        ClaimWarning::Unchanged(_) => Some(&claim.secret) != certificate.secret(),
        _ => false,
    }
}
