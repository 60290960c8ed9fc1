//! The ManagedResource through which gardener-resource-manager writes to a shoot.

use anyhow::{Result, bail};
use gateway_cert_planner::NAME;
use k8s_openapi::api::core::v1::Secret;
use kube::{
    Api, Client,
    api::{
        ApiResource, DeleteParams, GroupVersionKind, ObjectMeta, Patch, PatchParams, PostParams,
    },
    core::{NotUsed, Object},
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

/// The settings that the shoot has been given, as JSON.
pub const SETTINGS: &str = "gateway-cert-operator.io/settings";

pub type Stored = Object<NotUsed, Status>;

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    observed_generation: i64,
    conditions: Vec<Condition>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
struct Condition {
    r#type: String,
    status: String,
    message: String,
}

/// What becomes of the objects in the shoot when their ManagedResource is deleted.
#[derive(Clone, Copy, PartialEq)]
pub enum Objects {
    Delete,
    /// Nothing is left for the resource manager to do, so it is not waited for.
    Keep,
}

pub struct ManagedResource {
    api: Api<Stored>,
    secrets: Api<Secret>,
}

impl ManagedResource {
    pub fn new(client: &Client, namespace: &str) -> Self {
        let kind = GroupVersionKind::gvk("resources.gardener.cloud", "v1alpha1", "ManagedResource");
        Self {
            api: Api::namespaced_with(client.clone(), namespace, &ApiResource::from_gvk(&kind)),
            secrets: Api::namespaced(client.clone(), namespace),
        }
    }

    pub async fn get(&self) -> Result<Option<Stored>> {
        Ok(self.api.get_opt(NAME).await?)
    }

    /// The Secret is named after its contents, so a change of `objects` is a new generation. The
    /// seed's own resource manager deletes a Secret with this label once no annotation refers to it.
    pub async fn apply(
        &self,
        objects: String,
        mut annotations: Map<String, Value>,
    ) -> Result<Stored> {
        let name = format!("managedresource-{NAME}-{}", digest(&objects));
        let label =
            ("resources.gardener.cloud/garbage-collectable-reference".into(), "true".into());
        let secret = Secret {
            metadata: ObjectMeta {
                name: Some(name.clone()),
                labels: Some([label].into()),
                ..ObjectMeta::default()
            },
            string_data: Some([("objects.json".into(), objects)].into()),
            immutable: Some(true),
            ..Secret::default()
        };
        match self.secrets.create(&PostParams::default(), &secret).await {
            Err(kube::Error::Api(status)) if status.is_already_exists() => {}
            created => drop(created?),
        }

        annotations.insert(
            format!("reference.resources.gardener.cloud/secret-{}", digest(&name)),
            json!(name),
        );
        let manifest = json!({
            "apiVersion": "resources.gardener.cloud/v1alpha1", "kind": "ManagedResource",
            "metadata": { "name": NAME, "annotations": annotations },
            "spec": {
                "secretRefs": [{ "name": name }],
                "keepObjects": false,
                // Else gardenlet deletes these objects with a shoot, and waits for ever while they are put back.
                "injectLabels": { "shoot.gardener.cloud/no-cleanup": "true" },
            },
        });
        Ok(self.api.patch(NAME, &PatchParams::apply(NAME).force(), &Patch::Apply(manifest)).await?)
    }

    /// Whether it is gone.
    pub async fn delete(&self, objects: Objects) -> kube::Result<bool> {
        let patch =
            async |json| self.api.patch(NAME, &PatchParams::default(), &Patch::Merge(json)).await;
        let deleted = async {
            if objects == Objects::Keep {
                patch(json!({ "spec": { "keepObjects": true } })).await?;
            }
            self.api.delete(NAME, &DeleteParams::default()).await?;
            if objects == Objects::Keep {
                patch(json!({ "metadata": { "finalizers": null } })).await?;
            }
            self.api.get(NAME).await
        };
        match deleted.await {
            Err(kube::Error::Api(status)) if status.is_not_found() => Ok(true),
            found => found.map(|_| false),
        }
    }
}

/// Whether the shoot has its objects. gardenlet itself reports on their health.
pub fn is_applied(stored: &Stored) -> Result<bool> {
    let Some(status) = &stored.status else { return Ok(false) };
    let applied = status.conditions.iter().find(|it| it.r#type == "ResourcesApplied");
    match applied.map(|it| (it.status.as_str(), &it.message)) {
        Some(("False", cause)) => {
            bail!("gardener-resource-manager cannot apply the objects: {cause}")
        }
        Some(("True", _)) => Ok(Some(status.observed_generation) == stored.metadata.generation),
        _ => Ok(false),
    }
}

/// As Gardener makes it for such names.
fn digest(text: &str) -> String {
    format!("{:.8x}", Sha256::digest(text))
}
