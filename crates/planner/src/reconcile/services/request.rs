//! What a Service's annotations ask for. They are httproute-controller's.

use crate::{
    config::value,
    diagnostic::ServiceEvent,
    k8s::{BadValue, Hostname, Metadata, ObjectName, Service, cut, is_subdomain},
};

pub(crate) const PREFIX: &str = "httproute.controller/";
const ANNOTATIONS: [&str; 7] = [
    "expose",
    "gateway",
    "gateway-namespace",
    "hostname",
    "port",
    "section-name",
    "skip-reference-grant",
];
/// Each is an Event, and a Service has room for thousands.
const MAX_UNKNOWN: usize = 16;
pub(super) const FINALIZER: &str = "httproute.controller/httproute-finalizer";

/// What a Service gets where its annotations are silent.
#[derive(Clone, Debug)]
pub struct Defaults {
    /// The Gateway.
    pub gateway: ObjectName,
    /// The listener, if none serves the hostname.
    pub section: String,
}

/// The route that a Service asks for.
pub(super) struct RouteRequest {
    pub hostname: Hostname,
    pub section: Option<String>,
    pub port: u16,
}

impl Defaults {
    /// The hostname that a Service asks for, if that can be read.
    pub(in crate::reconcile) fn hostname_of(service: &Metadata) -> Option<Hostname> {
        annotation(service, "hostname")?.parse().ok()
    }

    /// The Gateway whose worker looks after a Service. `None` if it never was any of our business.
    pub(in crate::reconcile) fn gateway_of(&self, service: &Metadata) -> Option<ObjectName> {
        let name = annotation(service, "gateway").unwrap_or(self.gateway.name());
        let namespace =
            annotation(service, "gateway-namespace").unwrap_or(self.gateway.namespace());
        let (namespace, name) = name.split_once('/').unwrap_or((namespace, name));
        let [namespace, name] = [namespace, name].map(|it| cut(it.trim()).to_ascii_lowercase());
        // An unknown annotation may be a mistyped `expose`.
        let has_unknown = unknown_annotations(service).next().is_some();
        (annotation(service, "expose").is_some() || has_finalizer(service) || has_unknown)
            .then(|| ObjectName::new(&namespace, &name))
    }
}

impl RouteRequest {
    pub fn of(service: &Service) -> Result<Self, ServiceEvent> {
        let stated = |name| annotation(&service.metadata, name);
        let invalid = |name, expected| {
            let bad = BadValue::new(stated(name).unwrap_or_default(), expected);
            ServiceEvent::InvalidAnnotation { name, bad }
        };
        flag(&service.metadata, "skip-reference-grant")?;

        let hostname = Defaults::hostname_of(&service.metadata);
        let hostname =
            hostname.ok_or_else(|| invalid("hostname", "one DNS name, such as app.example.com"))?;
        let section = stated("section-name").map(str::to_ascii_lowercase);
        if section.as_deref().is_some_and(|name| !is_subdomain(name)) {
            return Err(invalid("section-name", "the name of a listener"));
        }
        let port = match stated("port") {
            None => service.ports().first().map(|first| first.port),
            Some(text) => (service.ports().iter())
                .find(|port| {
                    port.name.as_deref().is_some_and(|name| name.eq_ignore_ascii_case(text))
                })
                .map(|named| named.port)
                .or_else(|| text.parse().ok().filter(|&port| port > 0 && service.has_port(port))),
        };
        let port = port
            .ok_or_else(|| invalid("port", "the number or name of one of the Service's ports"))?;
        Ok(Self { hostname, section, port })
    }
}

/// `false` if it is left out.
pub(super) fn flag(service: &Metadata, name: &'static str) -> Result<bool, ServiceEvent> {
    annotation(service, name).map_or(Ok(false), |text| {
        value::boolean(&text.into()).map_err(|bad| ServiceEvent::InvalidAnnotation { name, bad })
    })
}

pub(super) fn unknown_annotations(service: &Metadata) -> impl Iterator<Item = ServiceEvent> {
    let names = service.annotations.behind(PREFIX).map(|(name, _)| name);
    let unknown = names.filter(|name| !ANNOTATIONS.contains(name)).take(MAX_UNKNOWN);
    unknown.map(|name| ServiceEvent::UnknownAnnotation(name.into()))
}

pub(super) fn has_finalizer(service: &Metadata) -> bool {
    service.finalizers.iter().flatten().any(|finalizer| finalizer == FINALIZER)
}

/// An empty one counts as left out.
fn annotation<'a>(service: &'a Metadata, name: &str) -> Option<&'a str> {
    let text = service.annotations.get(&format!("{PREFIX}{name}"))?.trim();
    (!text.is_empty()).then_some(text)
}
