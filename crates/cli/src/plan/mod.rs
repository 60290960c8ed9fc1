//! `gateway-cert plan`: what admission would do to each Gateway.

mod ingresses;
mod json;
mod report;
mod text;
mod yaml;

use anyhow::Result;
use clap::{Args, ValueEnum};
use gateway_cert_planner::{Finding, Preview, WriteOutcome};

use crate::{
    Exit,
    input::{Input, Source},
    terminal,
};
pub use json::finding;
use report::Report;

pub const EXAMPLES: &str = "\
Examples:
  gateway-cert plan                                  # the cluster as it is
  gateway-cert plan --settings values.yaml           # the same, under other settings
  gateway-cert plan --context prod -f web.yaml       # what applying a manifest would do there
  helm template . | gateway-cert plan -f - --fail-on refusal   # in CI, with no cluster
  gateway-cert plan -k prod --base ../main/prod --fail-on removal,new-refusal   # a pull request
  gateway-cert plan -f gateways/ -o yaml             # the resulting objects, to commit

Exit status: 0 no change, 1 changes, 2 an error or a rejected Gateway.
Under --fail-on: 3 a refusal, 4 a served hostname or an attached route would be lost.";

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
    /// A listener would change
    Change,
    /// A Certificate is refused
    Refusal,
    /// The manifests have something refused or rejected that is not today
    NewRefusal,
    /// A served hostname or an attached route would be lost
    Removal,
}

pub async fn run(flags: Flags) -> Result<Exit> {
    let input = Input::read(&flags.source, flags.assume_issued).await?;
    let report = Report::of(&input)?;
    if report.gateways.is_empty() {
        terminal::note("no Gateway is concerned");
    }
    match flags.output {
        Format::Text => text::page(&report).print()?,
        Format::Json => terminal::print_json(&json::report(&report))?,
        Format::Yaml => terminal::print(&yaml::manifests(&report)?)?,
    }

    let fails = |on| flags.fail_on.contains(&on);
    let mut findings = report.previews().flat_map(|preview| &preview.findings);
    let is_error = |preview: &Preview| {
        let is_removal = fails(Failure::Removal) && preview.awaits_confirmation();
        matches!(preview.outcome, WriteOutcome::Rejected(_)) && !is_removal
    };
    Ok(if report.previews().any(is_error) {
        Exit::Error
    } else if fails(Failure::Removal)
        && report
            .gateways
            .iter()
            .any(|it| !it.losses.is_empty() || it.preview.awaits_confirmation())
    {
        Exit::Loses
    } else if (fails(Failure::Refusal) && findings.any(Finding::is_refusal))
        || (fails(Failure::NewRefusal) && report.has_new_refusal())
    {
        Exit::Refused
    } else if fails(Failure::Change) && report.previews().any(Preview::has_changes) {
        Exit::Differs
    } else {
        Exit::Fine
    })
}
