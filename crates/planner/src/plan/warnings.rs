//! Warnings about listeners that were awarded. Nothing here changes a listener.

use std::collections::BTreeSet;

use super::accepted::Accepted;
use crate::{
    diagnostic::{ClaimWarning, Finding},
    k8s::{Cluster, Gateway, IGNORE_LISTENERS, ReferenceGrant, annotation},
};

const ISSUER_ANNOTATIONS: [&str; 2] = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer"];

pub(crate) fn find(
    gateway: &Gateway,
    accepted: &[Accepted],
    cluster: &dyn Cluster,
) -> Vec<Finding> {
    let mut findings = missing_grants(gateway, accepted, cluster);
    for claim in accepted {
        let caveats = [shadows(gateway, claim), issued_twice(gateway, claim)];
        findings.extend(caveats.into_iter().flatten().map(|caveat| served(claim, caveat)));
    }
    findings
}

/// One finding for each foreign Secret that the Gateway has no leave to read.
fn missing_grants(gateway: &Gateway, accepted: &[Accepted], cluster: &dyn Cluster) -> Vec<Finding> {
    let mut secrets = BTreeSet::new();
    let foreign: Vec<_> = accepted
        .iter()
        .filter(|claim| claim.needs_grant(&gateway.id) && secrets.insert(&claim.secret))
        .collect();
    if foreign.is_empty() {
        return Vec::new();
    }
    let grants = match ReferenceGrant::beside(secrets, cluster) {
        Ok(grants) => grants,
        Err(error) => return vec![Finding::GrantsUnlisted(error)],
    };
    let missing = |claim: &Accepted| ClaimWarning::MissingGrant {
        secret: claim.secret.clone(),
        gateway_namespace: gateway.namespace().to_owned(),
    };
    foreign
        .into_iter()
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
        && claim.set.is_none()
        && !listener.is_shared()
        && secret.name() != certificate.name()
        && !annotation::entries(ignored).any(|name| name == listener.name());
    twice.then(|| ClaimWarning::IssuedTwice { listener: listener.name().to_owned() })
}

fn served(claim: &Accepted, caveat: ClaimWarning) -> Finding {
    let (certificate, hostname) = (claim.certificate.clone(), claim.hostname.clone());
    Finding::Served { certificate, hostname, caveat }
}
