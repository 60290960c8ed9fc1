//! Runs each check of a route.

use std::collections::HashSet;

use serde_json::Value;

use super::{backends, parents, plain_text};
use crate::{
    check::{scope::Subject, vendor::cfgate},
    config::{CheckMode, Layers, Settings, Vendor},
    diagnostic::{CheckFailure, Finding},
    k8s::{Cluster, Gateway, Kind, Route, SECRET_LABEL},
    plan::load_options,
};

pub(crate) fn check_http(
    object: &Value,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Vec<Finding> {
    check(Route::from_json(Kind::HTTP_ROUTE, object), settings, cluster)
}

pub(crate) fn check_grpc(
    object: &Value,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Vec<Finding> {
    check(Route::from_json(Kind::GRPC_ROUTE, object), settings, cluster)
}

pub(crate) fn check_tls(
    object: &Value,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Vec<Finding> {
    check(Route::from_json(Kind::TLS_ROUTE, object), settings, cluster)
}

fn check(route: Option<Route>, settings: &Settings, cluster: &dyn Cluster) -> Vec<Finding> {
    // The API server describes a malformed route better than we could.
    let Some(route) = route else { return Vec::new() };
    Subject::of_route(&route).narrowed(settings, cluster, &|it| check_all(&route, settings, it))
}

fn check_all(route: &Route, settings: &Settings, cluster: &dyn Cluster) -> Vec<Finding> {
    let mut findings = Vec::from_iter(secret_as_annotation(route));
    let gateways = parents::check(route, settings, cluster, &mut findings);
    findings
        .extend(gateways.iter().filter_map(|it| plain_text::check(route, it, settings, cluster)));
    if settings.checks == CheckMode::Off {
        return findings;
    }
    if route.kind == Kind::HTTP_ROUTE {
        check_profiles(route, &gateways, settings, cluster, &mut findings);
    }
    if let Err(unchecked) = backends::check(route, cluster, &mut findings) {
        findings.push(unchecked);
    }
    let mut seen = HashSet::new();
    findings.retain(|finding| seen.insert(finding.clone()));
    findings
}

/// The policy lists only the routes with the label. One that moved it to its annotations would lose its listeners.
fn secret_as_annotation(route: &Route) -> Option<Finding> {
    let name = route
        .metadata
        .annotations
        .get(SECRET_LABEL)
        .filter(|&it| route.metadata.label(SECRET_LABEL) != Some(it))?;
    Some(CheckFailure::SecretAsAnnotation(name.into()).into())
}

fn check_profiles(
    route: &Route,
    gateways: &[Gateway],
    settings: &Settings,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) {
    for gateway in gateways {
        let Ok(layers) = Layers::read(settings, gateway) else { continue };
        match load_options(&layers, gateway, gateway, cluster, findings) {
            Ok(options) => match options.profile.vendor {
                Some(Vendor::Cfgate) => findings.extend(cfgate::check_route(route, cluster)),
                Some(Vendor::F5) | None => {}
            },
            Err(unlisted) => findings.push(unlisted.for_check()),
        }
    }
}
