//! A real data plane serves what the policy and the companion wrote.

use std::{fs, net::TcpStream, sync::Arc, time::Duration};

use rustls::{ClientConfig, ClientConnection, RootCertStore, pki_types::CertificateDer};
use serde_json::json;

use crate::{
    manifests::{WEB, annotation, edge, web},
    objects::patched,
    rig::{Companion, Rig, base64, eventually, free_port},
};

pub fn traefik_serves_a_tenants_key_pair_until_the_certificate_is_gone(rig: &mut Rig) {
    install_kinds_that_traefik_waits_for(rig);
    let (http, https) = (free_port(), free_port());
    let _companion = Companion::start(rig, "");
    let _traefik = rig.spawn(&format!(
        "traefik --providers.kubernetesgateway --global.checknewversion=false --log.level=INFO \
         --global.sendanonymoususage=false --entrypoints.web.address=127.0.0.1:{http} \
         --entrypoints.websecure.address=127.0.0.1:{https}"
    ));
    let class = json!({
        "apiVersion": "gateway.networking.k8s.io/v1", "kind": "GatewayClass",
        "metadata": { "name": "main" }, "spec": { "controllerName": "traefik.io/gateway-controller" },
    });
    let manual =
        json!({ "spec": { "listeners": [{ "name": "http", "port": http, "protocol": "HTTP" }] } });
    let gateway = patched(patched(edge(), &manual), &annotation("port", https.to_string()));
    // As cert-manager would write it. It stays to the end, as cert-manager leaves it.
    let (certificate, key) = rig.authority.issue(&["shop.test"]);
    let secret = json!({
        "apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
        "metadata": { "name": "web-tls", "namespace": "shop" },
        "data": { "tls.crt": base64(certificate.pem()), "tls.key": base64(key.serialize_pem()) },
    });
    rig.apply(&[class, gateway, secret]);
    let handshake = || handshake(rig, https, "shop.test");
    eventually(handshake, Handshake::Untrusted);

    rig.apply(&[web()]);
    eventually(handshake, Handshake::Done(certificate.der().clone()));
    rig.kubectl(&format!("delete {WEB}"));
    eventually(handshake, Handshake::Untrusted);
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

#[derive(Debug, PartialEq)]
enum Handshake {
    /// The server proved that it has the key of this certificate.
    Done(CertificateDer<'static>),
    /// It showed a certificate of its own making.
    Untrusted,
    Broken(String),
}

fn handshake(rig: &Rig, port: u16, hostname: &'static str) -> Handshake {
    let mut roots = RootCertStore::empty();
    roots.add(rig.authority.0.der().clone()).unwrap();
    #[expect(deprecated, reason = "the provider that kube-rs brings will do")]
    let config = ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let mut client = ClientConnection::new(Arc::new(config), hostname.try_into().unwrap()).unwrap();
    let result = TcpStream::connect(("127.0.0.1", port)).and_then(|mut socket| {
        socket.set_read_timeout(Some(Duration::from_secs(10)))?;
        client.complete_io(&mut socket)
    });
    match result.map_err(|error| error.to_string()) {
        Ok(_) => Handshake::Done(client.peer_certificates().unwrap()[0].clone().into_owned()),
        Err(error) if error.starts_with("invalid peer certificate") => Handshake::Untrusted,
        Err(error) => Handshake::Broken(error),
    }
}
