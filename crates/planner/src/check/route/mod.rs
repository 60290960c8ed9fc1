//! Tells an HTTPRoute's author why it would get no traffic.

mod backends;
mod parents;

use std::collections::HashSet;

use serde_json::Value;

use crate::{
    cluster::Cluster,
    finding::Finding,
    gateway::Gateway,
    options::{Layers, Settings},
    route::Route,
};

pub(super) fn faults(object: &Value, settings: &Settings, cluster: &dyn Cluster) -> Vec<Finding> {
    // The API server describes a malformed route better than we could.
    let Some(route) = Route::from_json(object) else { return Vec::new() };
    let mut findings = Vec::new();
    match parents::check(&route, cluster, &mut findings) {
        Ok(gateways) => check_profiles(&route, &gateways, settings, cluster, &mut findings),
        Err(unchecked) => findings.push(unchecked),
    }
    if let Err(unchecked) = backends::check(&route, cluster, &mut findings) {
        findings.push(unchecked);
    }
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.clone()));
    findings
}

fn check_profiles(
    route: &Route,
    gateways: &[Gateway],
    settings: &Settings,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) {
    for gateway in gateways {
        let Ok(layers) = Layers::read(settings, gateway, &mut Vec::new()) else { continue };
        match layers.resolve(gateway, cluster, findings) {
            Ok(options) => findings.extend((options.profile.check_route)(route, cluster)),
            Err(unlisted) => findings.push(unlisted.for_check()),
        }
    }
}
