//! gateway-cert-operator as one would first port it: the SDK's list, with no masks, and each
//! Certificate decoded into k8s-openapi's `ObjectMeta`. It checks no claim.

use k8s_openapi::{
    ListableResource, NamespaceResourceScope, Resource,
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use kubewarden_policy_sdk::{
    host_capabilities::kubernetes::{ListAllResourcesRequest, list_all_resources},
    mutate_request, protocol_version_guest,
    request::ValidationRequest,
};
use serde::Deserialize;
use serde_json::{Value, json};
use wapc_guest::{CallResult, register_function};

#[derive(Clone, Deserialize)]
struct Certificate {
    metadata: ObjectMeta,
    spec: Spec,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spec {
    secret_name: String,
    dns_names: Vec<String>,
}

impl Resource for Certificate {
    const API_VERSION: &str = "cert-manager.io/v1";
    const GROUP: &str = "cert-manager.io";
    const KIND: &str = "Certificate";
    const VERSION: &str = "v1";
    const URL_PATH_SEGMENT: &str = "certificates";
    type Scope = NamespaceResourceScope;
}

impl ListableResource for Certificate {
    const LIST_KIND: &str = "CertificateList";
}

/// Called by the host on each new instance.
#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", |_| Ok(br#"{"valid":true}"#.into()));
    register_function("protocol_version", protocol_version_guest);
}

fn validate(payload: &[u8]) -> CallResult {
    let mut request = ValidationRequest::<Value>::new(payload)?.request;
    let certificates = list_all_resources::<Certificate>(&ListAllResourcesRequest {
        api_version: Certificate::API_VERSION.into(),
        kind: Certificate::KIND.into(),
        label_selector: None,
        field_selector: None,
        field_masks: None,
    })?;
    let listeners = request.object.pointer_mut("/spec/listeners").and_then(Value::as_array_mut);
    let listeners = listeners.ok_or("it has no listeners")?;
    for Certificate { metadata, spec } in &certificates.items {
        let annotation = |key| metadata.annotations.as_ref()?.get(key);
        if annotation("gateway-cert-operator.io/gateway-name") != Some(&request.name)
            || annotation("gateway-cert-operator.io/gateway-namespace") != Some(&request.namespace)
        {
            continue;
        }
        let name = metadata.name.as_deref().unwrap_or_default();
        let secret = json!({ "name": spec.secret_name, "namespace": metadata.namespace });
        listeners.extend(spec.dns_names.iter().map(|hostname| {
            json!({
                "name": format!("auto-{name}-{}", hostname.replace('.', "-")),
                "hostname": hostname, "port": 443, "protocol": "HTTPS",
                "tls": { "mode": "Terminate", "certificateRefs": [secret] },
            })
        }));
    }
    mutate_request(request.object)
}
