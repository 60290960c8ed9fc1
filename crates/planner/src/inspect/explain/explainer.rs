//! Answers a question about a hostname or a Certificate, for each Gateway concerned.

use std::collections::BTreeSet;

use super::{
    context::{Context, Sources},
    explanation::Explanation,
    gaps::{Gap, Gaps},
    list::Lister,
    row::Row,
    secrets::Secrets,
    trace::{self, Trace},
};
use crate::{
    diagnostic::{CertificateError, Finding},
    k8s::{Cluster, Hostname, LookupError, ObjectName, as_certificate},
};

/// Explains hostnames and Certificates.
pub struct Explainer<'a>(Context<'a>);

impl<'a> Explainer<'a> {
    /// # Errors
    /// If `cluster` cannot list the Certificates. Any other failure leaves one link unknown.
    pub fn new(sources: &Sources<'a>, cluster: &impl Cluster) -> Result<Self, LookupError> {
        Context::load(sources, cluster).map(Self)
    }

    /// For manifests that are known to be incomplete, with no cluster to fill them in.
    #[must_use]
    pub fn with_gaps(mut self, gaps: &'a [Gap]) -> Self {
        self.0.gaps =
            (!gaps.is_empty()).then(|| Gaps::new(gaps, self.0.previews, self.0.all_routes()));
        self
    }

    /// The Secrets whose names and expiry no Certificate tells: for one `hostname`, or for all.
    pub fn secrets_to_read(&self, hostname: Option<&Hostname>) -> BTreeSet<ObjectName> {
        let mut secrets = BTreeSet::new();
        for preview in self.0.previews {
            let Some([_, planned]) = &self.0.gateway(&preview.id).tables else { continue };
            let listeners: Vec<_> = match hostname {
                Some(hostname) => planned.matching(hostname).collect(),
                None => planned.all_listeners().collect(),
            };
            for section in listeners.into_iter().map(|it| it.section(&preview.id)) {
                let all = section.listener.secrets(section.parent.namespace());
                secrets.extend(all.filter(|secret| self.0.issuing_into(secret).is_none()));
            }
            let claims = preview.accepted.iter().filter(|claim| {
                hostname.is_none_or(|it| it.overlaps(&claim.hostname))
                    && as_certificate(&claim.certificate).is_none()
            });
            secrets.extend(claims.map(|claim| claim.secret.clone()));
        }
        secrets
    }

    /// With those of [`Self::secrets_to_read`] that could be read.
    #[must_use]
    pub fn with_secrets(mut self, secrets: Secrets) -> Self {
        self.0.secrets = secrets;
        self
    }

    /// Every hostname, in order of Gateway and name.
    pub fn list(&self) -> Vec<Row> {
        let listers = self.0.previews.iter().filter_map(|it| Lister::new(&self.0, it));
        listers.flat_map(|lister| lister.rows()).collect()
    }

    /// One explanation for each Gateway that the hostname is meant for. If there is none, it is those
    /// with a wildcard for it, or else why it is on no Gateway.
    pub fn hostname(&self, hostname: &Hostname) -> Vec<Explanation> {
        let listing = self.0.listing(hostname);
        let traces =
            self.0.previews.iter().map(|preview| Trace::new(&self.0, preview, hostname, &listing));
        let (mut concerned, others): (Vec<_>, Vec<_>) = traces.partition(Trace::is_meant);
        let (by_wildcard, others): (Vec<_>, Vec<_>) =
            others.into_iter().partition(Trace::has_wildcard);
        if concerned.is_empty() {
            concerned = by_wildcard;
        }
        let mut explanations: Vec<_> = concerned.iter().map(|trace| trace.follow(None)).collect();

        let alone = |link| {
            Explanation::of(self.0.judge(link, Some(hostname), None, None), Some(hostname), None)
        };
        if explanations.is_empty() {
            explanations.extend(
                listing.iter().map(|certificate| alone(self.0.unannotated(certificate, None))),
            );
        }
        // A catch-all matches any name at all, so it says the least.
        if explanations.is_empty() {
            let catching = others.iter().filter(|trace| trace.has_listener());
            explanations.extend(catching.map(|trace| trace.follow(None)));
        }
        if explanations.is_empty() {
            explanations.push(alone(self.0.unclaimed(hostname, None, None)));
        }
        explanations
    }

    /// The Certificates that could be asked about.
    pub fn certificates(&self) -> impl Iterator<Item = &ObjectName> {
        self.0.certificates.iter().filter_map(|certificate| as_certificate(&certificate.id))
    }

    /// One explanation for each of its hostnames on each Gateway that it names.
    pub fn certificate(&self, id: &ObjectName) -> Vec<Explanation> {
        let Some(certificate) = self.0.find(id) else { return Vec::new() };
        let gateways = certificate.gateways();
        let judge = |link, preview| self.0.judge(link, None, Some(id), preview);
        if gateways.is_empty() {
            return vec![Explanation::of(
                judge(self.0.unannotated(certificate, None), None),
                None,
                None,
            )];
        }
        let mut explanations = Vec::new();
        for preview in self.0.previews.iter().filter(|preview| gateways.contains(&preview.id)) {
            let alone = |link| Explanation::of(judge(link, Some(preview)), None, Some(&preview.id));
            if let Some(link) = trace::obstacle(preview) {
                explanations.push(alone(link));
                continue;
            }
            let without_hostname = preview.findings.iter().filter(|finding| {
                let is_about_names = matches!(
                    finding,
                    Finding::CertificateError {
                        error: CertificateError::BadHostname(..)
                            | CertificateError::TooManyNames(_),
                        ..
                    }
                );
                finding.certificate() == Some(id)
                    && (is_about_names || certificate.request.is_err())
            });
            explanations
                .extend(without_hostname.map(|finding| alone(self.0.refused(preview, finding))));
            let hostnames = if certificate.is_oversized() {
                let kept = preview.accepted.iter().filter(|claim| claim.certificate == *id);
                kept.map(|claim| claim.hostname.clone()).collect()
            } else {
                certificate.hostnames()
            };
            explanations.extend(hostnames.iter().map(|hostname| {
                Trace::new(&self.0, preview, hostname, &self.0.listing(hostname)).follow(Some(id))
            }));
        }
        explanations
    }
}
