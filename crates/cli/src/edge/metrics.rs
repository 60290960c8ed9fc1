//! What Prometheus is shown of the edge. `docs/reference/edge.md` lists it.

use std::sync::Arc;

use anyhow::Result;
use axum::{
    Router,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
    routing::get,
};
use gateway_cert_edge::Outcome;
use prometheus_client::{
    encoding::text,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};
use tokio::net::TcpListener;

use crate::daemon::OPENMETRICS;

pub struct Metrics {
    registry: Registry,
    passes: Counter,
    failures: Gauge,
    hostnames: Family<[(&'static str, String); 2], Gauge>,
}

impl Metrics {
    pub fn new() -> Self {
        let (registry, (passes, failures, hostnames)) =
            (Registry::with_prefix("gateway_cert_edge"), Default::default());
        let mut metrics = Self { registry, passes, failures, hostnames };
        let Self { registry, passes, failures, hostnames } = &mut metrics;
        registry.register("passes", "Times that the account was read", passes.clone());
        registry.register("failures", "What has failed in the latest pass", failures.clone());
        registry.register(
            "hostnames",
            "Served hostnames, by whether they have a rule",
            hostnames.clone(),
        );
        metrics
    }

    pub fn report(&self, outcome: &Outcome) {
        let gauge = |count: usize| count.try_into().unwrap_or(i64::MAX);
        self.failures.set(gauge(outcome.failures.len()));
        for (state, counts) in
            [("Published", &outcome.published), ("NotPublished", &outcome.unpublished)]
        {
            for (gateway, &count) in counts {
                self.hostnames
                    .get_or_create(&[("gateway", gateway.as_str().into()), ("state", state.into())])
                    .set(gauge(count));
            }
        }
        self.passes.inc();
    }
}

pub async fn serve(listener: TcpListener, metrics: Arc<Metrics>) -> Result<()> {
    let router = Router::new().route("/metrics", get(page)).route("/healthz", get("ok\n"));
    Ok(axum::serve(listener, router.with_state(metrics)).await?)
}

async fn page(State(metrics): State<Arc<Metrics>>) -> Result<impl IntoResponse, StatusCode> {
    let mut page = String::new();
    text::encode(&mut page, &metrics.registry).map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(CONTENT_TYPE, OPENMETRICS)], page))
}
