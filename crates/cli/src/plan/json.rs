//! The plan for scripts. `docs/reference/cli.md` has the format, whose fields keep their names and meanings.

use gateway_cert_planner::{Change, Finding, ObjectName, Preview, Slots, Verdict};
use serde_json::{Value, json};

pub fn report(previews: &[Preview]) -> Value {
    json!({ "gateways": previews.iter().map(gateway).collect::<Value>() })
}

pub fn finding(finding: &Finding) -> Value {
    json!({
        "reason": finding.reason(),
        "certificate": finding.certificate().map(ObjectName::as_str),
        "hostname": finding.hostname(),
        "message": finding.to_string(),
    })
}

fn gateway(preview: &Preview) -> Value {
    let (verdict, rejection) = match &preview.verdict {
        Verdict::Accepted if !preview.has_changes() => ("Unchanged", None),
        Verdict::Accepted => ("Changed", None),
        Verdict::Rejected(rejection) => ("Rejected", Some(finding(rejection))),
        Verdict::NotFound => ("NotFound", None),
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
    let findings = |refusals| -> Value {
        preview
            .findings
            .iter()
            .filter(|found| found.is_refusal() == refusals)
            .map(finding)
            .collect()
    };
    let Slots { manual, managed, .. } = preview.slots();
    json!({
        "gateway": preview.id.as_str(),
        "verdict": verdict,
        "rejection": rejection,
        "slots": { "manual": manual, "managed": managed, "used": manual + managed, "limit": Slots::LIMIT },
        "listeners": preview.listeners,
        "added": added,
        "changed": changed,
        "removed": removed,
        "listenerSets": sets.collect::<Value>(),
        "refusals": findings(true),
        "warnings": findings(false),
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
