//! The links on the Certificate's side: its claim, and its issuance.

use super::{
    context::Admission,
    kubectl::Kubectl,
    link::{Link, Step},
    path::Path,
};
use crate::{
    diagnostic::{ClaimWarning, Finding},
    k8s::{ObjectName, as_certificate, describe_claimant},
    reconcile::ClaimStatus,
};

impl Path<'_> {
    pub fn certificate(self) -> Option<Link> {
        if let Some(link) = self.uncovered() {
            return Some(link);
        }
        let claim = self.claim?;
        let (claimant, claimed) = (describe_claimant(&claim.certificate), claim.hostname.as_str());
        // The links that follow have their own words for a missing grant or issuance.
        if let Some(ClaimStatus::Refused(finding) | ClaimStatus::Waiting(finding)) =
            self.context.status(&self.preview.id, claim)
            && let Finding::ServedWithWarning { warning, .. } = finding
            && !matches!(
                warning,
                ClaimWarning::MissingGrant { .. } | ClaimWarning::NotIssued { .. }
            )
        {
            let describe = Kubectl::on_claimant("describe", &claim.certificate);
            return Some(Step::Certificate.broken(finding.to_string(), describe));
        }
        let terms = if claim.adopted { ", kept as found and without consent" } else { "" };
        Some(Step::Certificate.ok(format!("{claimant} has {claimed}{terms}.")))
    }

    /// The broken link if the listener's certificate is not valid for the hostname.
    pub fn uncovered(self) -> Option<Link> {
        let Some(claim) = self.claim else { return self.uncovered_by_manual() };
        if as_certificate(&claim.certificate).is_none() {
            return self.context.secrets.uncovered(&claim.secret, self.hostname);
        }
        let sentence = format!(
            "Certificate {} has {}, and a certificate's * stands for one label only. Add {} to its dnsNames.",
            claim.certificate.as_str(),
            claim.hostname.as_str(),
            self.hostname.as_str()
        );
        let edit = Kubectl::on_claimant("edit", &claim.certificate);
        (!self.hostname.is_covered_by(&claim.hostname))
            .then(|| Step::Certificate.broken(sentence, edit))
    }

    /// That is known only if each Secret of a manual listener has a Certificate, or could be read.
    fn uncovered_by_manual(self) -> Option<Link> {
        let Self { context, hostname, section, .. } = self;
        let covers = |secret: &ObjectName| match context.issuing_into(secret) {
            Some(certificates) => Some(certificates.iter().any(|it| it.covers(hostname))),
            None => context.secrets.covers(secret, hostname),
        };
        let secrets: Vec<_> = section.listener.secrets(section.parent.namespace()).collect();
        let is_https = section.listener.binding().protocol == "HTTPS";
        if !is_https || secrets.iter().any(|secret| covers(secret) != Some(false)) {
            return None;
        }
        let Some(first) =
            secrets.iter().find_map(|it| context.issuing_into(it)?.into_iter().next())
        else {
            return context.secrets.uncovered(secrets.first()?, hostname);
        };
        let sentence = format!(
            "Listener {} shows Certificate {}, which does not cover {}. Add that name to its dnsNames, or \
             give it a Certificate of its own.",
            self.section.listener.name(),
            first.id.as_str(),
            self.hostname.as_str()
        );
        Some(Step::Certificate.broken(sentence, Kubectl::on_claimant("edit", &first.id)))
    }

    pub fn issuance(self) -> Option<Link> {
        let (claim, is_ahead) = (self.claim?, *self.context.admission == Admission::Ahead);
        let certificate = self.context.find(&claim.certificate)?;
        Some(if certificate.is_route {
            self.context.secrets.issuance(&claim.secret, is_ahead)
        } else if certificate.issued {
            Step::Issuance.ok("It is Ready.")
        } else if let Some(link) =
            self.context.unreachable_challenge(self.preview, &certificate.id, self.hostname)
        {
            link
        } else if is_ahead {
            Step::Issuance.unknown("It is not Ready for this spec yet.")
        } else {
            let describe = Kubectl::on_claimant("describe", &certificate.id);
            Step::Issuance.broken("It is not Ready. Its conditions and Events say why.", describe)
        })
    }
}
