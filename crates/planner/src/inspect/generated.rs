//! The routes and Certificates that the companion would write for one Gateway.

use std::fmt;

use serde_json::Value;

use super::preview::{Preview, WriteOutcome};
use crate::{
    config::Settings,
    diagnostic::{Finding, Reason, Severity},
    k8s::{Certificate, Cluster, Kind, LookupError, Route},
    plan::RefusedRequest,
    reconcile::{Edit, Features, Pass, PassInput, Policy, RouteNudge, Routing},
};

/// One pass of the companion, made once the Gateway has its planned listeners.
#[derive(Debug, Default)]
pub struct Generated {
    /// The writes for Services and for routes that name an issuer. The plan changes with them.
    pub edits: Vec<Edit>,
    /// The routes that the policy would attach.
    pub route_nudges: Vec<RouteNudge>,
    /// What those Services and routes would be warned of.
    pub findings: Vec<Finding>,
    pub(crate) refused: Vec<RefusedRequest>,
}

impl Generated {
    /// What is due at the end of a grace period is due now.
    ///
    /// # Errors
    /// If `cluster` cannot list something.
    pub fn of(
        preview: &Preview,
        settings: &Settings,
        features: &Features,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        if matches!(preview.outcome, WriteOutcome::Rejected(_)) {
            return Ok(Self::default());
        }
        let gateway =
            preview.gateway.as_ref().map(|it| it.with_listeners(preview.listeners.clone()));
        let policy = Policy::with(settings.clone().without_grace_period());
        let (stored, (grace, scope)) = (gateway.as_ref(), Default::default());
        let Pass { plan, routing, certificates, .. } =
            PassInput { id: &preview.id, stored, policy: &policy, features, grace, scope }
                .plan(cluster)?;

        let mut findings: Vec<_> = routing.iter().flat_map(Routing::findings).collect();
        let mut edits: Vec<_> = routing.into_iter().flat_map(|it| it.edits).collect();
        let mut refused = Vec::new();
        if let Some(certificates) = certificates {
            refused = certificates.refused;
            findings.extend(certificates.findings);
            edits.extend(certificates.edits);
        }
        findings.retain(|it| it.severity() != Severity::Normal);
        edits.retain(|it| it.kind != Kind::SERVICE);
        Ok(Self { edits, route_nudges: plan.route_nudges, findings, refused })
    }
}

impl Finding {
    /// Whether a Certificate is refused, or a Service its route, or a route its Certificate.
    pub fn denies_a_request(&self) -> bool {
        match self {
            Self::Service { .. } => self.reason_code() == Reason::HTTPRouteFailed,
            Self::Request { event, .. } => event.is_refusal(),
            other => other.is_refusal(),
        }
    }
}

/// What matters of a generated route or Certificate, as one line.
pub struct Summary<'a>(pub Kind, pub &'a Value);

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self(kind, object) = *self;
        if kind == Kind::CERTIFICATE {
            let request = Certificate::from_json(object).and_then(|it| it.request.ok());
            let issuer = |key| object.pointer("/spec/issuerRef")?.get(key)?.as_str();
            let (kind, name) =
                (issuer("kind").unwrap_or("Issuer"), issuer("name").unwrap_or_default());
            return write!(
                f,
                "{}, from {kind} {name}",
                request.map(|it| it.dns_names).unwrap_or_default().join(", ")
            );
        }
        let Some(route) = Route::from_json(kind, object) else { return Ok(()) };
        write!(f, "{}", route.spec.written_hostnames().join(", "))?;
        for backend in route.spec.backends() {
            let service = backend.id(&route.metadata.namespace);
            write!(f, " to Service {}:{}", service.as_str(), backend.port.unwrap_or_default())?;
        }
        for parent in route.spec.parent_refs() {
            let set = parent.parent(Kind::LISTENER_SET, &route.metadata.namespace);
            match (&parent.section_name, set, parent.port) {
                (Some(name), ..) => write!(f, ", on {name}")?,
                (_, Some(set), _) => write!(f, ", on ListenerSet {}", set.as_str())?,
                (.., Some(port)) => write!(f, ", on port {port}")?,
                _ => {}
            }
        }
        Ok(())
    }
}
