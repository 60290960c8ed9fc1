//! The check listeners that a write ends with: one for each route's own Secret that is to take traffic
//! from another listener or Secret, until it has.
//!
//! They get only the slots that are left over, so none ever keeps a listener out or rejects a write.

use std::collections::{BTreeMap, BTreeSet};

use super::{accepted::Accepted, inputs::PlanInputs, naming};
use crate::{
    diagnostic::{Finding, Refusal},
    k8s::{Certificate, Dependency, Listener, MAX_LISTENERS, NamespaceScope, ObjectName},
};

/// No DNS name ends in this, by RFC 6761.
const DOMAIN: &str = ".invalid";
/// No namespace has a dot in its name.
const NO_NAMESPACE: &str = "no.routes";
/// A Secret that is missing keeps its listener, and one tenant must not make the Gateway look full.
const MAX_PER_NAMESPACE: usize = 4;

/// Adds them to `listeners`, and gives the id of each route whose Secret has one, with that Secret.
pub(super) fn add(
    listeners: &mut Vec<Listener>,
    inputs: &PlanInputs,
    accepted: &[Accepted],
    findings: &[Finding],
) -> Vec<(ObjectName, ObjectName)> {
    let mut checked = Vec::new();
    for (route, secret) in in_turn(wanted(inputs, accepted, findings)) {
        inputs.depends_on(Dependency::Cluster);
        if listeners.len() < MAX_LISTENERS {
            listeners.push(listener(secret, inputs, listeners));
            checked.push((route.clone(), secret.clone()));
        }
    }
    checked
}

/// Each Secret once, with a route that waits for it.
fn wanted<'a>(
    inputs: &'a PlanInputs,
    accepted: &[Accepted],
    findings: &[Finding],
) -> BTreeMap<&'a ObjectName, &'a ObjectName> {
    let route = |id| Certificate::find(&inputs.certificates, id).filter(|it| it.is_route);
    let is_being_checked = |route: &&Certificate| {
        route.secret().is_some_and(|secret| inputs.before.secret_checks.stored(secret).is_some())
    };
    // The listener is the only record that its Secret has passed. So it stays until the claim's own is stored.
    let waiting =
        findings.iter().filter_map(Finding::obstacle).filter_map(
            |(id, _, refusal)| match refusal {
                Refusal::AwaitsGrant(_) | Refusal::AwaitsRoute(_) => {
                    route(id).filter(is_being_checked)
                }
                _ => route(id).filter(|_| refusal.awaits_check()),
            },
        );
    let is_unwritten = |claim: &Accepted| {
        let mut in_sets = inputs.sets.sections();
        claim.is_deferred
            || (claim.place.set().is_some() && !in_sets.any(|it| *it.listener == claim.listener))
    };
    let unwritten = accepted.iter().filter_map(|claim| {
        route(&claim.certificate).filter(is_being_checked).filter(|_| is_unwritten(claim))
    });
    waiting.chain(unwritten).filter_map(|route| Some((route.secret()?, &route.id))).collect()
}

/// One of each namespace, and then a second of each, so that no tenant waits for another's missing Secrets.
fn in_turn<'a>(
    wanted: BTreeMap<&'a ObjectName, &'a ObjectName>,
) -> Vec<(&'a ObjectName, &'a ObjectName)> {
    let mut counts = BTreeMap::<_, usize>::new();
    let turns = wanted.into_iter().map(|(secret, route)| {
        let turn = counts.entry(secret.namespace()).or_default();
        *turn += 1;
        (*turn, route, secret)
    });
    let turns: BTreeSet<_> = turns.filter(|(turn, ..)| *turn <= MAX_PER_NAMESPACE).collect();
    turns.into_iter().map(|(_, route, secret)| (route, secret)).collect()
}

fn listener(
    secret: &ObjectName,
    PlanInputs { gateway, options, .. }: &PlanInputs,
    others: &[Listener],
) -> Listener {
    // A tenant can claim such a hostname, and the API server takes no Gateway that has one twice.
    let is_taken = |name: &str| {
        let has_hostname =
            |it: &Listener| it.hostname().and_then(|it| it.strip_suffix(DOMAIN)) == Some(name);
        others.iter().any(has_hostname)
    };
    let name = naming::check_name(secret, &gateway.id, is_taken);
    let hostname = [&name, DOMAIN].concat().parse().ok();
    let tls = (&[secret][..], options.tls_options.clone());
    let no_routes = NamespaceScope::Named([NO_NAMESPACE.into()].into());
    Listener::https(&name, hostname.as_ref(), options.port, tls, gateway.namespace(), no_routes)
}
