//! What each operation does for one shoot. Each can be repeated, and is until it is done.

use std::{fmt, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gateway_cert_planner::{
    Finding, NAME, ObjectName, ProviderConfig, Settings, SettingsChange, with_managed_listeners,
};
use k8s_openapi::{api::core::v1::Secret, jiff::Timestamp};
use kube::{
    Api, ResourceExt,
    api::{DeleteParams, Patch, PatchParams},
};
use serde_json::{Map, Value, json};

use crate::{
    certificate::{self, Certificate},
    extension::{Extension, Operation},
    managed_resource::{self, ManagedResource, Objects, SETTINGS, Stored},
    manifests::Manifests,
    shoot::Shoot,
    shoot_objects,
};

const DETACH_ROUTES: &str = "gateway-cert-operator.io/detach-routes";
/// How long the deletion of a shoot waits for a resource manager that may never run again.
const DELETION_PATIENCE: Duration = Duration::from_secs(20);
const MAX_NAMED_GATEWAYS: usize = 5;

pub struct Task<'a> {
    pub extension: &'a Extension,
    pub shoot: &'a Shoot,
    pub manifests: &'a Manifests,
    pub extensions: &'a Api<Extension>,
    pub secrets: Api<Secret>,
    pub managed: ManagedResource,
}

/// With the sentence for the Extension's status.
pub enum Outcome {
    Done(&'static str),
    Waiting(&'static str),
}

/// An error that only a change of the Shoot can end.
#[derive(Debug)]
pub struct BadConfig(Finding);

impl fmt::Display for BadConfig {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "providerConfig is refused, and nothing was changed. {}", self.0)
    }
}

impl Task<'_> {
    pub async fn run(&self, operation: Operation) -> Result<Outcome> {
        match operation {
            Operation::Migrate => {
                self.managed.delete(Objects::Keep).await?;
                Ok(Outcome::Done("The shoot keeps its objects for the next seed."))
            }
            Operation::Delete if self.shoot.is_being_deleted() => self.remove_with_shoot().await,
            Operation::Delete => self.remove_from_live_shoot().await,
            _ if self.shoot.is_being_deleted() => Ok(Outcome::Done("The shoot is being deleted.")),
            Operation::Create | Operation::Reconcile | Operation::Restore => self.install().await,
        }
    }

    async fn install(&self) -> Result<Outcome> {
        const ASLEEP: Outcome = Outcome::Done("The shoot gets its settings when it wakes up.");
        let config = ProviderConfig::from_json(&self.extension.spec.provider_config)
            .map_err(|finding| anyhow!(BadConfig(finding)))?;
        let settings = self.manifests.settings(&config);
        match self.managed.get().await? {
            Some(stored) if stored.metadata.deletion_timestamp.is_some() => {
                return Ok(Outcome::Waiting("An earlier installation is still being removed."));
            }
            Some(_) if self.shoot.hibernates() => return Ok(ASLEEP),
            Some(stored) => self.protect_routes(&stored, &settings).await?,
            None => {}
        }

        let tls = self.certificate().await?;
        let mut annotations = Map::from_iter([(SETTINGS.into(), settings.to_string().into())]);
        annotations.extend(
            self.shoot.annotation(DETACH_ROUTES).map(|it| (DETACH_ROUTES.into(), it.into())),
        );
        let stored = self.managed.apply(self.manifests.render(&config, &tls)?, annotations).await?;
        Ok(if self.shoot.hibernates() {
            ASLEEP
        } else if managed_resource::is_applied(&stored)? {
            Outcome::Done("The shoot has the policy server and the companion.")
        } else {
            Outcome::Waiting("gardener-resource-manager has yet to apply the objects.")
        })
    }

    async fn certificate(&self) -> Result<Certificate> {
        let tls = Certificate::ensure(&self.secrets, &self.manifests.hostname()).await?;
        let secret = json!({ "apiVersion": "v1", "kind": "Secret", "name": certificate::SECRET });
        let status =
            json!({ "status": { "resources": [{ "name": "webhook", "resourceRef": secret }] } });
        self.extensions.patch_status(NAME, &PatchParams::default(), &Patch::Merge(status)).await?;
        Ok(tls)
    }

    /// Fails if a route would lose its listener under `settings`, and the Shoot does not confirm that.
    async fn protect_routes(&self, stored: &Stored, settings: &Value) -> Result<()> {
        let before =
            stored.annotations().get(SETTINGS).and_then(|it| serde_json::from_str(it).ok());
        let Some(before) = before.filter(|before: &Value| before != settings) else {
            return Ok(());
        };
        let (before, after) = (Settings::from_json(&before)?, Settings::from_json(settings)?);
        let (written, stored) = (self.shoot.0.clone(), json!(stored));
        let verdict = shoot_objects::ask(&self.secrets, move |cluster| {
            SettingsChange { before: &before, after: &after }
                .check_write(&written, &stored, cluster)
        });
        match verdict.await.context("the new settings cannot be checked")? {
            Ok(_warnings) => Ok(()),
            Err(rejection) => bail!("{rejection} That annotation goes on the Shoot."),
        }
    }

    async fn remove_from_live_shoot(&self) -> Result<Outcome> {
        const WAY_BACK: &str = "put the entry gateway-cert back in the Shoot's spec.extensions";
        // A deletion cannot be undone, so this Extension goes. gardenlet then writes another.
        if self.shoot.asks_for_us() {
            return Ok(Outcome::Done("The Shoot still asks for the extension, so all stays."));
        }
        if self.managed.get().await?.is_some_and(|it| it.metadata.deletion_timestamp.is_none()) {
            ensure!(
                !self.shoot.hibernates(),
                "a hibernated shoot cannot be checked for managed listeners. Wake it up, or {WAY_BACK}."
            );
            let gateways = shoot_objects::ask(&self.secrets, with_managed_listeners).await??;
            let named: Vec<_> =
                gateways.iter().take(MAX_NAMED_GATEWAYS).map(ObjectName::as_str).collect();
            ensure!(
                gateways.is_empty(),
                "managed listeners exist on {} of the shoot's Gateways ({}). Remove their Certificates and routes or those Gateways, or {WAY_BACK}.",
                gateways.len(),
                named.join(", ")
            );
        }
        self.remove(Objects::Delete).await
    }

    async fn remove_with_shoot(&self) -> Result<Outcome> {
        let since = self.extension.metadata.deletion_timestamp.as_ref();
        let is_overdue = since.is_some_and(|it| it.0 + DELETION_PATIENCE < Timestamp::now());
        let gives_up = is_overdue || self.shoot.is_force_deleted();
        self.remove(if gives_up { Objects::Keep } else { Objects::Delete }).await
    }

    async fn remove(&self, objects: Objects) -> Result<Outcome> {
        if !self.managed.delete(objects).await? {
            return Ok(Outcome::Waiting(
                "gardener-resource-manager has yet to remove the objects.",
            ));
        }
        match self.secrets.delete(certificate::SECRET, &DeleteParams::default()).await {
            Err(kube::Error::Api(status)) if status.is_not_found() => {}
            deleted => drop(deleted?),
        }
        Ok(Outcome::Done("The extension is removed."))
    }
}
