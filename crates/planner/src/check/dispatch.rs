//! Finds and runs the check for a request about any kind but Gateway.

use serde_json::Value;

use super::{
    certificate, class,
    enforcement::enforce,
    listener_set, policy,
    route::failures,
    shoot::{self, SHOOT},
};
use crate::{
    config::{CheckMode, Settings},
    diagnostic::Finding,
    k8s::{Cluster, Kind, Metadata, ROUTE_KINDS},
    plan::Plan,
};

/// The check for one operation on a kind other than Gateway.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    faults: fn(&Value, &Settings, &dyn Cluster) -> Vec<Finding>,
    /// Some of its faults reject under `checks: off` too, such as those of `enforceHostnames`.
    is_always_on: bool,
}

impl Check {
    /// `None` if there is no rule for it.
    pub fn of(group: &str, kind: &str, operation: &str) -> Option<Self> {
        let is = |other: Kind| (group, kind) == (other.group, other.name);
        let faults = match operation {
            "CREATE" | "UPDATE" if is(Kind::CERTIFICATE) => certificate::check,
            "CREATE" | "UPDATE" if is(Kind::HTTP_ROUTE) => failures::check_http,
            "CREATE" | "UPDATE" if is(Kind::GRPC_ROUTE) => failures::check_grpc,
            "CREATE" | "UPDATE" if is(Kind::LISTENER_SET) => listener_set::check,
            "CREATE" | "UPDATE" if is(SHOOT) => shoot::check,
            "CREATE" | "UPDATE" if is(Kind::POLICY) => policy::check,
            "DELETE" if is(Kind::CLASS) => class::check,
            _ => return None,
        };
        let is_always_on =
            ROUTE_KINDS.into_iter().chain([Kind::LISTENER_SET, Kind::POLICY]).any(is);
        Some(Self { faults, is_always_on })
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
        let is_terminating =
            old.into_iter().chain([object]).any(|it| Metadata::of(it).is_terminating());
        let mode = if is_terminating { CheckMode::Off } else { settings.checks };
        // Removing a finalizer is a write, and must always go through. But a data plane serves a route
        // for as long as a finalizer holds it, so a change to its `spec` is still looked at.
        let keeps_spec = old.is_none_or(|old| old.get("spec") == object.get("spec"));
        if (is_terminating && keeps_spec) || (mode == CheckMode::Off && !self.is_always_on) {
            return Ok(Plan::default());
        }
        let faults = |object| (self.faults)(object, settings, cluster);
        let findings = enforce(mode, faults(object), || old.map(faults))?;
        Ok(Plan { findings, ..Plan::default() })
    }
}
