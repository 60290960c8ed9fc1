//! Reads a cluster, once.

use anyhow::{Result, anyhow};
use futures::future::join_all;
use gateway_cert_manifests::text;
use gateway_cert_planner::{Kind, LookupError, NAME, ObjectName};
use k8s_openapi::api::{authorization::v1::ResourceAttributes, core::v1::Secret};
use kube::{Api, Client, Config, api::ListParams};
use serde_json::{Value, json};

use super::{Objects, Source};
use crate::{
    api::{self, CONFIG_MAPS, DEPLOYMENTS, Failure, Resource, WEBHOOKS},
    policy, terminal,
};

/// As many objects as kubectl asks for at a time.
const PAGE: u32 = 500;

pub struct Live(Client);

impl Live {
    pub async fn connect_if_asked(source: &Source) -> Result<Option<Self>> {
        if !source.is_live() {
            return Ok(None);
        }
        let way_out = "Name one with --kubeconfig and --context, or give manifests with -f";
        let mut config =
            api::load_config(source.kubeconfig.as_deref(), source.context.as_deref(), way_out)
                .await?;
        if source.user.is_some() {
            config.auth_info.impersonate.clone_from(&source.user);
            config.auth_info.impersonate_groups = Some(source.groups.clone());
        }
        Self::of(config).map(Some)
    }

    /// To the cluster of the current context, or to that of the Pod.
    pub async fn connect() -> Result<Self> {
        Self::of(api::load_config(None, None, "Name one in KUBECONFIG").await?)
    }

    fn of(config: Config) -> Result<Self> {
        Ok(Self(Client::try_from(config).map_err(|error| Failure::from(error).unusable())?))
    }

    /// Whether the two kinds may be listed without which there is no plan.
    pub async fn may_list_everywhere(&self) -> Result<bool> {
        for kind in [Kind::GATEWAY, Kind::CERTIFICATE] {
            let request = ResourceAttributes {
                group: Some(kind.group.into()),
                resource: Some(kind.plural.into()),
                verb: Some("list".into()),
                ..ResourceAttributes::default()
            };
            if !api::allows(&self.0, request).await.map_err(Failure::unusable)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Its Deployment, if that is where the guides put it and may be read.
    pub async fn companion(&self, source: &Source) -> Option<Value> {
        let namespace = source.policy_namespace.as_deref().unwrap_or("gateway-cert-system");
        get(api::within(DEPLOYMENTS, &self.0, namespace), NAME).await.ok()?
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
                        denial = denial.or(Some(failure));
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
        let list = async |&kind| (kind, all(&api::everywhere(kind, &self.0)).await);
        for (kind, listed) in join_all(kinds.iter().map(list)).await {
            match listed {
                Err(error) if [Kind::GATEWAY, Kind::CERTIFICATE].contains(&kind) => {
                    return Err(unlisted(kind, "all namespaces", &error));
                }
                Err(LookupError::NotInstalled) if let Some(earlier) = kind.earlier_version() => {
                    objects.insert(kind, all(&api::everywhere(earlier, &self.0)).await);
                }
                listed => objects.insert(kind, listed),
            }
        }
        Ok(objects)
    }

    /// Those of one `namespace`, or of all. A plan goes on without them if they cannot be listed.
    pub async fn ingresses(&self, namespace: Option<&str>) -> Vec<Value> {
        let api = match namespace {
            Some(namespace) => api::within(Kind::INGRESS, &self.0, namespace),
            None => api::everywhere(Kind::INGRESS, &self.0),
        };
        all(&api).await.unwrap_or_else(|error| {
            terminal::note(format!("Ingresses could not be listed, so none is shown: {error}"));
            Vec::new()
        })
    }

    /// `Ok(None)` if there is none.
    pub async fn secret(&self, id: &ObjectName) -> Result<Option<Secret>, Failure> {
        api::send(Api::namespaced(self.0.clone(), id.namespace()).get_opt(id.name())).await
    }

    /// The Certificates, routes and Events of one namespace.
    pub async fn list_within(&self, namespace: &str) -> Result<Objects> {
        let mut objects = Objects::default();
        for kind in [Kind::CERTIFICATE, Kind::HTTP_ROUTE, Kind::GRPC_ROUTE, Kind::EVENT] {
            match all(&api::within(kind, &self.0, namespace)).await {
                Err(error) if kind == Kind::CERTIFICATE => {
                    return Err(unlisted(
                        kind,
                        &format!("all namespaces or in {namespace}. Name yours with -n"),
                        &error,
                    ));
                }
                // A tenant's Role may well leave this kind out.
                Err(LookupError::Forbidden(_)) if kind == Kind::GRPC_ROUTE => {}
                listed => objects.insert(kind, listed),
            }
        }
        Ok(objects)
    }
}

async fn all(api: &Api<Resource>) -> Result<Vec<Value>, LookupError> {
    let (mut all, mut params) = (Vec::new(), ListParams::default().limit(PAGE));
    loop {
        let page =
            api::send(api.list(&params)).await.map_err(|Failure { code, cause }| match code {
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

/// Without all of a kind, a plan would show listeners going that in truth stay.
fn unlisted(kind: Kind, place: &str, error: &LookupError) -> anyhow::Error {
    let (resource, source) = (api::resource_name(kind), api::source(kind));
    match error {
        LookupError::NotInstalled => {
            anyhow!("the cluster has no {resource}. Install {source}, or check the context")
        }
        _ => anyhow!(
            "cannot list {resource} in {place}. \
             Check the cluster's address, the credentials and their RBAC: {error}"
        ),
    }
}
