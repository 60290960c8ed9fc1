//! `gateway-cert gardener`: runs the Gardener extension in a seed.

use std::{fs, net::SocketAddr, path::PathBuf};

use anyhow::{Context, Result};
use axum::{Router, routing::get};
use clap::Args;
use gateway_cert_gardener::Manifests;
use tokio::select;
use tracing::info;

use crate::{api, daemon};

#[derive(Args)]
pub struct Flags {
    /// The objects that each shoot gets, as the extension's chart has them
    #[arg(long, value_name = "FILE")]
    manifests: PathBuf,

    /// Where to serve /healthz
    #[arg(long, value_name = "IP:PORT", default_value = "0.0.0.0:8080")]
    listen: SocketAddr,
}

/// Runs until a signal asks it to stop.
pub async fn run(flags: Flags) -> Result<()> {
    let read = || Manifests::parse(&fs::read_to_string(&flags.manifests)?);
    let manifests = read().with_context(|| {
        format!(
            "cannot use {}. Give the file that `make gardener` puts in the chart",
            flags.manifests.display()
        )
    })?;
    daemon::start_logging();
    let (stopped, listener) = (daemon::stopped()?, daemon::listen(flags.listen).await?);
    let client = api::connect().await?;
    info!(listen = %listener.local_addr()?, "starting");
    select! {
        result = axum::serve(listener, Router::new().route("/healthz", get("ok\n"))) => Ok(result?),
        () = gateway_cert_gardener::run(client, manifests) => Ok(()),
        () = stopped => Ok(()),
    }
}
