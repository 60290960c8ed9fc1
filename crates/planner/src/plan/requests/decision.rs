//! One Certificate for each hostname of a namespace, if its claim would be accepted.

use super::{
    need::{Need, RefusedRequest, Requests},
    requester::Requester,
    takeover::Takeovers,
};
use crate::{
    diagnostic::{Finding, Refusal, RequestEvent},
    k8s::{Certificate, Namespaces, NotAttached},
    plan::forecast::Forecast,
};

/// What comes of all requests on one Gateway.
pub(crate) struct Decisions<'a> {
    /// With the Certificates that are still to be written.
    pub forecast: Forecast<'a>,
    pub needs: Vec<Need<'a>>,
    pub findings: Vec<Finding>,
    pub refused: Vec<RefusedRequest>,
}

impl<'a> Decisions<'a> {
    /// `requesters` are the oldest first. `certificates` are in order of name, and are all that are
    /// known in their namespaces.
    pub fn of(
        mut forecast: Forecast<'a>,
        requesters: &'a [Requester<'a>],
        certificates: &'a [Certificate],
        mut takeovers: Takeovers,
        labels: &Namespaces,
    ) -> Self {
        loop {
            let Requests { needs, findings, refused } =
                Requests::of(&forecast, requesters, certificates, &takeovers, labels);
            let (named, gateway) = (&forecast.inputs.certificates, &forecast.inputs.gateway.id);
            let new = needs.iter().filter(|it| Certificate::find(named, &it.id).is_none());
            let new: Vec<_> = new.map(|need| need.certificate(gateway)).collect();
            let tried: Vec<_> =
                new.iter().filter(|it| it.is_from_ingress).map(|it| it.id.clone()).collect();
            let earlier = if tried.is_empty() { Vec::new() } else { named.clone() };
            forecast = forecast.with(new);
            if takeovers.rule_out(&tried, &forecast.findings) {
                forecast = forecast.with_only(earlier);
                continue;
            }
            let mut decisions = Self { forecast, needs: Vec::new(), findings, refused };
            for need in needs {
                decisions.decide(need, labels);
            }
            return decisions;
        }
    }

    fn decide(&mut self, need: Need<'a>, labels: &Namespaces) {
        let refusal = self.refusal(&need).cloned();
        for requester in &need.requesters {
            let hostname = need.hostname.clone();
            let events = match refusal.clone() {
                Some(refusal) => vec![RequestEvent::Refused { hostname, refusal: refusal.into() }],
                None => self.events(&need, requester, labels),
            };
            let refusals = events.iter().filter(|event| event.is_refusal());
            self.refused.extend(
                refusals.map(|event| RefusedRequest::of(requester, need.hostname, event.clone())),
            );
            self.findings.extend(events.into_iter().map(|event| requester.finding(event)));
        }
        self.needs.extend(refusal.is_none().then_some(need));
    }

    /// A route that follows its hostname gets its new listener once the Certificate exists.
    fn refusal(&self, need: &Need) -> Option<&Refusal> {
        self.forecast.findings.iter().find_map(|finding| match finding {
            Finding::Refused { refusal: Refusal::AwaitsRoute(_), .. } => None,
            Finding::Refused { certificate, hostname, refusal } => {
                (*certificate == need.id && hostname == need.hostname).then_some(refusal)
            }
            _ => None,
        })
    }

    /// For one requester of a Certificate that is accepted.
    fn events(&self, need: &Need, requester: &Requester, labels: &Namespaces) -> Vec<RequestEvent> {
        let Forecast { inputs, accepted, .. } = &self.forecast;
        let hostname = || need.hostname.clone();
        let certificate = need.id.clone();
        let mut events = vec![match need.of_ingress {
            Some(_) => RequestEvent::TakenOver { hostname: hostname(), certificate },
            None => RequestEvent::Written { hostname: hostname(), certificate },
        }];
        events.extend(need.passed_over.clone());
        if let (Ok(own), Some((other, template))) =
            (requester.template(&inputs.options), need.template)
            && own != template
        {
            let (kind, id) = (other.kind(), other.metadata.id());
            events.push(RequestEvent::FollowsAnother { hostname: hostname(), kind, id });
        }
        if let Some(route) = requester.route
            && let Some(claim) = accepted.iter().find(|claim| {
                claim.certificate == need.id && need.hostname.is_covered_by(&claim.hostname)
            })
            && let section = claim.place.section(&inputs.gateway.id, &claim.listener)
            && let Err(NotAttached::OtherParent | NotAttached::OtherSection) =
                route.attaches(section, labels)
            && !route.loops_on(section)
            && !inputs
                .following()
                .is_some_and(|it| it.follows(route, &claim.serving_listener(), labels))
        {
            let listener = section.id().into();
            events.push(RequestEvent::NotAttached { hostname: hostname(), listener });
        }
        events
    }
}
