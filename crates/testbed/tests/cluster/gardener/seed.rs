//! A seed with our extension, and what gardenlet would write there for one shoot. No gardenlet runs.

use std::fs;

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::{items, patched};
use gateway_cert_testbed::{
    manifest::text,
    rig::{
        Reader, Rig, base64,
        process::{Process, free_port, http_get},
        repository, source,
    },
};
use serde_json::{Value, json};

use crate::guides::{GARDENER, travel};

const NAMESPACE: &str = "shoot--team--main";
pub const EXTENSION: &str = "extension.extensions.gardener.cloud gateway-cert -n shoot--team--main";
pub const MANAGED: &str = "managedresource gateway-cert -n shoot--team--main";
pub const CERTIFICATE: &str = "secret gateway-cert-webhook -n shoot--team--main";
const API_VERSION: &str = "extensions.gardener.cloud/v1alpha1";

pub struct Seed {
    pub rig: Rig,
    reader: Reader,
}

fn install_crds(rig: &Rig) {
    for (folder, group, name, plural, scope) in [
        ("seed-crds", "extensions", "Cluster", "clusters", "Cluster"),
        ("seed-crds", "extensions", "Extension", "extensions", "Namespaced"),
        ("seed-crds", "resources", "ManagedResource", "managedresources", "Namespaced"),
        ("operator", "operator", "Extension", "extensions", "Cluster"),
    ] {
        let group = format!("{group}.gardener.cloud").leak();
        match source(&format!("gardener/example/{folder}/10-crd-{group}_{plural}.yaml")) {
            Some(crd) => rig.install(&crd),
            None => rig.install_any(
                Kind { group, version: "v1alpha1", name, plural },
                scope,
                &json!({ "status": {} }),
            ),
        }
    }
}

impl Seed {
    /// Follows the guide, and installs the chart that the operator's Extension names. The registry
    /// has the certificate of `shoot`, whose Pods pull from it.
    pub fn start(mut rig: Rig, shoot: &Rig) -> Self {
        install_crds(&rig);
        let mut reader = Reader::new(&rig);
        reader.start_registry(shoot);
        reader.registry_authority = Some(shoot.authority.0.pem());
        travel(&mut reader, &mut rig, GARDENER);
        let target = std::env::var("CARGO_TARGET_DIR").unwrap_or("target".into());
        let registration =
            fs::read_to_string(repository(&target).join("dist/extension.yaml")).unwrap();
        rig.try_kubectl("apply -f -", registration).succeeded();
        let registration = rig.get("extension.operator.gardener.cloud gateway-cert");
        let chart = text(&registration, "/spec/deployment/extension/helm/ociRepository/ref");
        reader.run(&mut rig, &format!(
            "kubectl create priorityclass gardener-system-900 && kubectl create namespace {NAMESPACE}
            helm install extension oci://{chart} -n extension --create-namespace --set gardener.version=v1.149.3
            kubectl rollout status -n extension deployment/gateway-cert-gardener"
        ));
        let kubeconfig = fs::read(shoot.folder.join("admin.kubeconfig")).unwrap();
        rig.apply(&[json!({
            "apiVersion": "v1", "kind": "Secret", "metadata": { "name": "gardener-internal", "namespace": NAMESPACE },
            "data": { "kubeconfig": base64(kubeconfig) },
        })]);
        let seed = Self { rig, reader };
        seed.set_shoot(&json!({}));
        seed
    }

    /// With gardenlet's own choice of the shoot's namespaces.
    pub fn start_resource_manager(&self, shoot: &Rig) -> Process {
        let (address, health) =
            (|port| json!({ "bindAddress": "127.0.0.1", "port": port }), free_port());
        self.rig.write("tls/tls.crt", fs::read(self.rig.folder.join("server.crt")).unwrap());
        self.rig.write("tls/tls.key", fs::read(self.rig.folder.join("server.key")).unwrap());
        let config = json!({
            "apiVersion": "resourcemanager.config.gardener.cloud/v1alpha1", "kind": "ResourceManagerConfiguration",
            "sourceClientConnection": { "namespaces": [NAMESPACE] },
            "targetClientConnection": {
                "kubeconfig": shoot.folder.join("admin.kubeconfig"),
                "namespaces": ["kube-system", "kubernetes-dashboard", "kube-node-lease"],
            },
            "leaderElection": { "leaderElect": false },
            "server": {
                "webhooks": patched(address(free_port()), &json!({ "tls": { "serverCertDir": "tls" } })),
                "healthProbes": address(health), "metrics": address(free_port()),
            },
            "controllers": { "health": { "syncPeriod": "15s" } },
        });
        self.rig.write("resource-manager.json", config.to_string());
        let mut manager =
            self.rig.spawn("gardener-resource-manager --config=resource-manager.json");
        manager.until(|| http_get(health, "/readyz").is_some());
        manager
    }

    /// The Shoot is `patch` on one that asks for nothing.
    pub fn set_shoot(&self, patch: &Value) {
        let shoot = json!({ "apiVersion": "core.gardener.cloud/v1beta1", "kind": "Shoot", "metadata": { "name": "main" } });
        let spec = json!({ "shoot": patched(shoot, patch), "seed": {}, "cloudProfile": {} });
        self.rig.apply(&[json!({ "apiVersion": API_VERSION, "kind": "Cluster", "metadata": { "name": NAMESPACE }, "spec": spec })]);
    }

    /// Writes the Extension, and asks for an `operation`.
    pub fn request(&self, operation: &str, provider_config: &Value) {
        let annotations = json!({ "gardener.cloud/operation": operation });
        let extension = json!({
            "apiVersion": API_VERSION, "kind": "Extension",
            "metadata": { "name": "gateway-cert", "namespace": NAMESPACE, "annotations": annotations },
            "spec": { "type": "gateway-cert", "providerConfig": provider_config },
        });
        self.rig.send("apply", &extension);
    }

    /// Waits until the last operation has this type and state, and no request for a reconcile is left. Gives the status.
    #[track_caller]
    pub fn await_status(&mut self, r#type: &str, state: &str) -> Value {
        self.reader.until(&mut self.rig, |rig| {
            let Some(stored) = rig.find(EXTENSION) else { return false };
            let (last, request) = (
                &stored["status"]["lastOperation"],
                &stored["metadata"]["annotations"]["gardener.cloud/operation"],
            );
            let is_current =
                stored["status"]["observedGeneration"] == stored["metadata"]["generation"];
            is_current && request.is_null() && last["type"] == r#type && last["state"] == state
        });
        self.rig.get(EXTENSION)["status"].take()
    }

    pub fn delete_extension(&self) {
        self.rig.kubectl(&format!("delete {EXTENSION} --wait=false"));
    }

    #[track_caller]
    pub fn await_gone(&mut self, object: &str) {
        self.reader.until(&mut self.rig, |rig| rig.find(object).is_none());
    }

    /// Moves the shoot out and in again, with only what gardenlet keeps in the ShootState.
    pub fn migrate_and_restore(&mut self, provider_config: &Value) {
        self.request("migrate", provider_config);
        let resources = self.await_status("Migrate", "Succeeded")["resources"].take();
        let keep = |it: &Value| {
            let object = format!(
                "{} {} -n {NAMESPACE}",
                text(it, "/resourceRef/kind"),
                text(it, "/resourceRef/name")
            );
            let dropped = json!({ "uid": null, "resourceVersion": null, "managedFields": null });
            patched(self.rig.get(&object), &json!({ "metadata": dropped }))
        };
        let kept: Vec<_> = items(&resources).iter().map(keep).collect();
        assert_eq!(self.rig.find(MANAGED), None);
        self.rig.kubectl(&format!("delete {EXTENSION}"));
        self.rig.kubectl(&format!(
            "delete secrets -n {NAMESPACE} --field-selector=metadata.name!=gardener-internal"
        ));

        self.request("wait-for-state", provider_config);
        std::thread::sleep(std::time::Duration::from_secs(1));
        assert_eq!(self.rig.find(MANAGED), None);
        self.rig.apply(&kept);
        self.request("restore", provider_config);
    }
}
