//! The objects of the tests, each a merge patch on the plainest one of its kind.

use gateway_cert_planner::ObjectName;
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

/// The plainest object of any other `kind`, on or beside `infra/edge`.
pub fn plain(kind: &str, id: &str) -> Value {
    let (v1, edge) =
        ("gateway.networking.k8s.io/v1", json!({ "name": "edge", "namespace": "infra" }));
    let rules = json!([{ "backendRefs": [{ "name": "web", "port": 80 }] }]);
    let (api_version, spec) = match kind {
        "Certificate" => return certificate(id, &json!({})),
        "ReferenceGrant" => return grant(id, &json!({})),
        "Gateway" => (v1, gateway(&json!({}))["spec"].take()),
        "GatewayClass" => (v1, json!({})),
        "ListenerSet" => (v1, json!({ "parentRef": edge })),
        "HTTPRoute" | "GRPCRoute" | "TLSRoute" => {
            (v1, json!({ "parentRefs": [edge], "rules": rules }))
        }
        "Service" => ("v1", json!({ "ports": [{ "port": 80 }] })),
        "Namespace" => ("v1", json!({})),
        "TrafficPolicy" => ("gateway.kgateway.dev/v1alpha1", json!({})),
        "EnvoyProxy" | "SecurityPolicy" => ("gateway.envoyproxy.io/v1alpha1", json!({})),
        "F5BnkGateway" => ("k8s.f5net.com/v1", json!({})),
        "CloudflareTunnel" | "CloudflareAccessPolicy" => ("cfgate.io/v1alpha1", json!({})),
        "ClusterAdmissionPolicy" => ("policies.kubewarden.io/v1", json!({})),
        "Shoot" => ("core.gardener.cloud/v1beta1", json!({})),
        _ => panic!("no plain {kind}"),
    };
    object(api_version, kind, id, &spec)
}

fn object(api_version: &str, kind: &str, id: &str, spec: &Value) -> Value {
    let metadata = match id.split_once('/') {
        Some((namespace, name)) => json!({ "name": name, "namespace": namespace }),
        None => json!({ "name": id }),
    };
    json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec })
}

/// One of our annotations, in full.
pub fn ours(annotation: &str) -> String {
    format!("gateway-cert-operator.io/{annotation}")
}

/// Reads `namespace/name`.
pub fn id(text: &str) -> ObjectName {
    ObjectName::parse(text).unwrap()
}

/// The namespace and name of `object`.
pub fn id_of(object: &Value) -> ObjectName {
    ObjectName::new(text(&object["metadata"]["namespace"]), text(&object["metadata"]["name"]))
}

/// Empty if `value` is no string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Empty if `value` is no list.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn group(api_version: &str) -> &str {
    api_version.split_once('/').unwrap_or_default().0
}

/// Those of a Gateway or a ListenerSet.
pub fn listeners(object: &Value) -> &[Value] {
    items(&object["spec"]["listeners"])
}

pub fn is_managed(listener: &Value) -> bool {
    text(&listener["name"]).starts_with("auto-")
}
