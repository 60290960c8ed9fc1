//! The first link of a hostname that no accepted claim has, with the command that fixes it.

use serde_json::json;

use super::{
    context::Context,
    kubectl::{CERTIFICATE, GATEWAY, Kubectl},
    link::{Cause, Link, Step},
};
use crate::{
    config::{AllowedNamespaces, Layers},
    diagnostic::{CertificateError, Finding, Guard, OwnSecretFault, Refusal},
    inspect::preview::{Preview, WriteOutcome},
    k8s::{
        ALLOWED_NAMESPACES, Certificate, GATEWAY_NAME, Hostname, Kind, LabelSelector,
        MAX_LISTENERS_PER_NAMESPACE, ObjectName, PREFIX, RouteId, as_certificate,
    },
    plan::Retained,
};

impl Context<'_> {
    /// `gateway` has a listener for the hostname that is about to go. While `secret` serves it for
    /// a grace period, only a Certificate of that namespace can keep it.
    pub(super) fn unclaimed(
        &self,
        hostname: &Hostname,
        gateway: Option<&ObjectName>,
        secret: Option<&ObjectName>,
    ) -> Link {
        let name = hostname.object_name();
        let namespace = secret.map_or("NAMESPACE", ObjectName::namespace);
        let annotations = json!({ format!("{PREFIX}{GATEWAY_NAME}"): self.suggest(gateway) });
        let certificate = json!({
            "apiVersion": Kind::CERTIFICATE.api_version(),
            "kind": Kind::CERTIFICATE.name,
            "metadata": { "name": name, "namespace": namespace, "annotations": annotations },
            "spec": {
                "secretName": name,
                "dnsNames": [hostname.as_str()],
                "issuerRef": { "kind": "ClusterIssuer", "name": "ISSUER" },
            },
        });
        let sentence = format!("No Certificate claims {}.", hostname.as_str());
        Step::Certificate.broken(sentence, Kubectl::create(certificate)).caused_by(Cause::Missing)
    }

    pub(super) fn unannotated(
        &self,
        certificate: &Certificate,
        gateway: Option<&ObjectName>,
    ) -> Link {
        Step::Certificate.broken(
            format!("Certificate {} names no Gateway.", certificate.id.as_str()),
            Kubectl::annotate(CERTIFICATE, &certificate.id, GATEWAY_NAME, self.suggest(gateway)),
        )
    }

    /// Adds to `link` that the hostname is still served, if it is `retained`.
    pub(super) fn with_grace(&self, link: Link, retained: Option<&Retained>) -> Link {
        let (Some(Retained { secret, hostname, .. }), Some(period)) =
            (retained, self.settings.grace_period)
        else {
            return link;
        };
        let sentence = format!(
            "{} Secret {} {} it only until its grace period of {} s is over.",
            link.sentence,
            secret.as_str(),
            if hostname.is_some() { "serves" } else { "may serve" },
            period.as_secs()
        );
        Link { sentence, ..link }
    }

    pub(super) fn refused(&self, preview: &Preview, finding: &Finding) -> Link {
        if let Finding::Refused { certificate, hostname, refusal: Refusal::NotIssued } = finding
            && let Some(link) = self.unreachable_challenge(preview, certificate, hostname)
        {
            return link;
        }
        let fix = match finding {
            Finding::Refused { certificate, hostname, refusal } => {
                self.for_refusal(preview, certificate, hostname, refusal)
            }
            Finding::CertificateError { certificate, error } => {
                self.for_error(preview, certificate, error)
            }
            _ => None,
        };
        let edit = || Some(Kubectl::on_claimant("edit", finding.certificate()?));
        Step::Certificate
            .broken(finding.to_string(), fix.or_else(edit))
            .caused_by(Cause::of(finding.reason_code()))
    }

    /// `None` where it is for the Certificate to ask for something else.
    fn for_refusal(
        &self,
        preview: &Preview,
        certificate: &ObjectName,
        hostname: &Hostname,
        refusal: &Refusal,
    ) -> Option<Kubectl> {
        match refusal {
            // No consent or room would win it a hostname that another Certificate has.
            _ if preview.accepted.iter().any(|claim| claim.hostname == *hostname) => None,
            Refusal::NamespaceNotAllowed
            | Refusal::HostnameNotAllowed
            | Refusal::UnderWildcard(_) => self.consent(preview, certificate, hostname),
            Refusal::NamespaceNotSelected(selector) => {
                let selector: LabelSelector = selector.parse().ok()?;
                let label = Kubectl::cluster_wide("label", "namespace", certificate.namespace());
                Some(label.with(["--overwrite"]).with(selector.label_arguments()))
            }
            Refusal::PolicyWouldDetach(lost) if let Guard::Policy(kind, id) = &lost.guard => Some(
                Kubectl::on("edit", &format!("{}.{}", kind.name.to_lowercase(), kind.group), id),
            ),
            Refusal::PortConflict { .. }
            | Refusal::PolicyWouldDetach(_)
            | Refusal::CatchAll { .. }
            | Refusal::OverlapsTls(_)
            | Refusal::OwnSecret { fault: OwnSecretFault::NotAllowed, .. }
            | Refusal::SetsNotAllowed => Some(Kubectl::on("edit", GATEWAY, &preview.id)),
            Refusal::OwnSecret { secret, fault: OwnSecretFault::Unusable(_) } => {
                Some(Kubectl::on("describe", "secret", secret))
            }
            Refusal::NotIssued => Some(Kubectl::on_claimant("describe", certificate)),
            Refusal::NamespaceFull { limit } => {
                let namespace = certificate.namespace();
                let served =
                    preview.accepted.iter().filter(|a| a.certificate.namespace() == namespace);
                let raised = (served.count().max(*limit) + 1).to_string();
                Some(Kubectl::annotate(GATEWAY, &preview.id, MAX_LISTENERS_PER_NAMESPACE, &raised))
            }
            Refusal::RouteWouldDetach(detachment) if !detachment.is_generated => {
                let RouteId { kind, id } = &detachment.route;
                Some(Kubectl::on("edit", &kind.name.to_lowercase(), id))
            }
            _ => None,
        }
    }

    fn for_error(
        &self,
        preview: &Preview,
        id: &ObjectName,
        error: &CertificateError,
    ) -> Option<Kubectl> {
        match error {
            // Most often it is the namespace that was left out.
            CertificateError::GatewayNotFound if as_certificate(id).is_some() => {
                let meant = self.only_gateway(|gateway| gateway.name() == preview.id.name())?;
                let named = self.find(id)?.gateways();
                let corrected: Vec<_> = (named.iter())
                    .map(|gateway| if *gateway == preview.id { meant } else { gateway }.as_str())
                    .collect();
                Some(Kubectl::annotate(CERTIFICATE, id, GATEWAY_NAME, &corrected.join(",")))
            }
            CertificateError::NotSelected(_) => {
                let labels = self.settings.certificate_selector.as_ref()?.label_arguments();
                Some(Kubectl::on_claimant("label", id).with(["--overwrite"]).with(labels))
            }
            _ => None,
        }
    }

    /// Gives one namespace one hostname. The annotation replaces the settings' list and ends
    /// adoption, so it must also repeat that list and name each adopted listener.
    pub(super) fn consent(
        &self,
        preview: &Preview,
        certificate: &ObjectName,
        hostname: &Hostname,
    ) -> Option<Kubectl> {
        let layers = Layers::read(self.settings, preview.gateway.as_ref()?);
        let allowed = layers.ok()?.stated().allowed_namespaces;
        let mut entries: Vec<_> = allowed.iter().flat_map(AllowedNamespaces::entries).collect();
        let adopted = preview.accepted.iter().filter(|claim| claim.adopted);
        let claims = adopted.map(|claim| (&claim.certificate, &claim.hostname));
        for (certificate, hostname) in claims.chain([(certificate, hostname)]) {
            let entry = format!("{}={}", certificate.namespace(), hostname.as_str());
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
        Some(Kubectl::annotate(GATEWAY, &preview.id, ALLOWED_NAMESPACES, &entries.join(",")))
    }

    fn suggest<'a>(&'a self, known: Option<&'a ObjectName>) -> &'a str {
        known
            .or_else(|| self.only_gateway(|_| true))
            .map_or("NAMESPACE/GATEWAY", ObjectName::as_str)
    }

    fn only_gateway(&self, fits: impl Fn(&ObjectName) -> bool) -> Option<&ObjectName> {
        let existing =
            self.previews.iter().filter(|preview| preview.outcome != WriteOutcome::NotFound);
        let mut fitting = existing.map(|preview| &preview.id).filter(|id| fits(id));
        fitting.next().filter(|_| fitting.next().is_none())
    }
}
