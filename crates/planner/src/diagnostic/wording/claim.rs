//! The words for a Certificate and its claims.

use super::text::Wording;
use crate::{
    diagnostic::claim::{CertificateError, ClaimWarning, Detachment, Guard, LostGuard, Refusal},
    k8s::{
        ALLOWED_NAMESPACES, ALLOWED_ROUTES, DETACH_ROUTES, GATEWAY_NAME, HostnameFault,
        IGNORE_LISTENERS, Kind, LAYOUT, MAX_DNS_NAMES, MAX_LISTENERS, MAX_SECRETS, NotAttached,
        ObjectName, PREFIX, RouteId, SHARED_NAME, TLS_OPTIONS,
    },
};

pub(super) const EXCLUDED: &str = "an entry with ! excludes it, or a name below it. Use another hostname, or ask the Gateway's owner.";
const TLS_ENDS_AT_EDGE: &str = "TLS ends before it reaches this Gateway.";

impl Wording {
    pub(super) fn certificate_error(self, error: &CertificateError) -> String {
        match error {
            CertificateError::UnreadableSpec => "cannot be read. Make spec.secretName a string \
                                     and spec.dnsNames a list of strings."
                .into(),
            CertificateError::BadName => {
                "has no valid namespace and name. Use a-z, 0-9 and dashes.".into()
            }
            CertificateError::BadSecretName(name) => format!(
                "has the secretName {}, which no Secret can have. \
                 Use up to 253 of a-z, 0-9, dashes and dots.",
                self.quoted(name)
            ),
            CertificateError::NoDnsNames => {
                "has no spec.dnsNames. List its hostnames there; commonName is not read.".into()
            }
            CertificateError::NoHostnames => {
                "names a Secret and no hostname. List the DNS names in spec.hostnames.".into()
            }
            CertificateError::TooManyNames(count) => format!(
                "gains and changes no listener while it has {count} dnsNames. \
                 Split it into Certificates of at most {MAX_DNS_NAMES}."
            ),
            CertificateError::BadHostname(text, fault) => {
                format!("gets no listener for {}: {}", self.quoted(text), hostname_fault(*fault))
            }
            CertificateError::BadRoutes(bad) => format!(
                "gains and changes no listener while {PREFIX}{ALLOWED_ROUTES} {}",
                self.bad_value(bad)
            ),
            CertificateError::BadLayout(bad) => format!(
                "gains and changes no listener while {PREFIX}{LAYOUT} {}",
                self.bad_value(bad)
            ),
            CertificateError::BadDetachRoutes(bad) => {
                format!("detaches no route while {PREFIX}{DETACH_ROUTES} {}", self.bad_value(bad))
            }
            CertificateError::UnknownAnnotation(annotation) => format!(
                "has {PREFIX}{}, which is ignored on a Certificate. Correct or remove it.",
                self.text(annotation)
            ),
            CertificateError::GatewayNotFound => format!(
                "names a Gateway that does not exist. Create it, or correct {PREFIX}{GATEWAY_NAME}."
            ),
            CertificateError::NotSelected(selector) => format!(
                "is left out by the policy's certificateSelector. Give it labels that match {}.",
                self.quoted(selector)
            ),
            CertificateError::IpAddressesIgnored => {
                "has ipAddresses, which only a listener with no hostname can serve. \
                 Give its Secret to a manual one, or use the layout shared."
                    .into()
            }
        }
    }

    pub(super) fn not_selected(self, selector: &str, namespace: &str) -> String {
        format!(
            "allowedNamespaceSelector is {}. Have Namespace {namespace} labelled to match.",
            self.quoted(selector)
        )
    }

    #[expect(clippy::too_many_lines, reason = "one arm for each refusal")]
    pub(super) fn refusal(self, refusal: &Refusal, certificate: &ObjectName) -> String {
        let namespace = self.text(certificate.namespace());
        let taken_by =
            |holder: String| format!("{holder} has it. Remove the name from one of the two.");
        let names =
            if RouteId::of_claimant(certificate).is_some() { "hostnames" } else { "dnsNames" };
        match refusal {
            Refusal::NamespaceNotAllowed => format!(
                "its namespace is not allowed. Add {namespace}=<hostname> to the Gateway's {PREFIX}{ALLOWED_NAMESPACES}."
            ),
            Refusal::NamespaceNotSelected(selector) => self.not_selected(selector, &namespace),
            Refusal::HostnameNotAllowed => format!(
                "no entry covers it. Add {namespace}=<hostname> to the Gateway's {PREFIX}{ALLOWED_NAMESPACES}."
            ),
            Refusal::Excluded => EXCLUDED.into(),
            Refusal::UnderWildcard(wildcard) => format!(
                "{} is someone else's. Add {namespace}=<hostname> to the Gateway's {PREFIX}{ALLOWED_NAMESPACES}.",
                self.text(wildcard)
            ),
            Refusal::TakenByListener(listener) => format!(
                "manual listener {} has it. Remove this name from {names}, or that listener once no route or policy names it.",
                self.text(listener)
            ),
            Refusal::TakenByCertificate(winner) if RouteId::of_claimant(certificate).is_some() && winner.namespace() == certificate.namespace() => format!(
                "{} has it with another Secret. Delete that claim, or the issuer's annotation that it comes from, to change to this one.",
                self.claimant(winner)
            ),
            Refusal::TakenByCertificate(winner) => taken_by(self.claimant(winner)),
            Refusal::PortConflict { listener, port } => format!(
                "manual listener {} takes port {port} without TLS. Move it, or set {PREFIX}port.",
                self.text(listener)
            ),
            Refusal::SecretTaken(holder) => self.secret_taken(holder),
            Refusal::NotIssued => {
                "it is not Ready. Once it is, the companion or any write of the Gateway adds it."
                    .into()
            }
            Refusal::GatewayFull => {
                format!(
                    "the Gateway has its {MAX_LISTENERS} listeners. Use a wildcard, or ListenerSets: set allowedListeners, and attachRoutes or the layout listener-set."
                )
            }
            Refusal::NamespaceFull { limit } => namespace_full(*limit),
            Refusal::TakenBySet(set) | Refusal::ServedInSet(set) => taken_by(format!("ListenerSet {}", self.name(set))),
            Refusal::SetsNotAllowed => format!(
                "the Gateway takes no ListenerSet from its namespace. Admit {namespace} in its spec.allowedListeners."
            ),
            Refusal::CatchAll { listener, port } => format!(
                "manual listener {} takes every hostname on port {port}. Use another layout, or set {PREFIX}port.",
                self.text(listener)
            ),
            Refusal::SecretLimit(MAX_SECRETS) => format!(
                "{SHARED_NAME} has its {MAX_SECRETS} Secrets. Put more names in fewer Certificates, or use another Gateway."
            ),
            Refusal::SecretLimit(limit) => {
                format!("{SHARED_NAME} is full, since {}", secret_limit(*limit))
            }
            Refusal::OverlapsTls(listener) => format!("it would overlap {}", self.tls_overlap(listener)),
            Refusal::SecretHasRefusedName { hostname, is_shared: true, .. } => format!(
                "{SHARED_NAME} takes a Secret whole or not at all, and {} is refused. Fix or remove that name.",
                self.text(hostname.as_str())
            ),
            Refusal::SecretHasRefusedName { hostname, .. } => format!(
                "the data plane serves every name in a Secret, and {} is refused. Remove that name from dnsNames.",
                self.text(hostname.as_str())
            ),
            Refusal::WouldShadow { hostname, certificate } => format!(
                "its listener would take {} from {}. Give that name its own listener first, or remove it.",
                self.text(hostname.as_str()),
                self.claimant(certificate)
            ),
            Refusal::TakenByRoute { route, hostname } => format!(
                "{} serves {}. Use another hostname, or have it removed there.",
                self.route(route),
                self.text(hostname.as_str())
            ),
            Refusal::RouteWouldDetach(detachment) => self.detachment(detachment),
            Refusal::PolicyWouldDetach(lost) => self.lost_guard(lost),
            Refusal::PoliciesUnknown(kind) => format!(
                "a {kind} may guard it, and those could not be listed. A later write of the Gateway tries again."
            ),
            Refusal::AwaitsGrant(secret) => format!(
                "the Gateway may not read Secret {} yet. Run the companion, or create a ReferenceGrant.",
                self.name(secret)
            ),
            Refusal::RouteNotCovered { route, hostname } => format!(
                "{} serves {}, and a certificate's * covers one label. Add that name to {names}.",
                self.route(route),
                self.text(hostname.as_str())
            ),
            Refusal::AwaitsRoute(route) => format!(
                "{} must name the new listener first. The companion has that added; if not, see the Events of the route or its Service.",
                self.route(route)
            ),
            Refusal::RoutesUnknown => {
                "it may affect a route, and routes could not be listed. A later write of the Gateway tries again.".into()
            }
            Refusal::InGracePeriod(secret) => format!(
                "Secret {} keeps it for a grace period. The companion tries again once that is over.",
                self.name(secret)
            ),
            Refusal::Reserved(secret) => format!(
                "Secret {} keeps it for a Certificate that is to replace it. Remove the name from one of the two.",
                self.name(secret)
            ),
            Refusal::PortFull { port, limit } => format!(
                "the data plane serves {limit} Secrets on port {port}. Put more names in fewer Certificates, or use another Gateway."
            ),
            Refusal::CertificatesElsewhere(annotation) => format!(
                "beside {annotation}, a listener with a Secret breaks the whole Gateway. Add the name to that map, or use another Gateway."
            ),
            Refusal::TakenByGateway(gateway) => format!(
                "Gateway {} serves it, and mergeGateways gives both one set of hostnames. Remove the name from one of the two.",
                self.name(gateway)
            ),
            Refusal::OwnSecret { secret, fault } => self.own_secret_fault(secret, fault),
            Refusal::KeptFor(keeper) => self.kept_for(keeper),
            Refusal::TlsEndsAtEdge => {
                format!("{TLS_ENDS_AT_EDGE} Take the Gateway out of its {PREFIX}{GATEWAY_NAME}.")
            }
        }
    }

    fn secret_taken(self, holder: &ObjectName) -> String {
        format!(
            "its Secret holds the names of Certificate {}. Give one of the two another secretName.",
            self.name(holder)
        )
    }

    fn tls_overlap(self, listener: &str) -> String {
        format!(
            "TLS listener {}, which this data plane does not allow. Move that one to another port, or set {PREFIX}port.",
            self.text(listener)
        )
    }

    pub(super) fn lost_guard(self, lost: &LostGuard) -> String {
        let ((guard, fix), listener) = (self.guard_and_fix(lost), self.text(&lost.from.name));
        format!("{guard} guards it only on listener {listener}. The Gateway's owner can {fix}.")
    }

    /// The fix is never the waiver, which would remove the guard.
    pub(super) fn guard_and_fix(
        self,
        LostGuard { guard, from, to }: &LostGuard,
    ) -> (String, String) {
        match guard {
            Guard::TlsOption(key) => (
                format!("the TLS option {}", self.text(key)),
                format!("set that in {PREFIX}{TLS_OPTIONS}"),
            ),
            Guard::ClientValidation { port, next_port } => (
                format!("the client validation of port {port}"),
                format!("give port {next_port} the same in spec.tls.frontend"),
            ),
            // A policy can name only the objects of its own namespace.
            Guard::Policy(kind, id) => (
                format!("{} {}", kind.name, self.name(id)),
                if to.parent == from.parent && to.kind == from.kind {
                    format!("add sectionName {} to its targetRefs", self.text(&to.name))
                } else if to.parent.namespace() == id.namespace() {
                    format!("have it target {} {} too", to.kind.name, self.name(&to.parent))
                } else if from.kind == Kind::GATEWAY {
                    "have it target the whole Gateway".into()
                } else {
                    "use the layout listener-set".into()
                },
            ),
        }
    }

    fn detachment(
        self,
        Detachment { route, listener, cause, is_generated }: &Detachment,
    ) -> String {
        let fix = match cause {
            _ if route.kind == Kind::TLS_ROUTE => {
                "No HTTPS listener takes that kind, so remove the name from one of the two".into()
            }
            NotAttached::OtherSection if *is_generated => "Drop its Service's section-name".into(),
            // With no sectionName it would also attach to the plain HTTP listener, and to unguarded ones.
            NotAttached::OtherSection => {
                format!(
                    "Give it one more parentRef, with sectionName: {}",
                    self.text(&listener.name)
                )
            }
            NotAttached::OtherParent | NotAttached::OtherHostnames => {
                format!(
                    "Add {} {} to its parentRefs",
                    listener.kind.name,
                    self.name(&listener.parent)
                )
            }
            NotAttached::KindNotAllowed
            | NotAttached::NamespaceNotAllowed
            | NotAttached::LabelsUnknown => {
                let object = if listener.name == SHARED_NAME { "Gateway" } else { "Certificate" };
                format!(
                    "Add {} to the {object}'s {ALLOWED_ROUTES}",
                    self.text(route.id.namespace())
                )
            }
        };
        format!("{} would detach. {fix}.", self.route(route))
    }

    pub(super) fn claim_warning(self, warning: &ClaimWarning, certificate: &ObjectName) -> String {
        match warning {
            ClaimWarning::Adopted => format!(
                "it is only kept as found. List {} and every other tenant in {PREFIX}{ALLOWED_NAMESPACES}.",
                self.text(certificate.namespace())
            ),
            ClaimWarning::NotIssued { secret } => format!(
                "is not Ready, so that stays on Secret {}. Once it is, the companion or any write of the Gateway moves it.",
                self.name(secret)
            ),
            ClaimWarning::MissingGrant { secret, gateway_namespace } => format!(
                "the Gateway may not read its Secret. Create a ReferenceGrant in {} \
                 from Gateways in {} to Secret {}.",
                self.text(secret.namespace()),
                self.text(gateway_namespace),
                self.text(secret.name())
            ),
            ClaimWarning::Shadows { listener, is_tls: false } => format!(
                "it takes that traffic from manual listener {}. Attach the hostname's routes to the new one.",
                self.text(listener)
            ),
            ClaimWarning::Shadows { listener, is_tls: true } => format!(
                "it takes that traffic from TLS listener {}. Give the hostname an HTTPRoute, or remove it from dnsNames.",
                self.text(listener)
            ),
            ClaimWarning::LacksGuard(lost) => self.lost_guard(lost),
            ClaimWarning::IssuedTwice { listener } => format!(
                "cert-manager would issue into its Secret twice. Add {} to {IGNORE_LISTENERS}.",
                self.text(listener)
            ),
            ClaimWarning::RepeatedIn { set, is_lost } => format!(
                "ListenerSet {} has it too{}. Remove the name there.",
                self.name(set),
                if *is_lost { ", so its routes get no requests" } else { "" }
            ),
            ClaimWarning::NotMoved { is_in_set } => format!(
                "it stays {}, since a move interrupts its traffic. To move it, attach its routes to the new parent too, and set {DETACH_ROUTES}.",
                if *is_in_set { "in its ListenerSet" } else { "on the Gateway" }
            ),
            ClaimWarning::AwaitedBy(rival) => format!(
                "it does not move until {} has all its listeners, since it might not get its own back.",
                self.claimant(rival)
            ),
            ClaimWarning::SecretTaken(holder) => self.secret_taken(holder),
            ClaimWarning::AlsoClaimedBy { rival, .. } => format!(
                "{} lists it too, in a Secret of {SHARED_NAME}. Remove the name from one of the two.",
                self.claimant(rival)
            ),
            ClaimWarning::MoreSpecificListener(listener) => format!(
                "it stays there, since listener {} would get its traffic before {SHARED_NAME}. Nothing need change.",
                self.text(listener)
            ),
            ClaimWarning::Unchanged(refusal) => {
                format!("it stays as it is: {}", self.refusal(refusal, certificate))
            }
            ClaimWarning::NoRoom => format!(
                "that stays {SHARED_NAME}, whose hostnames would need over {MAX_LISTENERS} listeners. Use the layout shared or listener-set."
            ),
            ClaimWarning::OverSecretLimit(limit) => {
                format!("{SHARED_NAME} has too many Secrets: {}", secret_limit(*limit))
            }
            ClaimWarning::OverlapsTls(listener) => format!("it overlaps {}", self.tls_overlap(listener)),
            ClaimWarning::SetsUnsupported => {
                "that is in a ListenerSet, which the Gateway's class does not support. Use another layout.".into()
            }
            ClaimWarning::StaysWithoutSets => {
                "it cannot move to a ListenerSet, which the Gateway's class does not support. Use another layout.".into()
            }
            ClaimWarning::SecretIgnored => {
                "AWS ignores its Secret, and stops updating the Gateway if ACM has no certificate for a hostname. Put one there.".into()
            }
            ClaimWarning::LastListener => {
                "it cannot move to a ListenerSet, since a Gateway needs one listener. Add another."
                    .into()
            }
            ClaimWarning::TlsEndsAtEdge => {
                format!(
                    "{TLS_ENDS_AT_EDGE} Move its routes, then take the Gateway out of its {GATEWAY_NAME}."
                )
            }
        }
    }
}

pub(super) fn namespace_full(limit: usize) -> String {
    format!(
        "its namespace may have {limit}. Use a wildcard, or raise {PREFIX}max-listeners-per-namespace."
    )
}

fn secret_limit(limit: usize) -> String {
    let secrets = if limit == 1 { "Secret" } else { "Secrets" };
    format!(
        "this data plane serves {limit} {secrets} from a listener. Use the layout per-hostname."
    )
}

fn hostname_fault(fault: HostnameFault) -> &'static str {
    match fault {
        HostnameFault::IpAddress => "it is an IP address. Move it to spec.ipAddresses.",
        HostnameFault::NotAscii => "it is not ASCII. Write it in punycode (xn--).",
        HostnameFault::MisplacedWildcard => "* must be the whole first label, as in *.example.com.",
        HostnameFault::TooLong => {
            "it is too long. Keep it to 253 characters, and each label to 63."
        }
        HostnameFault::Variable => {
            "a variable in it was not substituted. Replace it, as Flux or envsubst would."
        }
        HostnameFault::BadLabel => {
            "it is no hostname. Use labels of a-z, 0-9 and inner dashes, joined by dots."
        }
    }
}
