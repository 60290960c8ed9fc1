//! Kubewarden's responses. The SDK's helpers for them carry no warnings.

use gateway_cert_planner::{Finding, Plan};
use kubewarden_policy_sdk::{response::ValidationResponse, settings::SettingsValidationResponse};
use serde_json::{Value, json};

pub fn untouched() -> ValidationResponse {
    ValidationResponse {
        accepted: true,
        message: None,
        code: None,
        mutated_object: None,
        audit_annotations: None,
        warnings: None,
    }
}

/// The host makes a patch of the difference, so a Gateway goes back as it came but for its listeners.
pub fn accepted(mut object: Value, plan: &Plan) -> ValidationResponse {
    let mutated_object = plan.listeners.as_ref().and_then(|listeners| {
        object.get_mut("spec")?.as_object_mut()?.insert("listeners".into(), json!(listeners));
        Some(object)
    });
    let warnings = Some(plan.warnings()).filter(|warnings| !warnings.is_empty());
    ValidationResponse { mutated_object, warnings, ..untouched() }
}

pub fn rejected(finding: &Finding) -> ValidationResponse {
    ValidationResponse { accepted: false, message: Some(finding.to_string()), ..untouched() }
}

pub fn settings(fault: Option<String>) -> SettingsValidationResponse {
    SettingsValidationResponse { valid: fault.is_none(), message: fault }
}
