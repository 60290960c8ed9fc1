//! The plan as a diff, for people.

use std::collections::BTreeSet;

use gateway_cert_manifests::{describe, secrets};
use gateway_cert_planner::{
    Change, Checked, Listener, Preview, Slots, WriteOutcome, ingress::MoveState,
};
use serde_json::Value;

use super::report::{GatewayReport, GeneratedChange, Report};
use crate::{
    input::set,
    terminal::{BOLD, GREEN, Page, RED, YELLOW},
};

pub fn page(Report { gateways, checks, ingresses }: &Report) -> Page {
    let mut page = Page::default();
    for report in gateways {
        page.gap();
        listeners(&mut page, &report.preview);
        for GeneratedChange { kind, id, before, after } in &report.generated {
            let (style, outcome) = match (before, after) {
                (None, Some(after)) => (GREEN, format!("created, for {after}")),
                (_, Some(after)) => (YELLOW, format!("changed, for {after}")),
                (_, None) => (RED, "deleted".into()),
            };
            page.line(style, format!("{} {}: {outcome}", kind.name, id.as_str()));
        }
        findings(&mut page, report);
    }
    for Checked { kind, id, rejection, warnings, is_stored } in checks {
        page.gap();
        let outcome = match (rejection, is_stored) {
            (Some(_), _) => "the write is rejected",
            (None, true) => "stays, and would be rejected if it were created again",
            (None, false) => "accepted",
        };
        page.line(
            BOLD,
            format!("{} {}: {outcome}", kind.name, id.as_str().trim_start_matches('/')),
        );
        if let Some(rejection) = rejection {
            page.line(RED, format!("Rejected: {rejection}"));
        }
        for warning in warnings {
            page.line(YELLOW, format!("Warning: {warning}"));
        }
    }
    if !ingresses.is_empty() {
        page.gap();
    }
    for ingress in ingresses {
        page.line(
            if ingress.state == MoveState::Blocked { YELLOW } else { GREEN },
            ingress.to_string(),
        );
    }
    page
}

fn listeners(page: &mut Page, preview: &Preview) {
    let changes = preview.changes();
    page.line(BOLD, format!("Gateway {}: {}", preview.id.as_str(), summary(preview, &changes)));
    for change in &changes {
        diff(page, change);
    }
    for set in preview.listener_sets().filter(|set| set.listeners != set.before) {
        let changes = set.changes();
        let outcome = match (set.before, set.listeners) {
            ([], _) => "created".into(),
            (_, []) => "deleted".into(),
            _ => counts(&changes),
        };
        page.line(BOLD, format!("ListenerSet {}: {outcome}", set.id.as_str()));
        for change in &changes {
            diff(page, change);
        }
    }
}

fn findings(page: &mut Page, report: &GatewayReport) {
    if let WriteOutcome::Rejected(rejection) = &report.preview.outcome {
        page.line(RED, format!("Rejected: {rejection}"));
    }
    for loss in &report.losses {
        page.line(RED, format!("Lost: {loss}"));
    }
    for finding in report.findings() {
        let label = match finding.denies_a_request() {
            true if report.is_standing(finding) => "Still refused",
            true => "Refused",
            false => "Warning",
        };
        page.line(YELLOW, format!("{label}: {finding}"));
    }
}

fn summary(preview: &Preview, changes: &[Change]) -> String {
    let outcome = match &preview.outcome {
        WriteOutcome::NotFound => return "not found".into(),
        WriteOutcome::Rejected(_) => return "the write is rejected".into(),
        WriteOutcome::Accepted => counts(changes),
    };
    format!("{outcome}; {} of {} slots used", preview.listeners.len(), Slots::LIMIT)
}

fn counts(changes: &[Change]) -> String {
    let word = |change: &Change| match change {
        Change::Added(_) => "added",
        Change::Changed { .. } => "changed",
        Change::Removed(_) => "removed",
        Change::Reordered => "reordered",
    };
    let count = |kind: &str| changes.iter().filter(|change| word(change) == kind).count();
    let counts: Vec<_> = (["added", "changed", "removed"].into_iter())
        .filter(|kind| count(kind) > 0)
        .map(|kind| format!("{} {kind}", count(kind)))
        .collect();
    match changes {
        [] => "no change".into(),
        [Change::Reordered] => "only the order changes".into(),
        _ => counts.join(", "),
    }
}

fn diff(page: &mut Page, change: &Change) {
    match change {
        Change::Added(listener) => page.line(GREEN, format!("+ {}", describe(listener.json()))),
        Change::Removed(listener) => page.line(RED, format!("- {}", describe(listener.json()))),
        Change::Changed { before, after } => {
            page.line(YELLOW, format!("~ {}", describe(after.json())));
            let [before, after] = [before, after].map(|listener| leaves(&by_secret(listener), ""));
            let mut lines: Vec<_> = (before.difference(&after).map(|leaf| (leaf, RED, '-')))
                .chain(after.difference(&before).map(|leaf| (leaf, GREEN, '+')))
                .collect();
            lines.sort_by_key(|((path, _), ..)| path);
            for ((path, value), style, mark) in lines {
                page.line(style, format!("    {mark} {path}: {value}"));
            }
        }
        Change::Reordered => {}
    }
}

/// One Secret more in the shared listener would otherwise show as a change to each after it.
fn by_secret(listener: &Listener) -> Value {
    let mut json = listener.json().clone();
    if json.get("hostname").is_none() {
        let secrets = secrets(&json).into_iter().map(|secret| (secret, Value::from("Secret")));
        let secrets = Value::Object(secrets.collect());
        set(&mut json, "/tls", "certificateRefs", Some(secrets));
    }
    json
}

/// Each scalar or list of scalars, with its dotted path.
fn leaves(json: &Value, path: &str) -> BTreeSet<(String, String)> {
    let dot = if path.is_empty() { "" } else { "." };
    match json {
        Value::Object(fields) if !fields.is_empty() => fields
            .iter()
            .flat_map(|(key, value)| leaves(value, &format!("{path}{dot}{key}")))
            .collect(),
        Value::Array(items) if items.iter().any(Value::is_object) => {
            (0..).zip(items).flat_map(|(i, item)| leaves(item, &format!("{path}[{i}]"))).collect()
        }
        _ => [(path.to_owned(), json.to_string())].into(),
    }
}
