//! A plan that is made outside admission. It also has a finding for each Certificate and each
//! route with its own Secret that the policy never sees.

use std::collections::BTreeSet;

use crate::{
    check::GatewayWrite,
    config::{Layers, Settings},
    diagnostic::{CertificateError, Finding, OwnSecretFault, Refusal},
    k8s::{Certificate, Cluster, Gateway, LookupError},
    plan::{Plan, Release},
};

/// For the `claimants` of a Gateway that does not exist.
pub(crate) fn without_gateway(claimants: &[Certificate]) -> Plan {
    let findings = claimants
        .iter()
        .map(|claimant| Finding::of_certificate(&claimant.id, CertificateError::GatewayNotFound));
    Plan { findings: findings.collect(), ..Plan::default() }
}

/// The plan or the rejection for a write of `gateway`. Admission must
/// answer when what decides a listener cannot be listed; here that is an error.
pub(crate) fn write(
    gateway: &Gateway,
    old: Option<&Gateway>,
    release: &Release,
    settings: &Settings,
    cluster: &impl Cluster,
) -> Result<Result<Plan, Finding>, LookupError> {
    let mut plan = match (GatewayWrite { gateway, old, release, settings }).plan(cluster) {
        Ok(plan) => plan,
        rejected => return Ok(rejected),
    };
    if let Some(error) = plan.findings.iter().find_map(Finding::outage) {
        return Err(error.clone());
    }
    if let Some(selector) = &settings.certificate_selector {
        let selected = Certificate::list(cluster, &gateway.id, Some(selector))?;
        let claimants = Certificate::list(cluster, &gateway.id, None)?;
        let selected: BTreeSet<_> = selected.iter().map(|certificate| &certificate.id).collect();
        let hidden = claimants.iter().filter(|claimant| !selected.contains(&claimant.id));
        let error = CertificateError::NotSelected(selector.as_str().to_owned());
        plan.findings
            .extend(hidden.map(|claimant| Finding::of_certificate(&claimant.id, error.clone())));
    }
    if Layers::read(settings, gateway)
        .is_ok_and(|it| !it.stated().allowed_issuers.allows_any_secret())
    {
        let seen: BTreeSet<_> =
            plan.findings.iter().filter_map(Finding::certificate).cloned().collect();
        let routes = Certificate::of_all_routes(cluster)
            .filter(|it| it.gateways().contains(&gateway.id) && !seen.contains(&it.id));
        plan.findings.extend(routes.flat_map(|route| not_allowed(&route)));
    }
    Ok(Ok(plan))
}

fn not_allowed(route: &Certificate) -> Vec<Finding> {
    let refused = |hostname| {
        let refusal = Refusal::OwnSecret {
            secret: route.secret()?.clone(),
            fault: OwnSecretFault::NotAllowed,
        };
        Some(Finding::Refused { certificate: route.id.clone(), hostname, refusal })
    };
    route.hostnames().into_iter().filter_map(refused).collect()
}
