//! Checks: they change nothing, and warn of a fault or, under `checks: deny`, reject it.

mod certificate;
mod class;
mod route;
mod shoot;

use std::collections::HashSet;

use serde_json::Value;

use crate::{
    cluster::Cluster,
    finding::{Finding, Remark},
    gateway::Gateway,
    kind::Kind,
    options::{AllowedRoutes, BadValue, Options, Settings, word},
    plan::Plan,
};

/// The setting `checks`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Checks {
    #[default]
    Warn,
    Deny,
    Off,
}

/// The check for one operation on a kind other than Gateway.
#[derive(Clone, Copy, Debug)]
pub struct Check(fn(&Value, &Settings, &dyn Cluster) -> Vec<Finding>);

impl Check {
    /// `None` if there is no rule for it.
    pub fn of(group: &str, kind: &str, operation: &str) -> Option<Self> {
        let is = |other: Kind| (group, kind) == (other.group, other.name);
        match operation {
            "CREATE" | "UPDATE" if is(Kind::CERTIFICATE) => Some(Self(certificate::faults)),
            "CREATE" | "UPDATE" if is(Kind::HTTP_ROUTE) => Some(Self(route::faults)),
            "CREATE" | "UPDATE" if is(shoot::KIND) => Some(Self(shoot::faults)),
            "DELETE" if is(Kind::CLASS) => Some(Self(class::faults)),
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
        let is_terminating =
            |it: &Value| it.pointer("/metadata/deletionTimestamp").is_some_and(Value::is_string);
        if old.into_iter().chain([object]).any(is_terminating) {
            return Ok(Plan::default());
        }
        let faults = |object| self.0(object, settings, cluster);
        let findings = settings.checks.judge(|| faults(object), || old.map(faults))?;
        Ok(Plan { findings, ..Plan::default() })
    }
}

/// The checks of a Gateway's profile.
pub(crate) fn gateway(
    gateway: &Gateway,
    old: Option<&Gateway>,
    options: &Options,
    checks: Checks,
    cluster: &dyn Cluster,
) -> Result<Vec<Finding>, Finding> {
    let check = options.profile.check_gateway;
    let had = || old.map(|old| check(old, None, cluster));
    let mut findings = checks.judge(|| check(gateway, old, cluster), had)?;
    // The settings may be the cause, so this is nothing to reject the writer for.
    let is_list = matches!(options.allowed_routes, Some(AllowedRoutes::Namespaces(_)));
    if is_list && !options.profile.has_selectors && checks != Checks::Off {
        let template = "allowedRoutes lists namespaces, which needs a Selector, so Same is used. \
                        On this implementation, set it to All or Same.";
        findings.push(Remark::finding("UnsupportedField", template, &[]));
    }
    Ok(findings)
}

impl Checks {
    pub fn parse(value: &Value) -> Result<Self, BadValue> {
        match value {
            Value::Null => Ok(Self::default()),
            // YAML 1.1, which kubectl and Helm read, takes an unquoted `off` for this.
            Value::Bool(false) => Ok(Self::Off),
            _ => word(value, &[("warn", Self::Warn), ("deny", Self::Deny), ("off", Self::Off)]),
        }
    }

    /// Gives the warnings among `faults`, or the first that rejects. One that the old object `had`
    /// too rejects nothing, or turning on `deny` would lock people out of their objects.
    fn judge(
        self,
        faults: impl FnOnce() -> Vec<Finding>,
        had: impl FnOnce() -> Option<Vec<Finding>>,
    ) -> Result<Vec<Finding>, Finding> {
        let faults = if self == Self::Off { Vec::new() } else { faults() };
        if self != Self::Deny || !faults.iter().any(may_reject) {
            return Ok(faults);
        }
        let had: HashSet<_> = had().into_iter().flatten().collect();
        match faults.iter().find(|fault| may_reject(fault) && !had.contains(fault)) {
            Some(new) => Err(new.clone()),
            None => Ok(faults),
        }
    }
}

/// What may only be a matter of order, or of a cache that lags, never does.
fn may_reject(finding: &Finding) -> bool {
    let reason = finding.reason();
    let is_fault = match finding {
        Finding::On { finding, .. } => finding.is_refusal(),
        _ => matches!(finding, Finding::Remark(_)),
    };
    is_fault
        && !reason.ends_with("NotFound")
        && !matches!(reason, "NoMatchingListener" | "MissingReferenceGrant")
}
