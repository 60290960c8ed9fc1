//! Tests of the built `policy.wasm`. They share one binary, so that the module is compiled once.
#![cfg(test)]

mod agreement;
mod cases;
mod demo;
mod docs;
mod faults;
mod limits;
mod lookups;
mod packaging;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use gateway_cert_support::{FakeCluster, objects};
use gateway_cert_testbed::{Answer, Host, Policy, host, review};
use serde_json::{Value, json};

static POLICY: LazyLock<Policy> = LazyLock::new(|| Policy::load(&path("policy.wasm")).unwrap());

fn path(from_root: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(from_root)
}

fn read(from_root: &str) -> String {
    fs::read_to_string(path(from_root)).unwrap()
}

/// Runs the module, and checks what must hold for every answer in every test.
fn validate(payload: &[u8], host: Host) -> Answer {
    let answer = POLICY.validate(payload, host).expect("the module never traps or errors");
    packaging::assert_declared(payload, &answer.calls);
    let warnings = answer.warnings.as_deref().unwrap_or_default();
    assert!(warnings.concat().len() <= 4096);
    for line in warnings.iter().chain(&answer.message) {
        let limit = if line.starts_with("InvalidSettings") { 512 } else { 256 };
        assert!(line.len() <= limit && !line.contains(char::is_control), "{line:?}");
    }
    answer
}

/// Writes `gateway` over `old` with default settings, in a cluster of `objects`.
fn admit(gateway: &Value, old: Option<&Value>, objects: Vec<Value>) -> Answer {
    let payload = review(gateway, old, &Value::Null).to_string();
    validate(payload.as_bytes(), host(FakeCluster::of(objects)))
}

/// The stored form of a new Gateway that `certificate` alone names.
fn serving(certificate: Value) -> Value {
    admit(&objects::gateway(&json!({})), None, vec![certificate]).mutated_object.unwrap()
}

/// The keys or words that the module offers in place of the unknown one in `settings`.
fn known_settings(settings: &Value) -> Vec<String> {
    let fault = POLICY.fault_in_settings(settings.to_string().as_bytes()).unwrap().unwrap();
    let known = fault.split_once("Use one of ").unwrap().1.trim_end_matches('.');
    known.split(", ").map(String::from).collect()
}

/// The reason of each warning, or of the rejection.
fn reasons(answer: &Answer) -> Vec<&str> {
    let lines = answer.warnings.iter().flatten().chain(&answer.message);
    lines.map(|line| line.split_once(": ").unwrap().0).collect()
}
