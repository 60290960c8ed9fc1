//! One Service, with what is stored for it, and the edits that it is due.

use serde_json::json;

use super::{
    hostnames::HostnameRequest,
    listeners::ListenerView,
    owned::{OwnedObjects, predates_consent},
    request::{FINALIZER, RouteRequest, flag, has_finalizer},
    status::ServiceStatus,
};
use crate::{
    config::{Consent, Options},
    diagnostic::{HostnameRefusal, ServiceEvent},
    k8s::{Hostname, Kind, ObjectName, RouteSpec, Service, Stored, VIA_ANNOTATION},
    reconcile::{edit::Edit, grace::GracePeriods},
};

pub(super) struct ServiceState<'a> {
    pub service: &'a Service,
    id: ObjectName,
    /// `None` if it is not exposed, or is being deleted.
    request: Option<Result<RouteRequest, ServiceEvent>>,
    wants_grant: bool,
    /// The one in the Gateway's namespace, which is kept and repaired.
    route: Option<Stored>,
    /// The hostname that `route` has on this very Gateway.
    routed: Option<Hostname>,
    spare_routes: Vec<Stored>,
    grants: Vec<Stored>,
}

/// The stored routes and grants, and the edits so far.
pub(super) struct PendingEdits<'a> {
    pub routes: OwnedObjects<'a>,
    pub grants: OwnedObjects<'a>,
    pub grace: GracePeriods,
    pub edits: Vec<Edit>,
}

impl<'a> ServiceState<'a> {
    pub fn load(service: &'a Service, gateway: &ObjectName, pending: &mut PendingEdits) -> Self {
        let metadata = &service.metadata;
        let is_exposed = !metadata.is_terminating() && flag(metadata, "expose") == Ok(true);
        let skips = is_exposed && flag(metadata, "skip-reference-grant") != Ok(false);
        let wants_grant = is_exposed && !skips && metadata.namespace != gateway.namespace();

        let mut spare_routes = pending.routes.take_routes(metadata, is_exposed);
        let mut grants = pending.grants.take_grants(metadata, wants_grant, skips);
        // It may be about to be recreated, so it goes at once and leaves those behind.
        if metadata.is_terminating() && pending.grace.is_set() {
            spare_routes = pending.routes.put_back(&metadata.id(), spare_routes);
            grants = pending.grants.put_back(&metadata.id(), grants);
        }
        let is_here = |route: &mut Stored| route.metadata.namespace == gateway.namespace();
        let route = spare_routes.extract_if(.., is_here).next();
        Self {
            service,
            id: metadata.id(),
            request: is_exposed.then(|| RouteRequest::of(service)),
            wants_grant,
            routed: route.as_ref().and_then(|route| hostname_on(route, gateway)),
            route,
            spare_routes,
            grants,
        }
    }

    pub fn is_exposed(&self) -> bool {
        self.request.is_some()
    }

    /// Its namespace, and the hostname that its stored route has on this Gateway.
    pub fn routed(&self) -> Option<(&str, &Hostname)> {
        Some((self.id.namespace(), self.routed.as_ref()?))
    }

    pub fn route_ids(&self) -> impl Iterator<Item = ObjectName> {
        self.route.iter().chain(&self.spare_routes).map(|route| route.metadata.id())
    }

    /// A served hostname first, by the age of its route, as the data plane has it. Then the
    /// Gateway's own namespace, and then the older Service.
    pub fn rank(&self, home: &str) -> impl Ord + use<> {
        let route = self.route_with_hostname().map(|route| route.metadata.seniority());
        (route.is_none(), route, self.id.namespace() != home, self.service.metadata.seniority())
    }

    /// Evaluates it on a Gateway that exists.
    pub fn decide(&self, view: &mut ListenerView, pending: &mut PendingEdits) -> ServiceStatus {
        let mut status = ServiceStatus::accepted(self.service);
        let invalid = self.request.as_ref().and_then(|request| request.as_ref().err());
        let Some(hostname) = self.hostname() else {
            return self.remove(invalid.cloned(), pending);
        };
        let namespace = self.id.namespace();
        let is_routed = self.route_with_hostname().is_some();
        let consent = if is_routed { Options::consent_to_keep } else { Options::consent };
        let mut consent = consent(&view.options, view.gateway, namespace, hostname);
        let adopted = consent == Consent::Withheld
            && view.options.allowed_namespaces.is_none()
            && self.route_with_hostname().is_some_and(predates_consent);
        if adopted {
            consent = Consent::Granted;
            status.events.push(ServiceEvent::Adopted);
        }
        let found = self.route.as_ref();
        let request = self.request.as_ref().and_then(|request| request.as_ref().ok());
        let section = request.and_then(|request| request.section.as_deref());
        let parents = view.attach(namespace, hostname, section, found);
        match (HostnameRequest { view, namespace, hostname, consent, parents: &parents, is_routed })
            .check()
        {
            Ok(warning) => status.events.extend(warning),
            Err(refusal) => {
                return self.remove(
                    Some(ServiceEvent::Refused { hostname: hostname.clone(), refusal }),
                    pending,
                );
            }
        }
        let outranked = view.add_service(&self.id, hostname, &parents).map(|first| {
            let refusal = HostnameRefusal::TakenByService(first);
            ServiceEvent::Refused { hostname: hostname.clone(), refusal }
        });
        // A route that is stored stays, and takes over at once when the first one goes.
        if outranked.is_some() && !is_routed {
            return self.remove(outranked, pending);
        }
        status.events.extend(outranked.clone());
        // A restore may still bring the route of an earlier holder, and the older of two would win.
        let may_be_anothers = !is_routed
            && !parents.is_listener_of(namespace, hostname)
            && !view.options.has_no_rival(namespace, hostname);
        if may_be_anothers && pending.grace.awaits_restore(view.gateway) {
            status.events.push(ServiceEvent::AwaitsRestore(pending.grace.seconds()));
            return status;
        }

        self.set_finalizer(true, pending);
        let Some(request) = request else {
            // A typo is no outage: what is stored stays as it is.
            status.events.extend(invalid.cloned());
            return status;
        };
        let mut grants = self.grants.iter();
        if self.wants_grant {
            let stored = grants.next();
            let grant = pending.grants.grant(&self.service.metadata, stored, &pending.grace);
            pending.ensure(grant, stored);
        }
        let route = pending.routes.route(&self.id, found, request, &parents.parent_refs(), adopted);
        let id = route.id.clone();
        if pending.ensure(route, found) {
            if outranked.is_none() {
                status.set_stored(id, hostname, &parents);
            }
            // Only now, so that a Service which changes its Gateway is never without a route.
            pending
                .edits
                .extend(self.spare_routes.iter().map(|it| pending.routes.discard(&self.id, it)));
        }
        pending.edits.extend(grants.map(|spare| pending.grants.discard(&self.id, spare)));
        status
    }

    /// Evaluates it on a Gateway that does not exist, and may be about to be recreated.
    pub fn without_gateway(&self, pending: &mut PendingEdits) -> ServiceStatus {
        let cause = Some(ServiceEvent::GatewayNotFound);
        let route = self.route_with_hostname().map(|route| route.metadata.id());
        if route.is_some_and(|id| pending.grace.keeps_object(Kind::HTTP_ROUTE, id)) {
            return ServiceStatus::refused(self.service, cause);
        }
        self.remove(cause, pending)
    }

    /// Takes away what it has, and then its finalizer.
    pub fn remove(&self, cause: Option<ServiceEvent>, pending: &mut PendingEdits) -> ServiceStatus {
        let before = pending.edits.len();
        let routes = self.route.iter().chain(&self.spare_routes);
        pending.edits.extend(routes.map(|route| pending.routes.discard(&self.id, route)));
        pending
            .edits
            .extend(self.grants.iter().map(|grant| pending.grants.discard(&self.id, grant)));
        if pending.edits.len() == before {
            self.set_finalizer(false, pending);
        }
        let unclear = flag(&self.service.metadata, "expose").err();
        ServiceStatus::refused(self.service, cause.or(unclear))
    }

    /// With a typo in its annotations, that of the route which it has.
    pub fn hostname(&self) -> Option<&Hostname> {
        self.request
            .as_ref()?
            .as_ref()
            .map_or(self.routed.as_ref(), |request| Some(&request.hostname))
    }

    fn route_with_hostname(&self) -> Option<&Stored> {
        self.route
            .as_ref()
            .filter(|_| self.routed.is_some() && self.routed.as_ref() == self.hostname())
    }

    fn set_finalizer(&self, wanted: bool, pending: &mut PendingEdits) {
        let metadata = &self.service.metadata;
        if has_finalizer(metadata) != wanted {
            let others = metadata
                .finalizers
                .iter()
                .flatten()
                .map(String::as_str)
                .filter(|it| *it != FINALIZER);
            let finalizers: Vec<_> = others.chain(wanted.then_some(FINALIZER)).collect();
            let json = json!({ "metadata": { "finalizers": finalizers } });
            let edit = Edit::new(Kind::SERVICE, self.id.clone(), Some(metadata), json);
            pending.edits.push(edit.on_behalf_of(&self.id));
        }
    }
}

impl PendingEdits<'_> {
    /// Adds `edit` unless it is done in `found`, and tells whether it is.
    fn ensure(&mut self, edit: Edit, found: Option<&Stored>) -> bool {
        let is_done = found.is_some_and(|found| edit.is_done_in(&found.metadata, &found.spec));
        self.edits.extend((!is_done).then_some(edit));
        is_done
    }
}

/// Ours names its Gateway in an annotation, since its parent may be a ListenerSet.
fn hostname_on(route: &Stored, gateway: &ObjectName) -> Option<Hostname> {
    let (metadata, spec) = (&route.metadata, route.typed_spec::<RouteSpec>());
    let parent = || spec.parent_refs().first()?.parent(Kind::GATEWAY, &metadata.namespace);
    metadata.written_for(VIA_ANNOTATION).or_else(parent).filter(|via| via == gateway)?;
    spec.hostnames().next()
}
