//! The lists of routes and policies, for a plan and for a check.

use crate::{
    config::Options,
    diagnostic::{Finding, unless_forbidden},
    k8s::{
        ALLOWED_ISSUERS, AttachedPolicy, Certificate, Cluster, Gateway, Kind, Listener,
        LookupError, Namespaces, ROUTE_KINDS, Route, SecretCheck,
    },
};

/// All routes, with the labels that decide whether they attach to `listeners`.
///
/// # Errors
/// The finding for a list that failed.
pub(crate) fn list_routes<'a>(
    listeners: impl Iterator<Item = &'a Listener>,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<(Vec<Route>, Namespaces), Finding> {
    let (listeners, mut routes) = (listeners.collect::<Vec<_>>(), Vec::new());
    let has_tls = listeners.iter().any(|listener| listener.binding().protocol == "TLS");
    for kind in ROUTE_KINDS.into_iter().chain(has_tls.then_some(Kind::TLS_ROUTE)) {
        routes.extend(unless_forbidden(kind, Route::list_kind(kind, cluster), findings)?);
    }
    let scopes =
        listeners.into_iter().filter(|_| !routes.is_empty()).map(Listener::route_namespaces);
    let labels =
        unless_forbidden(Kind::NAMESPACE, Namespaces::list_for(scopes, cluster), findings)?;
    Ok((routes, labels))
}

/// The claims of the routes that name a Secret of their own, for the write of `gateway` over `before`.
///
/// A Gateway that allows no such Secret costs no list. But the write that stops allowing them must see
/// those routes, or a grace period would hide what it takes from them.
///
/// # Errors
/// The finding for a list that failed.
pub(super) fn list_claiming_routes(
    gateway: &Gateway,
    before: &Gateway,
    options: &Options,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Certificate>, Finding> {
    let [has, had] = [gateway, before].map(|it| it.annotations.ours(ALLOWED_ISSUERS));
    let mut claimants = Vec::new();
    if options.allowed_issuers.allows_any_secret() || has != had {
        for kind in ROUTE_KINDS {
            claimants.extend(unless_forbidden(
                kind,
                Certificate::of_routes(kind, cluster),
                findings,
            )?);
        }
    }
    claimants.retain(|claimant| claimant.gateways().contains(&gateway.id));
    for claimant in &mut claimants {
        claimant.issued =
            claimant.secret().is_some_and(|it| before.secret_checks.of(it) == SecretCheck::Passed);
    }
    Ok(claimants)
}

/// The policies that may guard a listener, each with its kind.
///
/// # Errors
/// The list that failed.
pub(crate) fn list_policies(
    options: &Options,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Vec<(Kind, AttachedPolicy)>, (Kind, LookupError)> {
    let mut policies = Vec::new();
    for &kind in options.profile.policy_kinds {
        match AttachedPolicy::list(kind, cluster) {
            Ok(listed) => policies.extend(listed.into_iter().map(|policy| (kind, policy))),
            Err(error @ LookupError::Forbidden(_)) => {
                findings.push(Finding::Forbidden { kind, error });
            }
            Err(error) => return Err((kind, error)),
        }
    }
    Ok(policies)
}
