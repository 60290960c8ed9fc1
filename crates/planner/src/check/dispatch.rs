//! Finds and runs the check for a request about any kind but Gateway.

use serde_json::Value;

use super::{
    attach, certificate, class,
    enforcement::enforce,
    listener_set, namespace, policy,
    route::failures,
    shoot::{self, SHOOT},
};
use crate::{
    config::{CheckMode, Settings, Task},
    diagnostic::Finding,
    k8s::{Cluster, Kind, Metadata},
    plan::Plan,
};

/// What is wrong in an object.
type Faults = fn(&Value, &Settings, &dyn Cluster) -> Vec<Finding>;
/// The warnings or the rejection for the routes that an object's written version takes from its stored one.
type Losses = fn(&Value, &Value, &Settings, &dyn Cluster) -> Result<Vec<Finding>, Finding>;

/// The check for one operation on a kind other than Gateway.
#[derive(Clone, Copy, Debug)]
pub struct Check {
    faults: Faults,
    losses: Option<Losses>,
    /// The kind, if it is a route that can follow its hostname.
    attaches: Option<Kind>,
    /// It can reject under `checks: off` too, as for another namespace's hostname.
    is_always_on: bool,
}

impl Check {
    /// `None` if there is no rule for it.
    pub fn of(group: &str, kind: &str, operation: &str) -> Option<Self> {
        let is = |other: Kind| (group, kind) == (other.group, other.name);
        let always = |faults: Faults, losses: Option<Losses>| Self {
            faults,
            losses,
            attaches: None,
            is_always_on: true,
        };
        let optional = |faults: Faults| Self { is_always_on: false, ..always(faults, None) };
        let route = |kind, faults: Faults| Self { attaches: Some(kind), ..always(faults, None) };
        Some(match operation {
            "CREATE" | "UPDATE" if is(Kind::CERTIFICATE) => always(certificate::check, None),
            "CREATE" | "UPDATE" if is(Kind::HTTP_ROUTE) => {
                route(Kind::HTTP_ROUTE, failures::check_http)
            }
            "CREATE" | "UPDATE" if is(Kind::GRPC_ROUTE) => {
                route(Kind::GRPC_ROUTE, failures::check_grpc)
            }
            "CREATE" | "UPDATE" if is(Kind::TLS_ROUTE) => always(failures::check_tls, None),
            "CREATE" | "UPDATE" if is(Kind::LISTENER_SET) => always(listener_set::check, None),
            "CREATE" | "UPDATE" if is(Kind::POLICY) => {
                always(policy::check, Some(policy::check_change))
            }
            "UPDATE" if is(Kind::NAMESPACE) => always(|_, _, _| Vec::new(), Some(namespace::check)),
            "CREATE" | "UPDATE" if is(SHOOT) => always(shoot::check, None),
            "DELETE" if is(Kind::CLASS) => optional(class::check),
            _ => return None,
        })
    }

    /// Judges `object`, which is being written over `old`, or deleted. It must have its namespace.
    /// The plan has its findings and, under `attachRoutes`, a route's new parents.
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
        let may_attach = settings.attach_routes && settings.only != Some(Task::Check);
        let mut plan = match self.attaches.filter(|_| may_attach) {
            Some(kind) => attach::plan((kind, object, old), settings, cluster),
            None => Plan::default(),
        };
        if settings.only != Some(Task::Attach) {
            let attached = plan.parent_refs.as_ref().and_then(|_| {
                serde_json::from_str(plan.mutate(&object.to_string()).ok()??.get()).ok()
            });
            let mut findings =
                self.findings(attached.as_ref().unwrap_or(object), old, settings, cluster)?;
            findings.retain(|finding| !plan.findings.contains(finding));
            plan.findings.extend(findings);
        }
        Ok(plan)
    }

    fn findings(
        self,
        object: &Value,
        old: Option<&Value>,
        settings: &Settings,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Finding>, Finding> {
        let is_terminating =
            old.into_iter().chain([object]).any(|it| Metadata::of(it).is_terminating());
        let mode = if is_terminating { CheckMode::Off } else { settings.checks };
        // Removing a finalizer is a write, and must always go through. But a data plane serves a route
        // for as long as a finalizer holds it, so a change to its `spec` is still looked at.
        let keeps_spec = old.is_none_or(|old| old.get("spec") == object.get("spec"));
        if (is_terminating && keeps_spec) || (mode == CheckMode::Off && !self.is_always_on) {
            return Ok(Vec::new());
        }
        let faults = |object| (self.faults)(object, settings, cluster);
        let mut findings = enforce(mode, faults(object), || old.map(faults))?;
        if let Some((losses, old)) = self.losses.zip(old) {
            findings.extend(losses(object, old, settings, cluster)?);
        }
        Ok(findings)
    }
}
