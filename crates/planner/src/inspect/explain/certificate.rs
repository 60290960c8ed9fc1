//! The links on the Certificate's side: its claim, and its issuance.

use super::{
    context::Admission,
    kubectl::{CERTIFICATE, Kubectl},
    link::{Link, Step},
    path::Path,
};

impl Path<'_> {
    pub fn certificate(self) -> Option<Link> {
        let claim = self.claim?;
        let (id, claimed) = (claim.certificate.as_str(), claim.hostname.as_str());
        if !self.hostname.is_covered_by(&claim.hostname) {
            let sentence = format!(
                "Certificate {id} has {claimed}, and a certificate's * stands for one label only. \
                 Add {} to its dnsNames.",
                self.hostname.as_str()
            );
            let edit = Kubectl::on("edit", CERTIFICATE, &claim.certificate);
            return Some(Step::Certificate.broken(sentence, edit));
        }
        let terms = if claim.adopted { ", kept as found and without consent" } else { "" };
        Some(Step::Certificate.ok(format!("Certificate {id} has {claimed}{terms}.")))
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
