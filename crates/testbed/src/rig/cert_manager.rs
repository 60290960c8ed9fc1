//! cert-manager's own controller, with its Gateway and ListenerSet shims on. Its webhook does not run.

use std::{env, fs, path::PathBuf};

use serde_json::{Value, json};

use super::{
    Rig,
    control_plane::ADMIN,
    pki::base64,
    process::{Process, free_port, http_get},
};

/// Where a ClusterIssuer's Secrets are.
const NAMESPACE: &str = "default";

pub struct CertManager {
    pub process: Process,
}

impl CertManager {
    pub const PROGRAM: &str = "cert-manager-controller";

    /// The folder with all of its CRDs, which is `deploy/crds` in its source.
    pub fn crds() -> Option<PathBuf> {
        env::var_os("CERT_MANAGER_CRDS").map(PathBuf::from)
    }

    /// Starts it with more feature `gates`, and with the ClusterIssuer `ca` on the rig's authority.
    /// It tries its own HTTP-01 challenges through the `proxy` port, since it insists on port 80.
    pub fn start(rig: &Rig, gates: &str, proxy: Option<u16>) -> Self {
        for file in fs::read_dir(Self::crds().unwrap()).unwrap().map(|it| it.unwrap().path()) {
            let name = file.file_name().unwrap().to_str().unwrap();
            if name.contains("cert-manager.io_") && !name.contains("_certificates.") {
                rig.install(&file);
            }
        }
        rig.kubectl("delete -A --all clusterissuers,certificaterequests,orders");
        let (authority, health) = (&rig.authority.0, free_port());
        let secret = json!({
            "apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
            "metadata": { "name": "ca", "namespace": NAMESPACE },
            "data": { "tls.crt": base64(authority.pem()), "tls.key": base64(authority.key().serialize_pem()) },
        });
        rig.apply(&[secret, Self::issuer("ca", &json!({ "ca": { "secretName": "ca" } }))]);

        let mut command = rig.command(&format!(
            "{} --kubeconfig={ADMIN} --leader-elect=false --cluster-resource-namespace={NAMESPACE} \
             --enable-gateway-api --enable-gateway-api-listenerset --feature-gates=ListenerSets=true,{gates} \
             --cluster-issuer-ambient-credentials=false --issuer-ambient-credentials=false \
             --metrics-listen-address=127.0.0.1:{} --internal-healthz-listen-address=127.0.0.1:{health}",
            Self::PROGRAM,
            free_port()
        ));
        command.envs(proxy.map(|port| ("HTTP_PROXY", format!("http://127.0.0.1:{port}"))));
        let mut process = Process::start(&mut command, rig.folder.join("cert-manager.log"));
        process.until(|| http_get(health, "/livez").is_some());
        rig.kubectl("wait clusterissuer/ca --for=condition=Ready --timeout=2m");
        Self { process }
    }

    /// Its other program, which gives a webhook the CA of the Certificate that it names.
    pub fn start_injector(rig: &Rig) -> Process {
        rig.spawn(&format!(
            "cert-manager-cainjector --kubeconfig={ADMIN} --leader-elect=false --metrics-listen-address=0"
        ))
    }

    pub fn issuer(name: &str, spec: &Value) -> Value {
        json!({
            "apiVersion": "cert-manager.io/v1", "kind": "ClusterIssuer",
            "metadata": { "name": name }, "spec": spec,
        })
    }
}
