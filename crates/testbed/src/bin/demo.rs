//! `demo MODULE FILE...` admits each Gateway in the files beside the other objects in them, and
//! prints what the policy does. It exits with 1 if a write is rejected, and with 2 on an error.

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::{Result, bail, ensure};
use gateway_cert_planner::{Gateway, Kind};
use gateway_cert_support::FakeCluster;
use gateway_cert_testbed::{
    Answer, Policy, host,
    manifest::{self, Manifests, describe, listeners, text},
    review,
};
use serde_json::Value;

const POLICY_KIND: &str = "ClusterAdmissionPolicy";
const POLICY_NAME: &str = "gateway-cert-policy";

fn main() -> ExitCode {
    let arguments: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    match run(&arguments, &mut io::stdout()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Whether every Gateway was accepted.
fn run(arguments: &[PathBuf], out: &mut impl Write) -> Result<bool> {
    let Some((module, files)) = arguments.split_first() else {
        bail!("usage: demo MODULE FILE...")
    };
    let types = Kind::plan_inputs().map(|kind| (kind.group, kind.name));
    let types: Vec<_> = types.chain([("policies.kubewarden.io", POLICY_KIND)]).collect();
    let Manifests { objects, ignored, notes } = manifest::read(files, &types)?;
    for other in ignored {
        writeln!(out, "Ignored: {}", other.escape_debug())?;
    }
    for note in notes {
        eprintln!("note: {}", note.escape_debug());
    }
    let gateways: Vec<_> = objects
        .iter()
        .filter(|object| manifest::is(object, Gateway::GROUP, Gateway::KIND))
        .collect();
    ensure!(!gateways.is_empty(), "the files hold no Gateway. Add its manifest to FILES");

    let policy = Policy::interpret(module)?;
    let settings = settings(&objects);
    if let Some(fault) = policy.fault_in_settings(settings.to_string().as_bytes())? {
        bail!(fault);
    }
    let host = host(FakeCluster::of(objects.clone()));
    let mut all_accepted = true;
    for gateway in gateways {
        let request = review(gateway, None, settings).to_string();
        let answer = policy.validate(request.as_bytes(), host.clone())?;
        report(gateway, &answer, out)?;
        all_accepted &= answer.accepted;
    }
    Ok(all_accepted)
}

fn settings(objects: &[Value]) -> &Value {
    let is_ours = |object: &&Value| {
        text(object, "/kind") == POLICY_KIND && text(object, "/metadata/name") == POLICY_NAME
    };
    let policy = objects.iter().find(is_ours);
    policy.and_then(|policy| policy.pointer("/spec/settings")).unwrap_or(&Value::Null)
}

fn report(gateway: &Value, answer: &Answer, out: &mut impl Write) -> io::Result<()> {
    let verdict = match &answer.mutated_object {
        _ if !answer.accepted => "is rejected",
        Some(_) => "is accepted with these listeners:",
        None => "is accepted with no change",
    };
    writeln!(out, "Gateway {} {verdict}", manifest::id(gateway))?;

    if let Some(stored) = &answer.mutated_object {
        let (before, after) = (listeners(gateway), listeners(stored));
        let has_name = |list: &[Value], of: &Value| list.iter().any(|l| l["name"] == of["name"]);
        let mark = |listener| match (before.contains(listener), has_name(before, listener)) {
            (true, _) => ' ',
            (false, true) => '~',
            (false, false) => '+',
        };
        let kept = after.iter().map(|listener| (mark(listener), listener));
        let removed = before.iter().filter(|l| !has_name(after, l)).map(|listener| ('-', listener));
        for (mark, listener) in kept.chain(removed) {
            writeln!(out, "{mark} {}", describe(listener).escape_debug())?;
        }
    }
    for warning in answer.warnings.iter().flatten() {
        writeln!(out, "Warning: {warning}")?;
    }
    answer.message.iter().try_for_each(|message| writeln!(out, "Error: {message}"))
}
