//! The Certificates that routes and Services ask for, and that nothing else makes needless.

use std::collections::BTreeMap;

use super::{coverage::Coverage, requester::Requester, takeover::Takeovers};
use crate::{
    config::{COMMON_NAME, CertificateTemplate, Options},
    diagnostic::{Finding, RequestEvent},
    k8s::{Certificate, Hostname, Kind, Namespaces, ObjectName, annotation::TEMPLATE_HASH},
    plan::{forecast::Forecast, naming},
};

/// All requests on one Gateway, before their claims are tried.
pub(super) struct Requests<'a> {
    pub needs: Vec<Need<'a>>,
    /// For each request that is no need.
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
    /// The Certificate, if cert-manager wrote it for an Ingress. Several hostnames may then need it.
    pub of_ingress: Option<&'a Certificate>,
    /// Why it is not that of an Ingress which covers the hostname.
    pub(super) passed_over: Option<RequestEvent>,
    /// The oldest first.
    pub requesters: Vec<&'a Requester<'a>>,
    /// The requester that its `spec` follows. With none, a stored one stays as it is: a typo, or an
    /// issuer that has left `allowedIssuers`, must not cost a served hostname.
    pub template: Option<(&'a Requester<'a>, &'a CertificateTemplate)>,
}

impl<'a> Requests<'a> {
    pub fn of(
        forecast: &Forecast,
        requesters: &'a [Requester<'a>],
        certificates: &'a [Certificate],
        takeovers: &Takeovers,
        labels: &Namespaces,
    ) -> Self {
        let (coverage, inputs) = (Coverage::new(forecast, labels), &forecast.inputs);
        let names_gateway = |it: &Certificate| it.gateways().contains(&inputs.gateway.id);
        let (mut findings, mut refused) = (Vec::new(), Vec::new());
        let mut by_namespace = BTreeMap::<_, Vec<Need>>::new();
        for requester in requesters {
            let beside = in_namespace(certificates, requester.namespace());
            let needs = by_namespace.entry(requester.namespace()).or_default();
            let (template, mut events) =
                (requester.template(&inputs.options), requester.warnings());
            for hostname in &requester.hostnames {
                let taken_over = || {
                    beside
                        .iter()
                        .find(|it| it.is_from_ingress && names_gateway(it) && it.covers(hostname))
                };
                let stored = beside
                    .iter()
                    .find(|it| it.written_for.as_ref() == Some(hostname))
                    .or_else(taken_over);
                // One that may be serving stays, whatever else has come to cover its hostname.
                let is_here = stored.is_some_and(names_gateway);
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
                let (stored, passed_over) =
                    match stored.map(Ok).or_else(|| takeovers.pick(hostname, beside)) {
                        Some(Ok(stored)) => (Some(stored), None),
                        other => (None, other.and_then(Result::err)),
                    };
                if needs.iter().all(|need| need.hostname != hostname) {
                    needs.push(Need {
                        passed_over,
                        ..Need::new(requester.namespace(), hostname, stored, beside, needs)
                    });
                }
                for need in needs.iter_mut().filter(|need| need.hostname == hostname) {
                    need.add(requester, stored, &inputs.options);
                }
            }
            findings.extend(events.into_iter().map(|event| requester.finding(event)));
        }
        Self { needs: by_namespace.into_values().flatten().collect(), findings, refused }
    }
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
        stored: Option<&'a Certificate>,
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
            of_ingress: stored.filter(|it| it.is_from_ingress),
            passed_over: None,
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
        let common_name = if template.has_common_name { COMMON_NAME } else { "" };
        format!("{:08x}", naming::hash(&format!("{}{common_name}", template.spec)))
    }

    /// As it will be once it names `gateway`.
    pub(super) fn certificate(&self, gateway: &ObjectName) -> Certificate {
        let new = || Certificate::for_hostname(self.id.clone(), self.secret.clone(), self.hostname);
        self.of_ingress.map_or_else(new, |stored| stored.naming(gateway))
    }
}
