//! The objects of the tests, each a merge patch on the plainest one of its kind.

use serde_json::{Value, json};

pub fn patched(mut object: Value, patch: &Value) -> Value {
    json_patch::merge(&mut object, patch);
    object
}

/// The Gateway `infra/edge`, with the one listener `http`.
pub fn gateway(patch: &Value) -> Value {
    let http = json!({ "name": "http", "port": 80, "protocol": "HTTP" });
    let spec = json!({ "gatewayClassName": "main", "listeners": [http] });
    patched(object("gateway.networking.k8s.io/v1", "Gateway", "infra/edge", &spec), patch)
}

/// A Certificate that names `infra/edge`.
pub fn certificate(id: &str, patch: &Value) -> Value {
    let spec = json!({ "secretName": format!("{}-tls", id.split_once('/').unwrap().1) });
    let metadata = json!({ "metadata": {
        "annotations": { "gateway-cert-operator.io/gateway-name": "infra/edge" },
        "creationTimestamp": "2025-01-01T00:00:00Z",
        "generation": 1,
    } });
    patched(patched(object("cert-manager.io/v1", "Certificate", id, &spec), &metadata), patch)
}

/// A Certificate for `count` hostnames.
pub fn claiming(id: &str, count: usize) -> Value {
    let domain = id.replace('/', ".");
    let hostnames: Vec<_> = (0..count).map(|i| format!("h{i}.{domain}.io")).collect();
    certificate(id, &json!({ "spec": { "dnsNames": hostnames } }))
}

/// A ReferenceGrant from the Gateways of `infra` to every Secret.
pub fn grant(id: &str, patch: &Value) -> Value {
    let spec = json!({
        "from": [{ "group": "gateway.networking.k8s.io", "kind": "Gateway", "namespace": "infra" }],
        "to": [{ "group": "", "kind": "Secret" }],
    });
    patched(object("gateway.networking.k8s.io/v1beta1", "ReferenceGrant", id, &spec), patch)
}

fn object(api_version: &str, kind: &str, id: &str, spec: &Value) -> Value {
    let (namespace, name) = id.split_once('/').unwrap();
    let metadata = json!({ "name": name, "namespace": namespace });
    json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec })
}
