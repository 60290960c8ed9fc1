//! The part of an admission request that the policy reads.

use gateway_cert_planner::{Finding, Gateway};
use kubewarden_policy_sdk::request::GroupVersionKind;
use serde::Deserialize;
use serde_json::Value;

/// The SDK has a type for this, but a `null` in a field that we never read fails the whole of it.
#[derive(Deserialize)]
pub struct Review {
    pub request: Request,
    #[serde(default)]
    pub settings: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    kind: GroupVersionKind,
    operation: String,
    sub_resource: Option<String>,
    namespace: Option<String>,
    #[serde(default)]
    pub object: Value,
    pub old_object: Option<Value>,
}

impl Review {
    pub fn decode(payload: &[u8]) -> Result<Self, Finding> {
        serde_json::from_slice(payload)
            .map_err(|error| Finding::InvalidRequest { cause: error.to_string() })
    }
}

impl Request {
    pub fn writes_gateway(&self) -> bool {
        self.kind.group == Gateway::GROUP
            && self.kind.kind == Gateway::KIND
            && matches!(self.operation.as_str(), "CREATE" | "UPDATE")
            && self.sub_resource.as_deref().is_none_or(str::is_empty)
    }

    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or("default")
    }
}
