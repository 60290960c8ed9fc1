//! `gateway-cert check-settings`: reads settings as the policy server would, before it has to.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use gateway_cert_planner::{Kind, Settings, SettingsChange};

use crate::{
    Exit,
    api::name,
    input::{Live, settings},
    policy::DEFAULT_NAME,
    terminal,
};

pub const EXAMPLES: &str = "\
Examples:
  gateway-cert check-settings values.yaml
  kubectl kustomize deploy | gateway-cert check-settings -
  gateway-cert check-settings --live values.yaml

Exit status: 0 valid, 2 an error, 4 under --live a route would lose its listener.";

#[derive(Args)]
pub struct Flags {
    /// Bare settings, Helm values, or manifests with the policy; - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// The name of the policy among the manifests
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = name)]
    policy: String,

    /// Also refuses settings under which a route in the cluster would lose its listener
    #[arg(long)]
    live: bool,

    /// The namespaces whose routes may lose theirs, with commas
    #[arg(long, value_name = "NAMESPACES", default_value = "", requires = "live")]
    detach_routes: String,

    /// Where a standalone policy server has its ConfigMap
    #[arg(long, value_name = "NAMESPACE", value_parser = name, requires = "live")]
    policy_namespace: Option<String>,
}

pub async fn run(flags: Flags) -> Result<Exit> {
    let settings = settings::from_file(&flags.file, &flags.policy)?;
    if flags.live && loses_routes(&flags, &settings).await? {
        return Ok(Exit::Loses);
    }
    terminal::print("The settings are valid.\n").map(|()| Exit::Fine)
}

async fn loses_routes(flags: &Flags, after: &Settings) -> Result<bool> {
    let live = Live::connect().await?;
    // This may be the upgrade that installs the policy, corrects its settings, or lets us read it.
    let stored = live.policy(&flags.policy, flags.policy_namespace.as_deref()).await;
    let stored = stored.and_then(|it| it.context("the cluster has no such policy"));
    let Some((before, false)) = stored
        .inspect_err(|error| terminal::note(format!("no routes were checked: {error:#}")))
        .ok()
        .and_then(|it| settings::read_policy(&it, &flags.policy).ok())
    else {
        return Ok(false);
    };
    let change = SettingsChange { before: &before, after };
    if change.is_empty() {
        return Ok(false);
    }
    let cluster = live.list(&Kind::plan_inputs().collect::<Vec<_>>()).await?;
    match change.check(&flags.detach_routes, &cluster) {
        Ok(warnings) => warnings.iter().map(ToString::to_string).for_each(terminal::note),
        Err(rejection) => {
            terminal::print(&format!(
                "{rejection}\nHere that annotation is --detach-routes, and in the chart policy.detachRoutes.\n"
            ))?;
            return Ok(true);
        }
    }
    Ok(false)
}
