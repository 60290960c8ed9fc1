//! Keeps another namespace's hostnames out of a tenant's certificate.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{dry_run::fits_as_stored, holders::Holders, hostnames::Hostnames};
use crate::{
    config::{CheckMode, Enforcement, Layers, Settings},
    diagnostic::Finding,
    k8s::{Certificate, Cluster, Gateway, Hostname, Kind},
    plan::{Forecast, Release},
};

/// On every Gateway that it names, however many those are. Only one that exists costs a plan.
pub(super) fn check(
    object: &Value,
    certificate: &Certificate,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Vec<Finding> {
    let (targets, namespace) =
        (BTreeSet::from_iter(certificate.gateways()), certificate.id.namespace());
    if targets.iter().all(|gateway| gateway.namespace() == namespace) {
        return Vec::new();
    }
    let mut names = certificate.hostnames();
    names.extend(common_names(object));
    let unchecked = |names: &BTreeSet<Hostname>, failed: &Finding, enforcement| {
        Hostnames(names.iter().map(|it| Some(it.as_str())).collect())
            .unchecked(failed, Some(enforcement))
    };
    let gateways = match Gateway::list(cluster, |id| targets.contains(id)) {
        Ok(gateways) => gateways,
        Err(error) => {
            let failed = Finding::Unchecked { kind: Kind::GATEWAY, error };
            return unchecked(&names, &failed, settings.enforcement());
        }
    };

    let check_on = |gateway: &Gateway| {
        let layers = Layers::read(settings, gateway).ok()?;
        let options = layers.stated();
        // Otherwise the refusal of its claim is warning enough.
        let enforcement =
            options.enforcement(gateway, namespace).filter(|&it| it > Enforcement::Warn)?;
        let is_doubtful = |name: &&Hostname| !options.singles_out(gateway, namespace, name);
        let doubtful: BTreeSet<_> = names.iter().filter(is_doubtful).cloned().collect();
        let is_plain = || {
            doubtful.is_subset(&certificate.hostnames())
                && fits_as_stored(&certificate.clone().once_issued(), gateway, &layers, cluster)
        };
        if doubtful.is_empty() || (settings.checks == CheckMode::Quick && is_plain()) {
            return None;
        }
        let release = Release::default();
        let check = || {
            let forecast = Forecast::load_with(gateway, settings, &release, certificate, cluster)?;
            let labels = forecast.labels(cluster)?;
            let findings =
                Holders::new(&forecast, &labels).check_certificate(certificate, &doubtful);
            Ok([findings, forecast.inputs.check_lookups()?].concat())
        };
        Some(check().unwrap_or_else(|failed| unchecked(&doubtful, &failed, enforcement)))
    };
    gateways.iter().filter_map(check_on).flatten().collect()
}

/// Traefik also picks a certificate by its common name, which no claim is made for.
fn common_names(object: &Value) -> impl Iterator<Item = Hostname> {
    let text = |pointer| object.pointer(pointer).and_then(Value::as_str);
    let attributes = text("/spec/literalSubject").into_iter().flat_map(|it| it.split([',', '+']));
    let in_subject = attributes.filter_map(|it| Some(it.split_once('=')?.1));
    text("/spec/commonName").into_iter().chain(in_subject).filter_map(|it| it.parse().ok())
}
