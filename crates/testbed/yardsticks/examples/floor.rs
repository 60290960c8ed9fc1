//! Fetches the list that the policy does, and reads none of it. No policy that needs it costs less.

use kubewarden_policy_sdk::{accept_request, protocol_version_guest};
use wapc_guest::{CallResult, host_call, register_function};

/// The benchmark checks that this is the policy's query.
const QUERY: &str = r#"{
    "api_version": "cert-manager.io/v1", "kind": "Certificate",
    "label_selector": null, "field_selector": null,
    "field_masks": [
        "spec.dnsNames", "spec.ipAddresses", "spec.secretName",
        "status.conditions.observedGeneration", "status.conditions.status", "status.conditions.type"
    ]
}"#;

/// Called by the host on each new instance.
#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", |_| Ok(br#"{"valid":true}"#.into()));
    register_function("protocol_version", protocol_version_guest);
}

fn validate(_: &[u8]) -> CallResult {
    host_call("kubewarden", "kubernetes", "list_resources_all", QUERY.as_bytes())?;
    accept_request()
}
