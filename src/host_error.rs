//! What the host means when it gives no list. It has only words for that.

use gateway_cert_planner::{LookupError, Query};

/// How the host says that the API server lacks a kind, and that it lacks the kind's whole group.
const NOT_INSTALLED: [&str; 2] = ["Cannot find resource", "404 page not found"];
/// How it says that the policy's `contextAwareResources` lack the kind.
const FORBIDDEN: &str = "has not been granted access to Kubernetes";

pub fn read(words: &str, query: &Query) -> LookupError {
    // A warning has little room, so the wrappers around the cause go.
    let cause = words.trim_start_matches("Host error: ");
    let cause = cause.trim_start_matches("Callback evaluation failure: ");
    if NOT_INSTALLED.iter().any(|words| cause.contains(words)) {
        LookupError::NotInstalled
    } else if cause.contains(FORBIDDEN) {
        let kind = format!("{} {}", query.api_version, query.kind);
        LookupError::Forbidden(format!("add {kind} to contextAwareResources, after its RBAC."))
    } else {
        LookupError::Failed(cause.to_owned())
    }
}
