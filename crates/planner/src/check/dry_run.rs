//! Plans a stored Gateway with a Certificate that is being admitted.

use std::time::Duration;

use crate::{
    config::Layers,
    diagnostic::Finding,
    k8s::{Certificate, Cluster, Gateway, Listener},
    plan::{Accepted, Grace, PlanRequest, Release, StoredState, evaluate},
};

/// Whether each hostname of `certificate` is new to the Gateway, and gets a listener with no warning
/// beside all that is stored. Only a Certificate that has no listener yet could then be in its way.
pub(super) fn fits_as_stored(
    certificate: &Certificate,
    gateway: &Gateway,
    layers: &Layers,
    cluster: &dyn Cluster,
) -> bool {
    // The shared listener does not say which hostnames it serves.
    if gateway.managed().any(Listener::is_shared) {
        return false;
    }
    // A grace period of any length keeps each stored listener whose Certificate is not seen.
    let grace = Grace { period: Some(Duration::from_secs(1)), release: &Release::default() };
    let mut lookups = Vec::new();
    let tried = try_claims(
        PlanRequest { gateway, before: gateway, grace, cluster },
        layers,
        vec![certificate.clone()],
        &mut lookups,
    );
    tried.is_ok_and(|(accepted, findings)| {
        lookups.is_empty() && findings.is_empty() && accepted.iter().all(|claim| claim.is_new)
    })
}

/// The claims of `certificates` that the stored Gateway accepts, and the findings about them all.
pub(super) fn try_claims(
    request: PlanRequest,
    layers: &Layers,
    certificates: Vec<Certificate>,
    lookups: &mut Vec<Finding>,
) -> Result<(Vec<Accepted>, Vec<Finding>), Finding> {
    let inputs = request.load(layers, certificates, &[]).map_err(Finding::for_check)?;
    let (managed, findings) = evaluate(&inputs, &StoredState::of(&inputs));
    lookups.extend(inputs.lookups.take());
    Ok((managed.accepted, findings))
}
