//! What the companion reports to an exposed Service.

use super::{hostname::HostnameRefusal, reason::Reason};
use crate::k8s::{BadValue, Hostname, Kind, ListenerId, ObjectName};

/// The content of one Event on a Service.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum ServiceEvent {
    /// Its route is stored, and names this listener.
    Reconciled { route: ObjectName, hostname: Hostname, listener: Box<ListenerId> },
    /// This route of the Service was deleted.
    RouteDeleted(ObjectName),
    /// Its route, its grant or its finalizer could not be written.
    WriteFailed { kind: Kind, id: ObjectName, cause: String },
    /// The annotation with this name behind `httproute.controller/` has a bad value.
    InvalidAnnotation { name: &'static str, bad: BadValue },
    /// The Gateway that it names does not exist.
    GatewayNotFound,
    /// It gets no route for the hostname.
    Refused { hostname: Hostname, refusal: HostnameRefusal },
    /// Its route has no consent, and stays because it was there first.
    Adopted,
    /// Its route stays, though this namespace has a listener or a Secret for the hostname.
    Shadowed(String),
    /// Its route names this listener, which does not take it.
    NotAttached(String),
    /// The Gateway is new, so its route waits for this many seconds.
    AwaitsRestore(u64),
    /// The annotation with this name behind `httproute.controller/` means nothing.
    UnknownAnnotation(String),
}

impl ServiceEvent {
    /// These are httproute-controller's reasons, where it had one.
    pub(crate) fn reason(&self) -> Reason {
        match self {
            Self::Reconciled { .. } => Reason::HTTPRouteReconciled,
            Self::RouteDeleted(_) => Reason::HTTPRouteDeleted,
            Self::WriteFailed { kind: Kind::GRANT, .. } => Reason::ReferenceGrantFailed,
            Self::WriteFailed { .. }
            | Self::InvalidAnnotation { .. }
            | Self::GatewayNotFound
            | Self::Refused { .. } => Reason::HTTPRouteFailed,
            Self::Adopted => Reason::NamespaceNotAllowed,
            Self::Shadowed(_) => Reason::HostnameTaken,
            Self::NotAttached(_) => Reason::NoMatchingListener,
            Self::AwaitsRestore(_) => Reason::InGracePeriod,
            Self::UnknownAnnotation(_) => Reason::InvalidAnnotation,
        }
    }
}
