//! What a route or a Service that asks for Certificates is told.

use super::{claim::Refusal, reason::Reason};
use crate::k8s::{BadValue, Hostname, Kind, ListenerId, ObjectName};

/// The content of one Event on it, or of one warning to its author.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum RequestEvent {
    /// The companion keeps this Certificate for the hostname.
    Written { hostname: Hostname, certificate: ObjectName },
    /// The same, for a Certificate that cert-manager wrote for an Ingress.
    TakenOver { hostname: Hostname, certificate: ObjectName },
    /// This Certificate of an Ingress covers the hostname, and may not go on the Gateway: for that
    /// refusal of one of its names, or else for its subject.
    NotTakenOver {
        hostname: Hostname,
        certificate: ObjectName,
        cause: Option<(Hostname, Box<Refusal>)>,
    },
    /// This listener takes the route, and has a certificate for the hostname.
    CoveredByListener { hostname: Hostname, listener: Box<ListenerId> },
    /// Someone wrote this Certificate beside it, which covers the hostname and names the Gateway.
    CoveredByCertificate { hostname: Hostname, certificate: ObjectName },
    /// The same, for a Certificate that does not name the Gateway.
    CoveredElsewhere { hostname: Hostname, certificate: ObjectName },
    /// `allowedIssuers` lacks this entry.
    IssuerNotAllowed(String),
    /// The annotation with this name behind `cert-manager.io/` has a bad value.
    InvalidAnnotation { name: &'static str, bad: BadValue },
    /// The annotation with this name behind `cert-manager.io/` is not passed on.
    IgnoredAnnotation(String),
    /// It has no hostname that a certificate can have.
    NoHostnames,
    /// The Gateway that it names does not exist.
    GatewayNotFound,
    /// A Certificate for the hostname would get no listener.
    Refused { hostname: Hostname, refusal: Box<Refusal> },
    /// The hostname's Certificate follows the annotations of this other object, which differ.
    FollowsAnother { hostname: Hostname, kind: Kind, id: ObjectName },
    /// The hostname gets this listener, which the route does not name.
    NotAttached { hostname: Hostname, listener: Box<ListenerId> },
    /// This Certificate could not be written.
    WriteFailed { certificate: ObjectName, cause: String },
}

impl RequestEvent {
    /// Whether a hostname gets no Certificate, and has none.
    pub(crate) fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::IssuerNotAllowed(_)
                | Self::InvalidAnnotation { .. }
                | Self::NoHostnames
                | Self::GatewayNotFound
                | Self::Refused { .. }
        )
    }

    pub(super) fn reason(&self) -> Reason {
        match self {
            Self::Written { .. } => Reason::CertificateWritten,
            Self::TakenOver { .. } => Reason::CertificateTakenOver,
            Self::CoveredByListener { .. } | Self::CoveredByCertificate { .. } => {
                Reason::CertificateNotNeeded
            }
            Self::CoveredElsewhere { .. }
            | Self::NotTakenOver { .. }
            | Self::FollowsAnother { .. } => Reason::DuplicateCertificate,
            Self::IssuerNotAllowed(_) => Reason::IssuerNotAllowed,
            Self::InvalidAnnotation { .. } | Self::IgnoredAnnotation(_) => {
                Reason::InvalidAnnotation
            }
            Self::NoHostnames => Reason::NoDNSNames,
            Self::GatewayNotFound => Reason::GatewayNotFound,
            Self::Refused { refusal, .. } => refusal.reason(),
            Self::NotAttached { .. } => Reason::NoMatchingListener,
            Self::WriteFailed { .. } => Reason::CertificateFailed,
        }
    }
}
