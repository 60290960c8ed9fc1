//! Warnings about listeners that are planned. Nothing here changes a listener.

use std::collections::BTreeSet;

use super::{
    accepted::Accepted,
    inputs::PlanInputs,
    ownership::{Ownership, Place},
    traffic::{Guards, Lost, Routes, Traffic, losses},
};
use crate::{
    diagnostic::{ClaimWarning, Finding},
    k8s::{
        Binding, Conflict, Gateway, IGNORE_LISTENERS, Listener, ListenerSet, Namespaces,
        ReferenceGrant, annotation,
    },
};

const ISSUER_ANNOTATIONS: [&str; 2] = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer"];

pub(crate) fn find(inputs: &PlanInputs, accepted: &[Accepted]) -> Vec<Finding> {
    let PlanInputs { gateway, options, sets, .. } = inputs;
    let needs_grants = accepted.iter().any(|claim| claim.needs_grant(&gateway.id));
    let grants = needs_grants.then(|| inputs.grants().as_ref().ok()).flatten();
    let mut findings = grants.map(|it| missing_grants(gateway, accepted, it)).unwrap_or_default();
    for claim in accepted.iter().filter(|claim| claim.place != Place::Manual) {
        let warnings = [shadows(gateway, claim), issued_twice(gateway, claim)];
        findings.extend(warnings.into_iter().flatten().map(|it| served(claim, it)));
    }
    findings.extend(missing_guards(inputs, accepted));
    if accepted.iter().any(|claim| !claim.place.is_manual()) {
        findings.extend(sets.by_hand().filter_map(|set| port_conflict(set, options.port)));
    }
    findings
}

/// A stored listener stays even if it lacks a guard that its hostname would have without it.
fn missing_guards(inputs: &PlanInputs, accepted: &[Accepted]) -> Vec<Finding> {
    let PlanInputs { gateway, options, sets, .. } = inputs;
    let table = Ownership::new(&gateway.id, gateway.manual(), sets.by_hand());
    let no_routes = Routes::new(&gateway.id, [], Namespaces::NONE);
    let unclaimed = Traffic::new(&table, &no_routes);
    let mut stored = (accepted.iter())
        .filter(|it| !it.is_new && !it.place.is_manual() && !options.waives_guards(&it.hostname))
        .filter(|claim| !unclaimed.tls_listeners(&claim.hostname).is_empty())
        .peekable();
    let Some(Ok(policies)) = stored.peek().map(|_| inputs.policies()) else { return Vec::new() };
    let guards = Guards::new(gateway, policies);
    let missing = |claim: &Accepted| {
        let (before, listener) = (unclaimed.with_guards(&guards), claim.serving_listener());
        let after = before.with_claim(&claim.certificate, &claim.hostname, Some(&listener));
        losses(before, after, Some(&claim.hostname), false).into_iter().find_map(|loss| match loss
            .lost
        {
            Lost::Guard(guard) => Some(served(claim, ClaimWarning::LacksGuard(guard))),
            _ => None,
        })
    };
    stored.filter_map(missing).collect()
}

/// A tenant can write a ListenerSet, so this refuses no claim.
fn port_conflict(set: &ListenerSet, port: u16) -> Option<Finding> {
    let managed = Binding { port, protocol: "HTTPS", hostname: None };
    let conflicts = |it: &&Listener| managed.conflict_with(it.binding()) == Some(Conflict::Port);
    let listener = set.listeners.iter().find(conflicts)?.name().to_owned();
    Some(Finding::SetPortConflict { set: set.id.clone(), listener, port })
}

/// One finding for each foreign Secret that the Gateway has no permission to read.
fn missing_grants(
    gateway: &Gateway,
    accepted: &[Accepted],
    grants: &[ReferenceGrant],
) -> Vec<Finding> {
    let mut secrets = BTreeSet::new();
    let foreign = accepted
        .iter()
        .filter(|claim| claim.needs_grant(&gateway.id) && secrets.insert(&claim.secret));
    let missing = |claim: &Accepted| ClaimWarning::MissingGrant {
        secret: claim.secret.clone(),
        gateway_namespace: gateway.namespace().to_owned(),
    };
    foreign
        .filter(|claim| !grants.iter().any(|grant| grant.covers(&gateway.id, &claim.secret)))
        .map(|claim| served(claim, missing(claim)))
        .collect()
}

fn shadows(gateway: &Gateway, claim: &Accepted) -> Option<ClaimWarning> {
    let manual = gateway.manual_above(claim.listener.binding().port, &claim.hostname)?;
    let listener = manual.name().to_owned();
    let is_tls = manual.binding().protocol != "HTTPS";
    (claim.is_new && !claim.listener.is_shared())
        .then_some(ClaimWarning::Shadows { listener, is_tls })
}

/// On a Gateway with an issuer annotation, cert-manager makes a Certificate named after each local
/// Secret, unless one of that name exists. It skips a listener with no hostname, and our
/// ListenerSets tell it to skip theirs.
fn issued_twice(gateway: &Gateway, claim: &Accepted) -> Option<ClaimWarning> {
    let Accepted { certificate, listener, secret, .. } = claim;
    let ignored = gateway.annotations.get(IGNORE_LISTENERS).unwrap_or_default();
    let twice = ISSUER_ANNOTATIONS.iter().any(|key| gateway.annotations.get(key).is_some())
        && certificate.namespace() == gateway.namespace()
        && claim.place == Place::Listener
        && secret.name() != certificate.name()
        && !annotation::entries(ignored).any(|name| name == listener.name());
    twice.then(|| ClaimWarning::IssuedTwice { listener: listener.name().to_owned() })
}

fn served(claim: &Accepted, warning: ClaimWarning) -> Finding {
    let (certificate, hostname) = (claim.certificate.clone(), claim.hostname.clone());
    Finding::ServedWithWarning { certificate, hostname, warning }
}
