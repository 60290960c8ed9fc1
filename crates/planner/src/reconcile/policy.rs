//! What the companion reads of the ClusterAdmissionPolicy.

use serde_json::Value;

use crate::{config::Settings, diagnostic::NotConvergedReason, k8s::ObjectName};

/// The policy as the cluster has it. The companion has no options of its own, and guesses none.
#[derive(Clone, Debug)]
pub struct Policy {
    pub(super) settings: Result<Settings, NotConvergedReason>,
    pub(super) monitors: bool,
}

impl Policy {
    /// Reads a ClusterAdmissionPolicy.
    pub fn from_json(json: &Value) -> Self {
        let spec = |field| json.get("spec").and_then(|spec| spec.get(field));
        let settings = Settings::from_json(spec("settings").unwrap_or(&Value::Null));
        Self {
            // Checks are for whoever writes an object. They decide nothing that the companion does.
            settings: settings
                .map(Settings::without_checks)
                .map_err(|finding| NotConvergedReason::Invalid(Box::new(finding))),
            monitors: spec("mode").is_some_and(|mode| mode == "monitor"),
        }
    }

    /// An active policy with these settings.
    pub(crate) fn with(settings: Settings) -> Self {
        Self { settings: Ok(settings.without_checks()), monitors: false }
    }

    /// Whether it is in monitor mode, and so stores no change.
    pub fn monitors(&self) -> bool {
        self.monitors
    }

    /// The cluster has no policy of that name.
    pub fn not_found(name: &str) -> Self {
        Self { settings: Err(NotConvergedReason::PolicyNotFound(name.to_owned())), monitors: false }
    }

    /// The ConfigMap `id` of a standalone policy server is missing, or cannot be read.
    pub fn unusable(id: ObjectName, cause: String) -> Self {
        Self { settings: Err(NotConvergedReason::ConfigMapUnusable { id, cause }), monitors: false }
    }
}
