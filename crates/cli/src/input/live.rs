//! Reads a cluster, once.

use anyhow::{Context, Result, anyhow};
use gateway_cert_manifests::text;
use gateway_cert_planner::{Kind, LookupError};
use kube::{
    Api, Client, Config,
    api::ListParams,
    config::{KubeConfigOptions, Kubeconfig},
};
use serde_json::{Value, json};

use super::{Objects, Source};
use crate::{
    api::{self, CONFIG_MAPS, Failure, Resource, WEBHOOKS},
    policy,
};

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

    /// The ClusterAdmissionPolicy, or else the ConfigMap of a standalone policy server.
    pub async fn policy(&self, name: &str, namespace: Option<&str>) -> Result<Option<Value>> {
        if let Some(namespace) = namespace {
            return self.config_map(namespace, name).await;
        }
        let mut denial = None;
        // RBAC answers before the API server says that it has no such kind.
        if api::serves(&self.0, Kind::POLICY).await.map_err(Failure::unusable)? {
            for name in policy::names(name) {
                match get(api::everywhere(Kind::POLICY, &self.0), name).await {
                    Ok(None) => {}
                    Err(failure @ Failure { code: Some(403), .. }) => {
                        denial = denial.or(Some(failure))
                    }
                    found => return found.map_err(unreadable),
                }
            }
        }
        // Anyone could write a ConfigMap of that name, so only the webhook can say which one counts.
        let webhook = get(api::everywhere(WEBHOOKS, &self.0), name).await;
        match (webhook, denial) {
            (Ok(Some(webhook)), _) => {
                self.config_map(text(&webhook, "/webhooks/0/clientConfig/service/namespace"), name)
                    .await
            }
            (_, Some(failure)) | (Err(failure), None) => Err(unreadable(failure)),
            (Ok(None), None) => Ok(None),
        }
    }

    async fn config_map(&self, namespace: &str, name: &str) -> Result<Option<Value>> {
        get(api::within(CONFIG_MAPS, &self.0, namespace), name).await.map_err(unreadable)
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

async fn get(api: Api<Resource>, name: &str) -> Result<Option<Value>, Failure> {
    Ok(api::send(api.get_opt(name)).await?.map(|object| json!(object)))
}

fn unreadable(failure: Failure) -> anyhow::Error {
    match failure {
        Failure { code: Some(403), cause } => {
            anyhow!("cannot read the policy. Give its settings with --settings: {cause}")
        }
        failure => failure.unusable(),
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
