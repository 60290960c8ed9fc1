//! What a route's Gateway says to the Certificates that it asks for, and to its hostnames.

use crate::{
    check::{holders::Holders, hostnames::Hostnames},
    config::{CheckMode, Enforcement, Layers, Settings},
    diagnostic::{Finding, Refusal, RequestEvent, Severity},
    k8s::{Cluster, Gateway, Kind, Listener, ListenerSet, Namespaces, Route},
    plan::{Accepted, Decisions, Forecast, Requester, Takeovers},
};

#[derive(Default)]
pub(super) struct Tenancy {
    pub findings: Vec<Finding>,
    /// `None` unless the route gets Certificates, or listeners for its own Secret.
    pub expected: Option<Expected>,
}

/// The Gateway's listeners and ListenerSets with the Certificates that a route gets.
pub(super) struct Expected {
    pub listeners: Vec<Listener>,
    pub sets: Vec<ListenerSet>,
    /// The route follows each of its hostnames to one of those, and only redirects to other URLs.
    pub is_followed: bool,
}

/// Most routes name no issuer and no Secret, and are on a Gateway with no tenants. Those cost no list.
pub(super) fn check(
    route: &Route,
    gateway: &Gateway,
    settings: &Settings,
    cluster: &dyn Cluster,
) -> Tenancy {
    // A Gateway's own fault is not for this author to fix.
    let Ok(layers) = Layers::read(settings, gateway) else { return Tenancy::default() };
    let enforcement = layers.stated().enforcement(gateway, &route.metadata.namespace);
    let is_enforced = enforcement > Some(Enforcement::Warn);
    let requesters =
        Vec::from_iter(Requester::of_route(route).filter(|_| route.kind != Kind::TLS_ROUTE));
    let may_warn = !requesters.is_empty()
        || route.own_secret().is_some()
        || (enforcement.is_some() && !route.is_acme_challenge());
    if !is_enforced && (settings.checks == CheckMode::Off || !may_warn) {
        return Tenancy::default();
    }

    let check = || {
        let forecast = Forecast::load_with_route(gateway, settings, route, cluster)?;
        let labels = forecast.labels(cluster)?;
        // Those that name no Gateway would cost a second watch, which `certificateSelector` is to spare.
        let certificates = forecast.inputs.certificates.clone();
        let Decisions { forecast, needs, mut findings, .. } =
            Decisions::of(forecast, &requesters, &certificates, Takeovers::default(), &labels);
        let claimant = route.typed_id().claimant();
        findings.extend(
            forecast.findings.iter().filter(|it| it.certificate() == Some(&claimant)).cloned(),
        );
        findings.retain(|it| it.severity() > Severity::Normal && !detaches_only(it, route));
        findings.extend(Holders::new(&forecast, &labels).check_route(route));
        findings.extend(forecast.inputs.check_lookups()?);
        let has_claim = forecast.accepted.iter().any(|claim| claim.certificate == claimant);
        let expected = (has_claim || !needs.is_empty()).then(|| Expected {
            is_followed: is_followed(route, &forecast, &labels),
            listeners: forecast.listeners,
            sets: forecast.sets,
        });
        Ok(Tenancy { findings, expected })
    };
    check().unwrap_or_else(|failed| Tenancy {
        findings: Hostnames::of_route(route).unchecked(&failed, enforcement),
        expected: None,
    })
}

fn is_followed(route: &Route, forecast: &Forecast, labels: &Namespaces) -> bool {
    let Some(following) = forecast.inputs.following() else { return false };
    route.spec.hostnames().all(|hostname| {
        let mut claims = forecast.accepted.iter().filter(|claim| claim.hostname == hostname);
        claims.next().map(Accepted::serving_listener).is_some_and(|listener| {
            following.follows(route, &listener, labels)
                && !route.loops_on(listener.section(&forecast.inputs.gateway.id))
        })
    })
}

/// Whether it is about the stored version of `route`, which this write may be correcting.
fn detaches_only(finding: &Finding, route: &Route) -> bool {
    let refusal = match finding {
        Finding::Request { event, .. } if let RequestEvent::Refused { refusal, .. } = &**event => {
            Some(&**refusal)
        }
        _ => finding.obstacle().map(|(.., refusal)| refusal),
    };
    matches!(refusal, Some(Refusal::RouteWouldDetach(it)) if it.route == route.typed_id())
}
