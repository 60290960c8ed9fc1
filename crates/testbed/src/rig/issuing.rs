//! The Secret and the status of a Certificate, for the cases in which no cert-manager runs.

use base64::{Engine, prelude::BASE64_STANDARD};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::json;

use super::{Rig, pki::base64, probe::Handshake};
use crate::manifest::text;

impl Rig {
    /// Does what cert-manager would for the Certificate `web` of `namespace`, which has the hostname
    /// `<namespace>.test`. Gives the handshake that its Secret makes.
    pub fn issue(&self, namespace: &str) -> Handshake {
        self.issue_for(namespace, &[&format!("{namespace}.test")])
    }

    /// The same, for any `hostnames`.
    pub fn issue_for(&self, namespace: &str, hostnames: &[&str]) -> Handshake {
        self.issue_named(&format!("certificate web -n {namespace}"), hostnames)
    }

    /// The same, for any Certificate as kubectl takes it.
    pub fn issue_named(&self, name: &str, hostnames: &[&str]) -> Handshake {
        let (stored, (certificate, key)) = (self.get(name), self.authority.issue(hostnames));
        self.apply(&[json!({
            "apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
            "metadata": { "name": stored["spec"]["secretName"], "namespace": stored["metadata"]["namespace"] },
            "data": { "tls.crt": base64(certificate.pem()), "tls.key": base64(key.serialize_pem()) },
        })]);
        self.set_ready(name, "True");
        Handshake::Done(certificate.der().clone())
    }

    /// The handshake that the Secret of a Certificate makes now.
    pub fn handshake_of(&self, certificate: &str) -> Handshake {
        let stored = self.get(certificate);
        let [name, namespace] =
            ["/spec/secretName", "/metadata/namespace"].map(|it| text(&stored, it));
        let secret = self.get(&format!("secret {name} -n {namespace}"));
        let pem = BASE64_STANDARD.decode(text(&secret, "/data/tls.crt")).unwrap();
        Handshake::Done(CertificateDer::from_pem_slice(&pem).unwrap())
    }

    /// Gives a Certificate the condition `Ready`, at its current generation.
    pub fn set_ready(&self, name: &str, status: &str) {
        let stored = self.get(name)["metadata"].take();
        let ready = json!({ "type": "Ready", "status": status, "observedGeneration": stored["generation"] });
        let certificate = json!({
            "apiVersion": "cert-manager.io/v1", "kind": "Certificate",
            "metadata": { "name": stored["name"], "namespace": stored["namespace"] },
            "status": { "conditions": [ready] },
        });
        self.send("apply --server-side --subresource=status --force-conflicts", &certificate);
    }
}
