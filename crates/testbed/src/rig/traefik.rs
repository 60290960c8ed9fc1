//! A real data plane, for the GatewayClass `main`.

use std::{fs, net::TcpStream, sync::Arc, time::Duration};

use gateway_cert_support::{
    manifests::{annotation, edge},
    objects::patched,
};
use rustls::{ClientConfig, ClientConnection, RootCertStore, pki_types::CertificateDer};
use serde_json::{Value, json};

use super::{
    Rig,
    pki::base64,
    process::{Process, free_port},
};

pub struct Traefik {
    process: Process,
    http: u16,
    pub https: u16,
}

#[derive(Debug, PartialEq)]
pub enum Handshake {
    /// The server proved that it has the key of this certificate.
    Done(CertificateDer<'static>),
    /// It showed a certificate of its own making.
    Untrusted,
    Broken(String),
}

impl Traefik {
    pub fn start(rig: &Rig) -> Self {
        install_kinds_that_traefik_waits_for(rig);
        rig.apply(&[json!({
            "apiVersion": "gateway.networking.k8s.io/v1", "kind": "GatewayClass",
            "metadata": { "name": "main" }, "spec": { "controllerName": "traefik.io/gateway-controller" },
        })]);
        Self::on(rig, free_port(), free_port())
    }

    #[must_use]
    pub fn restart(self, rig: &Rig) -> Self {
        let Self { process, http, https } = self;
        drop(process);
        Self::on(rig, http, https)
    }

    fn on(rig: &Rig, http: u16, https: u16) -> Self {
        let process = rig.spawn(&format!(
            "traefik --providers.kubernetesgateway --global.checknewversion=false --log.level=INFO \
             --global.sendanonymoususage=false --entrypoints.web.address=127.0.0.1:{http} \
             --entrypoints.websecure.address=127.0.0.1:{https}"
        ));
        Self { process, http, https }
    }

    /// The Gateway `infra/edge`, with both its ports among Traefik's.
    pub fn edge(&self) -> Value {
        patched(self.adapt(edge()), &annotation("port", self.https.to_string()))
    }

    /// `gateway`, with its manual listener on a port that Traefik has.
    pub fn adapt(&self, gateway: Value) -> Value {
        let http = json!({ "name": "http", "port": self.http, "protocol": "HTTP" });
        patched(gateway, &json!({ "spec": { "listeners": [http] } }))
    }

    pub fn handshake(&self, rig: &Rig, hostname: &'static str) -> Handshake {
        let mut roots = RootCertStore::empty();
        roots.add(rig.authority.0.der().clone()).unwrap();
        #[expect(deprecated, reason = "the provider that kube-rs brings will do")]
        let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
        let mut client =
            ClientConnection::new(Arc::new(config), hostname.try_into().unwrap()).unwrap();
        let result = TcpStream::connect(("127.0.0.1", self.https)).and_then(|mut socket| {
            socket.set_read_timeout(Some(Duration::from_secs(10)))?;
            client.complete_io(&mut socket)
        });
        match result.map_err(|error| error.to_string()) {
            Ok(_) => Handshake::Done(client.peer_certificates().unwrap()[0].clone().into_owned()),
            Err(error) if error.starts_with("invalid peer certificate") => Handshake::Untrusted,
            Err(error) => Handshake::Broken(error),
        }
    }
}

impl Rig {
    /// Does what cert-manager would for the Certificate `web` of `namespace`, which has the hostname
    /// `<namespace>.test`. Gives the handshake that its Secret makes.
    pub fn issue(&self, namespace: &str) -> Handshake {
        self.issue_for(namespace, &[&format!("{namespace}.test")])
    }

    /// The same, for any `hostnames`.
    pub fn issue_for(&self, namespace: &str, hostnames: &[&str]) -> Handshake {
        let (certificate, key) = self.authority.issue(hostnames);
        self.apply(&[json!({
            "apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
            "metadata": { "name": "web-tls", "namespace": namespace },
            "data": { "tls.crt": base64(certificate.pem()), "tls.key": base64(key.serialize_pem()) },
        })]);
        let ready = json!({ "type": "Ready", "status": "True", "observedGeneration": 1 });
        self.patch(
            &format!("certificate web -n {namespace} --subresource=status"),
            &json!({ "status": { "conditions": [ready] } }),
        );
        Handshake::Done(certificate.der().clone())
    }
}

/// Traefik syncs nothing until it can list these, which older releases of Gateway API lack.
fn install_kinds_that_traefik_waits_for(rig: &Rig) {
    for file in fs::read_dir(rig.crds.folder.join("gateway-api")).unwrap() {
        let path = file.unwrap().path();
        let kind = path.file_stem().unwrap().to_str().unwrap().rsplit('_').next().unwrap();
        if !rig.try_kubectl(&format!("get crd {kind}.gateway.networking.k8s.io"), "").ok {
            rig.install(&path);
        }
    }
}
