//! `gateway-cert edge`: makes a pass of the edge whenever a `DNSEndpoint` changes, and at intervals.

mod cluster;
mod metrics;

use std::{
    collections::BTreeSet,
    convert::Infallible,
    fs,
    net::SocketAddr,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use backon::{BackoffBuilder, ExponentialBuilder};
use clap::{Args, value_parser};
use gateway_cert_edge::{Config, Outcome, pass};
use gateway_cert_manifests::{Fault, File, escaped};
use tokio::{
    select,
    sync::{Notify, oneshot},
    time::{sleep, timeout},
};
use tracing::{info, warn};

use crate::{api, daemon, terminal};
use cluster::KubeClient;
use metrics::Metrics;

/// A pass reads at least five times, and Cloudflare allows four requests a second.
const MIN_INTERVAL: Duration = Duration::from_secs(2);
/// Where the chart's values have the configuration.
const IN_VALUES: &str = "/edge/config";

#[derive(Args)]
pub struct Flags {
    /// The account, its Gateways and its Access policies, alone or in the chart's values
    #[arg(long, value_name = "FILE")]
    config: PathBuf,

    /// The file with Cloudflare's API token. It is read again for each pass
    #[arg(long, value_name = "FILE", default_value = "/etc/cloudflare/token")]
    token_file: PathBuf,

    /// Only says whether the configuration is valid. It needs no cluster and no token
    #[arg(long)]
    check: bool,

    /// How often to undo changes that were made in the account, 10 to 3600
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = value_parser!(u64).range(10..=3600))]
    interval: u64,

    /// Where to serve /metrics and /healthz
    #[arg(long, value_name = "IP:PORT", default_value = "0.0.0.0:8080")]
    listen: SocketAddr,
}

/// Runs until a signal asks it to stop. No pass is waited for, since the next one starts from what is stored.
pub async fn run(flags: Flags) -> Result<()> {
    let config = Arc::new(read_config(&flags.config)?);
    if flags.check {
        return terminal::print("The configuration is valid.\n");
    }
    read_token(&flags.token_file)?;
    daemon::start_logging();
    let (stopped, listener) = (daemon::stopped()?, daemon::listen(flags.listen).await?);
    let (cluster, metrics, changed) =
        (KubeClient::new(api::connect().await?), Arc::new(Metrics::new()), Notify::new());
    info!(listen = %listener.local_addr()?, "starting");
    select! {
        result = metrics::serve(listener, metrics.clone()) => result,
        never = cluster.watch(&config, &changed) => match never {},
        Err(error) = work(&flags, &config, &cluster, (&metrics, &changed)) => Err(error),
        () = stopped => Ok(()),
    }
}

async fn work(
    flags: &Flags,
    config: &Arc<Config>,
    cluster: &KubeClient,
    (metrics, changed): (&Metrics, &Notify),
) -> Result<Infallible> {
    let interval = Duration::from_secs(flags.interval);
    let backoff =
        ExponentialBuilder::new().with_max_delay(interval).with_jitter().without_max_times();
    let (mut pauses, mut logged) = (backoff.build(), BTreeSet::new());
    loop {
        let outcome = match read_token(&flags.token_file) {
            Ok(token) => make_pass(config.clone(), token, cluster.clone()).await?,
            Err(error) => Outcome { failures: [format!("{error:#}")].into(), ..Outcome::default() },
        };
        metrics.report(&outcome);
        // Each once, for as long as it lasts.
        for cause in outcome.failures.difference(&logged) {
            warn!(cause, "a pass did not finish, and will be repeated");
        }
        if outcome.failures.is_empty() {
            if !logged.is_empty() {
                info!("a pass has finished");
            }
            pauses = backoff.build();
        }
        let wait =
            if outcome.failures.is_empty() { interval } else { pauses.next().unwrap_or(interval) };
        logged = outcome.failures;
        let pause = outcome.pause.unwrap_or_default().max(MIN_INTERVAL);
        sleep(pause).await;
        timeout(wait.saturating_sub(pause), changed.notified()).await.ok();
    }
}

/// On a thread that the runtime does not wait for when the process stops.
async fn make_pass(config: Arc<Config>, token: String, cluster: KubeClient) -> Result<Outcome> {
    let (sender, outcome) = oneshot::channel();
    std::thread::spawn(move || sender.send(pass(&config, &token, &cluster)));
    outcome.await.context("a pass crashed, which is a bug")
}

fn read_config(path: &Path) -> Result<Config> {
    let file = File::read(path)?;
    let [document] = &file.documents()?[..] else {
        bail!(
            "{file}: write the configuration as one document, with accountId, owner and gateways"
        );
    };
    let root = if document.pointer(IN_VALUES).is_some() { IN_VALUES } else { "" };
    Config::from_json(document.pointer(root).unwrap_or(document)).map_err(|error| {
        let steps = error.path.iter().flat_map(|step| ["/".into(), escaped(step)]);
        let pointer = [root.into()].into_iter().chain(steps).collect();
        file.error(0, &Fault { pointer, message: error.message })
    })
}

fn read_token(path: &Path) -> Result<String> {
    let name = path.display();
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read the API token in {name}"))?;
    let token = text.trim_start_matches('\u{feff}').trim();
    ensure!(
        !token.is_empty() && token.chars().all(|c| c.is_ascii_graphic()),
        "{name} has no API token. Put the token alone in it, as one word"
    );
    Ok(token.into())
}
