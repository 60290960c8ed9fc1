//! The Certificates to write and delete for one Gateway.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    generated::{GeneratedCertificate, Writer},
    of_ingress::IngressCertificate,
};
use crate::{
    config::{CertificateTemplate, Settings},
    diagnostic::{Finding, RequestEvent},
    k8s::{
        Certificate, Cluster, Gateway, Kind, LookupError, Named, ObjectName, Route, Scope,
        StoredSet,
    },
    plan::{Decisions, Forecast, RefusedRequest, Release, Requester, Takeovers},
    reconcile::{
        edit::{Edit, ObjectRef},
        event::Event,
        grace::GracePeriods,
        history::{EventHistory, TopicState},
        plan::ReconcilePlan,
        policy::Policy,
        services::Routing,
    },
};

/// What to write for the routes and Services of one Gateway that name an issuer.
pub struct CertificatePlan {
    /// In any order.
    pub edits: Vec<Edit>,
    /// Those of the steps before, and those of the Certificates that nothing asks for any more.
    pub(in crate::reconcile) grace: GracePeriods,
    gateway: ObjectName,
    scope: Scope,
    /// Of each requester.
    uids: BTreeMap<ObjectRef, String>,
    pub(crate) findings: Vec<Finding>,
    pub(crate) refused: Vec<RefusedRequest>,
    /// For each of the `edits`, who waits for it.
    waiting: BTreeMap<ObjectName, Vec<ObjectRef>>,
}

/// The stored Certificates that a pass is shown.
struct Known<'a> {
    /// In order of name.
    all: &'a [Certificate],
    generated: BTreeMap<ObjectName, GeneratedCertificate<'a>>,
    of_ingresses: BTreeMap<ObjectName, IngressCertificate<'a>>,
}

/// Whether the route or Service in `json` asks for Certificates.
pub fn names_issuer(json: &str) -> bool {
    serde_json::from_str(json).is_ok_and(|Named { metadata }| {
        CertificateTemplate::read(&metadata.annotations, &[]).is_some()
    })
}

impl CertificatePlan {
    /// Goes on from the plans for a Gateway, which is `stored` unless there is none. Without
    /// `routing`, Services ask for nothing.
    ///
    /// # Errors
    /// If `cluster` cannot list something.
    pub(in crate::reconcile) fn of(
        reconcile: &ReconcilePlan,
        routing: Option<&Routing>,
        stored: Option<&Gateway>,
        policy: &Policy,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let mut plan = Self {
            edits: Vec::new(),
            grace: routing.map_or(&reconcile.grace, |it| &it.grace).clone(),
            gateway: reconcile.id.clone(),
            scope: cluster.scope().clone(),
            uids: BTreeMap::new(),
            findings: Vec::new(),
            refused: Vec::new(),
            waiting: BTreeMap::new(),
        };
        let settings = policy.settings.as_ref().ok();
        let Some(settings) = settings.filter(|_| reconcile.plan.is_some() && !policy.monitors)
        else {
            return Ok(plan);
        };
        let routes = routes_of(&reconcile.id, cluster)?;
        let services = routing.iter().flat_map(|it| &it.exposed);
        let services = services.filter_map(|(it, hostname)| Requester::of_service(it, hostname));
        let mut requesters: Vec<_> =
            routes.iter().filter_map(Requester::of_route).chain(services).collect();
        requesters.sort_by_cached_key(|it| it.metadata.seniority());
        let uid = |it: &Requester| Some((link(it), it.metadata.uid.clone()?));
        plan.uids = requesters.iter().filter_map(uid).collect();

        let certificates = Certificate::all(cluster)?;
        let generated = GeneratedCertificate::list(&certificates, cluster)?;
        let known = Known {
            all: &certificates,
            generated,
            of_ingresses: IngressCertificate::list(&certificates, cluster)?,
        };
        let writer =
            Writer { gateway: &reconcile.id, selector: settings.certificate_selector.as_ref() };
        let mut kept = match stored {
            _ if requesters.is_empty() => BTreeSet::new(),
            Some(gateway) => plan.decide(&requesters, gateway, settings, &known, cluster)?,
            None => plan.await_gateway(&requesters, &known.generated),
        };
        for routed in known.routed(&reconcile.id, &routes) {
            if kept.insert(routed.certificate.id.clone()) && stored.is_some() {
                plan.edits.extend(routed.keep(writer, &[]));
            }
        }
        plan.release_others(&kept, &known);
        Ok(plan)
    }

    /// Adds the writes, and gives the Certificates that are needed.
    fn decide(
        &mut self,
        requesters: &[Requester],
        gateway: &Gateway,
        settings: &Settings,
        known: &Known,
        cluster: &dyn Cluster,
    ) -> Result<BTreeSet<ObjectName>, LookupError> {
        let failed = |finding: Finding| LookupError::Failed(finding.sentence());
        let tenants: Vec<_> = requesters.iter().map(Requester::namespace).collect();
        let release = Release::default();
        let forecast =
            Forecast::load(gateway, settings, &release, &tenants, cluster).map_err(failed)?;
        let labels = forecast.labels(cluster).map_err(failed)?;
        let Decisions { needs, mut findings, refused, forecast } =
            Decisions::of(forecast, requesters, known.all, known.takeovers(), &labels);
        forecast.inputs.check_lookups().map_err(failed)?;

        let selector = settings.certificate_selector.as_ref();
        let writer = Writer { gateway: &gateway.id, selector };
        let mut by_certificate = BTreeMap::<_, Vec<_>>::new();
        for need in &needs {
            by_certificate.entry(&need.id).or_default().push(need);
        }
        for (id, needs) in by_certificate {
            let edit = match known.of_ingresses.get(id) {
                Some(of_ingress) => of_ingress.keep(writer, &needs),
                None => needs
                    .iter()
                    .filter(|it| it.of_ingress.is_none())
                    .find_map(|it| writer.ensure(it, known.generated.get(id))),
            };
            let Some(edit) = edit else { continue };
            self.waiting.insert(
                id.clone(),
                needs.iter().flat_map(|it| &it.requesters).copied().map(link).collect(),
            );
            self.edits.push(edit);
        }
        findings.retain(|finding| !self.is_premature(finding));
        (self.findings, self.refused) = (findings, refused);
        Ok(needs.into_iter().map(|need| need.id).collect())
    }

    /// A Gateway that is missing may be about to be recreated, so what is asked for stays.
    fn await_gateway(
        &mut self,
        requesters: &[Requester],
        generated: &BTreeMap<ObjectName, GeneratedCertificate>,
    ) -> BTreeSet<ObjectName> {
        self.findings.extend(requesters.iter().map(|it| it.finding(RequestEvent::GatewayNotFound)));
        for requester in requesters {
            let refused =
                |hostname| RefusedRequest::of(requester, hostname, RequestEvent::GatewayNotFound);
            self.refused.extend(requester.hostnames.iter().map(refused));
        }
        let asked: BTreeSet<_> = (requesters.iter())
            .flat_map(|it| it.hostnames.iter().map(|hostname| (it.namespace(), Some(hostname))))
            .collect();
        (generated.values().map(|it| it.certificate))
            .filter(|it| asked.contains(&(it.id.namespace(), it.written_for.as_ref())))
            .map(|it| it.id.clone())
            .collect()
    }

    fn release_others(&mut self, kept: &BTreeSet<ObjectName>, known: &Known) {
        let Self { gateway, grace, edits, .. } = self;
        let mut is_over = |id: &ObjectName| {
            !kept.contains(id) && !grace.keeps_object(Kind::CERTIFICATE, id.clone())
        };
        for (id, spare) in &known.generated {
            edits.extend((spare.names(gateway) && is_over(id)).then(|| spare.release(gateway)));
        }
        for (id, spare) in &known.of_ingresses {
            edits.extend(
                (spare.is_kept_for(gateway) && is_over(id)).then(|| spare.release(gateway)),
            );
        }
    }

    /// The namespaces in which a request is refused, or something is still to be written.
    pub(in crate::reconcile) fn unfinished(&self) -> impl Iterator<Item = &str> {
        let refused = self.refused.iter().map(|request| request.requester.1.namespace());
        refused.chain(self.edits.iter().map(|edit| edit.id.namespace()))
    }

    /// Whether it speaks of a Certificate that is still to be written.
    fn is_premature(&self, finding: &Finding) -> bool {
        let Finding::Request { event, .. } = finding else { return false };
        matches!(&**event, RequestEvent::Written { certificate, .. } | RequestEvent::TakenOver { certificate, .. } if self.waiting.contains_key(certificate))
    }

    /// What `history` lacks, now that some edits have `failed`, each with the `uid` of the route or
    /// Service to send it to.
    pub fn new_events(
        &self,
        failed: &[(Edit, String)],
        history: &mut EventHistory<ObjectRef>,
    ) -> Vec<(Event<ObjectRef>, String)> {
        let mut failures = Vec::new();
        for (edit, cause) in failed.iter().filter(|(edit, _)| edit.kind == Kind::CERTIFICATE) {
            for (kind, id) in self.waiting.get(&edit.id).into_iter().flatten().cloned() {
                let (certificate, cause) = (edit.id.clone(), cause.clone());
                let event = RequestEvent::WriteFailed { certificate, cause }.into();
                failures.push(Finding::Request { kind, id, event });
            }
        }
        let event = |finding: &Finding| {
            let Finding::Request { kind, id, .. } = finding else { return None };
            Some(Event::new((*kind, id.clone()), None, finding, &self.gateway))
        };
        let events: Vec<_> = self.findings.iter().chain(&failures).filter_map(event).collect();
        history.update(
            &self.scope,
            &events,
            |to| self.uids.get(to).cloned(),
            |_, _, _| TopicState::Over,
        )
    }
}

impl Known<'_> {
    fn takeovers(&self) -> Takeovers {
        let is_fit =
            |id| self.of_ingresses.get(id).is_some_and(IngressCertificate::has_only_dns_names);
        Takeovers::except(
            self.all
                .iter()
                .filter(|it| it.is_from_ingress && !is_fit(&it.id))
                .map(|it| it.id.clone()),
        )
    }

    /// Those of Ingresses that name `gateway`, and that one of its `routes` is served with. They must outlast
    /// their Ingresses even if that route names no issuer.
    fn routed(&self, gateway: &ObjectName, routes: &[Route]) -> Vec<&IngressCertificate<'_>> {
        let mut named = self
            .of_ingresses
            .values()
            .filter(|it| it.certificate.gateways().contains(gateway))
            .peekable();
        if named.peek().is_none() {
            return Vec::new();
        }
        let mut listed = BTreeMap::<_, Vec<_>>::new();
        for route in routes.iter().filter(|it| !it.is_acme_challenge() && it.own_secret().is_none())
        {
            listed
                .entry(route.metadata.namespace.as_str())
                .or_default()
                .extend(route.spec.hostnames());
        }
        let is_routed = |IngressCertificate { certificate, .. }: &&IngressCertificate| {
            listed
                .get(certificate.id.namespace())
                .into_iter()
                .flatten()
                .any(|it| certificate.covers(it))
        };
        named.filter(is_routed).collect()
    }
}

/// Those that name `gateway` or one of its ListenerSets.
fn routes_of(gateway: &ObjectName, cluster: &dyn Cluster) -> Result<Vec<Route>, LookupError> {
    let mut sets = StoredSet::list(cluster)?;
    sets.retain(|it| it.gateway().as_ref() == Some(gateway));
    let sets: BTreeSet<_> = sets.iter().map(|it| it.metadata.id()).collect();
    let mut routes = Route::list(cluster)?;
    routes.retain(|route| {
        route.parent_refs().gateways().contains(gateway)
            || route.parents_of(Kind::LISTENER_SET).any(|(_, id)| sets.contains(&id))
    });
    Ok(routes)
}

fn link(requester: &Requester) -> ObjectRef {
    (requester.kind(), requester.metadata.id())
}
