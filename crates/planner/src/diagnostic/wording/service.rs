//! The sentence of each Event on a Service.

use super::text::Wording;
use crate::{
    diagnostic::{hostname::HostnameRefusal, service::ServiceEvent},
    k8s::{ALLOWED_NAMESPACES, ObjectName, PREFIX},
};

impl Wording {
    /// Every refusal has the reason `HTTPRouteFailed`, so its sentence starts with a finer one.
    pub(super) fn service_event(self, service: &ObjectName, event: &ServiceEvent) -> String {
        let (id, namespace) = (self.name(service), self.text(service.namespace()));
        match event {
            ServiceEvent::Reconciled { route, hostname, listener } => format!(
                "Service {id} has HTTPRoute {} for {}, on {}.",
                self.name(route),
                self.text(hostname.as_str()),
                self.listener_id(listener)
            ),
            ServiceEvent::RouteDeleted(route) => {
                format!("HTTPRoute {} was deleted.", self.name(route))
            }
            ServiceEvent::WriteFailed { kind, id, cause } => format!(
                "{} {} could not be changed. Fix the cause, and it is tried again: {}",
                kind.name,
                self.name(id),
                self.text(cause)
            ),
            ServiceEvent::InvalidAnnotation { name, bad } => format!(
                "InvalidAnnotation: on Service {id}, httproute.controller/{name} {}",
                self.bad_value(bad)
            ),
            ServiceEvent::UnknownAnnotation(name) => format!(
                "Service {id} has httproute.controller/{}, which is ignored. Correct or remove it; \
                 for paths, headers or filters, write an HTTPRoute.",
                self.text(name)
            ),
            ServiceEvent::GatewayNotFound => format!(
                "GatewayNotFound: Service {id} names a Gateway that does not exist. \
                 Create it, or correct httproute.controller/gateway and gateway-namespace."
            ),
            ServiceEvent::Refused { hostname, refusal } => {
                let (reason, cause) = (refusal.reason(), self.hostname_refusal(refusal, service));
                let hostname = self.text(hostname.as_str());
                let is_second = matches!(refusal, HostnameRefusal::TakenByService(_));
                let lacks = if is_second { "requests" } else { "route" };
                format!("{}: Service {id} gets no {lacks} for {hostname}: {cause}", reason.as_str())
            }
            ServiceEvent::AwaitsRestore(seconds) => format!(
                "Service {id} gets its route once the Gateway is {seconds} s old, since a restore \
                 may still bring the route of an earlier holder."
            ),
            ServiceEvent::Adopted => format!(
                "Service {id} has its route only because that was there first. \
                 List {namespace} and every other tenant in {PREFIX}{ALLOWED_NAMESPACES}."
            ),
            ServiceEvent::Shadowed(holder) => format!(
                "Service {id} keeps its route, but namespace {} has a listener or a Secret for its \
                 hostname, and may get the traffic. Have the hostname removed there.",
                self.text(holder)
            ),
            ServiceEvent::NotAttached(listener) => format!(
                "the route of Service {id} names listener {}, which does not take it. It needs one \
                 for its hostname, such as a Certificate's, that allows the Gateway's namespace.",
                self.text(listener)
            ),
        }
    }
}
