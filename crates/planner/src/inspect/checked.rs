//! What the second policy would say to one of the manifests.

use serde_json::Value;

use super::preview::Preview;
use crate::{
    check::Check,
    config::Settings,
    diagnostic::{CheckFailure, Finding, Reason},
    k8s::{Cluster, Kind, Metadata, ObjectName},
};

/// The answer to the write of a route, a ListenerSet or a Certificate.
#[derive(Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Checked {
    pub kind: Kind,
    pub id: ObjectName,
    pub rejection: Option<Finding>,
    pub warnings: Vec<Finding>,
}

impl Checked {
    /// Checks `object`, which replaces `old`, and leaves out what `previews` say already. `None` if
    /// nothing is left.
    pub fn of(
        (kind, object, old): (Kind, &Value, Option<&Value>),
        previews: &[Preview],
        settings: &Settings,
        cluster: &impl Cluster,
    ) -> Option<Self> {
        let id = Metadata::of(object).id();
        let planned = || previews.iter().flat_map(|it| &it.findings);
        // Its check is a whole plan, which can add only to what the previews have against it.
        if kind == Kind::CERTIFICATE && planned().all(|it| it.certificate() != Some(&id)) {
            return None;
        }
        let check = Check::of(kind.group, kind.name, "UPDATE")?;
        let (rejection, mut warnings) = match check.run(object, old, settings, cluster) {
            Ok(plan) => (None, plan.findings),
            Err(rejection) => (Some(rejection), Vec::new()),
        };
        warnings.retain(|warning| match warning {
            Finding::On { finding, .. } => planned().all(|it| it != &**finding),
            _ => true,
        });
        Self { kind, id, rejection, warnings }.unless_empty()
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
