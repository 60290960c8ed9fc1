//! Leader election through a Lease.
//!
//! Each write is conditional on the version that was read, so two replicas cannot both win. Expiry
//! is timed on this replica's own clock, from when it last saw the Lease change, so the nodes need
//! not agree on the time. The election crates for kube-rs do neither.

use std::{sync::Arc, time::Duration};

use anyhow::{Result, bail};
use gateway_cert_planner::{NAME, OWNER_LABEL};
use k8s_openapi::{
    api::coordination::v1::{Lease, LeaseSpec},
    apimachinery::pkg::apis::meta::v1::MicroTime,
    jiff::Timestamp,
};
use kube::{Api, ResourceExt};
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tracing::warn;

use super::{
    Context,
    api::{self, Failure},
    metrics::Operation,
};

/// A Pod is killed soon after it is asked to stop, and the Lease runs out by itself.
const RESIGN_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Election {
    context: Arc<Context>,
    leases: Api<Lease>,
    /// The Lease as it was last read or written, and since when it has been so.
    seen: Option<(LeaseSpec, Instant)>,
}

enum Holder {
    We,
    Peer,
    /// Another program has a Lease of this name.
    Stranger,
}

pub fn namespace(context: &Context) -> &str {
    context.flags.lease_namespace.as_deref().unwrap_or(context.client.default_namespace())
}

impl Election {
    pub fn new(context: Arc<Context>) -> Self {
        let leases = Api::namespaced(context.client.clone(), namespace(&context));
        Self { context, leases, seen: None }
    }

    /// Waits until this replica has the Lease, and tells since when at the earliest.
    pub async fn win(&mut self) -> Result<Instant> {
        loop {
            let asked = Instant::now();
            match self.attempt().await {
                Some(Holder::We) => return Ok(asked),
                Some(Holder::Stranger) => bail!(
                    "the Lease {}/{NAME} lacks the label {OWNER_LABEL}={NAME}, so it is someone \
                     else's. Delete it, or choose another namespace with --lease-namespace",
                    namespace(&self.context)
                ),
                Some(Holder::Peer) | None => sleep(self.context.flags.lease_duration / 5).await,
            }
        }
    }

    /// Renews the Lease until it is lost, or could be soon: well before another replica may take it.
    pub async fn hold(&mut self, mut renewed: Instant) {
        let duration = self.context.flags.lease_duration;
        loop {
            let deadline = renewed + duration * 2 / 3;
            let attempt = async {
                sleep(duration / 5).await;
                (Instant::now(), self.attempt().await)
            };
            match timeout_at(deadline, attempt).await {
                Ok((asked, Some(Holder::We))) => renewed = asked,
                Ok((_, None)) => {}
                Ok((_, Some(_))) | Err(_) => return,
            }
        }
    }

    /// Frees the Lease if this replica has it, so that the next need not wait for it to run out.
    pub async fn resign(&self) {
        let release = async {
            let mut lease = self.leases.get(NAME).await?;
            if let Some(spec) = lease.spec.as_mut().filter(|spec| self.is_ours(spec)) {
                spec.holder_identity = None;
                self.leases.replace(NAME, &api::post(), &lease).await?;
            }
            kube::Result::<()>::Ok(())
        };
        if self.seen.is_some() && !matches!(timeout(RESIGN_TIMEOUT, release).await, Ok(Ok(()))) {
            warn!("could not free the Lease; the next leader waits for it to run out");
        }
    }

    /// Takes or renews the Lease if it may. `None` if the outcome is unknown.
    async fn attempt(&mut self) -> Option<Holder> {
        let result = self.take().await;
        if let Some(Failure { cause, .. }) = result.as_ref().err().filter(|f| f.code != Some(409)) {
            warn!(cause, "cannot take or renew the Lease");
            self.context.metrics.error(Operation::Lease);
        }
        result.ok()
    }

    async fn take(&mut self) -> Result<Holder, Failure> {
        let mut lease = api::send(self.leases.get_opt(NAME))
            .await?
            .unwrap_or_else(|| Lease { metadata: api::metadata(NAME.into()), spec: None });
        if lease.labels().get(OWNER_LABEL).is_none_or(|owner| owner != NAME) {
            return Ok(Holder::Stranger);
        }
        let mut spec = lease.spec.take().unwrap_or_default();
        let now = Some(MicroTime(Timestamp::now()));
        let is_free = self.is_free(&spec);
        if !self.is_ours(&spec) {
            if !is_free {
                return Ok(Holder::Peer);
            }
            spec.holder_identity = Some(self.context.identity.clone());
            spec.acquire_time.clone_from(&now);
            spec.lease_transitions =
                Some(spec.lease_transitions.map_or(0, |n| n.saturating_add(1)));
        }
        spec.renew_time = now;
        spec.lease_duration_seconds = self.context.flags.lease_duration.as_secs().try_into().ok();
        lease.spec = Some(spec);
        if lease.resource_version().is_some() {
            api::send(self.leases.replace(NAME, &api::post(), &lease)).await?;
        } else {
            api::send(self.leases.create(&api::post(), &lease)).await?;
        }
        Ok(Holder::We)
    }

    fn is_ours(&self, spec: &LeaseSpec) -> bool {
        spec.holder_identity.as_ref() == Some(&self.context.identity)
    }

    fn is_free(&mut self, spec: &LeaseSpec) -> bool {
        self.seen.take_if(|(seen, _)| seen != spec);
        let (_, since) = self.seen.get_or_insert_with(|| (spec.clone(), Instant::now()));
        let seconds = spec.lease_duration_seconds.unwrap_or_default().unsigned_abs();
        spec.holder_identity.as_deref().is_none_or(str::is_empty)
            || since.elapsed() > Duration::from_secs(seconds.into())
    }
}
