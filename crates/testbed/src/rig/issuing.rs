//! What cert-manager and a data plane would write, for the cases in which those do not run.

use std::collections::BTreeMap;

use base64::{Engine, prelude::BASE64_STANDARD};
use gateway_cert_support::{
    manifests::annotation,
    objects::{items, patched},
};
use rustls::pki_types::{CertificateDer, pem::PemObject};
use serde_json::{Value, json};

use super::{Rig, condition, list, pki::base64, probe::Handshake};
use crate::manifest::text;

const APPLY_STATUS: &str = "apply --server-side --subresource=status --force-conflicts";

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
        let stored = self.get(name);
        let id = ["/metadata/namespace", "/spec/secretName"].map(|it| text(&stored, it)).join("/");
        let (secret, handshake) = self.secret(&id, hostnames);
        self.apply(&[secret]);
        self.set_ready(name, "True");
        handshake
    }

    /// The same, for each Certificate that is not Ready yet. Gives the handshake for each hostname.
    pub fn issue_all(&self) -> BTreeMap<String, Handshake> {
        let (mut secrets, mut statuses, mut issued) = (Vec::new(), Vec::new(), BTreeMap::new());
        for stored in self.all("certificates").iter().filter(|it| condition(it, "Ready").is_null())
        {
            let id =
                ["/metadata/namespace", "/spec/secretName"].map(|it| text(stored, it)).join("/");
            let names: Vec<_> =
                items(&stored["spec"]["dnsNames"]).iter().filter_map(Value::as_str).collect();
            let (secret, handshake) = self.secret(&id, &names);
            issued.extend(names.into_iter().map(|name| (name.into(), handshake.clone())));
            secrets.push(secret);
            statuses.push(ready(stored, "True"));
        }
        self.apply(&secrets);
        self.send(APPLY_STATUS, &list(&statuses));
        issued
    }

    /// The Secret `namespace/name` with a new key pair for `hostnames`, and the handshake that it makes.
    pub fn secret(&self, id: &str, hostnames: &[&str]) -> (Value, Handshake) {
        let (namespace, name) = id.split_once('/').unwrap();
        let (certificate, key) = self.authority.issue(hostnames);
        let secret = json!({
            "apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
            "metadata": { "name": name, "namespace": namespace },
            "data": { "tls.crt": base64(certificate.pem()), "tls.key": base64(key.serialize_pem()) },
        });
        (secret, Handshake::Done(certificate.der().clone()))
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
        self.send(APPLY_STATUS, &ready(&self.get(name), status));
    }

    /// Creates `certificates` as Ready, and as naming no Gateway. Once one of them is applied as it
    /// is, the companion has no earlier state of it to report.
    pub fn create_ready(&self, certificates: &[Value]) {
        let unnamed = |it: &Value| patched(it.clone(), &annotation("gateway-name", Value::Null));
        self.apply(&certificates.iter().map(unnamed).collect::<Vec<_>>());
        self.send(
            APPLY_STATUS,
            &list(&certificates.iter().map(|it| ready(it, "True")).collect::<Vec<_>>()),
        );
    }

    /// Gives an address to each Gateway that no controller has reported on.
    pub fn give_addresses(&self) {
        let status = json!({ "status": { "addresses": [{ "value": "192.0.2.1" }] } });
        for gateway in self.all("gateways") {
            if ["addresses", "listeners"].iter().all(|it| gateway["status"][it].is_null()) {
                let [name, namespace] =
                    ["/metadata/name", "/metadata/namespace"].map(|it| text(&gateway, it));
                self.try_kubectl(&format!("patch gateway {name} -n {namespace} --subresource=status --type=merge -p {status}"), "");
            }
        }
    }

    /// Applies `gateway` with an address, and then `certificates` as Ready.
    pub fn apply_working(&self, gateway: Value, certificates: &[Value]) {
        self.apply(&[gateway]);
        self.give_addresses();
        self.create_ready(certificates);
        self.apply(certificates);
    }
}

fn ready(certificate: &Value, status: &str) -> Value {
    let metadata = &certificate["metadata"];
    let ready =
        json!({ "type": "Ready", "status": status, "observedGeneration": metadata["generation"] });
    json!({
        "apiVersion": "cert-manager.io/v1", "kind": "Certificate",
        "metadata": { "name": metadata["name"], "namespace": metadata["namespace"] },
        "status": { "conditions": [ready] },
    })
}
