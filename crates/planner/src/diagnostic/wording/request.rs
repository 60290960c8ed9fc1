//! The sentence of each Event on a route or a Service that asks for Certificates.

use super::text::Wording;
use crate::{
    config::COMMON_NAME,
    diagnostic::request::RequestEvent,
    k8s::{ALLOWED_ISSUERS, GATEWAY_NAME, Hostname, Kind, ListenerId, ObjectName, PREFIX},
};

impl Wording {
    pub(super) fn request_event(self, kind: Kind, id: &ObjectName, event: &RequestEvent) -> String {
        let host = |hostname: &Hostname| self.text(hostname.as_str());
        let predicate = match event {
            RequestEvent::Written { hostname, certificate } => format!(
                "has Certificate {} for {}. Its condition Served says when HTTPS works.",
                self.name(certificate),
                host(hostname)
            ),
            RequestEvent::TakenOver { hostname, certificate } => format!(
                "has Certificate {} for {}, taken over from its Ingress. It stays when the Ingress is deleted, and no longer changes with it.",
                self.name(certificate),
                host(hostname)
            ),
            RequestEvent::NotTakenOver { hostname, certificate, cause } => format!(
                "gets a new Certificate for {}, and not {} of its Ingress: {cause}",
                host(hostname),
                self.name(certificate),
                cause = cause.as_ref().map_or_else(|| "that has a subject or a name that no listener can be checked for.".into(), |(name, refusal)| format!("that also has {}, and {}", host(name), self.refusal(refusal, id)))
            ),
            RequestEvent::CoveredByListener { hostname, listener } => format!(
                "needs no Certificate for {}: {} covers it.",
                host(hostname),
                self.listener_id(listener)
            ),
            RequestEvent::CoveredByCertificate { hostname, certificate } => format!(
                "needs no Certificate for {}: Certificate {} covers it.",
                host(hostname),
                self.name(certificate)
            ),
            RequestEvent::CoveredElsewhere { hostname, certificate } => format!(
                "gets no Certificate for {}, since Certificate {} covers it. Add the Gateway to that \
                 Certificate's {PREFIX}{GATEWAY_NAME}.",
                host(hostname),
                self.name(certificate)
            ),
            RequestEvent::IssuerNotAllowed(issuer) => format!(
                "may not use {}. Name another issuer, or have this one added to the Gateway's \
                 {PREFIX}{ALLOWED_ISSUERS}.",
                self.text(issuer)
            ),
            RequestEvent::InvalidAnnotation { name, bad } => format!(
                "gains and changes no Certificate while cert-manager.io/{name} {}",
                self.bad_value(bad)
            ),
            RequestEvent::IgnoredAnnotation(name) if name == COMMON_NAME => format!(
                "has cert-manager.io/{COMMON_NAME}, which is ignored. Set it to one of its hostnames, of at most 64 characters."
            ),
            RequestEvent::IgnoredAnnotation(name) => format!(
                "has cert-manager.io/{}, which is not passed on. Remove it, or write the Certificate yourself.",
                self.text(name)
            ),
            RequestEvent::NoHostnames => {
                "names an issuer and no hostname. List the DNS names in spec.hostnames.".into()
            }
            RequestEvent::GatewayNotFound => {
                "gets no new Certificate while the Gateway does not exist. Create it, or name another."
                    .into()
            }
            RequestEvent::Refused { hostname, refusal } => {
                format!("gets no Certificate for {}: {}", host(hostname), self.refusal(refusal, id))
            }
            RequestEvent::FollowsAnother { hostname, kind, id } => format!(
                "shares the Certificate for {} with {} {}, and that one's cert-manager.io annotations \
                 count. Give both the same.",
                host(hostname),
                kind.name,
                self.name(id)
            ),
            RequestEvent::NotAttached { hostname, listener } => format!(
                "gets no HTTPS for {} yet. Add {} to its parentRefs.",
                host(hostname),
                self.parent_ref(listener)
            ),
            RequestEvent::WriteFailed { certificate, cause } => format!(
                "needs Certificate {}, which could not be written. Fix the cause, and it is tried again: {}",
                self.name(certificate),
                self.text(cause)
            ),
        };
        format!("{} {} {predicate}", kind.name, self.name(id))
    }

    /// In YAML. Our ListenerSet is beside the route, and has no other listener.
    fn parent_ref(self, ListenerId { kind, parent, name }: &ListenerId) -> String {
        let (namespace, parent) = (self.text(parent.namespace()), self.text(parent.name()));
        if *kind == Kind::LISTENER_SET {
            format!("{{kind: ListenerSet, name: {parent}}}")
        } else {
            format!("{{namespace: {namespace}, name: {parent}, sectionName: {}}}", self.text(name))
        }
    }
}
