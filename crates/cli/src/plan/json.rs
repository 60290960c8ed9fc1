//! The plan for scripts. `docs/reference/cli.md` has the format, whose fields keep their names and meanings.

use gateway_cert_planner::{
    Change, Checked, Finding, Hostname, ObjectName, ReportedLoss, Slots, WriteOutcome,
    as_certificate,
    ingress::{IngressMove, MoveState},
};
use serde_json::{Value, json};

use super::report::{GatewayReport, GeneratedChange, Report};

pub fn report(Report { gateways, checks, ingresses }: &Report) -> Value {
    let check = |it: &Checked| {
        json!({
            "kind": it.kind.name,
            "name": it.id.as_str(),
            "rejection": it.rejection.as_ref().map(finding),
            "warnings": it.warnings.iter().map(finding).collect::<Value>(),
            "stored": it.is_stored,
        })
    };
    json!({
        "gateways": gateways.iter().map(gateway).collect::<Value>(),
        "checks": checks.iter().map(check).collect::<Value>(),
        "ingresses": ingresses.iter().map(ingress).collect::<Value>(),
    })
}

fn ingress(ingress: &IngressMove) -> Value {
    let state = match ingress.state {
        MoveState::Routed => "Routed",
        MoveState::Ready => "Ready",
        MoveState::Blocked => "Blocked",
    };
    json!({
        "ingress": ingress.ingress.as_str(),
        "hostname": ingress.hostname.as_str(),
        "gateway": ingress.gateway.as_str(),
        "state": state,
        "guards": ingress.guards,
        "message": ingress.to_string(),
    })
}

pub fn finding(finding: &Finding) -> Value {
    json!({
        "reason": finding.reason(),
        "certificate": finding.certificate().and_then(as_certificate).map(ObjectName::as_str),
        "hostname": finding.hostname(),
        "message": finding.to_string(),
    })
}

fn gateway(report: &GatewayReport) -> Value {
    let preview = &report.preview;
    let (outcome, rejection) = match &preview.outcome {
        WriteOutcome::Accepted if !preview.has_changes() => ("Unchanged", None),
        WriteOutcome::Accepted => ("Changed", None),
        WriteOutcome::Rejected(rejection) => ("Rejected", Some(finding(rejection))),
        WriteOutcome::NotFound => ("NotFound", None),
    };
    let [added, changed, removed] = sorted(preview.changes());
    let sets = preview.listener_sets().map(|set| {
        let [added, changed, removed] = sorted(set.changes());
        json!({
            "listenerSet": set.id.as_str(),
            "listeners": set.listeners,
            "added": added,
            "changed": changed,
            "removed": removed,
        })
    });
    let dated = |found: &Finding| {
        let mut json = finding(found);
        json_patch::merge(&mut json, &json!({ "new": report.is_new(found) }));
        json
    };
    let loss = |it: &ReportedLoss| {
        let route = it.route.as_ref().map(|(kind, id)| format!("{kind} {}", id.as_str()));
        json!({ "hostname": it.hostname.as_ref().map(Hostname::as_str), "route": route, "message": it.to_string() })
    };
    let generated = |GeneratedChange { kind, id, before, after }: &GeneratedChange| json!({ "kind": kind.name, "name": id.as_str(), "before": before, "after": after });
    let findings = |refusals| -> Value {
        preview.findings.iter().filter(|found| found.is_refusal() == refusals).map(dated).collect()
    };
    let Slots { manual, managed, .. } = preview.slots();
    json!({
        "gateway": preview.id.as_str(),
        "verdict": outcome,
        "rejection": rejection,
        "slots": { "manual": manual, "managed": managed, "used": manual + managed, "limit": Slots::LIMIT },
        "listeners": preview.listeners,
        "added": added,
        "changed": changed,
        "removed": removed,
        "listenerSets": sets.collect::<Value>(),
        "refusals": findings(true),
        "warnings": findings(false),
        "losses": report.losses.iter().map(loss).collect::<Value>(),
        "generated": report.generated.iter().map(generated).collect::<Value>(),
        "requests": report.requests.iter().map(dated).collect::<Value>(),
    })
}

/// The listeners that are added, changed and removed.
fn sorted(diff: Vec<Change>) -> [Vec<Value>; 3] {
    let (mut added, mut changed, mut removed) = (Vec::new(), Vec::new(), Vec::new());
    for change in diff {
        match change {
            Change::Added(listener) => added.push(json!(listener)),
            Change::Changed { before, after } => {
                changed.push(json!({ "before": before, "after": after }));
            }
            Change::Removed(listener) => removed.push(json!(listener)),
            Change::Reordered => {}
        }
    }
    [added, changed, removed]
}
