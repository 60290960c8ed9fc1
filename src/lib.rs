//! The Kubewarden policy: decodes a request, lets the planner ask the host, and answers.
//!
//! Kubewarden turns a guest error into a rejected write that explains nothing. So every fault here
//! becomes an answer, and the only `?` in an entry point is on encoding that answer.

mod answer;
mod host;
mod request;

use gateway_cert_planner::{Finding, Gateway, GatewayWrite, Settings};
use kubewarden_policy_sdk::protocol_version_guest;
use wapc_guest::{CallResult, register_function};

use crate::{
    answer::Response,
    host::Host,
    request::{Review, Task, unreadable},
};

/// As fast here as the standard allocator, and it keeps the module under its size limit.
#[cfg(all(target_family = "wasm", not(target_feature = "atomics")))]
#[global_allocator]
static HEAP: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Called by the host on each new instance.
#[unsafe(no_mangle)]
pub extern "C" fn wapc_init() {
    register_function("validate", validate);
    register_function("validate_settings", validate_settings);
    register_function("protocol_version", protocol_version_guest);
}

fn validate(payload: &[u8]) -> CallResult {
    let response = admit(payload).unwrap_or_else(|finding| answer::rejected(&finding));
    Ok(serde_json::to_vec(&response)?)
}

fn validate_settings(payload: &[u8]) -> CallResult {
    let fault = match serde_json::from_str(&String::from_utf8_lossy(payload)) {
        Ok(json) => Settings::from_json(&json).err().map(|finding| finding.to_string()),
        Err(error) => Some(format!("InvalidSettings: they are not JSON: {error}")),
    };
    Ok(serde_json::to_vec(&answer::settings(fault))?)
}

fn admit(payload: &[u8]) -> Result<Response, Finding> {
    let Review { request, settings } = Review::decode(payload)?;
    match request.into_task()? {
        Task::Nothing => Ok(answer::untouched()),
        Task::Plan { object, old, namespace, release } => {
            let settings = Settings::from_json(&settings)?;
            let read = |json| Gateway::from_text(json, &namespace);
            let (gateway, old) = (read(object)?, old.map(read).transpose()?);
            let plan = GatewayWrite {
                gateway: &gateway,
                old: old.as_ref(),
                release: &release,
                settings: &settings,
            }
            .plan(&Host::new(&settings))?;
            answer::planned(object, &plan).map_err(unreadable)
        }
        Task::Check { check, json, object, old } => {
            let settings = Settings::from_json(&settings)?;
            let plan = check.run(&object, old.as_ref(), &settings, &Host::new(&settings))?;
            answer::planned(json, &plan).map_err(unreadable)
        }
    }
}
