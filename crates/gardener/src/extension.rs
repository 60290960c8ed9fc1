//! Gardener's Extension: how gardenlet asks for an operation, and how it is told the result.

use gateway_cert_planner::NAME;
use k8s_openapi::{apimachinery::pkg::apis::meta::v1::Time, jiff::Timestamp};
use kube::{
    ResourceExt,
    api::{ApiResource, GroupVersionKind},
    core::Object,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub const GROUP: &str = "extensions.gardener.cloud";
pub const FINALIZER: &str = "extensions.gardener.cloud/gateway-cert";
/// gardenlet sets this annotation, and waits until it is gone.
pub const REQUEST: &str = "gardener.cloud/operation";

pub type Extension = Object<Spec, Status>;

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Spec {
    r#type: String,
    class: Option<String>,
    #[serde(default)]
    pub provider_config: Value,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    last_operation: Option<Progress>,
}

/// `status.lastOperation`
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub struct Progress {
    pub r#type: Operation,
    pub state: State,
    pub description: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum Operation {
    Create,
    Reconcile,
    Delete,
    /// The shoot's control plane leaves this seed.
    Migrate,
    /// It has come from another seed.
    Restore,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub enum State {
    Succeeded,
    Error,
    /// Also any state that we never write.
    #[serde(other)]
    Processing,
}

pub fn resource() -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(GROUP, "v1alpha1", "Extension"))
}

/// Seeds and gardens have Extensions too, of other classes.
pub fn is_ours(extension: &Extension) -> bool {
    extension.spec.r#type == NAME && extension.spec.class.as_ref().is_none_or(|it| it == "shoot")
}

pub fn has_finalizer(extension: &Extension) -> bool {
    extension.finalizers().iter().any(|it| it == FINALIZER)
}

pub fn request(extension: &Extension) -> Option<&str> {
    extension.annotations().get(REQUEST).map(String::as_str)
}

pub fn progress(extension: &Extension) -> Option<&Progress> {
    extension.status.as_ref()?.last_operation.as_ref()
}

impl Operation {
    /// The value of [`REQUEST`] that asks for it.
    pub fn request(self) -> &'static str {
        match self {
            Self::Create | Self::Reconcile | Self::Delete => "reconcile",
            Self::Migrate => "migrate",
            Self::Restore => "restore",
        }
    }

    /// A change of the `spec` alone makes none due, since gardenlet keeps to the shoot's maintenance window.
    pub fn due(extension: &Extension) -> Option<Self> {
        let last = progress(extension);
        let unfinished = last.filter(|it| it.state != State::Succeeded).map(|it| it.r#type);
        let has_left = last.is_some_and(|it| it.r#type == Self::Migrate);
        match request(extension) {
            Some("wait-for-state") => None,
            Some("migrate") => Some(Self::Migrate),
            Some("restore") if extension.metadata.deletion_timestamp.is_none() => {
                Some(Self::Restore)
            }
            // Another seed has the shoot now, so a deletion here must not reach it.
            _ if has_left => unfinished,
            _ if extension.metadata.deletion_timestamp.is_some() => {
                has_finalizer(extension).then_some(Self::Delete)
            }
            _ if last.is_none() => Some(Self::Create),
            Some("reconcile") => unfinished.or(Some(Self::Reconcile)),
            _ => unfinished,
        }
    }
}

impl Progress {
    /// The merge patch that reports it. `codes` are Gardener's, for an error.
    pub fn patch(&self, generation: Option<i64>, codes: &[&str]) -> Value {
        let Self { r#type, state, description } = self;
        let now = Time(Timestamp::now());
        let percent = if *state == State::Succeeded { 100 } else { 50 };
        let error = json!({ "description": description, "codes": codes, "lastUpdateTime": now });
        json!({ "status": {
            "observedGeneration": generation,
            "lastOperation": {
                "type": r#type, "state": state, "description": description, "progress": percent, "lastUpdateTime": now,
            },
            "lastError": (*state == State::Error).then_some(error),
        } })
    }
}

#[cfg(test)]
mod tests {
    use super::{Operation::*, *};

    fn due(request: &str, last: Option<(Operation, &str)>, is_deleted: bool) -> Option<Operation> {
        let last = last.map(|(it, state)| json!({ "type": it, "state": state, "description": "" }));
        let extension = json!({
            "metadata": {
                "annotations": (!request.is_empty()).then(|| json!({ REQUEST: request })),
                "finalizers": [FINALIZER],
                "deletionTimestamp": is_deleted.then_some("2026-01-01T00:00:00Z"),
            },
            "spec": { "type": NAME },
            "status": { "lastOperation": last },
        });
        Operation::due(&Extension::deserialize(extension).unwrap())
    }

    #[test]
    fn an_operation_is_due_from_gardenlets_request_until_it_has_succeeded() {
        assert_eq!(due("reconcile", None, false), Some(Create));
        assert_eq!(due("", Some((Create, "Error")), false), Some(Create));
        assert_eq!(due("", Some((Create, "Succeeded")), false), None);
        assert_eq!(due("reconcile", Some((Create, "Succeeded")), false), Some(Reconcile));
        assert_eq!(due("", Some((Reconcile, "Aborted")), false), Some(Reconcile));
        assert_eq!(due("reconcile", Some((Reconcile, "Error")), true), Some(Delete));
    }

    #[test]
    fn a_restore_waits_for_its_state() {
        assert_eq!(due("wait-for-state", None, false), None);
        assert_eq!(due("restore", None, false), Some(Restore));
        assert_eq!(due("reconcile", Some((Restore, "Error")), false), Some(Restore));
    }

    #[test]
    fn nothing_but_a_restore_follows_a_migration() {
        assert_eq!(due("migrate", Some((Delete, "Error")), true), Some(Migrate));
        assert_eq!(due("", Some((Migrate, "Processing")), true), Some(Migrate));
        for (request, is_deleted) in [("", true), ("reconcile", false)] {
            assert_eq!(due(request, Some((Migrate, "Succeeded")), is_deleted), None);
        }
        assert_eq!(due("restore", Some((Migrate, "Succeeded")), false), Some(Restore));
    }
}
