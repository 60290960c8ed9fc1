//! The outcome of one pass for one Service.

use super::{listeners::RouteParents, request::unknown_annotations};
use crate::{
    diagnostic::{Reason, ServiceEvent},
    k8s::{Hostname, ObjectName, Service},
};

pub(super) struct ServiceStatus {
    pub uid: String,
    /// It is to have a route, whether or not it has one yet.
    pub is_accepted: bool,
    pub events: Vec<ServiceEvent>,
}

impl ServiceStatus {
    pub fn accepted(service: &Service) -> Self {
        let uid = service.metadata.uid.clone().unwrap_or_default();
        Self { uid, is_accepted: true, events: unknown_annotations(&service.metadata).collect() }
    }

    pub fn refused(service: &Service, cause: Option<ServiceEvent>) -> Self {
        let mut status = Self { is_accepted: false, ..Self::accepted(service) };
        status.events.extend(cause);
        status
    }

    /// Notes that the stored `route` has `parents`. With two parents, it is still moving.
    pub fn set_stored(&mut self, route: ObjectName, hostname: &Hostname, parents: &RouteParents) {
        let [only] = parents.listeners.as_slice() else { return };
        if !parents.is_attached {
            self.events.push(ServiceEvent::NotAttached(only.name.clone()));
        }
        let (hostname, listener) = (hostname.clone(), Box::new(only.clone()));
        self.events.insert(0, ServiceEvent::Reconciled { route, hostname, listener });
    }

    pub fn has(&self, reason: Reason) -> bool {
        self.events.iter().any(|event| event.reason() == reason)
    }
}
