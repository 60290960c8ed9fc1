//! Decides which HTTPS listeners a Gateway gets from the Certificates that name it.
//!
//! Nothing here does I/O or reads a clock: a plan sees the cluster only through the [`Cluster`]
//! that it is given. Each folder imports only those above it in this table:
//!
//! | Folder | Holds |
//! |---|---|
//! | `k8s` | Names, hostnames, selectors, the typed objects, and the [`Cluster`] trait. |
//! | `config` | The [`Settings`], a Gateway's options, and each implementation's profile. |
//! | `diagnostic` | Each [`Finding`], with its reason, [`Severity`] and sentence. |
//! | `plan` | From Certificates to listeners, by way of the table of who owns each hostname. |
//! | `check` | Admission: a [`GatewayWrite`], a [`Check`] for other kinds, and each vendor's rules. |
//! | [`reconcile`] | What the companion writes: grants, ListenerSets, routes, Certificates, DNSEndpoints, conditions and Events. |
//! | `inspect` | What the command line shows: a [`Preview`], [`explain`], and which hostnames of an [`ingress`] can move. |

mod check;
mod config;
mod diagnostic;
mod inspect;
mod k8s;
mod plan;
pub mod reconcile;

pub use check::{Check, GatewayWrite, ProviderConfig, SettingsChange};
pub use config::Settings;
pub use diagnostic::{
    CertificateError, CheckFailure, ClaimWarning, DataPlaneFault, DetachedRoute, Detachment,
    Finding, HostnameRefusal, LostGuard, NotConvergedReason, OwnSecretFault, ParentMismatch,
    Reason, Refusal, RefusedHostname, RequestEvent, ServiceEvent, Severity,
};
pub use inspect::{
    Change, Checked, Generated, Preview, ReportedLoss, Serving, SetPreview, Summary, Write,
    WriteOutcome, explain, ingress, with_managed_listeners,
};
pub use k8s::{
    BadValue, Cluster, Dependency, DnsEndpoint, DnsRecord, GATEWAY_ANNOTATION, Gateway, Hostname,
    HostnameFault, Kind, LabelSelector, Listener, ListenerId, LookupError, NAME, NotAttached,
    OWNER_LABEL, ObjectName, Query, RouteId, Scope, Slots, TunnelRequest, TunnelStatus, Within,
    as_certificate, claiming_object, named_gateways, names_secret,
};
pub use plan::{Plan, Release};
