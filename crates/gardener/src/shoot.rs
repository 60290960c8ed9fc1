//! What Gardener's Cluster says of its Shoot.

use gateway_cert_planner::ProviderConfig;
use kube::{
    api::{ApiResource, GroupVersionKind},
    core::{NotUsed, Object},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::extension::GROUP;

pub type ClusterObject = Object<Spec, NotUsed>;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Spec {
    pub shoot: Shoot,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Shoot(pub Value);

pub fn resource() -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(GROUP, "v1alpha1", "Cluster"))
}

impl Shoot {
    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.0.pointer("/metadata/annotations")?.get(key)?.as_str()
    }

    pub fn is_being_deleted(&self) -> bool {
        self.0.pointer("/metadata/deletionTimestamp").is_some_and(Value::is_string)
    }

    /// Gardener then leaves the shoot's objects as they are. These are the words that Go reads as true.
    pub fn is_force_deleted(&self) -> bool {
        let confirmation = self.annotation("confirmation.gardener.cloud/force-deletion");
        matches!(confirmation, Some("1" | "t" | "T" | "true" | "TRUE" | "True"))
    }

    /// Its API server and its resource manager are down, or about to be.
    pub fn hibernates(&self) -> bool {
        self.0.pointer("/spec/hibernation/enabled").is_some_and(|it| it == true)
    }

    /// gardenlet has given up on it until its owner acts.
    pub fn has_failed(&self) -> bool {
        self.0.pointer("/status/lastOperation/state").is_some_and(|it| it == "Failed")
    }

    pub fn asks_for_us(&self) -> bool {
        ProviderConfig::is_in(&self.0)
    }
}
