//! Why a hostname is refused to anything but a Certificate.

use super::{claim::LostGuard, reason::Reason};
use crate::k8s::{ListenerId, ObjectName, RouteId};

/// Why a Service, a route or a ListenerSet may not have a hostname.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum HostnameRefusal {
    /// `allowedNamespaces` has no entry for its namespace.
    NamespaceNotAllowed,
    /// No entry for its namespace covers the hostname.
    HostnameNotAllowed,
    /// An entry with `!` takes the hostname from its namespace.
    Excluded,
    /// The hostname falls under this wildcard, which is someone else's.
    UnderWildcard(String),
    /// This namespace serves or routes the hostname.
    Taken(String),
    /// An entry keeps the hostname for this other namespace.
    KeptFor(String),
    /// Its Namespace does not match this `allowedNamespaceSelector`.
    NamespaceNotSelected(String),
    /// This Service of the same namespace gets the hostname's requests on that listener.
    TakenByService(ObjectName),
    /// Its namespace has reached this `maxListenersPerNamespace`.
    NamespaceFull(usize),
    /// This listener has the hostname on the same port.
    Repeated(Box<ListenerId>),
    /// Its listener would lack a guard that the hostname has.
    LacksGuard(Box<LostGuard>),
    /// Its listener would take the hostname from this route of another namespace.
    DetachesRoute(Box<RouteId>),
}

impl HostnameRefusal {
    pub(super) fn reason(&self) -> Reason {
        match self {
            Self::NamespaceNotAllowed | Self::NamespaceNotSelected(_) => {
                Reason::NamespaceNotAllowed
            }
            Self::HostnameNotAllowed
            | Self::Excluded
            | Self::UnderWildcard(_)
            | Self::KeptFor(_) => Reason::HostnameNotAllowed,
            Self::Taken(_) | Self::Repeated(_) | Self::TakenByService(_) => Reason::HostnameTaken,
            Self::LacksGuard(_) => Reason::PolicyWouldDetach,
            Self::DetachesRoute(_) => Reason::RoutesWouldDetach,
            Self::NamespaceFull(_) => Reason::ListenerLimit,
        }
    }
}
