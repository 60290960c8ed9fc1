//! Finds and runs the check for a request about any kind but Gateway.

use serde_json::Value;

use super::{
    certificate, class,
    enforcement::enforce,
    route::failures,
    shoot::{self, SHOOT},
};
use crate::{
    config::Settings,
    diagnostic::Finding,
    k8s::{Cluster, Kind, Metadata},
    plan::Plan,
};

/// The check for one operation on a kind other than Gateway.
#[derive(Clone, Copy, Debug)]
pub struct Check(fn(&Value, &Settings, &dyn Cluster) -> Vec<Finding>);

impl Check {
    /// `None` if there is no rule for it.
    pub fn of(group: &str, kind: &str, operation: &str) -> Option<Self> {
        let is = |other: Kind| (group, kind) == (other.group, other.name);
        match operation {
            "CREATE" | "UPDATE" if is(Kind::CERTIFICATE) => Some(Self(certificate::check)),
            "CREATE" | "UPDATE" if is(Kind::HTTP_ROUTE) => Some(Self(failures::check)),
            "CREATE" | "UPDATE" if is(SHOOT) => Some(Self(shoot::check)),
            "DELETE" if is(Kind::CLASS) => Some(Self(class::check)),
            _ => None,
        }
    }

    /// Judges `object`, which is being written over `old`, or deleted. It must have its namespace.
    /// The plan has only findings.
    ///
    /// # Errors
    /// The finding that rejects the request.
    pub fn run(
        self,
        object: &Value,
        old: Option<&Value>,
        settings: &Settings,
        cluster: &impl Cluster,
    ) -> Result<Plan, Finding> {
        // Removing a finalizer is a write, and must always go through.
        if old.into_iter().chain([object]).any(|it| Metadata::of(it).is_terminating()) {
            return Ok(Plan::default());
        }
        let faults = |object| self.0(object, settings, cluster);
        let findings = enforce(settings.checks, || faults(object), || old.map(faults))?;
        Ok(Plan { findings, ..Plan::default() })
    }
}
