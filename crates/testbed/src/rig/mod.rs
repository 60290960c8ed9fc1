//! A real cluster with `deploy/` applied, which the cases use in turn.
#![expect(
    clippy::indexing_slicing,
    clippy::missing_panics_doc,
    clippy::panic,
    clippy::unwrap_used,
    missing_docs,
    reason = "only tests use this, and a panic is how they fail"
)]

mod audit;
mod backend;
mod cert_manager;
mod companion;
mod control_plane;
mod envoy_gateway;
mod file_server;
mod host;
mod issuing;
mod kubectl;
mod mutator;
mod node;
mod observe;
mod pebble;
mod pki;
mod probe;
pub mod process;
mod reader;
mod traefik;
mod webhook;

use std::{
    env, fs,
    ops::Deref,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::{certificate, gateway};
use serde_json::json;

pub use backend::Backend;
pub use cert_manager::CertManager;
pub use companion::Companion;
pub use control_plane::{ControlPlane, TOOLS};
pub use envoy_gateway::EnvoyGateway;
pub use file_server::FileServer;
pub use kubectl::{Ran, list};
pub use mutator::Mutator;
pub use observe::{condition, hostnames};
pub use pebble::Pebble;
pub use pki::base64;
pub use probe::{Client, Handshake, Probe, Reply};
pub use process::{eventually, has_only_loopback, is_on_path, until};
pub use reader::{Reader, sections};
pub use traefik::Traefik;
use webhook::Webhook;
pub use webhook::{Engine, kubewarden, webhook_configuration};

use crate::manifest::text;

const NAMESPACES: [&str; 4] = ["infra", "shop", "blog", "kubewarden"];
pub const POLICY: &str = "clusteradmissionpolicy gateway-cert-policy";

/// The folders of CRDs to install.
#[derive(Clone)]
pub struct Crds {
    pub folder: PathBuf,
    pub gateway_api: String,
}

impl Crds {
    /// The file of that CRD, if this release of Gateway API has one.
    pub fn listener_sets(&self) -> Option<PathBuf> {
        let mut files = fs::read_dir(self.folder.join(&self.gateway_api)).unwrap().flatten();
        Some(
            files
                .find(|file| file.file_name().to_string_lossy().ends_with("listenersets.yaml"))?
                .path(),
        )
    }
}

pub struct Rig {
    webhook: Webhook,
    pub plane: ControlPlane,
    pub crds: Crds,
    /// Whether Deployments get their Pods. If not, the tests start the policy server and the companion.
    runs_deployments: bool,
    /// Where the audit log and etcd stood when the current case began.
    start: (usize, String),
}

/// The built `gateway-cert`. The benchmark names one that is built for release.
pub fn binary() -> PathBuf {
    // A test's own binary is in `deps`, beside it.
    let beside = || env::current_exe().unwrap().parent().unwrap().with_file_name("gateway-cert");
    env::var_os("COMPANION").map_or_else(beside, PathBuf::from)
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().join(path)
}

/// A file or folder of another project's source, such as `argo-cd/manifests`. `None` if it is not there.
pub fn source(path: &str) -> Option<PathBuf> {
    Some(Path::new(&env::var_os("SOURCES")?).join(path)).filter(|it| it.exists())
}

impl Rig {
    pub fn start(folder: &Path, crds: Crds, engine: Engine) -> Self {
        let rig = Self::new(folder, crds, engine, false);
        let (namespace, name) = webhook::ACCOUNT.split_once('/').unwrap();
        rig.kubectl(&format!("create serviceaccount {name} -n {namespace}"));
        rig.apply(&webhook::kubewarden(namespace, name));
        rig
    }

    fn new(folder: &Path, crds: Crds, engine: Engine, runs_deployments: bool) -> Self {
        let mut plane = ControlPlane::start(folder);
        let kubewarden = (!runs_deployments).then_some("kubewarden");
        for set in [&crds.gateway_api, "cert-manager"].into_iter().chain(kubewarden) {
            plane.install(&crds.folder.join(set));
        }
        plane.start_controllers(runs_deployments);
        for namespace in NAMESPACES {
            plane.kubectl(&format!("create namespace {namespace}"));
        }
        let (webhook, start) = (Webhook::new(engine), (0, String::new()));
        Self { webhook, plane, crds, runs_deployments, start }
    }

    /// A cluster like this one, for a case that brings CRDs and finalizers of its own.
    #[must_use]
    pub fn another(&self, name: &str) -> Self {
        let mut rig = Self::start(&self.folder.join(name), self.crds.clone(), self.webhook.engine);
        rig.reset();
        rig
    }

    /// A cluster with nothing of Kubewarden's or ours, in which a [`Reader`] runs the Pods of Deployments.
    #[must_use]
    pub fn empty(&self, name: &str) -> Self {
        let mut rig =
            Self::new(&self.folder.join(name), self.crds.clone(), self.webhook.engine, true);
        rig.begin_case();
        rig
    }

    /// Undoes all that a case may have done or broken.
    pub fn reset(&mut self) {
        if !self.is_up() {
            self.plane.start_api_server();
        }
        self.kubectl("delete clusteradmissionpolicy --all");
        self.kubectl("delete lease -n gateway-cert-system --all");
        self.kubectl(
            "delete -A --all --wait=false \
             gateways,httproutes,ingresses,certificates,referencegrants,resourcequotas,secrets,endpointslices",
        );
        // A cluster may lack these kinds.
        for kind in ["dnsendpoints", "grpcroutes", "listenersets", "tlsroutes"] {
            self.try_kubectl(&format!("delete {kind} -A --all --wait=false"), "");
        }
        for service in self.all("services --field-selector=metadata.namespace!=default") {
            let (namespace, name) =
                (text(&service, "/metadata/namespace"), text(&service, "/metadata/name"));
            let service = format!("service {name} -n {namespace}");
            self.patch(&service, &json!({ "metadata": { "finalizers": null } }));
            self.kubectl(&format!("delete {service} --ignore-not-found"));
        }
        self.kubectl(
            "delete clusterrole,clusterrolebinding gateway-cert-services gateway-cert-certificates gateway-cert-dns \
             --ignore-not-found",
        );
        // What a guide may have left. Helm gives the namespace that it creates this label.
        self.kubectl(
            "delete clusterroles,clusterrolebindings,validatingadmissionpolicies,validatingadmissionpolicybindings \
             -l app.kubernetes.io/managed-by=Helm",
        );
        self.kubectl("delete namespace -l name=gateway-cert-system");
        self.kubectl("delete namespace demo wiki --ignore-not-found");
        self.deploy();
        self.roll_out();
        // Only now, since a case may have left a policy that guards them.
        self.kubectl("delete gatewayclasses,ingressclasses --all");
        self.await_policy_cache();
        self.kubectl("label namespace --all tenant-");
        for namespace in NAMESPACES {
            self.kubectl(&format!("delete --raw /api/v1/namespaces/{namespace}/events"));
        }
        self.begin_case();
    }

    fn begin_case(&mut self) {
        let gateways = self.kubectl("get --raw /apis/gateway.networking.k8s.io/v1/gateways");
        let gateways: serde_json::Value = serde_json::from_str(&gateways).unwrap();
        let revision = gateways["metadata"]["resourceVersion"].as_str().unwrap();
        self.start = (self.audited().len(), revision.to_owned());
    }

    /// Gives the policy server the settings that the policy now has.
    pub fn roll_out(&mut self) {
        self.webhook.roll_out(&self.plane);
    }

    /// Merges `settings` into those of each policy, and rolls them out.
    pub fn configure(&mut self, settings: &serde_json::Value) {
        for policy in
            ["", "-attach", "-checks", "-routes"].map(|suffix| format!("{POLICY}{suffix}"))
        {
            self.patch(&policy, &json!({ "spec": { "settings": settings } }));
        }
        self.roll_out();
    }

    /// `None` unless Kubewarden's own is running.
    pub fn policy_server(&self) -> Option<&process::Process> {
        self.webhook.process()
    }

    /// Starts policy-server again, with no watch of a tenant's objects yet.
    pub fn restart_policy_server(&mut self, workers: u8) {
        self.webhook.workers = Some(workers);
        self.stop_webhook();
        self.roll_out();
    }

    pub fn stop_webhook(&mut self) {
        self.webhook.stop();
    }

    /// Removes the policies that check all but Gateways.
    pub fn remove_checks(&mut self) {
        self.kubectl(&format!("delete {POLICY}-checks gateway-cert-policy-routes"));
        self.roll_out();
    }

    /// As before the policy was installed.
    pub fn remove_webhook(&mut self) {
        self.stop_webhook();
        self.kubectl("delete mutatingwebhookconfiguration,validatingwebhookconfiguration --field-selector=metadata.name!=kubewarden");
        let probe = gateway(&json!({ "metadata": { "name": "probe" } }));
        until(|| self.try_kubectl("create --dry-run=server -f -", &probe).ok);
    }

    /// Leaves a cluster that has Kubewarden, and nothing of ours.
    pub fn undeploy(&mut self) {
        self.remove_webhook();
        Ran::of(self.command("kubectl delete -k").arg(repository("deploy"))).succeeded();
    }

    /// Waits until the policy sees every change to Certificates so far.
    pub fn await_policy_cache(&self) {
        let annotations = json!({ "gateway-cert-operator.io/gateway-name": "probe" });
        let marker = json!({
            "metadata": { "annotations": annotations },
            "spec": { "dnsNames": ["probe.test"], "issuerRef": { "name": "ca" } },
        });
        let marker = certificate("infra/probe", &marker);
        // Under another profile, the marker might wait to be issued.
        let annotations = json!({ "gateway-cert-operator.io/profile": "standard" });
        let probe =
            gateway(&json!({ "metadata": { "name": "probe", "annotations": annotations } }));
        let sees_it = || {
            let ran = self.try_kubectl("create --dry-run=server -o json -f -", &probe);
            ran.ok.then(|| ran.stdout.contains("probe.test"))
        };
        self.send("apply", &marker);
        eventually(sees_it, Some(true));
        self.send("delete", &marker);
        eventually(sees_it, Some(false));
    }
}

impl ControlPlane {
    pub fn install(&self, crds: &Path) {
        Ran::of(self.command("kubectl apply --server-side -f").arg(crds)).succeeded();
        // `kubectl wait` fails on a CRD that has no conditions yet.
        until(|| self.try_kubectl("wait --for=condition=Established crd --all", "").ok);
    }

    /// Has the API server take objects of `kind`, whatever they say.
    pub fn install_without_schema(&self, kind: Kind) {
        self.install_any(kind, "Namespaced", &json!({}));
    }

    /// The same, in any `scope` and with `subresources`.
    pub fn install_any(&self, kind: Kind, scope: &str, subresources: &serde_json::Value) {
        let Kind { group, version, name, plural } = kind;
        let schema = json!({ "type": "object", "x-kubernetes-preserve-unknown-fields": true });
        let version = json!({ "name": version, "served": true, "storage": true, "subresources": subresources, "schema": { "openAPIV3Schema": schema } });
        let crd = json!({
            "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
            "metadata": { "name": format!("{plural}.{group}"), "annotations": { "api-approved.kubernetes.io": "unapproved" } },
            "spec": { "group": group, "scope": scope, "versions": [version], "names": { "kind": name, "plural": plural } },
        });
        self.install(&self.write(&format!("{plural}.json"), crd.to_string()));
    }

    /// `kubectl apply -k deploy/`
    pub fn try_deploy(&self) -> Ran {
        Ran::of(self.command("kubectl apply -k").arg(repository("deploy")))
    }

    /// The same with no grace period, so that a case need not wait for what it deletes.
    pub fn deploy(&self) {
        self.deploy_with(&[]);
    }

    /// As [`Self::deploy`], with the component for Services.
    pub fn deploy_services(&self) {
        self.deploy_with(&["deploy/services"]);
        until(|| self.companion_may("create httproutes"));
    }

    /// The same, with that for Certificates too.
    pub fn deploy_certificates(&self) {
        self.deploy_with(&["deploy/services", "deploy/certificates"]);
        until(|| {
            self.companion_may("create httproutes") && self.companion_may("create certificates")
        });
    }

    /// As [`Self::deploy`], with the component for DNS.
    pub fn deploy_dns(&self) {
        self.install_dns_endpoints();
        self.deploy_with(&["deploy/dns"]);
        until(|| self.companion_may("create dnsendpoints"));
    }

    /// With external-dns's own CRD, if `SOURCES` has that.
    pub fn install_dns_endpoints(&self) {
        match source("external-dns/config/crd/standard/dnsendpoints.externaldns.k8s.io.yaml") {
            Some(crd) => self.install(&crd),
            None => self.install_without_schema(Kind::DNS_ENDPOINT),
        }
    }

    /// `request` is as `kubectl auth can-i` takes it.
    pub fn companion_may(&self, request: &str) -> bool {
        let account = companion::ACCOUNT.replace('/', ":");
        self.try_kubectl(
            &format!("auth can-i {request} -A --as=system:serviceaccount:{account}"),
            "",
        )
        .ok
    }

    /// Gives the kubeconfig of an account that may write what a tenant does, in `namespace` alone.
    pub fn tenant(&self, namespace: &str) -> PathBuf {
        let metadata = json!({ "name": namespace, "namespace": namespace });
        let rbac = "rbac.authorization.k8s.io/v1";
        let rules = json!([
            { "apiGroups": ["cert-manager.io", "gateway.networking.k8s.io"], "resources": ["*"], "verbs": ["*"] },
            { "apiGroups": [""], "resources": ["services", "secrets", "events"], "verbs": ["*"] },
        ]);
        self.apply(&[
            json!({ "apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata }),
            json!({ "apiVersion": rbac, "kind": "Role", "metadata": metadata, "rules": rules }),
            json!({
                "apiVersion": rbac, "kind": "RoleBinding", "metadata": metadata,
                "roleRef": { "apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": namespace },
                "subjects": [{ "kind": "ServiceAccount", "name": namespace, "namespace": namespace }],
            }),
        ]);
        self.kubeconfig_of(&format!("{namespace}/{namespace}"))
    }

    fn deploy_with(&self, components: &[&str]) {
        let no_grace = json!([{ "op": "remove", "path": "/spec/settings/gracePeriodSeconds" }]);
        let patch = json!({ "target": { "name": "gateway-cert-policy(-attach|-checks|-routes)?", "kind": "ClusterAdmissionPolicy" }, "patch": no_grace.to_string() });
        let overlay =
            json!({ "resources": ["deploy"], "components": components, "patches": [patch] });
        let deploy =
            self.write("overlay/kustomization.yaml", overlay.to_string()).with_file_name("deploy");
        if !deploy.exists() {
            symlink(repository("deploy"), deploy).unwrap();
        }
        assert_eq!(self.try_kubectl("apply -k overlay", "").succeeded().stderr, "");
    }
}

impl Deref for Rig {
    type Target = ControlPlane;

    fn deref(&self) -> &ControlPlane {
        &self.plane
    }
}
