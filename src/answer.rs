//! Kubewarden's responses.

use gateway_cert_planner::{Finding, Plan};
use kubewarden_policy_sdk::settings::SettingsValidationResponse;
use serde::Serialize;
use serde_json::value::RawValue;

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

/// For the write of the object in `json`.
pub fn planned(json: &str, plan: &Plan) -> serde_json::Result<Response> {
    let warnings = Some(plan.warnings()).filter(|it| !it.is_empty());
    Ok(Response { mutated_object: plan.mutate(json)?, warnings, ..untouched() })
}

pub fn rejected(finding: &Finding) -> Response {
    Response { accepted: false, message: Some(finding.to_string()), ..Response::default() }
}

pub fn settings(fault: Option<String>) -> SettingsValidationResponse {
    SettingsValidationResponse { valid: fault.is_none(), message: fault }
}
