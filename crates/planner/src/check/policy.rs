//! Refuses settings before they are stored: bad ones, with which a policy server cannot start, and
//! those that would leave a route with no listener.

use serde_json::Value;

use super::{planned::Planned, protection::Comparison};
use crate::{
    config::{DetachRoutes, Settings},
    diagnostic::Finding,
    k8s::{Cluster, Gateway, Kind, Metadata},
    plan::Release,
};

/// A change of the policy's settings.
#[derive(Clone, Copy)]
pub struct SettingsChange<'a> {
    /// Those that the policy runs with.
    pub before: &'a Settings,
    /// Those that are to replace them.
    pub after: &'a Settings,
}

impl Kind {
    /// Kubewarden's kind, which has the settings.
    pub const POLICY: Self = Self {
        group: "policies.kubewarden.io",
        version: "v1",
        name: "ClusterAdmissionPolicy",
        plural: "clusteradmissionpolicies",
    };
}

/// The webhook must send only the policies that run this very module. Another release may know
/// settings that this one does not.
pub(super) fn check(policy: &Value, _: &Settings, _: &dyn Cluster) -> Vec<Finding> {
    Vec::from_iter(Settings::from_json(settings_of(policy)).err())
}

/// Only the policy that mutates Gateways can remove a listener.
pub(super) fn check_change(
    written: &Value,
    stored: &Value,
    _: &Settings,
    cluster: &dyn Cluster,
) -> Result<Vec<Finding>, Finding> {
    let has = |field, value: Value| written.pointer(field) == Some(&value);
    if !has("/spec/mutating", true.into()) || has("/spec/mode", "monitor".into()) {
        return Ok(Vec::new());
    }
    let [Ok(before), Ok(after)] = &[stored, written].map(|it| Settings::from_json(settings_of(it)))
    else {
        return Ok(Vec::new());
    };
    if after.only.is_some() {
        return Ok(Vec::new());
    }
    SettingsChange { before, after }.check_write(written, stored, cluster)
}

fn settings_of(policy: &Value) -> &Value {
    policy.pointer("/spec/settings").unwrap_or(&Value::Null)
}

impl SettingsChange<'_> {
    /// Whether the two are written alike, so that nothing need be listed.
    pub fn is_empty(self) -> bool {
        self.before.text == self.after.text
    }

    /// The warnings for it. `detach_routes` is a value of that annotation.
    ///
    /// # Errors
    /// Under `protectRoutes`, the finding that rejects it.
    pub fn check(
        self,
        detach_routes: &str,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Finding>, Finding> {
        self.compare(
            &DetachRoutes::parse(detach_routes).map_err(Finding::BadConfirmation)?,
            cluster,
        )
    }

    /// The same, with the annotation of the object that has the settings, as it is `written` and as it was `stored`.
    ///
    /// # Errors
    /// As for [`Self::check`].
    pub fn check_write(
        self,
        written: &Value,
        stored: &Value,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Finding>, Finding> {
        let [old, new] = [stored, written].map(|it| Metadata::of(it).annotations);
        self.compare(&DetachRoutes::confirmed_by(&new, &old), cluster)
    }

    fn compare(
        self,
        confirmed: &DetachRoutes,
        cluster: &dyn Cluster,
    ) -> Result<Vec<Finding>, Finding> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let gateways = match Gateway::list(cluster, |_| true) {
            Ok(gateways) => gateways,
            Err(error) => return Ok(vec![Finding::Unchecked { kind: Kind::GATEWAY, error }]),
        };
        let mut findings = Vec::new();
        for gateway in gateways.iter().filter(|gateway| !gateway.terminating) {
            // A grace period only delays the loss of a Certificate that a new selector leaves out.
            let plan =
                |settings| Planned::unedited(gateway, Release::EVERYTHING, settings, cluster);
            if let Some((before, after)) = &plan(self.before).zip(plan(self.after)) {
                findings.extend(
                    Comparison { before, after, confirmed, changes_labels: false }.check_on()?,
                );
            }
        }
        Ok(findings)
    }
}
