//! The manifests of `-f` and `-k`, and what is needed of them.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use gateway_cert_manifests::{
    Fault, File, Purpose, Reader, Reading, Shape, escaped, has_kustomization, is, is_name,
    is_placeholder, listeners, text,
};
use gateway_cert_planner::Kind;
use serde_json::Value;

use super::{Source, settings};
use crate::{features::FeatureFlags, policy};

/// The prefixes of the annotations that ask for something.
const PREFIXES: [&str; 2] = ["gateway-cert-operator.io/", "httproute.controller/"];
const USED_IN_SPEC: [&str; 11] = [
    "dnsNames",
    "from",
    "gatewayClassName",
    "hostnames",
    "listeners",
    "parentRef",
    "parentRefs",
    "secretName",
    "targetRef",
    "targetRefs",
    "to",
];

/// The objects of `kinds`, the Ingresses, the policy and the companion's Deployment, from `files` and from the
/// folders to `kustomize`.
pub fn read(
    source: &Source,
    (files, kustomize): (&[PathBuf], &[PathBuf]),
    kinds: &[Kind],
    namespace: &str,
) -> Result<Reading> {
    let types: Vec<_> =
        kinds.iter().chain([&Kind::POLICY]).map(|kind| (kind.group, kind.name)).collect();
    let is_policy = |object: &Value| policy::is_source(object, &source.policy);
    let is_gateway = |object: &Value| is(object, Kind::GATEWAY.group, Kind::GATEWAY.name);
    let check = |object: &Value| {
        if is_gateway(object) {
            check_gateway(object)
        } else if source.settings.is_none() && is_policy(object) {
            settings::read_policy(object, &source.policy).map(drop)
        } else {
            Ok(())
        }
    };
    let purpose = Purpose {
        also_keeps: &|object| {
            is_policy(object) || is_ingress(object) || FeatureFlags::of_deployment(object).is_some()
        },
        needs: &|object| is_policy(object) || is_needed(object),
        decides_hostnames: &|object| {
            ![Kind::SERVICE.name, Kind::INGRESS.name].contains(&text(object, "/kind"))
                || is_needed(object)
        },
        is_patch: &|object| {
            is_gateway(object) && object.pointer("/spec/gatewayClassName").is_none()
        },
        used_fields: &used_fields,
    };
    let rendered = kustomize.iter().map(|folder| render(folder)).collect::<Result<Vec<_>>>()?;
    Reader { types: &types, namespace, check: &check }.read_for(&purpose, files, rendered)
}

pub fn is_ingress(object: &Value) -> bool {
    is(object, Kind::INGRESS.group, Kind::INGRESS.name)
}

fn render(folder: &Path) -> Result<File> {
    let name = format!("kubectl kustomize {}", folder.display());
    ensure!(
        has_kustomization(folder),
        "{} is no folder with a kustomization.yaml. Check the path, or read it with -f",
        folder.display()
    );
    // From there, its name cannot pass for a flag or a URL.
    let output = Command::new("kubectl").args(["kustomize", "."]).current_dir(folder).output();
    let output = output.context(
        "cannot run kubectl, which renders -k. Install it, or give what kustomize prints to -f -",
    )?;
    ensure!(
        output.status.success(),
        "{name} failed. If it needs a flag, such as --enable-helm, pipe its output to -f -: {}",
        String::from_utf8_lossy(&output.stderr).trim().replace('\t', "  ")
    );
    Ok(File::new(name, &output.stdout))
}

/// Whether a plan could be wrong without `object`.
fn is_needed(object: &Value) -> bool {
    let [name, namespace] = ["/metadata/name", "/metadata/namespace"].map(|it| text(object, it));
    match text(object, "/kind") {
        "Gateway" | "ListenerSet" => true,
        "Certificate" => our_annotations(object).next().is_some(),
        // A component that is filled in for each application.
        _ if is_placeholder(name) || is_placeholder(namespace) => false,
        "Service" => our_annotations(object).next().is_some(),
        // No object can be in a Namespace with any other name, such as the `_` that kustomize replaces.
        "Namespace" => is_name(name),
        kind => ![Kind::POLICY.name, Kind::INGRESS.name].contains(&kind),
    }
}

fn used_fields(object: &Value) -> Vec<String> {
    let in_spec = USED_IN_SPEC.iter().map(|field| format!("/spec/{field}"));
    let annotations =
        our_annotations(object).map(|key| format!("/metadata/annotations/{}", escaped(key)));
    in_spec.chain(annotations).collect()
}

fn our_annotations(object: &Value) -> impl Iterator<Item = &String> {
    let all =
        object.pointer("/metadata/annotations").and_then(Value::as_object).into_iter().flatten();
    all.map(|(key, _)| key).filter(|key| PREFIXES.iter().any(|prefix| key.starts_with(prefix)))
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
