//! The objects in a shoot, as the planner lists them.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use gateway_cert_planner::{Cluster, Kind, LabelSelector, LookupError, Query};
use k8s_openapi::api::core::v1::Secret;
use kube::{
    Api, Client, Config,
    api::{ListParams, Request},
    config::{KubeConfigOptions, Kubeconfig},
    core::ListMeta,
};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::{runtime::Handle, task::spawn_blocking, time::timeout};

const KUBECONFIG_SECRET: &str = "gardener-internal";
/// One process serves every shoot of a seed, so one shoot's objects must not take all its memory.
const MAX_MIB: usize = 128;
/// An object has at most 1.5 MiB.
const PAGE_SIZE: u32 = 50;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(20);

type List = Result<Rc<Vec<Box<RawValue>>>, LookupError>;

struct ShootObjects {
    client: Client,
    /// By path and selector, so that the plans before and after a change see the same objects.
    lists: RefCell<BTreeMap<(String, String), List>>,
    bytes: Cell<usize>,
}

#[derive(Deserialize)]
struct Page {
    metadata: ListMeta,
    items: Vec<Box<RawValue>>,
}

/// What `question` makes of the shoot whose `secrets` these are. It fails if any list did, since the
/// planner would only warn of some.
pub async fn ask<T: Send + 'static>(
    secrets: &Api<Secret>,
    question: impl FnOnce(&dyn Cluster) -> T + Send + 'static,
) -> Result<T> {
    let client = connect(secrets).await.context("cannot connect to the shoot")?;
    let answer = spawn_blocking(move || {
        let objects = ShootObjects { client, lists: RefCell::default(), bytes: Cell::default() };
        let answer = question(&objects);
        for ((path, _), list) in objects.lists.take() {
            if let Err(LookupError::Failed(cause)) = list {
                bail!("cannot list {path} in the shoot: {cause}");
            }
        }
        Ok(answer)
    });
    answer.await?
}

async fn connect(secrets: &Api<Secret>) -> Result<Client> {
    let file = secrets.get(KUBECONFIG_SECRET).await?.data.unwrap_or_default().remove("kubeconfig");
    let file = file.with_context(|| format!("Secret {KUBECONFIG_SECRET} has no kubeconfig"))?;
    let kubeconfig = Kubeconfig::from_yaml(str::from_utf8(&file.0)?)?;
    Ok(Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default())
        .await?
        .try_into()?)
}

impl Cluster for ShootObjects {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let kind = Kind::plan_inputs().find(|kind| kind.name == query.kind);
        let Kind { group, plural, .. } = kind.ok_or(LookupError::NotInstalled)?;
        let root = if group.is_empty() { "api" } else { "apis" };
        let path = format!("/{root}/{}/{plural}", query.api_version);
        let selector = query.selector.map(LabelSelector::as_str).unwrap_or_default().to_owned();
        let fetch = |(path, selector): &(String, String)| {
            Handle::current().block_on(self.fetch(path, selector)).map(Rc::new)
        };
        let list =
            self.lists.borrow_mut().entry((path, selector)).or_insert_with_key(fetch).clone()?;
        list.iter()
            .map(|it| it.get())
            .filter(|json| query.within.includes_json(json))
            .for_each(visit);
        Ok(())
    }
}

impl ShootObjects {
    async fn fetch(&self, path: &str, selector: &str) -> Result<Vec<Box<RawValue>>, LookupError> {
        let mut params = ListParams::default().labels(selector).limit(PAGE_SIZE);
        let mut all = Vec::new();
        loop {
            if self.bytes.get() > MAX_MIB << 20 {
                return Err(failed(format!(
                    "the objects to check take more than {MAX_MIB} MiB. Delete some, or set options by annotation on the Gateways"
                )));
            }
            let request = Request::new(path).list(&params).map_err(failed)?;
            let answer = timeout(REQUEST_TIMEOUT, self.client.request::<Page>(request)).await;
            let page = answer.map_err(failed)?.map_err(|error| match error {
                kube::Error::Api(status) if status.code == 404 => LookupError::NotInstalled,
                kube::Error::Api(status) => failed(status.message),
                error => failed(error),
            })?;
            self.bytes
                .update(|sum| sum + page.items.iter().map(|it| it.get().len()).sum::<usize>());
            all.extend(page.items);
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                return Ok(all);
            }
        }
    }
}

fn failed(cause: impl std::fmt::Display) -> LookupError {
    LookupError::Failed(cause.to_string())
}
