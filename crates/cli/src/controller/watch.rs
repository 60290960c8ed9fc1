//! Feeds the cache from the API server.

use std::{
    collections::BTreeSet,
    convert::Infallible,
    pin::pin,
    time::{Duration, Instant},
};

use futures::{TryStreamExt, future::select_all};
use gateway_cert_planner::{Kind, ObjectName};
use kube::{
    ResourceExt,
    runtime::watcher::{self, Event, watcher},
};
use tokio::time::sleep;
use tracing::{info, warn};

use super::{
    Context, Flags,
    api::{self, Packed, Resource},
    metrics::Operation,
};

/// A watch that lasted this long did not fail for the reason that the one before it did.
const HEALTHY: Duration = Duration::from_mins(1);
/// A page is in memory twice while it is read, and a tenant can write objects of 1.5 MB.
const PAGE_SIZE: u32 = 32;

/// How often to look for a kind that the cluster lacks.
const DISCOVERY_INTERVAL: Duration = Duration::from_secs(10);

/// Besides the policy's, and those that a flag asks for.
pub const REQUIRED: [Kind; 6] =
    [Kind::GATEWAY, Kind::CLASS, Kind::CERTIFICATE, Kind::GRANT, Kind::NAMESPACE, Kind::HTTP_ROUTE];

/// A cluster without one of these has no such objects, until its CRD is installed.
pub fn optional() -> impl Iterator<Item = Kind> {
    [Kind::LISTENER_SET, Kind::GRPC_ROUTE, Kind::TLS_ROUTE, Kind::ENVOY_PROXY]
        .into_iter()
        .chain(Kind::listener_policies())
}

pub fn kinds(flags: &Flags) -> Vec<Kind> {
    let features = flags.features();
    let services = features.services.map(|_| Kind::SERVICE);
    let dns = (!features.dns.is_empty()).then_some(Kind::DNS_ENDPOINT);
    [flags.policy().kind()]
        .into_iter()
        .chain(REQUIRED)
        .chain(optional())
        .chain(services)
        .chain(dns)
        .collect()
}

pub async fn all(context: &Context) -> Infallible {
    select_all(kinds(&context.flags).into_iter().map(|kind| Box::pin(keep(context, kind)))).await.0
}

/// Lists again after any error. A watch that resumes does not say when it has caught up, and until
/// then a plan could take a new Certificate for a deleted one.
async fn keep(context: &Context, kind: Kind) -> Infallible {
    let mut pauses = api::backoff();
    loop {
        let served = if optional().any(|it| it == kind) {
            api::served_version(&context.client, kind).await.unwrap_or(Some(kind))
        } else {
            Some(kind)
        };
        let Some(served) = served else {
            context.cache.retain(kind, &BTreeSet::new());
            context.cache.set_synced(kind, true);
            sleep(DISCOVERY_INTERVAL).await;
            continue;
        };
        let started = Instant::now();
        let result = follow(context, kind, served).await;
        context.cache.set_synced(kind, false);
        if let Err(error) = result {
            let (kind, cause) = (kind.plural, error.to_string());
            warn!(kind, cause, "a watch failed; nothing is written until it has synced again");
            context.metrics.error(Operation::Watch);
        }
        if started.elapsed() > HEALTHY {
            pauses = api::backoff();
        }
        sleep(pauses.next().unwrap_or_default()).await;
    }
}

/// `served` is `kind` at the version that the API server has.
async fn follow(context: &Context, kind: Kind, served: Kind) -> watcher::Result<()> {
    let Context { cache, client, .. } = context;
    let policy = &cache.policy_source;
    let config = watcher::Config::default().timeout(api::WATCH_SECONDS).page_size(PAGE_SIZE);
    let (api, config) = match kind {
        _ if kind == policy.kind() => {
            (policy.api(client), config.fields(&format!("metadata.name={}", policy.name)))
        }
        Kind::DNS_ENDPOINT => (api::everywhere(served, client), config.labels(&api::ours())),
        _ => (api::everywhere(served, client), config),
    };
    let mut events = pin!(watcher(api, config));
    let mut listed = BTreeSet::new();
    while let Some(event) = events.try_next().await? {
        match event {
            Event::Init => cache.set_synced(kind, false),
            Event::InitApply(object) => {
                listed.insert(id(&object));
                cache.put(kind, &id(&object), Some(object.unpack()));
            }
            Event::InitDone => {
                cache.retain(kind, &listed);
                cache.set_synced(kind, true);
                info!(kind = kind.plural, objects = listed.len(), "synced");
                listed.clear();
            }
            Event::Apply(object) => cache.put(kind, &id(&object), Some(object.unpack())),
            Event::Delete(object) => cache.put(kind, &id(&object), None),
        }
    }
    Ok(())
}

fn id(object: &Resource<Packed>) -> ObjectName {
    ObjectName::new(&object.namespace().unwrap_or_default(), &object.name_any())
}
