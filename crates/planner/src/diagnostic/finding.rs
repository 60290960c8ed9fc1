//! The one type of all that the planner reports.

use super::{
    check::{CheckFailure, DetachedRoute},
    claim::{CertificateError, ClaimWarning, LostGuard, Refusal},
    reason::{Reason, Severity},
    request::RequestEvent,
    service::ServiceEvent,
};
use crate::k8s::{
    BadValue, Hostname, Kind, Listener, ListenerId, LookupError, ObjectName, RouteId,
};

/// A warning, the cause of a rejection, or what the companion has to report.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum Finding {
    /// The ReferenceGrants could not be listed, so they went unchecked.
    GrantsUnlisted(LookupError),
    /// A kind that decides a listener could not be listed, so the managed listeners stay.
    Unlisted { kind: Kind, error: LookupError },
    /// A kind that decides which routes or policies attach could not be listed, so claims that may affect one wait.
    RoutesUnlisted { kind: Kind, error: LookupError },
    /// A kind that decides a listener may not be listed, so the plan is made as if the cluster had none.
    Forbidden { kind: Kind, error: LookupError },
    /// A kind that a check needs could not be listed.
    Unchecked { kind: Kind, error: LookupError },
    /// A managed listener is gone: no claim backs it, or a manual listener displaced it.
    ListenerRemoved { listener: Box<Listener>, displaced_by: Option<String> },
    /// A managed listener is gone, since the layout puts its hostname in the listener `to`.
    ListenerMoved { listener: Box<Listener>, to: String, set: Option<ObjectName> },
    /// The shared listener no longer has this Secret.
    SecretRemoved { secret: ObjectName },
    /// A listener that no claim backs stays, since a Gateway needs one.
    LastListener { listener: Box<Listener> },
    /// No Certificate claims the hostname that this Secret serves, and it stays for `seconds`. A
    /// Secret of the shared listener has no hostname.
    InGracePeriod { secret: ObjectName, hostname: Option<Hostname>, seconds: u64 },
    /// No Certificate has this Secret of the shared listener, and it stays until that one can serve.
    AwaitsSuccessor { secret: ObjectName, certificate: ObjectName },
    /// The Gateway has an annotation behind our prefix that is no option.
    UnknownAnnotation { annotation: String },
    /// The annotation `detach-routes` is neither true, false nor a list of namespaces.
    BadConfirmation(BadValue),
    /// The write's own change takes a hostname from a route.
    RouteDetached(Box<DetachedRoute>),
    /// The write's own change puts a hostname on a managed listener that lacks one of its guards.
    GuardDetached { hostname: Hostname, lost: Box<LostGuard> },
    /// The claim gets its listener once the companion has taken the hostname out of this ListenerSet.
    AwaitsRemoval { certificate: ObjectName, hostname: Hostname, set: ObjectName },
    /// The write changed the managed listener of this name, and the policy did not keep that.
    EditUndone(String),
    /// This listener of a ListenerSet takes the port of the managed listeners without TLS.
    SetPortConflict { set: ObjectName, listener: String, port: u16 },
    /// Something is wrong in a Certificate itself.
    CertificateError { certificate: ObjectName, error: CertificateError },
    /// A claim gets no listener.
    Refused { certificate: ObjectName, hostname: Hostname, refusal: Refusal },
    /// A claim has its listener, and there is something to know about it.
    ServedWithWarning { certificate: ObjectName, hostname: Hostname, warning: ClaimWarning },
    /// A check failed.
    CheckFailed(CheckFailure),
    /// What the companion reports to an exposed Service.
    Service { service: ObjectName, event: Box<ServiceEvent> },
    /// What a route or a Service that asks for Certificates is told.
    Request { kind: Kind, id: ObjectName, event: Box<RequestEvent> },
    /// What a Gateway says, for the writer of another object.
    On { gateway: ObjectName, finding: Box<Finding> },
    /// How many findings of each reason did not fit in the answer.
    More { counts: Vec<(&'static str, usize)> },

    /// Rejects: an option annotation of the Gateway has a bad value.
    BadAnnotation { annotation: String, bad: BadValue },
    /// Rejects: the manual listeners leave no room for the served hostnames.
    NoRoom { manual: usize, held: usize },
    /// Rejects: under `protectRoutes`, the write's own change detaches a route and some `others`.
    /// With `detach-routes` set to `confirmation`, it would go through.
    RoutesProtected { first: Box<DetachedRoute>, others: usize, confirmation: String },
    /// Rejects: under `protectRoutes`, the write takes listeners or consent away, and a list failed.
    RoutesUnchecked { kind: Kind, error: LookupError },
    /// Rejects: the request holds nothing that can be read as a Gateway, or no request at all.
    InvalidRequest { cause: String },
    /// Rejects: the settings have a key at `path` that is not among the `known` ones.
    UnknownSetting { path: String, known: Vec<&'static str> },
    /// Rejects: the setting at `path` has a bad value.
    BadSetting { path: String, bad: BadValue },

    /// The stored Gateway, or a stored ListenerSet, has the listener for a claim.
    Served {
        certificate: ObjectName,
        hostname: Hostname,
        listener: Box<ListenerId>,
        secret: ObjectName,
    },
    /// A claim that had a listener is gone.
    Released { certificate: ObjectName, hostname: Hostname },
    /// The ReferenceGrant or the ListenerSet for an accepted claim could not be written.
    WriteFailed { kind: Kind, certificate: ObjectName, hostname: Hostname, cause: Box<str> },
    /// The Gateway is new, so the ListenerSet for an accepted claim waits for `seconds`.
    AwaitsRestore { certificate: ObjectName, hostname: Hostname, seconds: u64 },
    /// The stored Gateway has differed from its plan for too long.
    NotConverged(NotConvergedReason),
    /// It no longer does.
    Converged,
    /// The Certificate is issued, and each of its claims is served.
    AllServed { certificate: ObjectName },
    /// A claim is accepted, and its listener is not stored yet.
    NotStored { certificate: ObjectName, hostname: Hostname },
    /// The claim has its listener, and the Certificate is not `Ready` for its `spec`.
    NotReady { certificate: ObjectName, hostname: Hostname },
    /// By the data plane's reports, the hostname's listener does not work.
    DataPlane { hostname: Hostname, listener: Box<ListenerId>, fault: DataPlaneFault },
    /// The data plane has refused each route that lists the hostname, and the first with this condition.
    RoutesRefused { hostname: Hostname, route: Box<RouteId>, condition: String },
}

/// What a data plane has against a stored listener.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant's comment covers its fields")]
pub enum DataPlaneFault {
    /// This condition of the listener, or of the whole object that has it.
    Reported { condition: String, is_whole: bool },
    /// It reports on other listeners, and not yet on this one.
    Unreported,
    /// The Gateway has no address.
    NoAddress,
}

/// Why a stored Gateway does not come to match its plan.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum NotConvergedReason {
    /// There is no ClusterAdmissionPolicy of this name.
    PolicyNotFound(String),
    /// The policy only watches.
    MonitorMode,
    /// The policy's settings or the Gateway itself would get any write rejected.
    Invalid(Box<Finding>),
    /// The API server's answer to a nudge was this error.
    NudgeFailed(String),
    /// A nudge timed out, and further ones are sent at growing intervals.
    NudgeTimedOut,
    /// A nudge went through, and did not bring the planned listeners.
    NudgeIgnored,
    /// A nudge did not give this route its parents.
    RouteNotAttached(Box<RouteId>),
    /// The ConfigMap of a standalone policy server gives no settings, for this cause.
    #[expect(missing_docs, reason = "the comment covers them")]
    ConfigMapUnusable { id: ObjectName, cause: String },
}

impl Finding {
    /// The Certificate and hostname of a claim that gets no listener or no change to it, and why.
    pub(crate) fn obstacle(&self) -> Option<(&ObjectName, &Hostname, &Refusal)> {
        match self {
            Self::Refused { certificate, hostname, refusal }
            | Self::ServedWithWarning {
                certificate,
                hostname,
                warning: ClaimWarning::Unchanged(refusal),
            } => Some((certificate, hostname, refusal)),
            _ => None,
        }
    }

    /// The Certificate, hostname and Secret of a claim that waits for nothing but a grant.
    pub(crate) fn awaited_grant(&self) -> Option<(&ObjectName, &Hostname, &ObjectName)> {
        let (certificate, hostname, Refusal::AwaitsGrant(secret)) = self.obstacle()? else {
            return None;
        };
        Some((certificate, hostname, secret))
    }

    pub(crate) fn of_certificate(certificate: &ObjectName, error: CertificateError) -> Self {
        Self::CertificateError { certificate: certificate.clone(), error }
    }

    /// As `gateway` says it, to the writer of another object.
    pub(crate) fn on(self, gateway: &ObjectName) -> Self {
        Self::On { gateway: gateway.clone(), finding: Box::new(self) }
    }

    /// The word that starts its line, for people to look up and for scripts to match.
    pub fn reason(&self) -> &'static str {
        self.reason_code().as_str()
    }

    /// That of its reason, or less where the finding says that something still works.
    pub fn severity(&self) -> Severity {
        let most = match self {
            Self::On { finding, .. } => return finding.severity(),
            Self::ServedWithWarning { warning: ClaimWarning::AlsoClaimedBy { is_first: false, .. }, .. } => Severity::Error,
            Self::Refused { refusal, .. } if refusal.only_warns() => Severity::Warning,
            Self::CheckFailed(
                CheckFailure::HostnameRefused(_) | CheckFailure::NoHostname { .. } | CheckFailure::PortTaken { .. },
            ) if !self.is_enforced() => Severity::Warning,
            Self::CertificateError { error, .. } if error.only_warns() => Severity::Warning,
            Self::ServedWithWarning { .. }
            | Self::Service { .. }
            | Self::Request { .. }
            | Self::UnknownAnnotation { .. }
            | Self::BadConfirmation(_)
            | Self::SetPortConflict { .. }
            // The settings may be the cause, and then the writer is not at fault.
            | Self::CheckFailed(CheckFailure::SelectorsUnsupported | CheckFailure::SetNotAllowed { .. }) => Severity::Warning,
            _ => Severity::Error,
        };
        self.reason_code().severity().min(most)
    }

    pub(crate) fn reason_code(&self) -> Reason {
        match self {
            Self::GrantsUnlisted(_)
            | Self::Unlisted { .. }
            | Self::RoutesUnlisted { .. }
            | Self::Forbidden { .. }
            | Self::RoutesUnchecked { .. }
            | Self::Unchecked { .. } => Reason::LookupFailed,
            Self::ListenerRemoved { .. }
            | Self::ListenerMoved { .. }
            | Self::SecretRemoved { .. } => Reason::ListenerRemoved,
            Self::LastListener { .. } => Reason::LastListener,
            Self::InGracePeriod { .. } | Self::AwaitsRestore { .. } => Reason::InGracePeriod,
            Self::AwaitsSuccessor { .. } => Reason::SecretRetained,
            Self::RouteDetached(_) | Self::RoutesProtected { .. } => Reason::RoutesWouldDetach,
            Self::GuardDetached { .. } => Reason::PolicyWouldDetach,
            Self::EditUndone(_) => Reason::EditUndone,
            Self::SetPortConflict { .. } => Reason::PortConflict,
            Self::UnknownAnnotation { .. }
            | Self::BadConfirmation(_)
            | Self::BadAnnotation { .. } => Reason::InvalidAnnotation,
            Self::CertificateError { error, .. } => error.reason(),
            Self::Refused { refusal, .. } => refusal.reason(),
            Self::ServedWithWarning { warning, .. } => warning.reason(),
            Self::CheckFailed(failure) => failure.reason(),
            Self::Service { event, .. } => event.reason(),
            Self::Request { event, .. } => event.reason(),
            Self::On { finding, .. } => finding.reason_code(),
            Self::More { .. } => Reason::More,
            Self::NoRoom { .. } => Reason::ListenerLimit,
            Self::InvalidRequest { .. } => Reason::InvalidRequest,
            Self::UnknownSetting { .. } | Self::BadSetting { .. } => Reason::InvalidSettings,
            Self::Served { .. } | Self::AllServed { .. } => Reason::Served,
            Self::Released { .. } => Reason::Released,
            Self::WriteFailed { kind: Kind::GRANT, .. } => Reason::ReferenceGrantFailed,
            Self::WriteFailed { .. } => Reason::ListenerSetFailed,
            Self::NotConverged(_) => Reason::NotConverged,
            Self::Converged => Reason::Converged,
            Self::NotStored { .. }
            | Self::AwaitsRemoval { .. }
            | Self::DataPlane {
                fault: DataPlaneFault::Unreported | DataPlaneFault::NoAddress,
                ..
            } => Reason::Pending,
            Self::RoutesRefused { .. } => Reason::RoutesRefused,
            Self::NotReady { .. } => Reason::NotIssued,
            Self::DataPlane { .. } => Reason::ListenerFault,
        }
    }

    /// The Certificate that it is about, or the id of a route with its own Secret.
    pub fn certificate(&self) -> Option<&ObjectName> {
        match self {
            Self::CertificateError { certificate, .. }
            | Self::Refused { certificate, .. }
            | Self::ServedWithWarning { certificate, .. }
            | Self::Served { certificate, .. }
            | Self::Released { certificate, .. }
            | Self::AwaitsRestore { certificate, .. }
            | Self::AwaitsRemoval { certificate, .. }
            | Self::WriteFailed { certificate, .. } => Some(certificate),
            _ => None,
        }
    }

    /// The hostname that it is about, as it was written if no listener can carry it.
    pub fn hostname(&self) -> Option<&str> {
        match self {
            Self::Refused { hostname, .. }
            | Self::ServedWithWarning { hostname, .. }
            | Self::Served { hostname, .. }
            | Self::Released { hostname, .. }
            | Self::AwaitsRestore { hostname, .. }
            | Self::AwaitsRemoval { hostname, .. }
            | Self::GuardDetached { hostname, .. }
            | Self::InGracePeriod { hostname: Some(hostname), .. }
            | Self::WriteFailed { hostname, .. } => Some(hostname.as_str()),
            Self::CertificateError { error: CertificateError::BadHostname(text, _), .. } => {
                Some(text)
            }
            Self::RouteDetached(route) | Self::RoutesProtected { first: route, .. } => {
                route.hostname.as_ref().map(Hostname::as_str)
            }
            Self::ListenerRemoved { listener, .. }
            | Self::ListenerMoved { listener, .. }
            | Self::LastListener { listener } => listener.hostname(),
            _ => None,
        }
    }

    /// The hostname that a check says a route or a ListenerSet may not have.
    pub(crate) fn refused_hostname(&self) -> Option<&str> {
        let Self::CheckFailed(CheckFailure::HostnameRefused(refused)) = self else { return None };
        Some(refused.hostname.as_str())
    }

    /// Whether a Certificate is denied some or all of what it asks for.
    pub fn is_refusal(&self) -> bool {
        match self {
            Self::CertificateError { error, .. } => !error.only_warns(),
            other => matches!(other, Self::Refused { .. }),
        }
    }

    /// Whether it rejects a write whatever `checks` is, as for a neighbour's hostname and bad settings.
    pub(crate) fn is_enforced(&self) -> bool {
        match self {
            Self::CheckFailed(CheckFailure::HostnameRefused(refused)) => refused.is_enforced,
            Self::CheckFailed(
                CheckFailure::NoHostname { is_enforced, .. }
                | CheckFailure::PortTaken { is_enforced, .. },
            ) => *is_enforced,
            Self::CheckFailed(
                CheckFailure::HostnameUnchecked { .. }
                | CheckFailure::PlainText { redirect: None, .. }
                | CheckFailure::PlainTextListener(_)
                | CheckFailure::SecretAsAnnotation(_),
            )
            | Self::UnknownSetting { .. }
            | Self::BadSetting { .. } => true,
            _ => false,
        }
    }

    /// The list that failed, if that is what it says.
    pub(crate) fn failed_lookup(&self) -> Option<(Kind, &LookupError)> {
        match self {
            Self::GrantsUnlisted(error) => Some((Kind::GRANT, error)),
            Self::Unlisted { kind, error }
            | Self::RoutesUnlisted { kind, error }
            | Self::Forbidden { kind, error }
            | Self::Unchecked { kind, error } => Some((*kind, error)),
            _ => None,
        }
    }

    /// The error that kept the claims from being evaluated.
    pub(crate) fn outage(&self) -> Option<&LookupError> {
        match self {
            Self::Unlisted { error, .. } => Some(error),
            _ => None,
        }
    }

    /// For a list that only some claims depend on, and that only those wait for.
    pub(crate) fn for_waiting_claims(self) -> Self {
        match self {
            Self::Unlisted { kind, error } => Self::RoutesUnlisted { kind, error },
            other => other,
        }
    }

    /// A check has no listeners to keep, so for it a failed list only means that it is skipped.
    pub(crate) fn for_check(self) -> Self {
        match self {
            Self::Unlisted { kind, error } => Self::Unchecked { kind, error },
            other => other,
        }
    }
}

impl From<CheckFailure> for Finding {
    fn from(failure: CheckFailure) -> Self {
        Self::CheckFailed(failure)
    }
}

impl NotConvergedReason {
    /// One word for the cause, for a metric's label.
    pub fn cause(&self) -> &'static str {
        match self {
            Self::PolicyNotFound(_) | Self::ConfigMapUnusable { .. } => "PolicyNotFound",
            Self::MonitorMode => "MonitorMode",
            Self::Invalid(finding) => finding.reason(),
            Self::NudgeFailed(_) | Self::NudgeTimedOut => "NudgeFailed",
            Self::NudgeIgnored => "NudgeIgnored",
            Self::RouteNotAttached(_) => "RouteNotAttached",
        }
    }
}
