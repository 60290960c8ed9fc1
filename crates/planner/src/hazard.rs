//! Warnings about listeners that were awarded. Nothing here changes a listener.

use std::collections::BTreeSet;

use crate::{
    annotation,
    cluster::Cluster,
    contest::Award,
    finding::{Caveat, Finding},
    gateway::Gateway,
    grant::ReferenceGrant,
};

const ISSUER_ANNOTATIONS: [&str; 2] = ["cert-manager.io/issuer", "cert-manager.io/cluster-issuer"];
pub(crate) const IGNORE_LISTENERS: &str = "cert-manager.io/ignore-tls-listeners";

pub(crate) fn find(gateway: &Gateway, awards: &[Award], cluster: &dyn Cluster) -> Vec<Finding> {
    let mut findings = missing_grants(gateway, awards, cluster);
    for award in awards {
        let caveats = [shadows(gateway, award), issued_twice(gateway, award)];
        findings.extend(caveats.into_iter().flatten().map(|caveat| award.claim.served(caveat)));
    }
    findings
}

/// One finding for each foreign Secret that the Gateway has no leave to read.
fn missing_grants(gateway: &Gateway, awards: &[Award], cluster: &dyn Cluster) -> Vec<Finding> {
    let mut secrets = BTreeSet::new();
    let foreign: Vec<_> = awards
        .iter()
        .filter(|award| award.claim.by.foreign && secrets.insert(award.secret))
        .collect();
    if foreign.is_empty() {
        return Vec::new();
    }
    let grants: Vec<ReferenceGrant> = match ReferenceGrant::list(cluster) {
        Ok(grants) => grants,
        Err(error) => return vec![Finding::GrantsUnlisted(error)],
    };
    let missing = |award: &Award| Caveat::MissingGrant {
        secret: award.secret.clone(),
        gateway_namespace: gateway.namespace().to_owned(),
    };
    foreign
        .into_iter()
        .filter(|award| !grants.iter().any(|grant| grant.covers(gateway, award.secret)))
        .map(|award| award.claim.served(missing(award)))
        .collect()
}

fn shadows(gateway: &Gateway, award: &Award) -> Option<Caveat> {
    let manual = gateway.manual_above(award.listener.binding().port, award.claim.hostname)?;
    (award.claim.held.is_none() && manual.binding().protocol == "HTTPS")
        .then(|| Caveat::Shadows { listener: manual.name().to_owned() })
}

/// On a Gateway with an issuer annotation, cert-manager makes a Certificate named after each local
/// Secret, unless one of that name exists.
fn issued_twice(gateway: &Gateway, award: &Award) -> Option<Caveat> {
    let Award { claim, listener, secret, .. } = award;
    let ignored = gateway.annotations.get(IGNORE_LISTENERS).unwrap_or_default();
    let twice = ISSUER_ANNOTATIONS.iter().any(|key| gateway.annotations.get(key).is_some())
        && !claim.by.foreign
        && secret.name() != claim.by.certificate.id.name()
        && !annotation::entries(ignored).any(|name| name == listener.name());
    twice.then(|| Caveat::IssuedTwice { listener: listener.name().to_owned() })
}
