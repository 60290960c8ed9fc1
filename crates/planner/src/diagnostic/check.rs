//! What the checks find.

use super::{hostname::HostnameRefusal, reason::Reason};
use crate::k8s::{
    BadValue, Hostname, Kind, ListenerId, LookupError, NotAttached, ObjectName, RouteId,
};

/// A fault in the object that is being written.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum CheckFailure {
    /// A route's parent Gateway does not exist.
    GatewayNotFound(ObjectName),
    /// A route's parent ListenerSet does not exist.
    SetNotFound(ObjectName),
    /// No listener of a parent takes the route.
    NoMatchingListener(Box<ParentMismatch>),
    /// The route redirects to HTTPS on this HTTPS listener. `http` names the listener for that.
    RedirectLoop { listener: Box<ListenerId>, http: Option<String> },
    /// The route answers on this HTTP listener, in place of that `redirect` or else under `httpsOnly`.
    /// HTTPS is on `port`.
    PlainText { listener: Box<ListenerId>, port: u16, redirect: Option<Box<RouteId>> },
    /// A tenant's ListenerSet has this HTTP listener under `httpsOnly`.
    PlainTextListener(String),
    /// The route has this value under the key of the label `secret`, among its annotations.
    SecretAsAnnotation(String),
    /// A more specific listener gets one of the route's hostnames, and does not take the route.
    RouteShadowed { hostname: Hostname, listener: Box<ListenerId> },
    /// An ACME challenge in `namespace` attaches to no HTTP listener of the Gateway. `http` names
    /// one that would admit it.
    ChallengeUnreachable { gateway: ObjectName, namespace: String, http: Option<String> },
    /// No ReferenceGrant opens this Service to that `kind` of route in `namespace`.
    BackendNotGranted { kind: Kind, service: ObjectName, namespace: String },
    /// This Service does not exist.
    BackendNotFound(ObjectName),
    /// The Service lacks the port.
    BackendPortNotFound { service: ObjectName, port: u16 },
    /// The GatewayClass is being deleted, and these Gateways use it.
    GatewaysExist { class: String, gateways: Vec<ObjectName> },
    /// A Shoot enables `envoy-gateway` outside an evaluation.
    PurposeNotAllowed,
    /// The option `allowedRoutes` lists namespaces, and the implementation has no Selectors.
    SelectorsUnsupported,

    /// F5: this field of the Gateway's `spec` is set.
    UnsupportedField(&'static str),
    /// F5: a manual listener has this.
    UnsupportedListenerField { listener: String, field: &'static str },
    /// F5: a manual listener has this protocol.
    UnsupportedProtocol { listener: String, protocol: String },
    /// F5: this manual listener allows a kind of route that the implementation lacks.
    InvalidRouteKinds(String),
    /// F5: the Gateway gains its first static address.
    RecreateRequired,
    /// F5: no `F5BnkGateway` has this name.
    ParametersNotFound(String),
    /// F5: the address is in no range of the `F5BnkGateway`.
    AddressNotUsable { address: String, parameters: ObjectName },

    /// cfgate: the Gateway names this tunnel, which does not exist, or names none.
    TunnelNotFound(Option<ObjectName>),
    /// cfgate: the route names this access policy, which does not exist.
    AccessPolicyNotFound(ObjectName),
    /// cfgate: this annotation of the route has a bad value.
    InvalidRouteAnnotation { name: &'static str, bad: BadValue },

    /// A tenant's route, ListenerSet or Certificate has a hostname that is not for its namespace to use.
    HostnameRefused(Box<RefusedHostname>),
    /// It has no hostname or one that is no DNS name, and on this Gateway would get others' hostnames.
    NoHostname { gateway: ObjectName, is_enforced: bool },
    /// A tenant's listener takes a port for another protocol than this one of the Gateway's does.
    PortTaken { listener: String, other: Box<ListenerId>, is_enforced: bool },
    /// Where hostnames are enforced, a list failed that decides on this hostname.
    HostnameUnchecked { hostname: String, kind: Kind, error: LookupError },
    /// This Gateway's `allowedListeners` does not admit the `namespace` of a ListenerSet.
    SetNotAllowed { gateway: ObjectName, namespace: String },
}

/// A hostname that a route, a ListenerSet or a Certificate may not use on one Gateway.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RefusedHostname {
    pub(crate) object: ObjectName,
    pub(crate) gateway: ObjectName,
    pub(crate) hostname: Hostname,
    pub(crate) refusal: HostnameRefusal,
    /// It rejects the write, whatever `checks` is.
    pub(crate) is_enforced: bool,
}

/// A `parentRef` through which a route attaches to no listener.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ParentMismatch {
    pub(crate) kind: Kind,
    pub(crate) parent: ObjectName,
    pub(crate) section_name: Option<String>,
    pub(crate) port: Option<u16>,
    /// The nearest miss among the parent's listeners.
    pub(crate) cause: NotAttached,
    /// The route's namespace.
    pub(crate) namespace: String,
    /// The most specific listener that would take the route.
    pub(crate) alternative: Option<ListenerId>,
}

/// A route that the write of a Gateway leaves with no listener for a hostname.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DetachedRoute {
    pub(crate) route: RouteId,
    /// `None` for a route with no hostname on a listener with none.
    pub(crate) hostname: Option<Hostname>,
    pub(crate) missing: Missing,
}

/// What a route is left without.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Missing {
    Listener,
    /// It may still have an HTTP listener.
    HttpsListener,
    /// It goes to another listener, and the hostname's own certificate does not.
    Certificate,
}

impl CheckFailure {
    pub(super) fn reason(&self) -> Reason {
        match self {
            Self::GatewayNotFound(_) => Reason::GatewayNotFound,
            Self::SetNotFound(_) | Self::NoMatchingListener(_) => Reason::NoMatchingListener,
            Self::RedirectLoop { .. } => Reason::RedirectLoop,
            Self::PlainText { .. } | Self::PlainTextListener(_) => Reason::PlainText,
            Self::RouteShadowed { .. } => Reason::RouteShadowed,
            Self::ChallengeUnreachable { .. } => Reason::ChallengeUnreachable,
            Self::BackendNotGranted { .. } => Reason::MissingReferenceGrant,
            Self::HostnameRefused(refused) => refused.refusal.reason(),
            Self::NoHostname { .. } => Reason::HostnameNotAllowed,
            Self::PortTaken { .. } => Reason::PortConflict,
            Self::HostnameUnchecked { .. } => Reason::LookupFailed,
            Self::SetNotAllowed { .. } => Reason::ListenerSetsNotAllowed,
            Self::BackendNotFound(_) | Self::BackendPortNotFound { .. } => Reason::BackendNotFound,
            Self::GatewaysExist { .. } => Reason::GatewaysExist,
            Self::PurposeNotAllowed => Reason::PurposeNotAllowed,
            Self::SelectorsUnsupported
            | Self::UnsupportedField(_)
            | Self::UnsupportedListenerField { .. } => Reason::UnsupportedField,
            Self::UnsupportedProtocol { .. } => Reason::UnsupportedProtocol,
            Self::InvalidRouteKinds(_) => Reason::InvalidRouteKinds,
            Self::RecreateRequired => Reason::RecreateRequired,
            Self::ParametersNotFound(_) => Reason::ParametersNotFound,
            Self::AddressNotUsable { .. } => Reason::AddressNotUsable,
            Self::TunnelNotFound(_) => Reason::TunnelNotFound,
            Self::AccessPolicyNotFound(_) => Reason::AccessPolicyNotFound,
            Self::InvalidRouteAnnotation { .. } | Self::SecretAsAnnotation(_) => {
                Reason::InvalidAnnotation
            }
        }
    }
}
