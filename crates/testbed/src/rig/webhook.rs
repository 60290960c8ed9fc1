//! Does for our policies what Kubewarden's controller would, which needs Pods: starts
//! a server with their settings, and points a webhook for each at it.

use std::{collections::BTreeMap, env, process::Command};

use gateway_cert_support::objects::{gateway, items};
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::{
    ControlPlane, host,
    process::{Process, free_port, http_get, is_on_path, until},
    repository,
};
use crate::{CAPABILITIES, manifest::text};

pub const ACCOUNT: &str = "kubewarden/policy-server";

/// What runs the module.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Engine {
    PolicyServer,
    TestBed,
}

/// The `spec` of each policy, by its name.
pub type Specs = BTreeMap<String, Value>;

pub struct Webhook {
    pub engine: Engine,
    port: u16,
    /// Those of policy-server. The default is as many as the machine has CPUs.
    pub workers: Option<u8>,
    running: Option<(Specs, Server)>,
    /// The policies that had a webhook at the latest roll-out.
    registered: Vec<String>,
}

enum Server {
    PolicyServer(Process),
    #[expect(dead_code, reason = "it stops when it is dropped")]
    TestBed(Runtime),
}

impl Engine {
    pub fn chosen() -> Self {
        match env::var("WEBHOOK").unwrap_or_default().as_str() {
            "" if is_on_path("policy-server") => Self::PolicyServer,
            "policy-server" => Self::PolicyServer,
            "" | "testbed" => Self::TestBed,
            other => panic!("WEBHOOK is {other:?}. Use policy-server or testbed."),
        }
    }
}

impl Webhook {
    pub fn new(engine: Engine) -> Self {
        Self { engine, port: free_port(), workers: None, running: None, registered: Vec::new() }
    }

    pub fn stop(&mut self) {
        self.running = None;
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn process(&self) -> Option<&Process> {
        match &self.running {
            Some((_, Server::PolicyServer(process))) => Some(process),
            _ => None,
        }
    }

    /// Brings the server and the webhook in line with the stored policy.
    pub fn roll_out(&mut self, plane: &ControlPlane) {
        let named =
            |policy: &Value| (text(policy, "/metadata/name").into(), policy["spec"].clone());
        let specs: Specs = plane.all("clusteradmissionpolicies").iter().map(named).collect();
        if self.running.as_ref().is_some_and(|(running, _)| *running == specs) {
            return;
        }
        self.stop();
        let kubeconfig = plane.kubeconfig_of(ACCOUNT);
        let server = match self.engine {
            Engine::TestBed => {
                let tls = ["server.crt", "server.key"].map(|file| plane.folder.join(file));
                Server::TestBed(host::serve(
                    ([127, 0, 0, 1], self.port).into(),
                    tls,
                    &kubeconfig,
                    &specs,
                ))
            }
            Engine::PolicyServer => {
                let readiness = free_port();
                let mut command = self.policy_server(plane, readiness, &specs);
                command.args(self.workers.map(|count| format!("--workers={count}")));
                let log = plane.folder.join("policy-server.log");
                let mut server = Process::start(command.env("KUBECONFIG", kubeconfig), log);
                server.until(|| matches!(http_get(readiness, "/readiness"), Some((200, _))));
                Server::PolicyServer(server)
            }
        };
        let gone = self.registered.iter().filter(|name| !specs.contains_key(*name));
        for name in gone {
            let kinds = "mutatingwebhookconfiguration,validatingwebhookconfiguration";
            plane.kubectl(&format!("delete {kinds} clusterwide-{name} --ignore-not-found"));
        }
        self.registered = specs.keys().cloned().collect();
        let webhooks = specs.iter().map(|(name, spec)| self.configuration(plane, name, spec));
        plane.apply(&webhooks.collect::<Vec<_>>());

        // The API server takes a moment to call a new webhook. Only the policy says this.
        let annotations = json!({ "gateway-cert-operator.io/probe": "" });
        let probe =
            gateway(&json!({ "metadata": { "name": "probe", "annotations": annotations } }));
        let dry_run = || plane.try_kubectl("create --dry-run=server -f -", &probe);
        until(|| dry_run().stderr.contains("InvalidAnnotation"));
        self.running = Some((specs, server));
    }

    fn policy_server(&self, plane: &ControlPlane, readiness: u16, specs: &Specs) -> Command {
        let module = repository("annotated-policy.wasm");
        let policy = |spec: &Value| {
            json!({
                "module": format!("file://{}", module.display()),
                "policyMode": text(spec, "/mode"),
                "allowedToMutate": spec["mutating"],
                "settings": spec["settings"],
                "contextAwareResources": items(&spec["contextAwareResources"]),
                "timeoutEvalSeconds": spec["timeoutEvalSeconds"],
                "hostCapabilities": CAPABILITIES,
            })
        };
        let policies: Value = specs.iter().map(|(name, spec)| (name, policy(spec))).collect();
        plane.write("policies.yml", policies.to_string());
        plane.write("sigstore.json", plane.authority.sigstore_trust().to_string());
        plane.command(&format!(
            "policy-server --addr=127.0.0.1 --port={} --readiness-probe-port={readiness} \
             --cert-file=server.crt --key-file=server.key --policies=policies.yml \
             --sigstore-trust-config=sigstore.json --log-level=warn",
            self.port
        ))
    }

    fn configuration(&self, plane: &ControlPlane, name: &str, spec: &Value) -> Value {
        let client = json!({
            "url": format!("https://127.0.0.1:{}/validate/{name}", self.port),
            "caBundle": plane.authority.bundle(),
        });
        let mut configuration = webhook_configuration(name, spec, "kubewarden");
        configuration["webhooks"][0]["clientConfig"] = client;
        configuration
    }
}

/// What Kubewarden's controller in `namespace` writes for a policy, but for the server's address.
pub fn webhook_configuration(name: &str, spec: &Value, namespace: &str) -> Value {
    let kind = if spec["mutating"] == true { "Mutating" } else { "Validating" };
    let not_its_own =
        json!({ "key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": [namespace] });
    json!({
        "apiVersion": "admissionregistration.k8s.io/v1",
        "kind": format!("{kind}WebhookConfiguration"),
        "metadata": { "name": format!("clusterwide-{name}") },
        "webhooks": [{
            "name": format!("clusterwide-{name}.kubewarden.admission"),
            "rules": spec["rules"],
            "failurePolicy": spec["failurePolicy"],
            "timeoutSeconds": spec["timeoutSeconds"],
            "namespaceSelector": { "matchExpressions": [not_its_own] },
            "objectSelector": spec["objectSelector"],
            "matchConditions": spec["matchConditions"],
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
        }],
    })
}

/// The objects by which the chart finds a Kubewarden in `namespace`, and the `account` of its default server.
pub fn kubewarden(namespace: &str, account: &str) -> [Value; 2] {
    let webhook = json!({
        "name": "mclusteradmissionpolicy.kb.io",
        "clientConfig": { "service": { "namespace": namespace, "name": "controller" } },
        "sideEffects": "None",
        "admissionReviewVersions": ["v1"],
    });
    [
        json!({
            "apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
            "metadata": { "name": "kubewarden", "labels": { "app.kubernetes.io/version": "v1.36.0" } },
            "webhooks": [webhook],
        }),
        json!({
            "apiVersion": "policies.kubewarden.io/v1", "kind": "PolicyServer", "metadata": { "name": "default" },
            "spec": { "image": "policy-server", "replicas": 1, "serviceAccountName": account },
        }),
    ]
}
