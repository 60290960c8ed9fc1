//! One Certificate for each hostname of a namespace, if its claim would be accepted.

use std::collections::BTreeMap;

use super::{coverage::Coverage, requester::Requester};
use crate::{
    config::{CertificateTemplate, Options},
    diagnostic::{Finding, Refusal, RequestEvent},
    k8s::{
        Certificate, Hostname, Kind, Namespaces, NotAttached, ObjectName, annotation::TEMPLATE_HASH,
    },
    plan::{forecast::Forecast, naming},
};

/// What comes of all requests on one Gateway.
pub(crate) struct Decisions<'a> {
    /// With the Certificates that are still to be written.
    pub forecast: Forecast<'a>,
    pub needs: Vec<Need<'a>>,
    pub findings: Vec<Finding>,
    pub refused: Vec<RefusedRequest>,
}

/// A hostname for which a route or a Service gets no Certificate, and has none.
#[derive(Clone, Debug)]
pub(crate) struct RefusedRequest {
    pub requester: (Kind, ObjectName),
    pub hostname: Hostname,
    pub finding: Finding,
}

/// A Certificate that is to exist, and to name the Gateway.
pub(crate) struct Need<'a> {
    pub id: ObjectName,
    pub secret: ObjectName,
    pub hostname: &'a Hostname,
    /// The oldest first.
    pub requesters: Vec<&'a Requester<'a>>,
    /// The requester that its `spec` follows. With none, a stored one stays as it is: a typo, or an
    /// issuer that has left `allowedIssuers`, must not cost a served hostname.
    pub template: Option<(&'a Requester<'a>, &'a CertificateTemplate)>,
}

impl<'a> Decisions<'a> {
    /// `requesters` are the oldest first. `certificates` are in order of name, and are all that are
    /// known in their namespaces.
    pub fn of(
        forecast: Forecast<'a>,
        requesters: &'a [Requester<'a>],
        certificates: &[Certificate],
        labels: &Namespaces,
    ) -> Self {
        let (mut findings, mut refused) = (Vec::new(), Vec::new());
        let needs =
            uncovered(&forecast, requesters, certificates, labels, &mut findings, &mut refused);
        let named = &forecast.inputs.certificates;
        let new = needs.iter().filter(|it| Certificate::find(named, &it.id).is_none());
        let new = new.map(Need::certificate).collect();
        let forecast = forecast.with(new);

        let mut decisions = Self { forecast, needs: Vec::new(), findings, refused };
        for need in needs {
            decisions.decide(need, labels);
        }
        decisions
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
        let mut events =
            vec![RequestEvent::Written { hostname: hostname(), certificate: need.id.clone() }];
        if let (Ok(own), Some((other, template))) =
            (requester.template(&inputs.options), need.template)
            && own != template
        {
            let (kind, id) = (other.kind(), other.metadata.id());
            events.push(RequestEvent::FollowsAnother { hostname: hostname(), kind, id });
        }
        if let Some(route) = requester.route
            && let Some(claim) = accepted.iter().find(|claim| claim.certificate == need.id)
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

/// The Certificates that are asked for and that nothing else covers. Any other request adds to `findings`.
fn uncovered<'a>(
    forecast: &Forecast,
    requesters: &'a [Requester<'a>],
    certificates: &[Certificate],
    labels: &Namespaces,
    findings: &mut Vec<Finding>,
    refused: &mut Vec<RefusedRequest>,
) -> Vec<Need<'a>> {
    let (coverage, inputs) = (Coverage::new(forecast, labels), &forecast.inputs);
    let mut by_namespace = BTreeMap::<_, Vec<Need>>::new();
    for requester in requesters {
        let beside = in_namespace(certificates, requester.namespace());
        let needs = by_namespace.entry(requester.namespace()).or_default();
        let (template, mut events) = (requester.template(&inputs.options), requester.warnings());
        for hostname in &requester.hostnames {
            let stored = beside.iter().find(|it| it.written_for.as_ref() == Some(hostname));
            // One that may be serving stays, whatever else has come to cover its hostname.
            let is_here = stored.is_some_and(|it| it.gateways().contains(&inputs.gateway.id));
            if !is_here && let Some(covered) = coverage.of(requester, hostname, beside) {
                if matches!(covered, RequestEvent::CoveredElsewhere { .. }) {
                    refused.push(RefusedRequest::of(requester, hostname, covered.clone()));
                }
                events.push(covered);
                continue;
            }
            events.extend(template.clone().err().filter(|it| !events.contains(it)));
            if let (false, Err(event)) = (is_here, &template) {
                refused.push(RefusedRequest::of(requester, hostname, event.clone()));
                continue;
            }
            if needs.iter().all(|need| need.hostname != hostname) {
                needs.push(Need::new(requester.namespace(), hostname, stored, beside, needs));
            }
            for need in needs.iter_mut().filter(|need| need.hostname == hostname) {
                need.add(requester, stored, &inputs.options);
            }
        }
        findings.extend(events.into_iter().map(|event| requester.finding(event)));
    }
    by_namespace.into_values().flatten().collect()
}

impl RefusedRequest {
    pub fn of(requester: &Requester, hostname: &Hostname, event: RequestEvent) -> Self {
        let (id, hostname) = ((requester.kind(), requester.metadata.id()), hostname.clone());
        Self { requester: id, hostname, finding: requester.finding(event) }
    }
}

fn in_namespace<'a>(sorted: &'a [Certificate], namespace: &str) -> &'a [Certificate] {
    let first = ObjectName::new(namespace, "");
    let (_, rest) = sorted.split_at(sorted.partition_point(|it| it.id < first));
    rest.split_at(rest.partition_point(|it| it.id.namespace() == namespace)).0
}

impl<'a> Need<'a> {
    /// It has the names of the `stored` one, or else some that neither `beside` nor `others` have.
    fn new(
        namespace: &str,
        hostname: &'a Hostname,
        stored: Option<&Certificate>,
        beside: &[Certificate],
        others: &[Self],
    ) -> Self {
        let new_id = || {
            let ids = beside.iter().map(|it| &it.id).chain(others.iter().map(|it| &it.id));
            naming::certificate_name(hostname, |name| ids.clone().any(|it| it.name() == name))
        };
        let new_secret = || {
            let secrets = beside.iter().filter_map(Certificate::secret);
            naming::secret_name(hostname, |name| secrets.clone().any(|it| it.name() == name))
        };
        let named = |name: String| ObjectName::new(namespace, &name);
        Self {
            id: stored.map_or_else(|| named(new_id()), |it| it.id.clone()),
            secret: stored
                .and_then(Certificate::secret)
                .cloned()
                .unwrap_or_else(|| named(new_secret())),
            hostname,
            requesters: Vec::new(),
            template: None,
        }
    }

    /// The `stored` template stays while anyone asks for it, or two routes that are recreated in
    /// turn would have it reissued each time. Otherwise the oldest requester's counts.
    fn add(
        &mut self,
        requester: &'a Requester<'a>,
        stored: Option<&Certificate>,
        options: &Options,
    ) {
        self.requesters.push(requester);
        let Ok(template) = requester.template(options) else { return };
        let stored_hash = stored.and_then(|it| it.annotations.ours(TEMPLATE_HASH));
        if self.template.is_none() || stored_hash == Some(&Self::hash(template)) {
            self.template = Some((requester, template));
        }
    }

    pub fn hash(template: &CertificateTemplate) -> String {
        format!("{:08x}", naming::hash(&template.spec.to_string()))
    }

    fn certificate(&self) -> Certificate {
        Certificate::for_hostname(self.id.clone(), self.secret.clone(), self.hostname)
    }
}
