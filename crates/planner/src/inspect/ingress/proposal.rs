//! The route that a team would write for one hostname of its Ingress.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::guards;
use crate::{
    k8s::{
        Certificate, GATEWAY_NAME, Hostname, Ingress, Kind, ObjectName, PREFIX, SECRET_LABEL,
        TlsHost, gateway_ref,
    },
    reconcile::Edit,
};

const CERT_MANAGER: &str = "cert-manager.io/";
const ISSUER_ANNOTATIONS: [&str; 4] = ["cluster-issuer", "issuer", "issuer-kind", "issuer-group"];
/// Asks cert-manager for a Certificate from its default issuer.
const TLS_ACME: &str = "kubernetes.io/tls-acme";

pub(super) struct Proposal {
    pub ingress: ObjectName,
    pub hostname: Hostname,
    /// The name that ingress2gateway gives it.
    pub route: ObjectName,
    /// The one that the Ingress serves the hostname with.
    pub secret: Option<ObjectName>,
    pub guards: Vec<String>,
    source: Source,
}

/// Where the route gets its certificate.
enum Source {
    /// It has these annotations of the Ingress. cert-manager writes a Certificate with `dns_names` for
    /// the Ingress, unless that `is_stored`.
    Issuer {
        annotations: BTreeMap<String, String>,
        dns_names: Vec<String>,
        is_stored: bool,
    },
    /// Someone wrote this one for the Secret.
    Certificate(Box<Certificate>),
    OwnSecret,
    /// The Ingress leaves the certificate to its controller, or the issuer to cert-manager.
    Default,
}

impl Proposal {
    /// `by_secret` has the Certificate that issues into each Secret.
    pub fn new(
        ingress: &Ingress,
        host: TlsHost,
        by_secret: &BTreeMap<&ObjectName, &Certificate>,
    ) -> Self {
        let (id, all) = (ingress.metadata.id(), &ingress.metadata.annotations);
        let secret = host.secret.map(|name| ObjectName::new(id.namespace(), &name));
        let annotations: BTreeMap<_, _> = (all.behind(CERT_MANAGER))
            .filter(|(name, _)| ISSUER_ANNOTATIONS.contains(name))
            .map(|(name, value)| ([CERT_MANAGER, name].concat(), value.to_owned()))
            .collect();
        let source = match secret.as_ref().and_then(|secret| by_secret.get(secret)) {
            _ if secret.is_none() => Source::Default,
            Some(&stored) if !stored.is_from_ingress => Source::Certificate(stored.clone().into()),
            stored if !annotations.is_empty() && !host.dns_names.is_empty() => Source::Issuer {
                annotations,
                dns_names: host.dns_names,
                is_stored: stored.is_some(),
            },
            None if all.get(TLS_ACME) != Some("true") => Source::OwnSecret,
            _ => Source::Default,
        };
        let name = format!("{}-{}", id.name(), host.hostname.object_name().replace('.', "-"));
        Self {
            route: ObjectName::new(id.namespace(), &name),
            guards: guards::among(all),
            hostname: host.hostname,
            ingress: id,
            secret,
            source,
        }
    }

    /// The route on `gateway`, and what its Certificate needs.
    pub fn edits(&self, gateway: &ObjectName) -> Vec<Edit> {
        let secret = self.secret.as_ref().map(ObjectName::name);
        let (metadata, certificate) = match &self.source {
            Source::Issuer { annotations, dns_names, is_stored } => {
                let of_ingress = self.secret.as_ref().filter(|_| !is_stored);
                let of_ingress =
                    of_ingress.map(|id| (id, self.certificate_of_ingress(id, dns_names)));
                (json!({ "annotations": annotations }), of_ingress)
            }
            Source::Certificate(stored) => {
                let annotations =
                    json!({ format!("{PREFIX}{GATEWAY_NAME}"): gateways(stored, gateway) });
                (
                    json!({}),
                    Some((&stored.id, json!({ "metadata": { "annotations": annotations } }))),
                )
            }
            Source::OwnSecret => (json!({ "labels": { SECRET_LABEL: secret } }), None),
            Source::Default => (json!({}), None),
        };
        let spec = json!({
            "parentRefs": [{ "namespace": gateway.namespace(), "name": gateway.name() }],
            "hostnames": [self.hostname.as_str()],
            "rules": [{ "backendRefs": [{ "name": self.ingress.name(), "port": 80 }] }],
        });
        let route = Edit::new(
            Kind::HTTP_ROUTE,
            self.route.clone(),
            None,
            json!({ "metadata": metadata, "spec": spec }),
        );
        let certificate =
            certificate.map(|(id, json)| Edit::new(Kind::CERTIFICATE, id.clone(), None, json));
        certificate.into_iter().chain([route]).collect()
    }

    /// What the team does besides writing the route, if a listener of `gateway` is to be made for it.
    pub fn step(&self, gateway: &ObjectName) -> Option<String> {
        match &self.source {
            Source::Issuer { annotations, .. } => {
                let all: Vec<_> =
                    annotations.iter().map(|(key, value)| format!("{key}: {value}")).collect();
                let noun = if all.len() > 1 { "annotations" } else { "annotation" };
                Some(format!("Give its route the {noun} {}.", all.join(" and ")))
            }
            Source::Certificate(stored) => (!stored.gateways().contains(gateway)).then(|| {
                let (name, value) = (stored.id.name(), gateways(stored, gateway));
                format!("Give Certificate {name} the annotation {PREFIX}{GATEWAY_NAME}: {value}.")
            }),
            Source::OwnSecret => Some(format!(
                "Give its route the label {SECRET_LABEL}: {}.",
                self.secret.as_ref()?.name()
            )),
            Source::Default => None,
        }
    }

    pub fn names_issuer(&self) -> bool {
        matches!(self.source, Source::Issuer { .. })
    }

    /// What cert-manager writes for the Ingress.
    fn certificate_of_ingress(&self, secret: &ObjectName, dns_names: &[String]) -> Value {
        let owner = json!({
            "apiVersion": Kind::INGRESS.api_version(),
            "kind": Kind::INGRESS.name,
            "name": self.ingress.name(),
            "uid": "",
            "controller": true,
        });
        json!({
            "metadata": { "ownerReferences": [owner] },
            "spec": { "secretName": secret.name(), "dnsNames": dns_names },
        })
    }
}

/// The value of its annotation once `certificate` names `gateway`.
fn gateways(certificate: &Certificate, gateway: &ObjectName) -> String {
    gateway_ref::text(&certificate.naming(gateway).gateways())
}
