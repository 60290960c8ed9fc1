//! Reads a cluster, once.

use anyhow::{Context, Result, anyhow, bail};
use gateway_cert_planner::{Kind, LookupError};
use kube::{
    Client, Config,
    api::ListParams,
    config::{KubeConfigOptions, Kubeconfig},
};
use serde_json::{Value, json};

use super::{Objects, Source};
use crate::api::{self, Failure, POLICIES};

/// As many objects as kubectl asks for at a time.
const PAGE: u32 = 500;

pub struct Live(Client);

impl Live {
    pub async fn connect(source: &Source) -> Result<Self> {
        let client = async { anyhow::Ok(Client::try_from(config(source).await?)?) };
        let way_out =
            "found no cluster. Name one with --kubeconfig and --context, or give manifests with -f";
        client.await.map(Self).context(way_out)
    }

    /// That of the context.
    pub fn namespace(&self) -> &str {
        self.0.default_namespace()
    }

    pub async fn policy(&self, name: &str) -> Result<Option<Value>> {
        match api::send(api::everywhere(POLICIES, &self.0).get(name)).await {
            Ok(policy) => Ok(Some(json!(policy))),
            Err(Failure { code: Some(404), .. }) => Ok(None),
            Err(Failure { code: Some(403), cause }) => {
                bail!("cannot read the policy. Give its settings with --settings: {cause}")
            }
            Err(failure) => Err(failure.unusable()),
        }
    }

    /// A failure of any kind but Gateways and Certificates is for the planner to weigh.
    pub async fn list(&self, kinds: &[Kind]) -> Result<Objects> {
        let mut objects = Objects::default();
        for &kind in kinds {
            match self.all(kind).await {
                Err(error) if [Kind::GATEWAY.name, Kind::CERTIFICATE.name].contains(&kind.name) => {
                    return Err(unlisted(kind, &error));
                }
                listed => objects.insert(kind, listed),
            }
        }
        Ok(objects)
    }

    async fn all(&self, kind: Kind) -> Result<Vec<Value>, LookupError> {
        let (mut all, mut params) = (Vec::new(), ListParams::default().limit(PAGE));
        loop {
            let page = api::send(api::everywhere(kind, &self.0).list(&params)).await;
            let page = page.map_err(|Failure { code, cause }| match code {
                Some(404) => LookupError::NotInstalled,
                Some(403) => LookupError::Forbidden(cause),
                _ => LookupError::Failed(cause),
            })?;
            all.extend(page.items.into_iter().map(|object| json!(object)));
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                return Ok(all);
            }
        }
    }
}

async fn config(source: &Source) -> Result<Config> {
    let options = KubeConfigOptions { context: source.context.clone(), ..Default::default() };
    Ok(match (&source.kubeconfig, &source.context) {
        (Some(file), _) => {
            Config::from_custom_kubeconfig(Kubeconfig::read_from(file)?, &options).await?
        }
        (None, Some(_)) => Config::from_kubeconfig(&options).await?,
        (None, None) => Config::infer().await?,
    })
}

/// Without all of a kind, a plan would show listeners going that in truth stay.
fn unlisted(kind: Kind, error: &LookupError) -> anyhow::Error {
    let (resource, source) = (api::resource_name(kind), api::source(kind));
    match error {
        LookupError::NotInstalled => {
            anyhow!("the cluster has no {resource}. Install {source}, or check the context")
        }
        _ => anyhow!(
            "cannot list {resource} in all namespaces. \
             Check the cluster's address, the credentials and their RBAC: {error}"
        ),
    }
}
