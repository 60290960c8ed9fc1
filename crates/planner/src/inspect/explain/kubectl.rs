//! Commands for a person to run. They stay apart from any shell until they are shown.

use serde_json::Value;

use crate::k8s::{Kind, ObjectName, PREFIX, Route, claiming_object};

/// In full, since Istio has Gateways too, and Knative has Certificates.
pub(super) const GATEWAY: &str = "gateway.gateway.networking.k8s.io";
pub(super) const LISTENER_SET: &str = "listenerset.gateway.networking.k8s.io";
pub(super) const CERTIFICATE: &str = "certificate.cert-manager.io";

/// One run of `kubectl`.
#[derive(Clone, Debug, PartialEq)]
pub struct Kubectl {
    /// Its arguments. One in capitals, such as `PORT`, is for the person to fill in.
    pub arguments: Vec<String>,
    /// The manifest on its standard input.
    pub input: Option<Value>,
}

impl Kubectl {
    /// The name follows a slash, so that it cannot pass for a flag.
    pub(super) fn on(verb: &str, resource: &str, id: &ObjectName) -> Self {
        let command = Self::cluster_wide(verb, resource, id.name());
        command.with(["-n", id.namespace()])
    }

    pub(super) fn on_route(verb: &str, route: &Route) -> Self {
        Self::on(verb, &route.kind.name.to_lowercase(), &route.id())
    }

    /// On the Certificate or the route that claims under the id `claimant`.
    pub(super) fn on_claimant(verb: &str, claimant: &ObjectName) -> Self {
        match claiming_object(claimant) {
            (Kind::CERTIFICATE, id) => Self::on(verb, CERTIFICATE, &id),
            (kind, id) => Self::on(verb, &kind.name.to_lowercase(), &id),
        }
    }

    pub(super) fn cluster_wide(verb: &str, resource: &str, name: &str) -> Self {
        Self { arguments: vec![verb.into(), format!("{resource}/{name}")], input: None }
    }

    pub(super) fn annotate(resource: &str, id: &ObjectName, name: &str, value: &str) -> Self {
        Self::on("annotate", resource, id).setting(name, value)
    }

    /// Gives `annotate` one of our annotations.
    pub(super) fn setting(self, name: &str, value: &str) -> Self {
        self.with(["--overwrite", &format!("{PREFIX}{name}={value}")])
    }

    pub(super) fn create_tls_secret(id: &ObjectName) -> Self {
        Self { arguments: Vec::new(), input: None }
            .with(["create", "secret", "tls", id.name(), "-n", id.namespace()])
            .with(["--cert", "CERTIFICATE_FILE", "--key", "KEY_FILE"])
    }

    pub(super) fn create(manifest: Value) -> Self {
        Self { arguments: Vec::new(), input: Some(manifest) }.with(["create", "-f", "-"])
    }

    pub(super) fn patch(self, r#type: &str, patch: &Value) -> Self {
        self.with(["--type", r#type, "-p", &patch.to_string()])
    }

    pub(super) fn with(mut self, more: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.arguments.extend(more.into_iter().map(Into::into));
        self
    }
}
