//! Plans the routes of all Services that name one Gateway.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    listeners::ListenerView,
    orphans,
    owned::OwnedObjects,
    request::Defaults,
    state::{PendingEdits, ServiceState},
    status::ServiceStatus,
};
use crate::{
    diagnostic::{Finding, Reason, ServiceEvent},
    k8s::{
        Cluster, Gateway, Hostname, Kind, LookupError, Metadata, Namespaces, ObjectName, Route,
        Scope, Service,
    },
    reconcile::{
        edit::Edit,
        event::Event,
        grace::GracePeriods,
        history::{EventHistory, TopicState},
        plan::ReconcilePlan,
        policy::Policy,
        tally::Tally,
    },
};

/// What to write for the Services that name one Gateway.
pub struct Routing {
    /// In order, and before any nudge, so that a route has a new listener from its first moment.
    pub edits: Vec<Edit>,
    /// Those of the [`ReconcilePlan`], and those of the Services' objects.
    pub(in crate::reconcile) grace: GracePeriods,
    /// The Services that have a route or are to get one, each with its hostname.
    pub(in crate::reconcile) exposed: Vec<(Metadata, Hostname)>,
    /// The Services that have gone, and left a route or a grant.
    gone: Vec<ObjectName>,
    gateway: ObjectName,
    scope: Scope,
    statuses: BTreeMap<ObjectName, ServiceStatus>,
}

impl Routing {
    /// Goes on from the plan for a Gateway, which is `stored` unless there is none.
    ///
    /// # Errors
    /// If `cluster` cannot list something.
    pub(in crate::reconcile) fn of(
        reconcile: &ReconcilePlan,
        stored: Option<&Gateway>,
        policy: &Policy,
        defaults: &Defaults,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let (id, services) = (&reconcile.id, Service::list(cluster)?);
        let gateway_of = |service: &Service| defaults.gateway_of(&service.metadata);
        let mut pending = PendingEdits {
            routes: OwnedObjects::list(Kind::HTTP_ROUTE, id, cluster)?,
            grants: OwnedObjects::list(Kind::GRANT, id, cluster)?,
            grace: reconcile.grace.clone(),
            edits: Vec::new(),
        };
        let own = services.values().filter(|service| gateway_of(service).as_ref() == Some(id));
        let (mut exposed, leaving): (Vec<_>, Vec<_>) = own
            .map(|service| ServiceState::load(service, id, &mut pending))
            .partition(ServiceState::is_exposed);

        // These need no options, and a Service that is being deleted must not wait for any.
        let is_gone = |it: &Service| it.metadata.is_terminating() && reconcile.grace.is_set();
        let is_known = |service: &ObjectName| {
            services.get(service).filter(|it| !is_gone(it)).and_then(gateway_of).is_some()
        };
        let orphans = pending.routes.orphans(&is_known).chain(pending.grants.orphans(&is_known));
        let gone = orphans.map(|(service, _)| service.clone()).collect();
        orphans::remove(is_known, &exposed, stored.zip(reconcile.options.as_ref()), &mut pending);
        let mut statuses: Vec<_> =
            leaving.iter().map(|it| (it, it.remove(None, &mut pending))).collect();

        exposed.sort_by_cached_key(|state| state.rank(id.namespace()));
        match (stored, &reconcile.plan, &policy.settings) {
            (_, None, _) | (.., Err(_)) => {}
            _ if policy.monitors || exposed.is_empty() => {}
            (None, ..) => {
                statuses.extend(exposed.iter().map(|it| (it, it.without_gateway(&mut pending))));
            }
            (Some(gateway), Some(plan), Ok(settings)) => {
                let own: BTreeSet<_> =
                    exposed.iter().chain(&leaving).flat_map(ServiceState::route_ids).collect();
                let (mut others, labels) = (Route::list(cluster)?, Namespaces::list(cluster)?);
                others.retain(|it| it.kind != Kind::HTTP_ROUTE || !own.contains(&it.id()));
                let mut view = ListenerView::new(
                    gateway,
                    plan,
                    (settings, defaults),
                    (&others, &labels),
                    cluster,
                )?;
                statuses.extend(exposed.iter().map(|it| (it, it.decide(&mut view, &mut pending))));
            }
        }
        // While the Gateway is missing none is accepted, and none is refused for good either.
        let exposed = (statuses.iter().filter(|(_, it)| it.is_accepted || stored.is_none()))
            .filter_map(|(it, _)| Some((it.service.metadata.clone(), it.hostname()?.clone())))
            .collect();
        let statuses =
            statuses.into_iter().map(|(state, it)| (state.service.metadata.id(), it)).collect();
        let PendingEdits { edits, grace, .. } = pending;
        Ok(Self {
            edits,
            grace,
            exposed,
            gone,
            gateway: id.clone(),
            scope: cluster.scope().clone(),
            statuses,
        })
    }

    /// The namespaces with a Service that is refused or has gone, or with something still to be written.
    pub(in crate::reconcile) fn unfinished(&self) -> impl Iterator<Item = &str> {
        let waiting = self.statuses.iter().filter(|(_, status)| {
            status.has(Reason::HTTPRouteFailed)
                || (status.is_accepted && !status.has(Reason::HTTPRouteReconciled))
        });
        let services =
            waiting.map(|(service, _)| service).chain(&self.gone).map(ObjectName::namespace);
        services.chain(self.edits.iter().map(Edit::written_for_namespace))
    }

    /// How many Services are `Reconciled`, `Pending` or `Failed`.
    pub fn counts(&self, failed: &[(Edit, String)]) -> Tally {
        let failed: BTreeSet<_> = failed.iter().filter_map(|(edit, _)| edit.service()).collect();
        let mut counts = Tally::default();
        for (service, status) in &self.statuses {
            let state = if status.has(Reason::HTTPRouteFailed) || failed.contains(service) {
                "Failed"
            } else if status.has(Reason::HTTPRouteReconciled) {
                "Reconciled"
            } else if status.is_accepted {
                "Pending"
            } else {
                continue;
            };
            counts.add(service.namespace(), state, 1);
        }
        counts
    }

    /// What each Service is to be told.
    pub(crate) fn findings(&self) -> impl Iterator<Item = Finding> {
        self.statuses.iter().flat_map(|(service, status)| {
            let events = status.events.iter().cloned().map(Box::new);
            events.map(|event| Finding::Service { service: service.clone(), event })
        })
    }

    /// What `history` lacks, now that some edits are `made` and some `failed`, each with the `uid`
    /// of the Service to send it to.
    pub fn new_events(
        &self,
        made: &[Edit],
        failed: &[(Edit, String)],
        history: &mut EventHistory<ObjectName>,
    ) -> Vec<(Event<ObjectName>, String)> {
        let deleted = made.iter().filter(|it| it.kind == Kind::HTTP_ROUTE && it.is_deletion());
        let deleted = deleted.filter_map(|route| {
            Some((route.service()?, ServiceEvent::RouteDeleted(route.id.clone())))
        });
        let failed = failed.iter().filter_map(|(edit, cause)| {
            let (kind, id, cause) = (edit.kind, edit.id.clone(), cause.clone());
            Some((edit.service()?, ServiceEvent::WriteFailed { kind, id, cause }))
        });
        let current = (self.statuses.iter())
            .flat_map(|(service, it)| it.events.iter().map(move |event| (service, event.clone())));
        let events: Vec<_> = (deleted.chain(failed).chain(current))
            .map(|(service, event)| {
                let finding = Finding::Service { service: service.clone(), event: Box::new(event) };
                Event::new(service.clone(), None, &finding, &self.gateway)
            })
            .collect();

        let uid = |service: &ObjectName| Some(self.statuses.get(service)?.uid.clone());
        // While its route is being repaired, its last Event about that route still stands.
        let is_pending =
            |it: &ServiceStatus| it.is_accepted && !it.has(Reason::HTTPRouteReconciled);
        history.update(&self.scope, &events, uid, |service, _, reason| {
            let is_open = reason != Reason::HTTPRouteFailed.as_str()
                && self.statuses.get(service).is_some_and(is_pending);
            if is_open { TopicState::Open } else { TopicState::Over }
        })
    }
}
