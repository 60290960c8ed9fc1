//! The part of an admission request that the policy reads.

use gateway_cert_planner::{Check, Finding, Gateway, Release};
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
    object: Value,
    old_object: Option<Value>,
    #[serde(default)]
    options: Value,
}

/// What a request asks of the policy.
pub enum Task {
    Nothing,
    Plan { object: Value, old: Option<Value>, namespace: String, release: Release },
    Check { check: Check, object: Value, old: Option<Value> },
}

impl Review {
    pub fn decode(payload: &[u8]) -> Result<Self, Finding> {
        serde_json::from_slice(payload)
            .map_err(|error| Finding::InvalidRequest { cause: error.to_string() })
    }
}

impl Request {
    pub fn into_task(self) -> Task {
        let Self { kind, operation, sub_resource, namespace, object, old_object: old, options } =
            self;
        if sub_resource.is_some_and(|name| !name.is_empty()) {
            return Task::Nothing;
        }
        let is_gateway = kind.group == Gateway::GROUP && kind.kind == Gateway::KIND;
        match (operation.as_str(), Check::of(&kind.group, &kind.kind, &operation)) {
            ("CREATE" | "UPDATE", _) if is_gateway => {
                let manager = options.get("fieldManager").and_then(Value::as_str);
                let release = Release::from_field_manager(manager.unwrap_or_default());
                let namespace = namespace.unwrap_or_else(|| "default".into());
                Task::Plan { object, old, namespace, release }
            }
            ("DELETE", Some(check)) => {
                Task::Check { check, object: old.unwrap_or_default(), old: None }
            }
            (_, Some(check)) => Task::Check { check, object: within(namespace, object), old },
            (_, None) => Task::Nothing,
        }
    }
}

/// A manifest may leave its namespace to the request.
fn within(namespace: Option<String>, mut object: Value) -> Value {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.entry("namespace").or_insert(namespace.into());
    }
    object
}
