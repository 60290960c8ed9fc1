//! `gateway-cert plan`: what admission would do to each Gateway.

mod json;
mod text;
mod yaml;

use anyhow::Result;
use clap::{Args, ValueEnum};
use gateway_cert_planner::{Finding, Preview, Verdict};

use crate::{
    Exit,
    input::{Input, Source},
    terminal,
};
pub use json::finding;

pub const EXAMPLES: &str = "\
Examples:
  gateway-cert plan                                  # the cluster as it is
  gateway-cert plan --settings values.yaml           # the same, under other settings
  gateway-cert plan --context prod -f web.yaml       # what applying a manifest would do there
  helm template . | gateway-cert plan -f - --fail-on refusal   # in CI, with no cluster
  gateway-cert plan -f gateways/ -o yaml             # the resulting objects, to commit

Exit status: 0 no change, 1 changes, 2 an error or a rejected Gateway, 3 a refusal under --fail-on.";

#[derive(Args)]
pub struct Flags {
    /// A diff, a report for scripts, or the resulting Gateways, ReferenceGrants and ListenerSets
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,

    /// What gives an exit status other than 0, besides an error
    #[arg(long, value_name = "WHAT", default_value = "change", value_delimiter = ',')]
    fail_on: Vec<Failure>,

    /// Takes every Certificate as Ready, so that waitForIssuance refuses none
    #[arg(long)]
    assume_issued: bool,

    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Yaml,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Failure {
    Change,
    Refusal,
}

pub async fn run(flags: Flags) -> Result<Exit> {
    let mut input = Input::read(&flags.source).await?;
    if flags.assume_issued {
        input.objects.issue();
    }
    let previews = input.previews()?;
    if previews.is_empty() {
        terminal::note("no Gateway is concerned");
    }
    match flags.output {
        Format::Text => text::page(&previews).print()?,
        Format::Json => terminal::print_json(&json::report(&previews))?,
        Format::Yaml => terminal::print(&yaml::manifests(&previews)?)?,
    }

    let fails = |on| flags.fail_on.contains(&on);
    let mut findings = previews.iter().flat_map(|preview| &preview.findings);
    Ok(if previews.iter().any(|preview| matches!(preview.verdict, Verdict::Rejected(_))) {
        Exit::Error
    } else if fails(Failure::Refusal) && findings.any(Finding::is_refusal) {
        Exit::Refused
    } else if fails(Failure::Change) && previews.iter().any(Preview::has_changes) {
        Exit::Differs
    } else {
        Exit::Fine
    })
}
