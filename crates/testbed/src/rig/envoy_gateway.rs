//! Envoy Gateway's controller for the GatewayClass `main`, and the Envoy that it configures.

use std::{collections::BTreeMap, fs, path::PathBuf};

use base64::{Engine, prelude::BASE64_STANDARD};
use gateway_cert_support::{
    manifests::{annotation, edge},
    objects::{items, patched},
};
use serde_json::{Value, json};

use super::{
    Ran, Rig,
    control_plane::ADMIN,
    probe::{Client, Probe, Reply},
    process::{Process, find_on_path, has_only_loopback, http_get, until},
    source,
};
use crate::manifest::text;

const NAMESPACE: &str = "envoy-gateway-system";
const ENVOY_ADMIN: u16 = 19_000;

pub struct EnvoyGateway {
    root: PathBuf,
    processes: Vec<Process>,
}

impl EnvoyGateway {
    /// Envoy listens on a port above 1023 as it is.
    pub const HTTPS: u16 = 8443;

    pub fn start(rig: &Rig) -> Self {
        assert!(has_only_loopback(), "Envoy Gateway listens on every interface");
        rig.install(
            &source("envoy-gateway/charts/gateway-helm/charts/crds/crds/generated").unwrap(),
        );
        rig.kubectl(&format!("create namespace {NAMESPACE}"));
        let api = "gateway.envoyproxy.io/v1alpha1";
        let provider = json!({ "type": "Kubernetes", "kubernetes": { "envoyService": { "type": "ClusterIP" } } });
        let parameters = json!({ "group": "gateway.envoyproxy.io", "kind": "EnvoyProxy", "name": "main", "namespace": NAMESPACE });
        rig.apply(&[
            json!({ "apiVersion": api, "kind": "EnvoyProxy", "metadata": { "name": "main", "namespace": NAMESPACE }, "spec": { "provider": provider } }),
            json!({
                "apiVersion": "gateway.networking.k8s.io/v1", "kind": "GatewayClass", "metadata": { "name": "main" },
                "spec": { "controllerName": "gateway.envoyproxy.io/gatewayclass-controller", "parametersRef": parameters },
            }),
        ]);
        Ran::of(&mut rig.command("envoy-gateway certgen --disable-topology-injector")).succeeded();

        // It reads its keys from /certs alone, so it gets a root of its own, as in its image.
        let kubernetes = json!({ "leaderElection": { "disable": true }, "proxyTopologyInjector": { "disabled": true } });
        // By default its admin and metrics ports are also Envoy's.
        let config = json!({
            "admin": { "address": { "host": "127.0.0.1", "port": 19_100 } },
            "telemetry": { "metrics": { "prometheus": { "disable": true } } },
            "apiVersion": api, "kind": "EnvoyGateway", "provider": { "type": "Kubernetes", "kubernetes": kubernetes },
        });
        let root = rig.write("envoy-gateway/config.yaml", config.to_string()).with_file_name("");
        write_secret(rig, "envoy-gateway", "envoy-gateway/certs");
        fs::copy(rig.folder.join(ADMIN), root.join(ADMIN)).unwrap();
        fs::copy(find_on_path("envoy-gateway").unwrap(), root.join("envoy-gateway")).unwrap();
        let mut command = rig.command("unshare --map-root-user --root=envoy-gateway /envoy-gateway server --config-path=/config.yaml");
        let mut process =
            Process::start(command.env("KUBECONFIG", ADMIN), rig.folder.join("envoy-gateway.log"));
        process.until(|| matches!(http_get(8081, "/readyz"), Some((200, _))));
        Self { root, processes: vec![process] }
    }

    /// The Gateway `infra/edge`, which admits ListenerSets.
    pub fn edge() -> Value {
        let sets = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
        patched(patched(edge(), &sets), &annotation("port", Self::HTTPS.to_string()))
    }

    /// Runs Envoy as the Deployment for the one Gateway says, with its files and its controller here.
    pub fn start_envoy(&mut self, rig: &Rig) {
        let all = |kind| rig.all(&format!("{kind} -l app.kubernetes.io/component=proxy"));
        until(|| !all("deployments").is_empty());
        let local = |text: &Value| {
            let folder = self.root.join("proxy").display().to_string();
            (text
                .as_str()
                .unwrap()
                .replace("/sds/", &format!("{folder}/"))
                .replace("/certs/", &format!("{folder}/")))
            .replace(&format!("envoy-gateway.{NAMESPACE}.svc.cluster.local."), "127.0.0.1")
            .replace("$(ENVOY_POD_NAME)", "envoy")
            .replace("$(ENVOY_SERVICE_ZONE)", "")
        };
        write_secret(rig, "envoy", "envoy-gateway/proxy");
        for (name, content) in all("configmaps")[0]["data"].as_object().unwrap() {
            rig.write(&format!("envoy-gateway/proxy/{name}"), local(content));
        }
        let container = all("deployments")[0]["spec"]["template"]["spec"]["containers"][0].take();
        let mut command = rig.command("envoy --disable-hot-restart --concurrency 1");
        command.args(items(&container["args"]).iter().map(local));
        let mut process = Process::start(&mut command, rig.folder.join("envoy.log"));
        process.until(|| http_get(ENVOY_ADMIN, "/ready").is_some());
        self.processes.push(process);
    }

    /// The server names of the TLS filter chains that Envoy has accepted, each with its Secrets. A
    /// chain for any name has the empty one.
    pub fn filter_chains(&self) -> BTreeMap<String, Vec<String>> {
        assert_eq!(self.processes.len(), 2, "Envoy does not run");
        let (_, dump) = http_get(ENVOY_ADMIN, "/config_dump?resource=dynamic_listeners").unwrap();
        let dump: Value = serde_json::from_str(&dump).unwrap();
        let chains = items(&dump["configs"]).iter().flat_map(|it| {
            let listener = &it["active_state"]["listener"];
            items(&listener["filter_chains"]).iter().chain([&listener["default_filter_chain"]])
        });
        let entry = |chain: &Value| {
            let context = &chain["transport_socket"]["typed_config"]["common_tls_context"];
            let secrets = context["tls_certificate_sds_secret_configs"].as_array()?.iter();
            let name = text(chain, "/filter_chain_match/server_names/0").into();
            Some((name, secrets.map(|it| text(it, "/name").into()).collect()))
        };
        chains.filter_map(entry).collect()
    }

    pub fn request(rig: &Rig, hostname: &str) -> Reply {
        Client::new(&rig.authority, Self::HTTPS, hostname).request()
    }

    /// Sends requests for `hostname` from now on.
    pub fn probe(rig: &Rig, hostname: &str) -> Probe {
        Probe::start(Client::new(&rig.authority, Self::HTTPS, hostname))
    }
}

fn write_secret(rig: &Rig, name: &str, folder: &str) {
    for (file, content) in
        rig.get(&format!("secret {name} -n {NAMESPACE}"))["data"].as_object().unwrap()
    {
        rig.write(
            &format!("{folder}/{file}"),
            BASE64_STANDARD.decode(content.as_str().unwrap()).unwrap(),
        );
    }
}
