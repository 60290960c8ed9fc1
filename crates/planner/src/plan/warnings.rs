//! Warnings about listeners that are planned. Nothing here changes a listener.

use std::collections::BTreeSet;

use super::{accepted::Accepted, ownership::Place};
use crate::{
    diagnostic::{ClaimWarning, Finding},
    k8s::{Gateway, IGNORE_LISTENERS, LookupError, ReferenceGrant, annotation},
};

const ISSUER_ANNOTATIONS: [&str; 2] = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer"];

pub(crate) fn find(
    gateway: &Gateway,
    accepted: &[Accepted],
    grants: Result<Vec<ReferenceGrant>, LookupError>,
) -> Vec<Finding> {
    let mut findings = match grants {
        Ok(grants) => missing_grants(gateway, accepted, &grants),
        Err(error) => vec![Finding::GrantsUnlisted(error)],
    };
    for claim in accepted.iter().filter(|claim| claim.place != Place::Manual) {
        let warnings = [shadows(gateway, claim), issued_twice(gateway, claim)];
        findings.extend(warnings.into_iter().flatten().map(|it| served(claim, it)));
    }
    findings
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
    (claim.is_new && !claim.listener.is_shared() && manual.binding().protocol == "HTTPS")
        .then(|| ClaimWarning::Shadows { listener: manual.name().to_owned() })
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

fn served(claim: &Accepted, caveat: ClaimWarning) -> Finding {
    let (certificate, hostname) = (claim.certificate.clone(), claim.hostname.clone());
    Finding::Served { certificate, hostname, caveat }
}
