//! Why Kubewarden's host gives no list. The host reports that only as text.

use super::cluster::{LookupError, Query};

/// How the host says that the API server lacks a kind, and that it lacks the kind's whole group.
const NOT_INSTALLED: [&str; 2] = ["Cannot find resource", "404 page not found"];
/// How it says that the policy's `contextAwareResources` lack the kind.
const FORBIDDEN: &str = "has not been granted access to Kubernetes";
/// How the API server says that RBAC denies a request.
const DENIED: &str = "is forbidden";

impl LookupError {
    /// The error for a kind's list, if `message` says that RBAC denies a `get_resource` of that kind.
    pub fn from_denial(message: &str) -> Option<Self> {
        let cause =
            "the policy server lacks the RBAC. Apply deploy/rbac.yaml of gateway-cert-policy.";
        message.contains(DENIED).then(|| Self::Failed(cause.into()))
    }

    /// Whether `message` only says that the object of a `get_resource` does not exist.
    pub fn is_missing_object(message: &str, query: &Query) -> bool {
        message.contains(&format!("Cannot find {}/{} named", query.api_version, query.kind))
    }

    /// Reads the `message` with which Kubewarden's host refused `query`.
    pub fn from_kubewarden(message: &str, query: &Query) -> Self {
        // A warning has little room, so the wrappers around the cause go.
        let cause = message.trim_start_matches("Host error: ");
        let cause = cause.trim_start_matches("Callback evaluation failure: ");
        if NOT_INSTALLED.iter().any(|text| cause.contains(text)) {
            Self::NotInstalled
        } else if cause.contains(FORBIDDEN) {
            let kind = format!("{} {}", query.api_version, query.kind);
            Self::Forbidden(format!("add {kind} to contextAwareResources, after its RBAC."))
        } else {
            Self::Failed(cause.to_owned())
        }
    }
}
