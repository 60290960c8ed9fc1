//! The test bed's own admission webhook, for machines without policy-server. It runs the same
//! module, but lists from the API server at each call, where policy-server has a cache that lags.

use std::{
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::{Arc, LazyLock},
};

use axum::{Router, extract, routing::post};
use axum_server::tls_rustls::RustlsConfig;
use gateway_cert_support::{
    FakeCluster,
    objects::{items, patched},
};
use kube::{
    Api, Client, Config,
    api::{DynamicObject, GroupVersionKind, ListParams},
    config::{KubeConfigOptions, Kubeconfig},
    discovery,
};
use serde_json::{Value, json};
use tokio::{runtime::Runtime, task::spawn_blocking};

use super::{pki::base64, repository, webhook::Specs};
use crate::{Host, Policy, host, manifest::text};

static MODULE: LazyLock<Policy> =
    LazyLock::new(|| Policy::load(&repository("policy.wasm")).unwrap());

/// Serves the policies with a certificate and its key, until the runtime is dropped.
pub fn serve(
    address: SocketAddr,
    [certificate, key]: [PathBuf; 2],
    kubeconfig: &Path,
    specs: &Specs,
) -> Runtime {
    LazyLock::force(&MODULE);
    let runtime = Runtime::new().unwrap();
    let tls = runtime.block_on(RustlsConfig::from_pem_file(certificate, key)).unwrap();
    let (specs, host) = (specs.clone(), runtime.block_on(connect(kubeconfig)));
    let handler = move |extract::Path(name): extract::Path<String>, review: String| async move {
        let answer = spawn_blocking(move || admit(&review, &specs[&name], host).to_string()).await;
        ([("content-type", "application/json")], answer.unwrap_or_default())
    };
    let router = Router::new().route("/validate/{policy}", post(handler));
    let server = axum_server::bind_rustls(address, tls);
    runtime.spawn(server.serve(router.into_make_service()));
    runtime
}

fn admit(review: &str, spec: &Value, host: Host) -> Value {
    let request = serde_json::from_str::<Value>(review).unwrap()["request"].take();
    let payload = json!({ "request": request, "settings": spec["settings"] }).to_string();
    let allowed = items(&spec["contextAwareResources"]).to_vec();
    let host: Host = Arc::new(move |call| {
        if allowed.iter().any(|resource| resource["kind"] == call.query["kind"]) {
            return host(call);
        }
        Err("Policy has not been granted access to Kubernetes resources of this kind".into())
    });
    let answer = MODULE.validate(payload.as_bytes(), host).unwrap();
    let enforces = spec["mode"] != "monitor";
    let mut response = json!({
        "uid": request["uid"],
        "allowed": answer.accepted || !enforces,
        "status": { "message": answer.message },
        "warnings": answer.warnings,
    });
    if let Some(mutated) = answer.mutated_object.filter(|_| enforces) {
        let patch = json!(json_patch::diff(&request["object"], &mutated));
        response["patch"] = base64(patch.to_string()).into();
        response["patchType"] = "JSONPatch".into();
    }
    json!({ "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response })
}

async fn connect(kubeconfig: &Path) -> Host {
    let kubeconfig = Kubeconfig::read_from(kubeconfig).unwrap();
    let config = Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default()).await;
    let mut config = config.unwrap();
    config.proxy_url = None;
    let client = Client::try_from(config).unwrap();
    let runtime = tokio::runtime::Handle::current();
    Arc::new(move |call| {
        let api_version = text(&call.query, "/api_version");
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let kind = GroupVersionKind::gvk(group, version, text(&call.query, "/kind"));
        let listed = runtime.block_on(async {
            let (resource, _) = discovery::pinned_kind(&client, &kind).await?;
            let api = match call.query["namespace"].as_str() {
                Some(namespace) => Api::namespaced_with(client.clone(), namespace, &resource),
                None => Api::<DynamicObject>::all_with(client.clone(), &resource),
            };
            api.list(&ListParams::default()).await
        });
        let objects = listed.map_err(|error| match error {
            kube::Error::Api(status) if status.code != 404 => status.message,
            kube::Error::Api(_) | kube::Error::Discovery(_) => "Cannot find resource".into(),
            error => error.to_string(),
        })?;
        // The items of a built-in kind do not say what they are.
        let typed = json!({ "apiVersion": api_version, "kind": kind.kind });
        host(FakeCluster::of(objects.iter().map(|object| patched(json!(object), &typed))))(call)
    })
}
