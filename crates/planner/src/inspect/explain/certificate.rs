//! The links on the Certificate's side: its claim, and its issuance.

use super::{
    context::Admission,
    kubectl::{CERTIFICATE, Kubectl},
    link::{Link, Step},
    path::Path,
};
use crate::{
    diagnostic::{ClaimWarning, Finding},
    k8s::Certificate,
    reconcile::ClaimStatus,
};

impl Path<'_> {
    pub fn certificate(self) -> Option<Link> {
        if let Some(link) = self.uncovered() {
            return Some(link);
        }
        let claim = self.claim?;
        let (id, claimed) = (claim.certificate.as_str(), claim.hostname.as_str());
        // The links that follow have their own words for a missing grant or issuance.
        if let Some(ClaimStatus::Refused(finding) | ClaimStatus::Waiting(finding)) =
            self.context.status(&self.preview.id, claim)
            && let Finding::ServedWithWarning { warning, .. } = finding
            && !matches!(
                warning,
                ClaimWarning::MissingGrant { .. } | ClaimWarning::NotIssued { .. }
            )
        {
            let describe = Kubectl::on("describe", CERTIFICATE, &claim.certificate);
            return Some(Step::Certificate.broken(finding.to_string(), describe));
        }
        let terms = if claim.adopted { ", kept as found and without consent" } else { "" };
        Some(Step::Certificate.ok(format!("Certificate {id} has {claimed}{terms}.")))
    }

    /// The broken link if the listener's certificate is not valid for the hostname.
    pub fn uncovered(self) -> Option<Link> {
        let Some(claim) = self.claim else { return self.uncovered_by_manual() };
        let sentence = format!(
            "Certificate {} has {}, and a certificate's * stands for one label only. Add {} to its dnsNames.",
            claim.certificate.as_str(),
            claim.hostname.as_str(),
            self.hostname.as_str()
        );
        let edit = Kubectl::on("edit", CERTIFICATE, &claim.certificate);
        (!self.hostname.is_covered_by(&claim.hostname))
            .then(|| Step::Certificate.broken(sentence, edit))
    }

    /// That is known only if each Secret of a manual listener has a Certificate.
    fn uncovered_by_manual(self) -> Option<Link> {
        let secrets = self.section.listener.secrets(self.section.parent.namespace());
        let certificates: Option<Vec<_>> =
            secrets.map(|secret| self.context.issuing_into(&secret)).collect();
        let certificates =
            certificates.filter(|_| self.section.listener.binding().protocol == "HTTPS")?.concat();
        let covers = |certificate: &&Certificate| {
            certificate.hostnames().iter().any(|it| self.hostname.is_covered_by(it))
        };
        let first = certificates.first().filter(|_| !certificates.iter().any(covers))?;
        let sentence = format!(
            "Listener {} shows Certificate {}, which does not cover {}. Add that name to its dnsNames, or \
             give it a Certificate of its own.",
            self.section.listener.name(),
            first.id.as_str(),
            self.hostname.as_str()
        );
        Some(Step::Certificate.broken(sentence, Kubectl::on("edit", CERTIFICATE, &first.id)))
    }

    pub fn issuance(self) -> Option<Link> {
        let certificate = self.context.find(&self.claim?.certificate)?;
        Some(if certificate.issued {
            Step::Issuance.ok("It is Ready.")
        } else if let Some(link) =
            self.context.unreachable_challenge(self.preview, &certificate.id, self.hostname)
        {
            link
        } else if *self.context.admission == Admission::Ahead {
            Step::Issuance.unknown("It is not Ready for this spec yet.")
        } else {
            let describe = Kubectl::on("describe", CERTIFICATE, &certificate.id);
            Step::Issuance.broken("It is not Ready. Its conditions and Events say why.", describe)
        })
    }
}
