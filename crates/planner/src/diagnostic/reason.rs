//! The reasons, each with its severity. Scripts match on their names, which must never change.

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Good news: an Event of the type `Normal`.
    Normal,
    /// Never rejects a write. The cause may be only the order of two writes, or a cache that lags.
    Warning,
    /// A failed check of this severity rejects the write under `checks: deny`.
    Error,
}

macro_rules! reasons {
    ($($name:ident: $severity:ident,)*) => {
        /// The word that starts the line of a finding.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[expect(missing_docs, reason = "docs/reference/reasons.md has each")]
        pub enum Reason {
            $($name,)*
        }

        impl Reason {
            pub(crate) fn parse(text: &str) -> Option<Self> {
                [$(Self::$name,)*].into_iter().find(|reason| reason.as_str() == text)
            }

            pub(crate) const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }

            pub(crate) fn severity(self) -> Severity {
                match self {
                    $(Self::$name => Severity::$severity,)*
                }
            }
        }
    };
}

reasons! {
    CertificateNotNeeded: Normal,
    CertificateTakenOver: Normal,
    CertificateWritten: Normal,
    Converged: Normal,
    HTTPRouteDeleted: Normal,
    HTTPRouteReconciled: Normal,
    Pending: Normal,
    Released: Normal,
    Served: Normal,

    AccessPolicyNotFound: Warning,
    BackendNotFound: Warning,
    CertificateFailed: Warning,
    ChallengeUnreachable: Warning,
    DuplicateCertificate: Warning,
    EditUndone: Warning,
    GatewayNotFound: Warning,
    HTTPRouteFailed: Warning,
    HostnameNotCovered: Warning,
    HostnameNotMoved: Warning,
    IPAddressesIgnored: Warning,
    InGracePeriod: Warning,
    IssuerNotAllowed: Warning,
    LastListener: Warning,
    ListenerFault: Warning,
    ListenerRemoved: Warning,
    ListenerSetFailed: Warning,
    LookupFailed: Warning,
    MissingReferenceGrant: Warning,
    More: Warning,
    NoMatchingListener: Warning,
    NotConverged: Warning,
    ParametersNotFound: Warning,
    PlainText: Warning,
    PolicyWouldDetach: Warning,
    RedirectLoop: Warning,
    ReferenceGrantFailed: Warning,
    RouteShadowed: Warning,
    RoutesRefused: Warning,
    RoutesWouldDetach: Warning,
    SecretNotUsable: Warning,
    SecretRetained: Warning,
    ShadowsListener: Warning,
    TunnelNotFound: Warning,
    UnsupportedFeature: Warning,

    AddressNotUsable: Error,
    GatewaysExist: Error,
    HostnameNotAllowed: Error,
    HostnameTaken: Error,
    InvalidAnnotation: Error,
    InvalidCertificate: Error,
    InvalidHostname: Error,
    InvalidRequest: Error,
    InvalidRouteKinds: Error,
    InvalidSettings: Error,
    ListenerLimit: Error,
    ListenerSetsNotAllowed: Error,
    NamespaceNotAllowed: Error,
    NoDNSNames: Error,
    NotIssued: Error,
    NotSelected: Error,
    PortConflict: Error,
    PurposeNotAllowed: Error,
    RecreateRequired: Error,
    TLSEndsAtEdge: Error,
    UnsupportedField: Error,
    UnsupportedProtocol: Error,
}
