//! Kubewarden's responses.

use std::collections::BTreeMap;

use gateway_cert_planner::{Finding, Listener, Plan};
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

/// The SDK's `ValidationResponse`, whose object would have to be decoded whole.
#[derive(Default, Serialize)]
pub struct Response {
    accepted: bool,
    message: Option<String>,
    mutated_object: Option<Box<RawValue>>,
    warnings: Option<Vec<String>>,
}

pub fn untouched() -> Response {
    Response { accepted: true, ..Response::default() }
}

pub fn warned(plan: &Plan) -> Response {
    Response { warnings: Some(plan.warnings()).filter(|it| !it.is_empty()), ..untouched() }
}

pub fn planned(gateway: &str, plan: &Plan) -> serde_json::Result<Response> {
    let mutated = plan.listeners.as_deref().map(|listeners| with_listeners(gateway, listeners));
    Ok(Response { mutated_object: mutated.transpose()?, ..warned(plan) })
}

/// The host makes a patch of the difference, so a Gateway goes back as it came but for its listeners.
fn with_listeners(gateway: &str, listeners: &[Listener]) -> serde_json::Result<Box<RawValue>> {
    let fields = serde_json::from_str::<BTreeMap<String, &RawValue>>;
    let mut gateway = fields(gateway)?;
    let mut spec = fields(gateway.get("spec").map_or("{}", |spec| spec.get()))?;
    let listeners = to_raw_value(listeners)?;
    spec.insert("listeners".into(), &listeners);
    let spec = to_raw_value(&spec)?;
    gateway.insert("spec".into(), &spec);
    to_raw_value(&gateway)
}

pub fn rejected(finding: &Finding) -> Response {
    Response { accepted: false, message: Some(finding.to_string()), ..Response::default() }
}

pub fn settings(fault: Option<String>) -> SettingsValidationResponse {
    SettingsValidationResponse { valid: fault.is_none(), message: fault }
}
