//! The Pods of a Service, as one HTTP server on loopback that gives every request the same answer.

use serde_json::{Value, json};

use super::{FileServer, Rig};

/// It stops when it is dropped.
pub struct Backend {
    _server: FileServer,
}

impl Backend {
    /// For the Service `web` of `namespace`. It answers with the name of that namespace.
    pub fn of(rig: &Rig, namespace: &str) -> Self {
        Self::start(
            rig,
            &json!({ "metadata": { "name": "web", "namespace": namespace } }),
            namespace,
        )
    }

    pub fn start(rig: &Rig, service: &Value, answer: &str) -> Self {
        let (server, metadata) = (FileServer::start(answer.into()), &service["metadata"]);
        let labels = json!({ "kubernetes.io/service-name": metadata["name"] });
        let port_name = service["spec"]["ports"][0]["name"].as_str().unwrap_or_default();
        rig.apply(&[json!({
            // The type IPv4 takes no address on loopback.
            "apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": "FQDN",
            "metadata": { "name": metadata["name"], "namespace": metadata["namespace"], "labels": labels },
            "endpoints": [{ "addresses": ["127.0.0.1"], "conditions": { "ready": true } }],
            "ports": [{ "name": port_name, "port": server.port }],
        })]);
        Self { _server: server }
    }
}
