//! What is wrong with a Certificate, or with one of its claims.

use super::reason::Reason;
use crate::k8s::{BadValue, Hostname, HostnameFault, ObjectName};

/// A fault in a Certificate, whichever hostnames it claims.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CertificateError {
    /// `spec` is missing or of the wrong shape.
    UnreadableSpec,
    /// Its own name or namespace is none that Kubernetes takes.
    BadName,
    /// No Secret can have this name.
    BadSecretName(String),
    /// It has no `dnsNames`.
    NoDnsNames,
    /// It has this many, which is past the limit.
    TooManyNames(usize),
    /// No listener can carry this one of its `dnsNames`.
    BadHostname(String, HostnameFault),
    /// Its `allowed-routes` annotation has a bad value.
    BadRoutes(BadValue),
    /// Its `layout` annotation has a value that is not for a Certificate to choose.
    BadLayout(BadValue),
    /// This annotation behind our prefix means nothing on a Certificate.
    UnknownAnnotation(String),
    /// The Gateway that it names does not exist.
    GatewayNotFound,
    /// This `certificateSelector` leaves it out.
    NotSelected(String),
}

/// Why a claim gets no listener.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Refusal {
    /// `allowedNamespaces` has no entry for its namespace.
    NamespaceNotAllowed,
    /// No entry for its namespace covers the hostname.
    HostnameNotAllowed,
    /// The hostname falls under this wildcard, which is someone else's.
    UnderWildcard(String),
    /// This manual listener has the hostname.
    TakenByListener(String),
    /// This Certificate's claim came first.
    TakenByCertificate(ObjectName),
    /// A manual listener takes the port for plain HTTP or TCP.
    PortConflict { listener: String, port: u16 },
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
    /// The shared listener has all the Secrets that it can hold.
    SecretsFull,
    /// Its Secret would also serve this hostname on the shared listener, and that is refused.
    Whole { hostname: Hostname, reason: &'static str },
    /// The implementation serves no certificates.
    TlsEndsAtEdge,
}

/// What there is to know about a claim that has its listener.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum ClaimWarning {
    /// Its namespace is not allowed, and the listener was there first.
    Adopted,
    /// The listener stays on its Secret until the Certificate is issued.
    NotIssued { secret: ObjectName },
    /// No ReferenceGrant lets Gateways of that namespace read the Secret.
    MissingGrant { secret: ObjectName, gateway_namespace: String },
    /// The new hostname takes traffic from a manual listener.
    Shadows { listener: String },
    /// cert-manager would make a second Certificate for the listener's Secret.
    IssuedTwice { listener: String },
    /// It stays on the Gateway, whose `allowedListeners` does not admit its namespace.
    SetsNotAllowed,
    /// This ListenerSet has the hostname too, and goes before its own.
    Outranked(ObjectName),
    /// It stays on the Gateway, since in a ListenerSet it would be refused for this wildcard.
    UnderWildcard(String),
    /// It stays on the Gateway, since in a ListenerSet it would lose to this local Certificate.
    Wanted(ObjectName),
    /// It stays in the shared listener, whose hostnames would not fit on the Gateway singly.
    NoRoom,
    /// It stays on the Gateway, which has no other listener.
    LastListener,
    /// The implementation serves no certificates, and the listener was there first.
    TlsEndsAtEdge,
}

impl CertificateError {
    pub(crate) fn reason(&self) -> Reason {
        match self {
            Self::UnreadableSpec | Self::BadName | Self::BadSecretName(_) => {
                Reason::InvalidCertificate
            }
            Self::NoDnsNames => Reason::NoDNSNames,
            Self::TooManyNames(_) => Reason::ListenerLimit,
            Self::BadHostname(..) => Reason::InvalidHostname,
            Self::BadRoutes(_) | Self::BadLayout(_) | Self::UnknownAnnotation(_) => {
                Reason::InvalidAnnotation
            }
            Self::GatewayNotFound => Reason::GatewayNotFound,
            Self::NotSelected(_) => Reason::NotSelected,
        }
    }
}

impl Refusal {
    pub(crate) fn reason(&self) -> Reason {
        match self {
            Self::NamespaceNotAllowed => Reason::NamespaceNotAllowed,
            Self::HostnameNotAllowed | Self::UnderWildcard(_) => Reason::HostnameNotAllowed,
            Self::TakenByListener(_) | Self::TakenByCertificate(_) | Self::TakenBySet(_) => {
                Reason::HostnameTaken
            }
            Self::PortConflict { .. } | Self::CatchAll { .. } => Reason::PortConflict,
            Self::NotIssued => Reason::NotIssued,
            Self::GatewayFull | Self::NamespaceFull { .. } | Self::SecretsFull => {
                Reason::ListenerLimit
            }
            Self::SetsNotAllowed => Reason::ListenerSetsNotAllowed,
            Self::Whole { reason, .. } => Reason::parse(reason).unwrap_or(Reason::HostnameTaken),
            Self::TlsEndsAtEdge => Reason::TLSEndsAtEdge,
        }
    }
}

impl ClaimWarning {
    pub(crate) fn reason(&self) -> Reason {
        match self {
            Self::Adopted => Reason::NamespaceNotAllowed,
            Self::NotIssued { .. } => Reason::NotIssued,
            Self::MissingGrant { .. } => Reason::MissingReferenceGrant,
            Self::Shadows { .. } => Reason::ShadowsListener,
            Self::IssuedTwice { .. } => Reason::DuplicateCertificate,
            Self::SetsNotAllowed => Reason::ListenerSetsNotAllowed,
            Self::Outranked(_) | Self::Wanted(_) => Reason::HostnameTaken,
            Self::UnderWildcard(_) => Reason::HostnameNotAllowed,
            Self::NoRoom => Reason::ListenerLimit,
            Self::LastListener => Reason::LastListener,
            Self::TlsEndsAtEdge => Reason::TLSEndsAtEdge,
        }
    }
}
