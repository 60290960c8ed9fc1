//! The manifests of `-f`.

use anyhow::{Result, ensure};
use gateway_cert_manifests::{Fault, Manifests, Reader, STDIN, Shape, is, listeners};
use gateway_cert_planner::Kind;
use serde_json::Value;

use super::{Source, settings};
use crate::{policy, terminal};

/// The objects of `kinds`, and any policies.
pub fn read(source: &Source, kinds: &[Kind], namespace: &str) -> Result<Vec<Value>> {
    let piped = source.files.iter().chain(&source.settings).filter(|path| *path == STDIN);
    ensure!(piped.count() < 2, "standard input can be read only once. Give the other as a file");
    let types: Vec<_> =
        kinds.iter().chain([&Kind::POLICY]).map(|kind| (kind.group, kind.name)).collect();
    let is_policy = |object: &Value| policy::is_source(object, &source.policy);
    let check = |object: &Value| {
        if is(object, Kind::GATEWAY.group, Kind::GATEWAY.name) {
            check_gateway(object)
        } else if source.settings.is_none() && is_policy(object) {
            settings::read_policy(object, &source.policy).map(drop)
        } else {
            Ok(())
        }
    };
    let Manifests { objects, ignored, notes } =
        Reader { types: &types, namespace, check: &check }.read_also(&source.files, &is_policy)?;

    notes.iter().for_each(terminal::note);
    // As when the command before it in a pipe has failed.
    ensure!(
        source.files.is_empty() || !objects.is_empty() || !ignored.is_empty(),
        "the manifests are empty. Check the path, or the command that writes them"
    );
    if !ignored.is_empty() {
        terminal::note(format!("ignored {}", Vec::from_iter(ignored).join(", ")));
    }
    Ok(objects)
}

/// The policy leaves these faults to the API server, and would misread such a listener.
fn check_gateway(gateway: &Value) -> Result<(), Fault> {
    Shape::Map.required(gateway, "/spec")?;
    Shape::Text.optional(gateway, "/spec/gatewayClassName")?;
    Shape::List.optional(gateway, "/spec/listeners")?;
    for index in 0..listeners(gateway).len() {
        let field = |name| format!("/spec/listeners/{index}/{name}");
        Shape::Text.required(gateway, &field("name"))?;
        Shape::Integer.required(gateway, &field("port"))?;
        Shape::Text.required(gateway, &field("protocol"))?;
        Shape::Text.optional(gateway, &field("hostname"))?;
    }
    Ok(())
}
