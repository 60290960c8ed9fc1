//! Tells a Certificate's author what its Gateways would say.

use serde_json::Value;

use super::{
    certificate_names,
    dry_run::{fits_as_stored, try_claims},
    scope::Subject,
};
use crate::{
    config::{CheckMode, Layers, Settings},
    diagnostic::{CertificateError, Finding},
    k8s::{Certificate, Cluster, Gateway, Kind, LookupError, Metadata, ObjectName},
    plan::{Grace, PlanRequest, Release},
};

/// Each Gateway costs a plan, and an annotation has room for thousands.
const MAX_GATEWAYS: usize = 16;

pub(super) fn check(object: &Value, settings: &Settings, cluster: &dyn Cluster) -> Vec<Finding> {
    let Some(certificate) = Certificate::from_json(object) else { return Vec::new() };
    let is_checked = |gateway: &ObjectName| {
        settings.checks != CheckMode::Off || gateway.namespace() != certificate.id.namespace()
    };
    if !certificate.gateways().iter().any(is_checked) {
        return Vec::new();
    }
    Subject::of_certificate(&certificate).narrowed(settings, cluster, &|cluster| {
        let mut findings = certificate_names::check(object, &certificate, settings, cluster);
        if settings.checks != CheckMode::Off {
            let mut warnings = check_claims(object, certificate.clone(), settings, cluster);
            warnings.retain(|it| it.failed_lookup().is_none() || !findings.contains(it));
            findings.extend(warnings);
        }
        findings
    })
}

fn check_claims(
    object: &Value,
    certificate: Certificate,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Vec<Finding> {
    let mut named = certificate.gateways();
    named.truncate(MAX_GATEWAYS);
    let Some(first) = named.first() else { return Vec::new() };

    let metadata = Metadata::of(object);
    let label = |key: &str| metadata.label(key);
    if let Some(selector) = settings.certificate_selector.as_ref().filter(|it| !it.matches(label)) {
        return vec![error_on(
            first,
            &certificate,
            CertificateError::NotSelected(selector.as_str().to_owned()),
        )];
    }
    // Waiting for issuance is no fault, and would hide the refusals that come after it.
    ask_gateways(&certificate.once_issued(), &named, settings, cluster)
        .unwrap_or_else(|unchecked| vec![unchecked])
}

fn ask_gateways(
    certificate: &Certificate,
    named: &[ObjectName],
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Result<Vec<Finding>, Finding> {
    let unchecked = |kind| move |error: LookupError| Finding::Unchecked { kind, error };
    let gateways =
        Gateway::list(cluster, |id| named.contains(id)).map_err(unchecked(Kind::GATEWAY))?;
    let missing = named.iter().filter(|id| gateways.iter().all(|gateway| gateway.id != **id));
    let mut findings: Vec<_> =
        missing.map(|id| error_on(id, certificate, CertificateError::GatewayNotFound)).collect();
    // A Gateway's own fault is not for this author to fix.
    let layers = |gateway| Some((gateway, Layers::read(settings, gateway).ok()?));
    let usable: Vec<_> = gateways.iter().filter(|it| !it.terminating).filter_map(layers).collect();
    let is_plain =
        |(gateway, layers): &(&Gateway, _)| fits_as_stored(certificate, gateway, layers, cluster);
    if gateways.is_empty() || (settings.checks == CheckMode::Quick && usable.iter().all(is_plain)) {
        return Ok(findings);
    }

    let selector = settings.certificate_selector.as_ref();
    let ids: Vec<_> = gateways.iter().map(|gateway| &gateway.id).collect();
    let mut all =
        Certificate::naming_any(cluster, &ids, selector).map_err(unchecked(Kind::CERTIFICATE))?;
    all.retain(|stored| stored.id != certificate.id);
    all.insert(all.partition_point(|stored| stored.id < certificate.id), certificate.clone());
    let all: Vec<_> = all.iter().map(|it| (it, it.gateways())).collect();
    // Nor is waiting for the end of a grace period a fault.
    let grace = Grace { period: settings.grace_period, release: Release::EVERYTHING };

    for (gateway, layers) in &usable {
        let claimants = all.iter().filter(|(_, named)| named.contains(&gateway.id));
        let claimants = claimants.map(|&(claimant, _)| claimant.clone()).collect();
        let (_, found) = try_claims(
            PlanRequest { gateway, before: gateway, grace, cluster },
            layers,
            claimants,
            &mut findings,
        )?;
        let own = found.into_iter().filter(|it| it.certificate() == Some(&certificate.id));
        findings.extend(own.map(|finding| finding.on(&gateway.id)));
    }
    Ok(findings)
}

fn error_on(gateway: &ObjectName, certificate: &Certificate, error: CertificateError) -> Finding {
    Finding::of_certificate(&certificate.id, error).on(gateway)
}
