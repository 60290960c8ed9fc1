//! What is wrong with a Certificate, or with one of its claims.

use super::reason::Reason;
use crate::config::{Consent, Options};
use crate::k8s::{
    BadValue, Hostname, HostnameFault, Kind, ListenerId, MAX_SECRETS, NotAttached, ObjectName,
    RouteId,
};

/// A fault in a Certificate, whichever hostnames it claims.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CertificateError {
    /// `spec` is missing or of the wrong shape.
    UnreadableSpec,
    /// Its own name or namespace is none that Kubernetes takes.
    BadName,
    /// No Secret can have this name.
    BadSecretName(String),
    /// It has no `dnsNames`.
    NoDnsNames,
    /// It is a route with its own Secret, and lists no hostname.
    NoHostnames,
    /// It has this many, which is past the limit.
    TooManyNames(usize),
    /// No listener can carry this one of its `dnsNames`.
    BadHostname(String, HostnameFault),
    /// Its `allowed-routes` annotation has a bad value.
    BadRoutes(BadValue),
    /// Its `layout` annotation has a value that is not for a Certificate to choose.
    BadLayout(BadValue),
    /// Its `detach-routes` annotation is neither true nor false.
    BadDetachRoutes(BadValue),
    /// This annotation behind our prefix means nothing on a Certificate.
    UnknownAnnotation(String),
    /// The Gateway that it names does not exist.
    GatewayNotFound,
    /// This `certificateSelector` leaves it out.
    NotSelected(String),
    /// It has `ipAddresses`, and no listener without a hostname serves its Secret.
    IpAddressesIgnored,
}

/// Why a claim gets no listener.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Refusal {
    /// `allowedNamespaces` has no entry for its namespace.
    NamespaceNotAllowed,
    /// No entry for its namespace covers the hostname.
    HostnameNotAllowed,
    /// An entry with `!` takes the hostname from its namespace.
    Excluded,
    /// The hostname falls under this wildcard, which is someone else's.
    UnderWildcard(String),
    /// This manual listener has the hostname.
    TakenByListener(String),
    /// This Certificate's claim came first.
    TakenByCertificate(ObjectName),
    /// A manual listener takes the port for plain HTTP or TCP.
    PortConflict { listener: String, port: u16 },
    /// This Certificate issues into its Secret, and does not list the hostname.
    SecretTaken(ObjectName),
    /// The Certificate is not issued yet.
    NotIssued,
    /// The Gateway has all the listeners that it can hold.
    GatewayFull,
    /// Its namespace has reached `maxListenersPerNamespace`.
    NamespaceFull { limit: usize },
    /// This ListenerSet has the hostname.
    TakenBySet(ObjectName),
    /// The Gateway's `allowedListeners` does not admit its namespace.
    SetsNotAllowed,
    /// A manual listener with no hostname has the port that the shared one needs.
    CatchAll { listener: String, port: u16 },
    /// The implementation serves no certificates.
    TlsEndsAtEdge,
    /// The shared listener, or else the data plane, would serve every name in its Secret, and this
    /// one is refused.
    SecretHasRefusedName { hostname: Hostname, reason: Reason, is_shared: bool },
    /// This ListenerSet serves the hostname for a tenant's Certificate.
    ServedInSet(ObjectName),
    /// Its wildcard would take this hostname from the listener where that Certificate serves it.
    WouldShadow { hostname: Hostname, certificate: ObjectName },
    /// A route of another namespace holds this hostname, which is the claim's or overlaps it.
    TakenByRoute { route: Box<RouteId>, hostname: Hostname },
    /// The hostname is served elsewhere, and no ReferenceGrant opens this Secret to the Gateway yet.
    AwaitsGrant(ObjectName),
    /// This route follows its hostname, and does not name the new listener yet.
    AwaitsRoute(Box<RouteId>),
    /// Its wildcard's listener would get this routed hostname, which its certificate does not cover.
    RouteNotCovered { route: Box<RouteId>, hostname: Hostname },
    /// A route would stop getting its traffic.
    RouteWouldDetach(Box<Detachment>),
    /// A route may be in its way, and the routes could not be listed.
    RoutesUnknown,
    /// Its listener would lack a guard that the hostname has.
    PolicyWouldDetach(Box<LostGuard>),
    /// A policy of this kind may guard the hostname, and those could not be listed.
    PoliciesUnknown(&'static str),
    /// This Secret of another namespace is in its grace period, and may serve the hostname.
    InGracePeriod(ObjectName),
    /// This Secret of the shared listener may serve the hostname, and its successor claims that.
    Reserved(ObjectName),
    /// Its Namespace does not match this `allowedNamespaceSelector`.
    NamespaceNotSelected(String),
    /// The data plane serves this many Secrets from one listener, and the shared one has them.
    SecretLimit(usize),
    /// The data plane would serve neither its listener nor this TLS listener, which that overlaps.
    OverlapsTls(String),
    /// The port has as many Secrets as the data plane serves on one.
    PortFull { port: u16, limit: usize },
    /// The Gateway has this annotation, beside which no listener may have a Secret.
    CertificatesElsewhere(&'static str),
    /// This Gateway shares the data plane, and would lose requests to the listener.
    TakenByGateway(ObjectName),
    /// An entry of `allowedNamespaces` keeps the hostname for this other namespace.
    KeptFor(String),
    /// It is a route's claim, and the route cannot have this Secret of its own, or not yet.
    OwnSecret { secret: ObjectName, fault: OwnSecretFault },
}

/// Why a route's own Secret gets no listener.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OwnSecretFault {
    /// The label's value is none that both a label and a Secret's name can be.
    BadName,
    /// `allowedIssuers` has no entry for it.
    NotAllowed,
    /// The route is a tenant's, and the data plane picks a certificate by the names inside it.
    PickedByContents,
    /// The route is a tenant's, and the shared listener would serve every name inside it.
    SharedLayout,
    /// The data plane cannot be asked whether it can serve.
    CannotBeChecked,
    /// It would take traffic, and the data plane has not said yet that it can serve.
    Unchecked,
    /// The data plane has reported this condition for it.
    Unusable(Box<str>),
}

/// A route that does not attach to the listener which would get its hostname.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Detachment {
    pub(crate) route: RouteId,
    pub(crate) listener: ListenerId,
    pub(crate) cause: NotAttached,
    /// It is the route of a Service, which has no `parentRefs` to edit.
    pub(crate) is_generated: bool,
}

/// A guard of the listener `from`, which the listener `to` lacks.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LostGuard {
    pub(crate) guard: Guard,
    pub(crate) from: ListenerId,
    pub(crate) to: ListenerId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Guard {
    /// This key of `tls.options`.
    TlsOption(String),
    /// `spec.tls.frontend` asks clients on `port` for a certificate, and not in the same way on `next_port`.
    ClientValidation {
        port: u16,
        next_port: u16,
    },
    Policy(Kind, ObjectName),
}

/// What there is to know about a claim that has its listener.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum ClaimWarning {
    /// Its namespace is not allowed, and the listener was there first.
    Adopted,
    /// The listener stays on its Secret until the Certificate is issued.
    NotIssued { secret: ObjectName },
    /// No ReferenceGrant lets Gateways of that namespace read the Secret.
    MissingGrant { secret: ObjectName, gateway_namespace: String },
    /// The new hostname takes traffic from a manual listener. The routes of a TLS listener cannot follow it.
    Shadows { listener: String, is_tls: bool },
    /// Its stored listener lacks a guard that the hostname would have without it.
    LacksGuard(Box<LostGuard>),
    /// cert-manager would make a second Certificate for the listener's Secret.
    IssuedTwice { listener: String },
    /// This hand-written ListenerSet has the hostname too, which may cost the claim its requests.
    RepeatedIn { set: ObjectName, is_lost: bool },
    /// It stays on the Gateway or in its ListenerSet, whatever its layout is.
    NotMoved { is_in_set: bool },
    /// It does not move, since this Certificate waits for its hostname or its room.
    AwaitedBy(ObjectName),
    /// This Certificate issues into its Secret, and does not list the hostname.
    SecretTaken(ObjectName),
    /// The `rival` lists the hostname too, in a Secret of the shared listener. The claim that
    /// `is_first` is the stronger of the two.
    AlsoClaimedBy { rival: ObjectName, is_first: bool },
    /// It stays in the shared listener, whose hostnames would not fit on the Gateway singly.
    NoRoom,
    /// It stays on the Gateway, which has no other listener.
    LastListener,
    /// The implementation serves no certificates, and the listener was there first.
    TlsEndsAtEdge,
    /// It keeps its own listener, since in the shared one it would lose its traffic to this listener.
    MoreSpecificListener(String),
    /// It stays as it is, since the change that is due would be refused.
    Unchanged(Refusal),
    /// The shared listener has more Secrets than this many, which is all that the data plane serves.
    OverSecretLimit(usize),
    /// Its listener overlaps this TLS listener, and the data plane may serve neither.
    OverlapsTls(String),
    /// It is in a ListenerSet, and the data plane serves none.
    SetsUnsupported,
    /// It stays on the Gateway, since the data plane serves no ListenerSets.
    StaysWithoutSets,
    /// The data plane takes its certificates from AWS Certificate Manager.
    SecretIgnored,
}

impl CertificateError {
    pub(crate) fn reason(&self) -> Reason {
        match self {
            Self::UnreadableSpec | Self::BadName | Self::BadSecretName(_) => {
                Reason::InvalidCertificate
            }
            Self::NoDnsNames | Self::NoHostnames => Reason::NoDNSNames,
            Self::TooManyNames(_) => Reason::ListenerLimit,
            Self::BadHostname(..) => Reason::InvalidHostname,
            Self::BadRoutes(_)
            | Self::BadLayout(_)
            | Self::BadDetachRoutes(_)
            | Self::UnknownAnnotation(_) => Reason::InvalidAnnotation,
            Self::GatewayNotFound => Reason::GatewayNotFound,
            Self::NotSelected(_) => Reason::NotSelected,
            Self::IpAddressesIgnored => Reason::IPAddressesIgnored,
        }
    }

    /// Whether its hostnames are served all the same.
    pub(super) fn only_warns(&self) -> bool {
        matches!(
            self,
            Self::UnknownAnnotation(_) | Self::BadDetachRoutes(_) | Self::IpAddressesIgnored
        )
    }
}

impl Refusal {
    /// That of a claim which has only this `consent`.
    pub(crate) fn without(consent: Consent, options: &Options) -> Self {
        match consent {
            Consent::Withheld => Self::NamespaceNotAllowed,
            Consent::NotSelected => Self::NamespaceNotSelected(options.selector_text()),
            Consent::Excluded => Self::Excluded,
            _ => Self::HostnameNotAllowed,
        }
    }

    /// Whether it asks for a grant or a check listener. Those are given only while nothing else stands in
    /// the way, or they would come and go.
    pub(crate) fn asks_for_a_write(&self) -> bool {
        matches!(self, Self::AwaitsGrant(_)) || self.awaits_check()
    }

    /// Whether a route's claim waits for nothing but a Secret that passes its check.
    pub(crate) fn awaits_check(&self) -> bool {
        matches!(
            self,
            Self::OwnSecret { fault: OwnSecretFault::Unchecked | OwnSecretFault::Unusable(_), .. }
        )
    }

    /// These never reject a Certificate, so that `checks: deny` accepts all that 0.1.0 accepted. A
    /// refused Secret has a hostname with a refusal of its own, which may.
    pub(super) fn only_warns(&self) -> bool {
        matches!(
            self,
            Self::SecretHasRefusedName { .. }
                | Self::ServedInSet(_)
                | Self::WouldShadow { .. }
                | Self::TakenByRoute { .. }
                | Self::InGracePeriod(_)
                | Self::Reserved(_)
                | Self::SecretLimit(..MAX_SECRETS)
                | Self::OverlapsTls(_)
                | Self::PortFull { .. }
                | Self::TakenByGateway(_)
                | Self::KeptFor(_)
        )
    }

    pub(crate) fn reason(&self) -> Reason {
        match self {
            Self::NamespaceNotAllowed | Self::NamespaceNotSelected(_) => {
                Reason::NamespaceNotAllowed
            }
            Self::HostnameNotAllowed
            | Self::Excluded
            | Self::UnderWildcard(_)
            | Self::KeptFor(_) => Reason::HostnameNotAllowed,
            Self::TakenByListener(_)
            | Self::TakenByCertificate(_)
            | Self::TakenBySet(_)
            | Self::ServedInSet(_)
            | Self::WouldShadow { .. }
            | Self::InGracePeriod(_)
            | Self::Reserved(_)
            | Self::TakenByGateway(_)
            | Self::TakenByRoute { .. } => Reason::HostnameTaken,
            Self::RouteWouldDetach(_) | Self::RouteNotCovered { .. } | Self::AwaitsRoute(_) => {
                Reason::RoutesWouldDetach
            }
            Self::AwaitsGrant(_) => Reason::MissingReferenceGrant,
            Self::PolicyWouldDetach(_) => Reason::PolicyWouldDetach,
            Self::RoutesUnknown | Self::PoliciesUnknown(_) => Reason::LookupFailed,
            Self::PortConflict { .. } | Self::CatchAll { .. } | Self::OverlapsTls(_) => {
                Reason::PortConflict
            }
            Self::SecretTaken(_) => Reason::DuplicateCertificate,
            Self::NotIssued => Reason::NotIssued,
            Self::GatewayFull
            | Self::NamespaceFull { .. }
            | Self::PortFull { .. }
            | Self::SecretLimit(_) => Reason::ListenerLimit,
            Self::CertificatesElsewhere(_) => Reason::UnsupportedFeature,
            Self::SetsNotAllowed => Reason::ListenerSetsNotAllowed,
            Self::SecretHasRefusedName { reason, .. } => *reason,
            Self::TlsEndsAtEdge => Reason::TLSEndsAtEdge,
            Self::OwnSecret { fault, .. } => match fault {
                OwnSecretFault::BadName => Reason::InvalidAnnotation,
                OwnSecretFault::NotAllowed => Reason::IssuerNotAllowed,
                OwnSecretFault::PickedByContents
                | OwnSecretFault::SharedLayout
                | OwnSecretFault::CannotBeChecked => Reason::UnsupportedFeature,
                OwnSecretFault::Unchecked => Reason::Pending,
                OwnSecretFault::Unusable(_) => Reason::SecretNotUsable,
            },
        }
    }
}

impl ClaimWarning {
    /// That of a claim which stays on `secret`, since its change meets `refusal`.
    pub(crate) fn staying_on(secret: &ObjectName, refusal: Refusal) -> Self {
        match refusal {
            Refusal::NotIssued => Self::NotIssued { secret: secret.clone() },
            other => Self::Unchanged(other),
        }
    }

    pub(crate) fn reason(&self) -> Reason {
        match self {
            Self::Adopted => Reason::NamespaceNotAllowed,
            Self::NotIssued { .. } => Reason::NotIssued,
            Self::MissingGrant { .. } => Reason::MissingReferenceGrant,
            Self::Shadows { .. } => Reason::ShadowsListener,
            Self::LacksGuard(_) => Reason::PolicyWouldDetach,
            Self::IssuedTwice { .. } | Self::SecretTaken(_) => Reason::DuplicateCertificate,
            Self::NotMoved { .. } | Self::AwaitedBy(_) => Reason::HostnameNotMoved,
            Self::RepeatedIn { .. }
            | Self::AlsoClaimedBy { .. }
            | Self::MoreSpecificListener(_) => Reason::HostnameTaken,
            Self::Unchanged(refusal) => refusal.reason(),
            Self::NoRoom | Self::OverSecretLimit(_) => Reason::ListenerLimit,
            Self::OverlapsTls(_) => Reason::PortConflict,
            Self::SetsUnsupported | Self::StaysWithoutSets | Self::SecretIgnored => {
                Reason::UnsupportedFeature
            }
            Self::LastListener => Reason::LastListener,
            Self::TlsEndsAtEdge => Reason::TLSEndsAtEdge,
        }
    }
}
