//! What the checks would say to one of the manifests.

use serde_json::Value;

use super::preview::Preview;
use crate::{
    check::{Check, Narrowed, refused_if_recreated},
    config::Settings,
    diagnostic::{CheckFailure, Finding, Reason},
    k8s::{Cluster, Dependency, Kind, Metadata, ObjectName, Scope},
    plan::Plan,
    reconcile::{HostnameIndex, links},
};

/// The answer to the write of a route, a ListenerSet, a Certificate or a Namespace.
#[derive(Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Checked {
    pub kind: Kind,
    pub id: ObjectName,
    pub rejection: Option<Finding>,
    pub warnings: Vec<Finding>,
    /// Nobody writes it. It is stored, and its warnings would reject it if it were created again.
    pub is_stored: bool,
}

impl Checked {
    /// Checks `object`, which replaces `old`, and leaves out what `previews` say already. `None` if
    /// nothing is left. `index` is that of `cluster`.
    pub fn of(
        (kind, object, old): (Kind, &Value, Option<&Value>),
        previews: &[Preview],
        settings: &Settings,
        (cluster, index): (&impl Cluster, &HostnameIndex),
    ) -> Option<Self> {
        let id = Metadata::of(object).id();
        let planned = || previews.iter().flat_map(|it| &it.findings);
        // Its check is a whole plan. But for the names in its subject, that can add only to what the
        // previews have against it.
        let has_subject = ["commonName", "literalSubject"]
            .iter()
            .any(|it| object.pointer(&format!("/spec/{it}")).is_some());
        if kind == Kind::CERTIFICATE
            && !has_subject
            && planned().all(|it| it.certificate() != Some(&id))
        {
            return None;
        }
        let check = Check::of(kind.group, kind.name, "UPDATE")?;
        let (rejection, mut warnings) =
            match run(check, (kind, object, old), settings, (cluster, index)) {
                Ok(plan) => (None, plan.findings),
                Err(rejection) => (Some(rejection), Vec::new()),
            };
        warnings.retain(|warning| match warning {
            Finding::On { finding, .. } => planned().all(|it| it != &**finding),
            _ => true,
        });
        Self { kind, id, rejection, warnings, is_stored: false }.unless_empty()
    }

    /// The tenants' objects on the Gateway of `preview` that stay only because they are stored.
    pub fn stored(preview: &Preview, settings: &Settings, cluster: &impl Cluster) -> Vec<Self> {
        let refused =
            preview.gateway.as_ref().and_then(|it| refused_if_recreated(it, settings, cluster));
        let checked = |(kind, id, finding)| Self {
            kind,
            id,
            rejection: None,
            warnings: vec![finding],
            is_stored: true,
        };
        refused.into_iter().flatten().map(checked).collect()
    }

    /// For manifests with no cluster, which may well have the Services, grants and parents that they
    /// lack. Those parents are added to `parents`.
    pub fn without_absences(mut self, parents: &mut impl Extend<ObjectName>) -> Option<Self> {
        self.warnings.retain(|warning| match warning {
            Finding::CheckFailed(
                CheckFailure::GatewayNotFound(id) | CheckFailure::SetNotFound(id),
            ) => {
                parents.extend([id.clone()]);
                false
            }
            Finding::CheckFailed(CheckFailure::BackendNotFound(_)) => false,
            Finding::CheckFailed(_) => warning.reason_code() != Reason::MissingReferenceGrant,
            _ => true,
        });
        self.unless_empty()
    }

    fn unless_empty(self) -> Option<Self> {
        (self.rejection.is_some() || !self.warnings.is_empty()).then_some(self)
    }
}

/// The check with no more of `cluster` than it depends on, or the time would grow with the square of the input.
fn run(
    check: Check,
    (kind, object, old): (Kind, &Value, Option<&Value>),
    settings: &Settings,
    (cluster, index): (&impl Cluster, &HostnameIndex),
) -> Result<Plan, Finding> {
    let links = links(kind, &object.to_string(), None).into_iter();
    let gateways =
        links.filter(|(kind, _)| *kind == Kind::GATEWAY).map(|(_, id)| Dependency::Gateway(id));
    let mut scope =
        index.scope_for(&Scope::of([Metadata::of(object).namespace]), &gateways.collect());
    while !scope.is_cluster() && kind != Kind::NAMESPACE {
        let narrowed = Narrowed::new(cluster, &scope, true);
        let answer = check.run(object, old, settings, &narrowed);
        let wider = index.scope_for(&scope, &narrowed.into_dependencies());
        if wider == scope {
            return answer;
        }
        scope = wider;
    }
    check.run(object, old, settings, cluster)
}
