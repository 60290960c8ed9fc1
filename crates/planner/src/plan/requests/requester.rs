//! A route or a Service that names an issuer.

use crate::{
    config::{CertificateTemplate, Options, TemplateError},
    diagnostic::{Finding, RequestEvent},
    k8s::{Hostname, Kind, Metadata, Route},
};

/// Each is an Event, and an object has room for thousands.
const MAX_IGNORED: usize = 16;

pub(crate) struct Requester<'a> {
    pub metadata: &'a Metadata,
    /// `None` for a Service, whose route follows its hostname.
    pub route: Option<&'a Route>,
    pub hostnames: Vec<Hostname>,
    template: Result<CertificateTemplate, TemplateError>,
}

impl<'a> Requester<'a> {
    /// cert-manager copies an issuer's annotations to the route of a challenge, which asks for nothing.
    pub fn of_route(route: &'a Route) -> Option<Self> {
        let hostnames = route.spec.hostnames().collect();
        Self::new(&route.metadata, Some(route), hostnames).filter(|_| !route.is_acme_challenge())
    }

    pub fn of_service(service: &'a Metadata, hostname: &Hostname) -> Option<Self> {
        Self::new(service, None, vec![hostname.clone()])
    }

    fn new(
        metadata: &'a Metadata,
        route: Option<&'a Route>,
        hostnames: Vec<Hostname>,
    ) -> Option<Self> {
        let template = CertificateTemplate::read(&metadata.annotations, &hostnames)?;
        (!metadata.is_terminating()).then_some(Self { metadata, route, hostnames, template })
    }

    pub fn kind(&self) -> Kind {
        self.route.map_or(Kind::SERVICE, |route| route.kind)
    }

    pub fn namespace(&self) -> &'a str {
        &self.metadata.namespace
    }

    /// What it asks for, if that can be read and `options` allow its issuer.
    pub fn template(&self, options: &Options) -> Result<&CertificateTemplate, RequestEvent> {
        match &self.template {
            Ok(template) if options.allowed_issuers.allows(&template.issuer) => Ok(template),
            Ok(template) => Err(RequestEvent::IssuerNotAllowed(template.issuer.to_string())),
            Err((name, bad)) => Err(RequestEvent::InvalidAnnotation { name, bad: bad.clone() }),
        }
    }

    /// What it is told whichever hostnames it gets.
    pub fn warnings(&self) -> Vec<RequestEvent> {
        let ignored = CertificateTemplate::ignored(&self.metadata.annotations, &self.hostnames)
            .take(MAX_IGNORED);
        let ignored = ignored.map(|name| RequestEvent::IgnoredAnnotation(name.into()));
        ignored.chain(self.hostnames.is_empty().then_some(RequestEvent::NoHostnames)).collect()
    }

    pub fn finding(&self, event: RequestEvent) -> Finding {
        Finding::Request { kind: self.kind(), id: self.metadata.id(), event: event.into() }
    }
}
