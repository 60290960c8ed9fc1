//! A real data plane, for the GatewayClass `main`. It serves Ingresses on the same ports.

use std::fs;

use gateway_cert_support::{
    manifests::{annotation, edge},
    objects::patched,
};
use serde_json::{Value, json};

use super::{
    Rig,
    probe::{Client, Probe, Reply},
    process::{Process, free_port},
};

pub struct Traefik {
    process: Process,
    pub http: u16,
    pub https: u16,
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
        // By default it takes up a change every two seconds at most, which would hide a short gap.
        let process = rig.spawn(&format!(
            "traefik --providers.kubernetesgateway --providers.kubernetesingress --global.checknewversion=false --log.level=INFO \
             --global.sendanonymoususage=false --entrypoints.web.address=127.0.0.1:{http} \
             --entrypoints.websecure.address=127.0.0.1:{https} --providers.providersthrottleduration=10ms"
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

    pub fn request(&self, rig: &Rig, hostname: &str) -> Reply {
        Client::new(&rig.authority, self.https, hostname).request()
    }

    /// Sends requests for `hostname` from now on.
    pub fn probe(&self, rig: &Rig, hostname: &str) -> Probe {
        Probe::start(Client::new(&rig.authority, self.https, hostname))
    }

    /// The status of a GET over plain HTTP.
    pub fn status(&self, hostname: &str, path: &str) -> Option<u16> {
        let request = ureq::get(format!("http://127.0.0.1:{}{path}", self.http));
        let config = request.header("host", hostname).config().proxy(None).max_redirects(0);
        Some(config.http_status_as_error(false).build().call().ok()?.status().as_u16())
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
