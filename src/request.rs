//! The part of an admission request that the policy reads.

use std::fmt::Display;

use gateway_cert_planner::{Check, Finding, Gateway, Release};
use kubewarden_policy_sdk::request::GroupVersionKind;
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

/// The SDK has a type for this, but a `null` in a field that we never read fails the whole of it.
#[derive(Deserialize)]
pub struct Review<'a> {
    #[serde(borrow)]
    pub request: Request<'a>,
    #[serde(default)]
    pub settings: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
    kind: GroupVersionKind,
    operation: String,
    sub_resource: Option<String>,
    namespace: Option<String>,
    #[serde(borrow)]
    object: Option<&'a RawValue>,
    #[serde(borrow)]
    old_object: Option<&'a RawValue>,
    #[serde(default)]
    options: Value,
}

/// What a request asks of the policy.
pub enum Task<'a> {
    Nothing,
    Plan { object: &'a str, old: Option<&'a str>, namespace: String, release: Release },
    Check { check: Check, json: &'a str, object: Value, old: Option<Value> },
}

impl<'a> Review<'a> {
    pub fn decode(payload: &'a [u8]) -> Result<Self, Finding> {
        decode(simdutf8::basic::from_utf8(payload).map_err(unreadable)?)
    }
}

impl<'a> Request<'a> {
    pub fn into_task(self) -> Result<Task<'a>, Finding> {
        let Self { kind, operation, sub_resource, namespace, object, old_object, options } = self;
        let (object, old) = (object.map_or("null", RawValue::get), old_object.map(RawValue::get));
        if sub_resource.is_some_and(|name| !name.is_empty()) {
            return Ok(Task::Nothing);
        }
        let is_gateway = kind.group == Gateway::GROUP && kind.kind == Gateway::KIND;
        Ok(match (operation.as_str(), Check::of(&kind.group, &kind.kind, &operation)) {
            ("CREATE" | "UPDATE", _) if is_gateway => {
                let manager = options.get("fieldManager").and_then(Value::as_str);
                let release = Release::from_field_manager(manager.unwrap_or_default());
                let namespace = namespace.unwrap_or_else(|| "default".into());
                Task::Plan { object, old, namespace, release }
            }
            ("DELETE", Some(check)) => Task::Check {
                check,
                json: object,
                object: decode(old.unwrap_or("null"))?,
                old: None,
            },
            (_, Some(check)) => {
                let (json, old) = (object, old.map(decode).transpose()?);
                Task::Check { check, json, object: within(namespace, decode(json)?), old }
            }
            (_, None) => Task::Nothing,
        })
    }
}

fn decode<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Finding> {
    serde_json::from_str(json).map_err(unreadable)
}

pub fn unreadable(error: impl Display) -> Finding {
    Finding::InvalidRequest { cause: error.to_string() }
}

/// A manifest may leave its namespace to the request.
fn within(namespace: Option<String>, mut object: Value) -> Value {
    if let Some((namespace, Value::Object(metadata))) = namespace.zip(object.get_mut("metadata")) {
        metadata.entry("namespace").or_insert(namespace.into());
    }
    object
}
