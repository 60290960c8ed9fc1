//! What a route's Gateway says to the Certificates that it asks for, and to its hostnames.

use crate::{
    check::hostnames::Hostnames,
    config::{AllowedRoutes, CheckMode, Layers, Settings},
    diagnostic::{Finding, Refusal, RequestEvent, Severity},
    k8s::{Cluster, Gateway, Kind, Listener, ListenerSet, Namespaces, NotAttached, Route},
    plan::{Decisions, Forecast, Release, Requester},
};

#[derive(Default)]
pub(super) struct Tenancy {
    pub findings: Vec<Finding>,
    /// The Gateway's listeners and ListenerSets with the Certificates that the route gets, if any.
    pub expected: Option<(Vec<Listener>, Vec<ListenerSet>)>,
}

pub(super) fn hostnames(route: &Route) -> Hostnames<'_> {
    let written = route.spec.written_hostnames().iter().map(|it| Some(it.as_str()));
    let none = route.spec.written_hostnames().is_empty().then_some(None);
    Hostnames { kind: route.kind, object: route.id(), written: written.chain(none).collect() }
}

/// Most routes name no issuer, and are on a Gateway with no tenants. Those cost no list.
pub(super) fn check(
    route: &Route,
    gateway: &Gateway,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Tenancy {
    // A Gateway's own fault is not for this author to fix.
    let Ok(layers) = Layers::read(settings, gateway) else { return Tenancy::default() };
    let (options, hostnames) = (layers.stated(), hostnames(route));
    let matter = hostnames.matter(gateway.namespace(), &options);
    let is_enforced = matter && options.enforce_hostnames;
    let requesters = Vec::from_iter(Requester::of_route(route));
    let may_warn = !requesters.is_empty() || (matter && !route.is_acme_challenge());
    if !is_enforced && (settings.checks == CheckMode::Off || !may_warn) {
        return Tenancy::default();
    }

    let release = Release::default();
    let check = || {
        let tenants = [route.metadata.namespace.as_str()];
        let forecast = Forecast::load(gateway, settings, &release, &tenants, cluster)?;
        let labels = forecast.labels(cluster)?;
        // Those that name no Gateway would cost a second watch, which `certificateSelector` is to spare.
        let certificates = forecast.inputs.certificates.clone();
        let Decisions { forecast, needs, mut findings, .. } =
            Decisions::of(forecast, &requesters, &certificates, &labels);
        findings.retain(|it| it.severity() > Severity::Normal && !detaches_only(it, route));
        if matter && would_attach(route, &forecast, &labels) {
            findings.extend(hostnames.check(&forecast, &labels)?);
        } else {
            forecast.check_lookups()?;
        }
        let expected = (!needs.is_empty()).then_some((forecast.listeners, forecast.sets));
        Ok(Tenancy { findings, expected })
    };
    check().unwrap_or_else(|failed| Tenancy {
        findings: hostnames.unchecked(&failed, is_enforced),
        expected: None,
    })
}

/// Whether it attaches to a listener, or could to one that a later Certificate brings. A Namespace
/// that the host's cache does not have yet may well be admitted.
fn would_attach(route: &Route, forecast: &Forecast, labels: &Namespaces) -> bool {
    let (gateway, options) = (&forecast.inputs.gateway.id, &forecast.inputs.options);
    let is_admitted_later = match &options.allowed_routes {
        Some(AllowedRoutes::All) => true,
        Some(AllowedRoutes::Namespaces(names)) => names.contains(&route.metadata.namespace),
        Some(AllowedRoutes::Same) | None => false,
    };
    let attaches =
        |it| matches!(route.attaches(it, labels), Ok(()) | Err(NotAttached::LabelsUnknown));
    (is_admitted_later && route.parents_of(Kind::GATEWAY).any(|(_, id)| id == *gateway))
        || forecast.sections().chain(forecast.inputs.gateway.sections()).any(attaches)
}

/// Whether it is about the stored version of `route`, which this write may be correcting.
fn detaches_only(finding: &Finding, route: &Route) -> bool {
    let Finding::Request { event, .. } = finding else { return false };
    let RequestEvent::Refused { refusal, .. } = &**event else { return false };
    matches!(&**refusal, Refusal::RouteWouldDetach(it) if it.route == route.typed_id())
}
