//! etcd, kube-apiserver, and some of the controllers, on loopback.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use rcgen::KeyPair;
use serde_json::json;

use super::{
    pki::{Authority, base64},
    process::{self, Process, free_port, loopback_network},
};

pub const TOOLS: [&str; 4] = ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"];
/// The kubeconfig of the tests themselves, which act as the cluster's users.
pub const ADMIN: &str = "admin.kubeconfig";

/// Its files are in `folder`, where every command runs.
pub struct ControlPlane {
    pub folder: PathBuf,
    pub authority: Authority,
    /// The first two numbers of the addresses of its Services and Pods, which are on loopback.
    pub network: String,
    port: u16,
    pub etcd_port: u16,
    api_server: Option<Process>,
    others: Vec<Process>,
}

impl ControlPlane {
    pub fn start(folder: &Path) -> Self {
        fs::create_dir_all(folder).unwrap();
        let mut plane = Self {
            folder: folder.into(),
            authority: Authority::new(),
            network: loopback_network(),
            port: free_port(),
            etcd_port: free_port(),
            api_server: None,
            others: Vec::new(),
        };
        // Kubewarden expects the second name of any API server that it reaches by address.
        let (certificate, key) = plane.authority.issue(&["127.0.0.1", "kubernetes.default.svc"]);
        plane.write("server.crt", certificate.pem());
        plane.write("server.key", key.serialize_pem());
        let signer = KeyPair::generate().unwrap();
        plane.write("tokens.key", signer.serialize_pem());
        plane.write("tokens.pub", signer.public_key_pem());
        // Other users of this machine can reach loopback too, so this must be hard to guess.
        let token = base64(KeyPair::generate().unwrap().public_key_raw());
        plane.write("users.csv", format!("{token},admin,admin,system:masters\n"));
        plane.write_kubeconfig(ADMIN, &token, "default");
        plane.write("audit.json", super::audit::policy().to_string());

        let [clients, peers] =
            [plane.etcd_port, free_port()].map(|port| format!("http://127.0.0.1:{port}"));
        plane.others.push(plane.spawn(&format!(
            "etcd --data-dir=etcd --listen-client-urls={clients} --advertise-client-urls={clients} \
             --listen-peer-urls={peers} --initial-advertise-peer-urls={peers} \
             --initial-cluster=default={peers}"
        )));
        plane.start_api_server();
        plane
    }

    /// With no cache and no compaction, a watch can replay a Gateway's history across a restart.
    pub fn start_api_server(&mut self) {
        let mut server = self.spawn(&format!(
            "kube-apiserver --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={} \
             --etcd-servers=http://127.0.0.1:{} --endpoint-reconciler-type=none \
             --service-cluster-ip-range={}.0.0/24 --cert-dir=. \
             --tls-cert-file=server.crt --tls-private-key-file=server.key \
             --token-auth-file=users.csv --authorization-mode=RBAC \
             --service-account-issuer=test-bed --service-account-key-file=tokens.pub \
             --service-account-signing-key-file=tokens.key \
             --enable-admission-plugins=OwnerReferencesPermissionEnforcement \
             --audit-policy-file=audit.json --audit-log-path=audit.log \
             --watch-cache-sizes=gateways.gateway.networking.k8s.io#0 --etcd-compaction-interval=0",
            self.port, self.etcd_port, self.network
        ));
        server.until(|| self.try_kubectl("get --raw /readyz", "").ok);
        self.api_server = Some(server);
    }

    pub fn kill_api_server(&mut self) {
        self.api_server = None;
    }

    pub fn is_up(&self) -> bool {
        self.api_server.is_some()
    }

    /// They look for new kinds only now and then, so the CRDs come first.
    pub fn start_controllers(&mut self, runs_deployments: bool) {
        let more =
            if runs_deployments { ",deployment-controller,replicaset-controller" } else { "" };
        self.others.push(self.spawn(&format!(
            "kube-controller-manager --kubeconfig={ADMIN} \
             --controllers=garbage-collector-controller,namespace-controller,serviceaccount-controller,job-controller{more} \
             --leader-elect=false --bind-address=127.0.0.1 --secure-port=0"
        )));
    }

    /// Writes a kubeconfig with a token of the ServiceAccount `namespace/name`, and gives its path.
    pub fn kubeconfig_of(&self, account: &str) -> PathBuf {
        let (namespace, name) = account.split_once('/').unwrap();
        let token = self.kubectl(&format!("create token {name} -n {namespace} --duration=6h"));
        self.write_kubeconfig(&format!("{name}.kubeconfig"), token.trim(), namespace)
    }

    fn write_kubeconfig(&self, file: &str, token: &str, namespace: &str) -> PathBuf {
        let cluster = json!({
            "server": format!("https://127.0.0.1:{}", self.port),
            "certificate-authority-data": base64(self.authority.0.pem()),
        });
        let context = json!({ "cluster": "test", "user": "test", "namespace": namespace });
        let config = json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "clusters": [{ "name": "test", "cluster": cluster }],
            "users": [{ "name": "test", "user": { "token": token } }],
            "contexts": [{ "name": "test", "context": context }],
        });
        self.write(file, config.to_string())
    }

    pub fn write(&self, file: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// A command of the words of `line`, with the admin's kubeconfig.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = process::command(words.next().unwrap(), &self.folder);
        command.args(words).env("KUBECONFIG", self.folder.join(ADMIN));
        command
    }

    /// Starts a server, with a log named after it.
    pub fn spawn(&self, line: &str) -> Process {
        let name = line.split_whitespace().next().unwrap();
        Process::start(&mut self.command(line), self.folder.join(format!("{name}.log")))
    }
}
