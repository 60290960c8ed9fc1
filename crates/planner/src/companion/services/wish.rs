//! What a Service's annotations ask for. They are httproute-controller's.

use crate::{
    hostname::Hostname,
    metadata::Metadata,
    name::{ObjectName, cut, is_subdomain},
    options::{BadValue, boolean},
    service::Service,
};

pub(super) const PREFIX: &str = "httproute.controller/";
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
pub(super) struct Wish {
    pub hostname: Hostname,
    pub section: Option<String>,
    pub port: u16,
}

/// An annotation, by the name behind the prefix, and what is wrong with it.
pub(super) type Typo = (&'static str, BadValue);

impl Defaults {
    /// The Gateway whose worker looks after a Service. `None` if it never was any of our business.
    pub(in crate::companion) fn gateway_of(&self, service: &Metadata) -> Option<ObjectName> {
        let name = annotation(service, "gateway").unwrap_or(self.gateway.name());
        let namespace =
            annotation(service, "gateway-namespace").unwrap_or(self.gateway.namespace());
        let (namespace, name) = name.split_once('/').unwrap_or((namespace, name));
        let [namespace, name] = [namespace, name].map(|it| cut(it.trim()).to_ascii_lowercase());
        (annotation(service, "expose").is_some() || has_finalizer(service))
            .then(|| ObjectName::new(&namespace, &name))
    }
}

impl Wish {
    pub fn of(service: &Service) -> Result<Self, Typo> {
        let stated = |name| annotation(&service.metadata, name);
        let typo =
            |name, expected| (name, BadValue::new(stated(name).unwrap_or_default(), expected));
        flag(&service.metadata, "skip-reference-grant")?;

        let hostname = stated("hostname").and_then(|text| text.parse().ok());
        let hostname =
            hostname.ok_or_else(|| typo("hostname", "one DNS name, such as app.example.com"))?;
        let section = stated("section-name").map(str::to_ascii_lowercase);
        if section.as_deref().is_some_and(|name| !is_subdomain(name)) {
            return Err(typo("section-name", "the name of a listener"));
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
        let port =
            port.ok_or_else(|| typo("port", "the number or name of one of the Service's ports"))?;
        Ok(Self { hostname, section, port })
    }
}

/// `false` if it is left out.
pub(super) fn flag(service: &Metadata, name: &'static str) -> Result<bool, Typo> {
    annotation(service, name)
        .map_or(Ok(false), |text| boolean(&text.into()).map_err(|bad| (name, bad)))
}

pub(super) fn has_finalizer(service: &Metadata) -> bool {
    service.finalizers.iter().flatten().any(|finalizer| finalizer == FINALIZER)
}

/// An empty one counts as left out.
fn annotation<'a>(service: &'a Metadata, name: &str) -> Option<&'a str> {
    let text = service.annotations.get(&format!("{PREFIX}{name}"))?.trim();
    (!text.is_empty()).then_some(text)
}
