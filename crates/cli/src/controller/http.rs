//! Serves the metrics and the probes.

use std::sync::Arc;

use anyhow::Result;
use axum::{
    Router,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
    routing::get,
};
use tokio::net::TcpListener;

use super::Context;
use crate::daemon::OPENMETRICS;

pub async fn serve(listener: TcpListener, context: Arc<Context>) -> Result<()> {
    let router = Router::new()
        .route("/metrics", get(metrics))
        // A restart fixes no outage of the API server, so that is for readiness alone.
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(readiness));
    Ok(axum::serve(listener, router.with_state(context)).await?)
}

async fn metrics(State(context): State<Arc<Context>>) -> Result<impl IntoResponse, StatusCode> {
    let page = context
        .metrics
        .encode(&context.cache.lifetimes())
        .map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)?;
    Ok(([(CONTENT_TYPE, OPENMETRICS)], page))
}

/// A replica that stands by is ready too, or a rollout would wait for it to lead.
async fn readiness(State(context): State<Arc<Context>>) -> (StatusCode, String) {
    let kinds: Vec<_> = context.cache.unsynced().iter().map(|kind| kind.plural).collect();
    if kinds.is_empty() {
        (StatusCode::OK, "ok\n".into())
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, format!("not synced: {}\n", kinds.join(", ")))
    }
}
