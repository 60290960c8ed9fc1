//! The edge's requests to the API server.

use std::{collections::BTreeSet, convert::Infallible, future};

use futures::{StreamExt, stream::select_all};
use gateway_cert_edge::{Config, Kubernetes};
use gateway_cert_planner::{Kind, ObjectName};
use k8s_openapi::{ByteString, api::core::v1::Secret};
use kube::{
    Api, Client,
    api::{ListParams, Patch},
    runtime::{WatchStreamExt, watcher},
};
use serde_json::{Value, json};
use tokio::{runtime::Handle, sync::Notify};

use crate::api::{self, Failure, Resource};

/// A pass blocks, and runs on a thread of its own.
#[derive(Clone)]
pub struct KubeClient {
    client: Client,
    runtime: Handle,
}

impl KubeClient {
    pub fn new(client: Client) -> Self {
        Self { client, runtime: Handle::current() }
    }

    /// A watch only says that a pass is due, so one that fails just delays it. The pass reports the cause.
    pub async fn watch(&self, config: &Config, changed: &Notify) -> Infallible {
        let namespaces: BTreeSet<_> = config.gateways().map(ObjectName::namespace).collect();
        let ours = watcher::Config::default().timeout(api::WATCH_SECONDS).labels(&api::ours());
        let watch =
            |namespace| watcher(self.api(namespace), ours.clone()).default_backoff().boxed();
        let mut events = select_all(namespaces.into_iter().map(watch));
        while let Some(event) = events.next().await {
            if matches!(
                event,
                Ok(watcher::Event::Apply(_) | watcher::Event::Delete(_) | watcher::Event::InitDone)
            ) {
                changed.notify_one();
            }
        }
        future::pending().await
    }

    fn api(&self, namespace: &str) -> Api<Resource> {
        api::within(Kind::DNS_ENDPOINT, &self.client, namespace)
    }

    /// `purpose` completes "cannot".
    fn send<T>(
        &self,
        purpose: &str,
        request: impl Future<Output = kube::Result<T>>,
    ) -> Result<T, String> {
        self.runtime
            .block_on(api::send(request))
            .map_err(|Failure { cause, .. }| format!("cannot {purpose}: {cause}"))
    }
}

impl Kubernetes for KubeClient {
    fn endpoints(&self, namespace: &str) -> Result<Vec<Value>, String> {
        let purpose =
            format!("list the DNSEndpoints in {namespace}. Check their CRD and the edge's Role");
        let list = self.send(
            &purpose,
            self.api(namespace).list(&ListParams::default().labels(&api::ours())),
        )?;
        Ok(list.iter().map(|endpoint| json!(endpoint)).collect())
    }

    fn patch_endpoint(&self, id: &ObjectName, patch: &Value) -> Result<(), String> {
        let purpose = format!("patch the DNSEndpoint {}", id.as_str());
        self.send(
            &purpose,
            self.api(id.namespace()).patch(id.name(), &api::patch(), &Patch::Merge(patch)),
        )
        .map(drop)
    }

    /// The Secret must exist. Whoever may create one can have a token of any ServiceAccount beside it put there.
    fn store_token(&self, name: &str, token: &str) -> Result<(), String> {
        let secrets = Api::<Secret>::default_namespaced(self.client.clone());
        let purpose = format!("write the Secret {name}. Check that it exists, and the edge's Role");
        let (stored, token) = (self.send(&purpose, secrets.get(name))?, ByteString(token.into()));
        if stored.data.is_some_and(|data| data.get("token") == Some(&token)) {
            return Ok(());
        }
        let patch = Patch::Merge(json!({ "data": { "token": token } }));
        self.send(&purpose, secrets.patch(name, &api::patch(), &patch)).map(drop)
    }
}
