//! The sentence of each failed check.

use super::text::{Wording, plural};
use crate::{
    diagnostic::check::{CheckFailure, DetachedRoute, Missing, ParentMismatch},
    k8s::{Hostname, Kind, ListenerId, NotAttached, ObjectName, RouteId, annotation::HTTPS_ONLY},
};

const MAX_NAMED_GATEWAYS: usize = 5;

impl Wording {
    #[expect(clippy::too_many_lines, reason = "one arm for each failure")]
    pub(super) fn check_failure(self, failure: &CheckFailure) -> String {
        let missing = |kind: &str, name: &str, field: &str| {
            format!("there is no {kind} {}. Create it, or correct {field}.", self.text(name))
        };
        match failure {
            CheckFailure::GatewayNotFound(id) => missing("Gateway", id.as_str(), "the parentRef"),
            CheckFailure::SetNotFound(id) => missing("ListenerSet", id.as_str(), "the parentRef"),
            CheckFailure::NoMatchingListener(mismatch) => self.parent_mismatch(mismatch),
            CheckFailure::RedirectLoop { listener, http } => format!(
                "the route redirects to HTTPS, and attaches to HTTPS {}. {}.",
                self.listener_id(listener),
                self.attach_to_http(http.as_deref())
            ),
            CheckFailure::PlainText { listener, port, redirect } => {
                self.plain_text(listener, *port, redirect.as_deref())
            }
            CheckFailure::PlainTextListener(listener) => format!(
                "listener {} serves plain HTTP, and the Gateway has {HTTPS_ONLY}. Remove it: the Gateway's own listeners take redirects and challenges.",
                self.text(listener)
            ),
            CheckFailure::SecretAsAnnotation(name) => self.secret_as_annotation(name),
            CheckFailure::RouteShadowed { hostname, listener } => format!(
                "requests for {} go to {}, which does not take the route. Attach it there too, if that has the same guards.",
                self.text(hostname.as_str()),
                self.listener_id(listener)
            ),
            CheckFailure::ChallengeUnreachable { gateway, namespace, http } => {
                self.challenge(gateway, namespace, http.as_deref())
            }
            CheckFailure::BackendNotGranted { kind, service, namespace } => self.not_granted(*kind, service, namespace),
            CheckFailure::HostnameRefused(refused) => format!(
                "{} is not for namespace {} on Gateway {}: {}",
                self.text(refused.hostname.as_str()),
                self.text(refused.object.namespace()),
                self.name(&refused.gateway),
                self.hostname_refusal(&refused.refusal, &refused.object)
            ),
            CheckFailure::NoHostname { gateway, .. } => format!(
                "on Gateway {}, a route or listener with no valid hostname would get those of other \
                 namespaces too. List the hostnames of your namespace.",
                self.name(gateway)
            ),
            CheckFailure::PortTaken { listener, other, .. } => format!(
                "listener {} has the port of {}, with a protocol that cannot share it. Use another port.",
                self.text(listener),
                self.listener_id(other)
            ),
            CheckFailure::HostnameUnchecked { hostname, kind, error } => format!(
                "{} could not be listed, so it is not known who may have {}. \
                 Fix the cause and write again: {}",
                plural(*kind),
                self.text(hostname),
                self.lookup(error)
            ),
            CheckFailure::SetNotAllowed { gateway, namespace } => format!(
                "Gateway {} takes no ListenerSet from this namespace. Admit {} in its spec.allowedListeners.",
                self.name(gateway),
                self.text(namespace)
            ),
            CheckFailure::BackendNotFound(id) => missing("Service", id.as_str(), "the backendRef"),
            CheckFailure::BackendPortNotFound { service, port } => format!(
                "Service {} has no port {port}. Use one of its spec.ports[].port.",
                self.name(service)
            ),
            CheckFailure::GatewaysExist { class, gateways } => format!(
                "GatewayClass {} is used by {}. Delete those Gateways first, or change their class.",
                self.text(class),
                self.text(&first_few(gateways))
            ),
            CheckFailure::PurposeNotAllowed => {
                "the extension envoy-gateway is only for Shoots whose spec.purpose is evaluation. \
                 Change the purpose, or disable the extension."
                    .into()
            }
            CheckFailure::SelectorsUnsupported => {
                "allowedRoutes lists namespaces, which needs a Selector, so Same is used. \
                 On this implementation, set it to All or Same."
                    .into()
            }
            CheckFailure::UnsupportedField(field) => {
                format!("BIG-IP Next does not support spec.{field}. Remove it.")
            }
            CheckFailure::UnsupportedListenerField { listener, field } => format!(
                "listener {} has {field}, which BIG-IP Next does not support. Remove that.",
                self.text(listener)
            ),
            CheckFailure::UnsupportedProtocol { listener, protocol } => format!(
                "listener {} has protocol {}. On BIG-IP Next, use TCP, UDP, HTTP or HTTPS.",
                self.text(listener),
                self.text(protocol)
            ),
            CheckFailure::InvalidRouteKinds(listener) => format!(
                "listener {} allows a kind of route that BIG-IP Next lacks. \
                 Use HTTPRoute, GRPCRoute, or L4Route with the group gateway.k8s.f5net.com.",
                self.text(listener)
            ),
            CheckFailure::RecreateRequired => {
                "BIG-IP Next cannot turn a dynamic address static. Delete the Gateway and create it again."
                    .into()
            }
            CheckFailure::ParametersNotFound(name) => {
                missing("F5BnkGateway", name, "spec.infrastructure.parametersRef")
            }
            CheckFailure::AddressNotUsable { address, parameters } => format!(
                "{} is in no range of F5BnkGateway {}. Use an address from its defaultListenerNetworks.",
                self.text(address),
                self.name(parameters)
            ),
            CheckFailure::TunnelNotFound(None) => {
                "the Gateway has no cfgate.io/tunnel-ref. Name a CloudflareTunnel there.".into()
            }
            CheckFailure::TunnelNotFound(Some(id)) => {
                missing("CloudflareTunnel", id.as_str(), "cfgate.io/tunnel-ref")
            }
            CheckFailure::AccessPolicyNotFound(id) => {
                missing("CloudflareAccessPolicy", id.as_str(), "cfgate.io/access-policy")
            }
            CheckFailure::InvalidRouteAnnotation { name, bad } => {
                format!("cfgate.io/{name} {}", self.bad_value(bad))
            }
        }
    }

    pub(super) fn detached(
        self,
        DetachedRoute { route, hostname, missing }: &DetachedRoute,
    ) -> String {
        format!(
            "this write leaves {} with no {} for {}",
            self.route(route),
            match missing {
                Missing::Listener => "listener",
                Missing::HttpsListener => "HTTPS listener",
                Missing::Certificate => "certificate of its own",
            },
            self.text(hostname.as_ref().map_or("any hostname", Hostname::as_str))
        )
    }

    fn not_granted(self, route: Kind, service: &ObjectName, namespace: &str) -> String {
        format!(
            "the route may not use Service {}. Create a ReferenceGrant in {} from {} in {}.",
            self.name(service),
            self.text(service.namespace()),
            plural(route),
            self.text(namespace)
        )
    }

    fn plain_text(self, listener: &ListenerId, port: u16, redirect: Option<&RouteId>) -> String {
        let listener = self.listener_id(listener);
        match redirect {
            Some(redirect) => format!(
                "the route is served in plain text on {listener}, in place of the redirect of {}. Add port: {port} to its parentRef.",
                self.route(redirect)
            ),
            None => format!(
                "the route would be served in plain text on {listener}, and the Gateway has {HTTPS_ONLY}. Name only HTTPS listeners, as with port: {port}."
            ),
        }
    }

    fn attach_to_http(self, http: Option<&str>) -> String {
        match http {
            Some(name) => format!("Give its parentRef sectionName: {}", self.text(name)),
            None => "Give its parentRef the sectionName of an HTTP listener".into(),
        }
    }

    fn challenge(self, gateway: &ObjectName, namespace: &str, http: Option<&str>) -> String {
        let (gateway, namespace) = (self.name(gateway), self.text(namespace));
        match http {
            Some(name) => format!(
                "the ACME challenge names no HTTP listener of Gateway {gateway} that admits it. \
                 In the issuer's solver, name that Gateway with sectionName: {}.",
                self.text(name)
            ),
            None => format!(
                "no HTTP listener of Gateway {gateway} admits the ACME challenge from {namespace}. \
                 Admit {namespace} in the allowedRoutes of one, or use DNS-01."
            ),
        }
    }

    fn parent_mismatch(self, mismatch: &ParentMismatch) -> String {
        let wanted = match (&mismatch.section_name, mismatch.port) {
            (Some(name), _) => format!(" named {}", self.text(name)),
            (None, Some(port)) => format!(" on port {port}"),
            (None, None) => String::new(),
        };
        let cause = match mismatch.cause {
            NotAttached::OtherParent | NotAttached::OtherSection
                if mismatch.kind == Kind::GATEWAY =>
            {
                "exists"
            }
            NotAttached::OtherParent | NotAttached::OtherSection => "has joined its Gateway",
            NotAttached::OtherHostnames => "has its hostnames",
            NotAttached::KindNotAllowed
            | NotAttached::NamespaceNotAllowed
            | NotAttached::LabelsUnknown => "allows this route",
        };
        let fix = match &mismatch.alternative {
            Some(listener) => format!("Attach it to {}", self.listener_id(listener)),
            None => format!(
                "Add one for its hostnames that allows namespace {}",
                self.text(&mismatch.namespace)
            ),
        };
        let (kind, parent) = (mismatch.kind.name, self.name(&mismatch.parent));
        format!("in {kind} {parent}, no listener{wanted} {cause}. {fix}.")
    }
}

fn first_few(gateways: &[ObjectName]) -> String {
    let named: Vec<_> = gateways.iter().take(MAX_NAMED_GATEWAYS).map(ObjectName::as_str).collect();
    match gateways.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
