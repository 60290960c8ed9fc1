//! The sentence of each Event on a Service.

use super::text::Wording;
use crate::{
    diagnostic::{
        reason::Reason,
        service::{ServiceEvent, ServiceRefusal},
    },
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
            ServiceEvent::GatewayNotFound => format!(
                "GatewayNotFound: Service {id} names a Gateway that does not exist. \
                 Create it, or correct httproute.controller/gateway and gateway-namespace."
            ),
            ServiceEvent::Refused { hostname, refusal } => {
                let (reason, cause) = self.service_refusal(refusal, &namespace);
                let hostname = self.text(hostname.as_str());
                format!("{}: Service {id} gets no route for {hostname}: {cause}", reason.as_str())
            }
            ServiceEvent::AwaitsRestore(seconds) => format!(
                "Service {id} gets its route once the Gateway is {seconds} s old, since a restore \
                 may still bring the route of an earlier holder."
            ),
            ServiceEvent::Adopted => format!(
                "Service {id} has its route only because that was there first. \
                 List {namespace} and every other tenant in {PREFIX}{ALLOWED_NAMESPACES}."
            ),
            ServiceEvent::Shadowed(owner) => format!(
                "Service {id} keeps its route, but namespace {} has a listener or a Secret for its \
                 hostname, and may get the traffic. Have the hostname removed there.",
                self.text(owner)
            ),
            ServiceEvent::NotAttached(listener) => format!(
                "the route of Service {id} names listener {}, which does not take it. It needs one \
                 for its hostname, such as a Certificate's, that allows the Gateway's namespace.",
                self.text(listener)
            ),
        }
    }

    fn service_refusal(self, refusal: &ServiceRefusal, namespace: &str) -> (Reason, String) {
        let add =
            format!("Add {namespace}=<hostname> to the Gateway's {PREFIX}{ALLOWED_NAMESPACES}.");
        match refusal {
            ServiceRefusal::NamespaceNotAllowed => {
                (Reason::NamespaceNotAllowed, format!("its namespace is not allowed. {add}"))
            }
            ServiceRefusal::HostnameNotAllowed => {
                (Reason::HostnameNotAllowed, format!("no entry covers it. {add}"))
            }
            ServiceRefusal::UnderWildcard(wildcard) => (
                Reason::HostnameNotAllowed,
                format!("{} is someone else's. {add}", self.text(wildcard)),
            ),
            ServiceRefusal::Taken(owner) => (
                Reason::HostnameTaken,
                format!(
                    "namespace {} serves or routes it. Use another hostname, or have it removed there.",
                    self.text(owner)
                ),
            ),
        }
    }
}
