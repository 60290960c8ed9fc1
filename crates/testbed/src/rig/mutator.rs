//! Someone else's mutating webhook for Gateways, which the API server calls after ours.

use axum::{Router, routing::post};
use axum_server::tls_rustls::RustlsConfig;
use serde_json::{Value, json};
use tokio::runtime::Runtime;

use super::{ControlPlane, base64, process::free_port};

/// It stops when it is dropped, and writes then go on without it.
pub struct Mutator {
    _runtime: Runtime,
}

impl Mutator {
    /// It answers each update with the JSON `patch`.
    pub fn start(plane: &ControlPlane, patch: &Value) -> Self {
        let (runtime, port, patch) =
            (Runtime::new().unwrap(), free_port(), base64(patch.to_string()));
        let [certificate, key] = ["server.crt", "server.key"].map(|file| plane.folder.join(file));
        let tls = runtime.block_on(RustlsConfig::from_pem_file(certificate, key)).unwrap();
        let answer = async move |body: String| {
            let mut review: Value = serde_json::from_str(&body).unwrap();
            let uid = review["request"].take()["uid"].take();
            review["response"] =
                json!({ "uid": uid, "allowed": true, "patchType": "JSONPatch", "patch": patch });
            ([("content-type", "application/json")], review.to_string())
        };
        let server =
            axum_server::bind_rustls(std::net::SocketAddr::from(([127, 0, 0, 1], port)), tls);
        runtime.spawn(server.serve(Router::new().route("/", post(answer)).into_make_service()));
        plane.apply(&[json!({
            "apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration",
            // They are called in order of name.
            "metadata": { "name": "later" },
            "webhooks": [{
                "name": "later.example.com",
                "clientConfig": { "url": format!("https://127.0.0.1:{port}/"), "caBundle": plane.authority.bundle() },
                "rules": [{ "apiGroups": ["*"], "apiVersions": ["*"], "resources": ["gateways"], "operations": ["UPDATE"] }],
                "failurePolicy": "Ignore", "sideEffects": "None", "admissionReviewVersions": ["v1"],
            }],
        })]);
        Self { _runtime: runtime }
    }
}
