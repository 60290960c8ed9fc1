//! The plan as manifests to commit.

use anyhow::{Result, bail};
use gateway_cert_planner::WriteOutcome;
use serde_json::Value;

use super::report::{GatewayReport, Report};
use crate::{input::set, terminal};

/// What an API server, kubectl or the policy adds, and a manifest in Git must not have.
const GENERATED: [(&str, &str); 9] = [
    ("", "status"),
    ("/metadata", "creationTimestamp"),
    ("/metadata", "deletionTimestamp"),
    ("/metadata", "generation"),
    ("/metadata", "managedFields"),
    ("/metadata", "resourceVersion"),
    ("/metadata", "uid"),
    ("/metadata/annotations", "kubectl.kubernetes.io/last-applied-configuration"),
    ("/metadata/annotations", "gateway-cert-operator.io/removed-at-generation"),
];

/// All or nothing: a Gateway that is missing from the output might be pruned.
pub fn manifests(report: &Report) -> Result<String> {
    let mut documents = Vec::new();
    for GatewayReport { preview, losses, .. } in &report.gateways {
        let id = preview.id.as_str();
        if let WriteOutcome::Rejected(rejection) = &preview.outcome {
            bail!("Gateway {id} is rejected: {rejection}");
        }
        for finding in preview.findings_after_grants() {
            terminal::note(format!("Gateway {id}: {finding}"));
        }
        for loss in losses {
            terminal::note(format!("Gateway {id}: {loss}"));
        }
        for object in
            preview.grants().chain(preview.manifest()).chain(preview.listener_set_manifests())
        {
            documents.push(format!("---\n{}", serde_saphyr::to_string(&committable(object))?));
        }
    }
    for check in &report.checks {
        for finding in check.rejection.iter().chain(&check.warnings) {
            terminal::note(format!("{} {}: {finding}", check.kind.name, check.id.as_str()));
        }
    }
    Ok(documents.concat())
}

fn committable(mut object: Value) -> Value {
    for (parent, key) in GENERATED {
        set(&mut object, parent, key, None);
    }
    object
}
