//! The cluster that is measured: 500 teams, and 50 Certificates for each Gateway.

use gateway_cert_support::objects::{self, patched};
use serde_json::{Value, json};

pub const TEAMS: usize = 500;
pub const PER_GATEWAY: usize = 50;

/// Consent under which only one team can have each hostname, and consent under which any can.
pub const BY_NAMESPACE: &str = "team-*=*.{namespace}.example.com";
pub const OVERLAPPING: &str = "team-*=*.example.com";

/// Leaves only the Certificates of the first Gateway.
pub const SELECTOR: &str = "example.com/gateway=edge-0";

pub fn team(n: usize) -> String {
    format!("team-{}", n % TEAMS)
}

pub fn hostname(n: usize) -> String {
    format!("app-{n}.{}.example.com", team(n))
}

pub fn gateway(n: usize) -> Value {
    let annotations = json!({ "gateway-cert-operator.io/allowed-namespaces": OVERLAPPING });
    objects::gateway(
        &json!({ "metadata": { "name": format!("edge-{n}"), "annotations": annotations } }),
    )
}

/// As Helm and cert-manager leave it, and as Kubewarden shows it: without `managedFields`.
pub fn certificate(n: usize, gateway: usize) -> Value {
    let (name, team, gateway) = (format!("app-{n}"), team(n), format!("edge-{gateway}"));
    json!({
        "apiVersion": "cert-manager.io/v1",
        "kind": "Certificate",
        "metadata": {
            "annotations": {
                "gateway-cert-operator.io/gateway-name": gateway,
                "gateway-cert-operator.io/gateway-namespace": "infra",
                "meta.helm.sh/release-name": name,
                "meta.helm.sh/release-namespace": team,
            },
            "creationTimestamp": "2026-01-01T00:00:00Z",
            "generation": 1,
            "labels": {
                "app.kubernetes.io/instance": name,
                "app.kubernetes.io/managed-by": "Helm",
                "app.kubernetes.io/name": "storefront",
                "app.kubernetes.io/version": "4.12.1",
                "example.com/gateway": gateway,
                "helm.sh/chart": "storefront-2.7.0",
            },
            "name": name,
            "namespace": team,
            "resourceVersion": (48_000_000 + n).to_string(),
            "uid": format!("6f1c0b52-7a3e-4d19-9c55-{n:012}"),
        },
        "spec": {
            "dnsNames": [hostname(n)],
            "duration": "2160h0m0s",
            "issuerRef": { "group": "cert-manager.io", "kind": "ClusterIssuer", "name": "letsencrypt" },
            "privateKey": { "algorithm": "ECDSA", "rotationPolicy": "Always", "size": 256 },
            "renewBefore": "720h0m0s",
            "secretName": format!("{name}-tls"),
            "usages": ["digital signature", "server auth"],
        },
        "status": {
            "conditions": [{
                "lastTransitionTime": "2026-01-01T00:00:41Z",
                "message": "Certificate is up to date and has not expired",
                "observedGeneration": 1, "reason": "Ready", "status": "True", "type": "Ready",
            }],
            "notAfter": "2026-04-01T00:00:40Z",
            "notBefore": "2026-01-01T00:00:40Z",
            "renewalTime": "2026-03-02T00:00:40Z",
            "revision": 1,
        },
    })
}

pub fn certificates(numbers: std::ops::Range<usize>) -> impl Iterator<Item = Value> {
    numbers.map(|n| certificate(n, n / PER_GATEWAY))
}

/// What the companion would write for the Certificate `n`.
pub fn grant(n: usize) -> Value {
    let (name, gateway) = (format!("app-{n}"), format!("infra/edge-{}", n / PER_GATEWAY));
    let uid = format!("6f1c0b52-7a3e-4d19-9c55-{n:012}");
    let owner = json!({
        "apiVersion": "cert-manager.io/v1", "controller": true, "kind": "Certificate", "name": name, "uid": uid,
    });
    let patch = json!({
        "metadata": {
            "annotations": { "gateway-cert-operator.io/for-gateway": gateway },
            "creationTimestamp": "2026-01-01T00:00:00Z",
            "generation": 1,
            "labels": { "app.kubernetes.io/managed-by": "gateway-cert" },
            "ownerReferences": [owner],
            "uid": uid.replace("6f1c", "90ab"),
        },
        "spec": { "to": [{ "group": "", "kind": "Secret", "name": format!("{name}-tls") }] },
    });
    objects::grant(&format!("{}/{name}-3f9a17c2", team(n)), &patch)
}

/// The request of a replace from Git: the first Gateway as it is written, over what is `stored`.
pub fn replace(stored: Option<&Value>, settings: &Value) -> Value {
    let resource =
        json!({ "group": "gateway.networking.k8s.io", "version": "v1", "resource": "gateways" });
    let rest = json!({ "uid": "1", "resource": resource, "userInfo": { "username": "git" } });
    patched(
        gateway_cert_testbed::review(&gateway(0), stored, settings),
        &json!({ "request": rest }),
    )
}
