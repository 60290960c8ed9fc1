//! Tells a ListenerSet's author whether it joins its Gateway, and may have its hostnames there.

use serde_json::Value;

use super::{holders::Holders, hostnames::Hostnames, set_listeners::SetListeners};
use crate::{
    config::{CheckMode, Enforcement, Layers, Options, Settings},
    diagnostic::{CheckFailure, Finding},
    k8s::{Cluster, Dependency, Gateway, Kind, Namespaces, ObjectName, StoredSet},
    plan::{Forecast, ListenerSets, Release},
};

pub(super) fn check(object: &Value, settings: &Settings, cluster: &dyn Cluster) -> Vec<Finding> {
    // The API server describes a malformed one better than we could.
    let Some(stored) = StoredSet::from_json(object) else { return Vec::new() };
    let Some(parent) = stored.gateway() else { return Vec::new() };
    let set = stored.read(&parent);
    let hostnames = Hostnames::of_set(&set);

    let gateway = match Gateway::list(cluster, |id| *id == parent).map(|mut found| found.pop()) {
        Ok(Some(gateway)) => gateway,
        Ok(None) => return vec![CheckFailure::GatewayNotFound(parent).into()],
        Err(error) => {
            let enforcement =
                (set.id.namespace() != parent.namespace()).then(|| settings.enforcement());
            return hostnames
                .unchecked(&Finding::Unchecked { kind: Kind::GATEWAY, error }, enforcement);
        }
    };
    // A Gateway's own fault is not for this author to fix.
    let Ok(layers) = Layers::read(settings, &gateway) else { return Vec::new() };
    let options = layers.stated();
    let plain = set.listeners.iter().find(|listener| listener.binding().protocol == "HTTP");
    let is_forbidden = options.forbids_plain_text(&gateway, set.id.namespace());
    let plain =
        plain.filter(|_| is_forbidden).map(|it| CheckFailure::PlainTextListener(it.name().into()));
    let mut findings = check_on(&stored, &gateway, &options, settings, cluster);
    findings.extend(plain.map(Finding::from));
    findings
}

fn check_on(
    stored: &StoredSet,
    gateway: &Gateway,
    options: &Options,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Vec<Finding> {
    let set = stored.read(&gateway.id);
    let enforcement = options.enforcement(gateway, set.id.namespace());
    let is_enforced = enforcement > Some(Enforcement::Warn);
    // Nobody reads the companion's warnings, and a plan for each of its writes would slow a bulk load.
    let may_warn = settings.checks != CheckMode::Off && !stored.is_written_for(&gateway.id);
    if !may_warn && !is_enforced {
        return Vec::new();
    }
    cluster.depends_on(Dependency::Cluster);
    let check = || {
        if let Some(failure) = not_admitted(&set.id, gateway, cluster)? {
            return Ok(vec![failure.into()]);
        }
        let sets = ListenerSets::load(gateway, [], cluster, &mut Vec::new())?;
        let listeners = SetListeners { set: &set, gateway, stored: &sets, is_enforced };
        let mut findings = Vec::new();
        let mut others = listeners.repeated();
        if enforcement.is_some() {
            // The policy's cache may still show the last holder's ListenerSet, which the companion has deleted.
            let forecast = Forecast::load(gateway, settings, Release::EVERYTHING, &[], cluster)?;
            findings = Holders::new(&forecast, &forecast.labels(cluster)?).check_set(&set);
            findings.extend(listeners.port_conflicts());
            others.extend(listeners.past_limit(options));
            others.extend(listeners.losses(&forecast));
            findings.extend(forecast.inputs.check_lookups()?);
        }
        // One line for each hostname is enough, and it is the one that rejects if any does.
        for finding in others {
            let is_told = |told: &Finding| {
                told.refused_hostname() == finding.refused_hostname()
                    && told.is_enforced() >= finding.is_enforced()
            };
            if !findings.iter().any(is_told) {
                findings.push(finding);
            }
        }
        Ok(findings)
    };
    check().unwrap_or_else(|failed| Hostnames::of_set(&set).unchecked(&failed, enforcement))
}

/// A Namespace that the host's cache does not have yet may well be admitted.
fn not_admitted(
    set: &ObjectName,
    gateway: &Gateway,
    cluster: &dyn Cluster,
) -> Result<Option<CheckFailure>, Finding> {
    let (allowed, namespace) = (&gateway.allowed_listeners, set.namespace());
    let labels = Namespaces::list_for([allowed], cluster)
        .map_err(|error| Finding::Unchecked { kind: Kind::NAMESPACE, error })?;
    let may_join = allowed.admits(gateway.namespace(), namespace, &labels)
        || (allowed.needs_labels() && !labels.contains(namespace));
    let (gateway, namespace) = (gateway.id.clone(), namespace.into());
    Ok((!may_join).then_some(CheckFailure::SetNotAllowed { gateway, namespace }))
}
