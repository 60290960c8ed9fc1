//! Tells a ListenerSet's author whether it joins its Gateway, and may have its hostnames there.

use serde_json::Value;

use super::hostnames::Hostnames;
use crate::{
    config::{CheckMode, Layers, Settings},
    diagnostic::{CheckFailure, Finding, HostnameRefusal, RefusedHostname},
    k8s::{
        Cluster, Conflict, Gateway, Hostname, Kind, Listener, ListenerSet, Namespaces, ObjectName,
        StoredSet,
    },
    plan::{Forecast, ListenerSets, Release},
};

pub(super) fn check(object: &Value, settings: &Settings, cluster: &dyn Cluster) -> Vec<Finding> {
    // The API server describes a malformed one better than we could.
    let Some(stored) = StoredSet::from_json(object) else { return Vec::new() };
    let Some(parent) = stored.gateway() else { return Vec::new() };
    let set = stored.read(&parent);
    let written = set.listeners.iter().map(Listener::hostname).collect();
    let hostnames = Hostnames { kind: Kind::LISTENER_SET, object: set.id.clone(), written };

    let gateway = match Gateway::list(cluster, |id| *id == parent).map(|mut found| found.pop()) {
        Ok(Some(gateway)) => gateway,
        Ok(None) => return vec![CheckFailure::GatewayNotFound(parent).into()],
        Err(error) => {
            let is_enforced =
                settings.may_enforce_hostnames() && set.id.namespace() != parent.namespace();
            return hostnames
                .unchecked(&Finding::Unchecked { kind: Kind::GATEWAY, error }, is_enforced);
        }
    };
    // A Gateway's own fault is not for this author to fix.
    let Ok(layers) = Layers::read(settings, &gateway) else { return Vec::new() };
    let options = layers.stated();
    let is_enforced = options.enforce_hostnames && set.id.namespace() != gateway.namespace();
    // Nobody reads the companion's warnings, and a plan for each of its writes would slow a bulk load.
    let may_warn = settings.checks != CheckMode::Off && !stored.is_written_for(&parent);
    if !may_warn && !is_enforced {
        return Vec::new();
    }
    let check = || {
        if let Some(failure) = not_admitted(&set.id, &gateway, cluster)? {
            return Ok(vec![failure.into()]);
        }
        let others = ListenerSets::load(&gateway, [], cluster, &mut Vec::new())?;
        let repeated = repeated(&set, &gateway, &others).filter(|_| may_warn);
        if !hostnames.matter(gateway.namespace(), &options) {
            return Ok(repeated.collect());
        }
        // The policy's cache may still show the last holder's ListenerSet, which the companion has deleted.
        let forecast = Forecast::load(&gateway, settings, Release::EVERYTHING, &[], cluster)?;
        let mut findings = hostnames.check(&forecast, &forecast.labels(cluster)?)?;
        let is_told =
            |hostname: Option<&str>| findings.iter().any(|it| it.refused_hostname() == hostname);
        let untold: Vec<_> = repeated.filter(|it| !is_told(it.refused_hostname())).collect();
        findings.extend(untold);
        findings.extend(past_limit(&set, &forecast));
        Ok(findings)
    };
    check().unwrap_or_else(|failed| hostnames.unchecked(&failed, is_enforced))
}

/// One warning for each listener of `set` whose hostname the Gateway or one of the `others` has on
/// that port, for whichever namespace. Envoy Gateway would serve it on neither.
fn repeated(
    set: &ListenerSet,
    gateway: &Gateway,
    others: &ListenerSets,
) -> impl Iterator<Item = Finding> {
    set.listeners.iter().filter_map(|listener| {
        let first = gateway
            .sections()
            .chain(others.sections().filter(|it| *it.parent != set.id))
            .find(|it| {
            listener.binding().conflict_with(it.listener.binding()) == Some(Conflict::Hostname)
        })?;
        let (hostname, refusal) =
            (listener.hostname()?.parse().ok()?, HostnameRefusal::Repeated(first.id().into()));
        let (object, gateway) = (set.id.clone(), gateway.id.clone());
        let refused = RefusedHostname { object, gateway, hostname, refusal, is_enforced: false };
        Some(CheckFailure::HostnameRefused(refused.into()).into())
    })
}

/// One finding for each listener of `set` past `maxListenersPerNamespace`. Only stored listeners count.
fn past_limit(set: &ListenerSet, Forecast { inputs, .. }: &Forecast) -> Vec<Finding> {
    let (gateway, namespace) = (inputs.gateway, set.id.namespace());
    let secrets = gateway.managed().flat_map(|listener| listener.secrets(gateway.namespace()));
    let other_sets =
        inputs.sets.attached.iter().filter(|it| it.id.namespace() == namespace && it.id != set.id);
    let hostnames = |set: &ListenerSet| -> Vec<Hostname> {
        let tls = set.listeners.iter().filter(|listener| listener.binding().speaks_tls());
        tls.filter_map(|listener| listener.hostname()?.parse().ok()).collect()
    };
    let used = secrets.filter(|it| it.namespace() == namespace).count()
        + other_sets.flat_map(hostnames).count();
    let limit = inputs.options.max_listeners_per_namespace;
    // The listeners that it has already go first, so that an update is refused for what it adds.
    let stored =
        inputs.sets.attached.iter().find(|it| it.id == set.id).map(hostnames).unwrap_or_default();
    let mut written = hostnames(set);
    written
        .sort_by_key(|hostname| stored.iter().position(|it| it == hostname).unwrap_or(usize::MAX));
    let refused =
        written.into_iter().skip(limit.saturating_sub(used)).map(|hostname| RefusedHostname {
            object: set.id.clone(),
            gateway: gateway.id.clone(),
            hostname,
            refusal: HostnameRefusal::NamespaceFull(limit),
            is_enforced: inputs.options.enforce_hostnames,
        });
    refused.map(|it| CheckFailure::HostnameRefused(it.into()).into()).collect()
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
