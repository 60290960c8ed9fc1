//! The Certificates to write and delete for one Gateway.

use std::collections::{BTreeMap, BTreeSet};

use super::generated::{GeneratedCertificate, Writer};
use crate::{
    config::{CertificateTemplate, Settings},
    diagnostic::{Finding, RequestEvent},
    k8s::{
        Certificate, Cluster, Gateway, Kind, LookupError, Named, ObjectName, Route, Scope,
        StoredSet,
    },
    plan::{Decisions, Forecast, RefusedRequest, Release, Requester},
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

/// Whether the route or Service in `json` asks for Certificates.
pub fn names_issuer(json: &str) -> bool {
    serde_json::from_str(json)
        .is_ok_and(|Named { metadata }| CertificateTemplate::read(&metadata.annotations).is_some())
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
        let kept = match stored {
            _ if requesters.is_empty() => BTreeSet::new(),
            Some(gateway) => {
                plan.decide(&requesters, gateway, settings, &certificates, &generated, cluster)?
            }
            None => plan.await_gateway(&requesters, &generated),
        };
        plan.release_others(&kept, &generated);
        Ok(plan)
    }

    /// Adds the writes, and gives the Certificates that are needed.
    fn decide(
        &mut self,
        requesters: &[Requester],
        gateway: &Gateway,
        settings: &Settings,
        certificates: &[Certificate],
        generated: &BTreeMap<ObjectName, GeneratedCertificate>,
        cluster: &dyn Cluster,
    ) -> Result<BTreeSet<ObjectName>, LookupError> {
        let failed = |finding: Finding| LookupError::Failed(finding.sentence());
        let tenants: Vec<_> = requesters.iter().map(Requester::namespace).collect();
        let release = Release::default();
        let forecast =
            Forecast::load(gateway, settings, &release, &tenants, cluster).map_err(failed)?;
        let labels = forecast.labels(cluster).map_err(failed)?;
        let Decisions { needs, mut findings, refused, forecast } =
            Decisions::of(forecast, requesters, certificates, &labels);
        forecast.inputs.check_lookups().map_err(failed)?;

        let selector = settings.certificate_selector.as_ref();
        let writer = Writer { gateway: &gateway.id, selector };
        for need in &needs {
            let Some(edit) = writer.ensure(need, generated.get(&need.id)) else { continue };
            self.waiting
                .insert(edit.id.clone(), need.requesters.iter().copied().map(link).collect());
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

    fn release_others(
        &mut self,
        kept: &BTreeSet<ObjectName>,
        generated: &BTreeMap<ObjectName, GeneratedCertificate>,
    ) {
        for (id, spare) in generated {
            if spare.names(&self.gateway)
                && !kept.contains(id)
                && !self.grace.keeps_object(Kind::CERTIFICATE, id.clone())
            {
                self.edits.push(spare.release(&self.gateway));
            }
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
        matches!(&**event, RequestEvent::Written { certificate, .. } if self.waiting.contains_key(certificate))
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
