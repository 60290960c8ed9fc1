//! The stored objects that admission would reject if they were created again.

use super::{holders::Holders, route::plain_text};
use crate::{
    config::{Layers, Settings},
    diagnostic::Finding,
    k8s::{Cluster, Gateway, Kind, ObjectName, Route},
    plan::{Forecast, Release},
};

/// Each tenant's route, ListenerSet and Certificate on `gateway` that has a hostname which is enforced
/// against it, or plain text under `httpsOnly`, with that finding. A list that fails gives none: the Gateway's plan reports it.
pub(crate) fn refused_if_recreated(
    gateway: &Gateway,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Option<Vec<(Kind, ObjectName, Finding)>> {
    // No namespace has this name, so it stands for any tenant.
    Layers::read(settings, gateway).ok()?.stated().enforcement(gateway, "")?;
    let release = Release::default();
    let forecast = Forecast::load(gateway, settings, &release, &[], cluster).ok()?;
    let (labels, inputs) = (forecast.labels(cluster).ok()?, &forecast.inputs);
    let holders = Holders::new(&forecast, &labels);

    let is_on_gateway = |route: &&Route| {
        route.parents().any(|(kind, id)| match kind {
            Kind::GATEWAY => id == gateway.id,
            _ => inputs.sets.attached.iter().any(|set| set.id == id),
        })
    };
    let routes = inputs.routes()?.0.iter().filter(is_on_gateway);
    let routes = routes.map(|route| {
        let mut findings = holders.check_route(route);
        let is_forbidden = inputs.options.forbids_plain_text(gateway, &route.metadata.namespace);
        findings.extend(
            is_forbidden.then(|| plain_text::check(route, gateway, settings, cluster)).flatten(),
        );
        (route.kind, route.id(), findings)
    });
    let sets =
        inputs.sets.by_hand().map(|it| (Kind::LISTENER_SET, it.id.clone(), holders.check_set(it)));
    let certificates = (inputs.certificates.iter().filter(|it| !it.is_route)).map(|it| {
        (Kind::CERTIFICATE, it.id.clone(), holders.check_certificate(it, &it.hostnames()))
    });
    let refused = |(kind, id, findings): (_, _, Vec<_>)| {
        Some((kind, id, findings.into_iter().find(Finding::is_enforced)?))
    };
    Some(routes.chain(sets).chain(certificates).filter_map(refused).collect())
}
