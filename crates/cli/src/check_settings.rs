//! `gateway-cert check-settings`: reads settings as the policy server would, before it has to.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};

use crate::{Exit, api::name, input::settings, policy::DEFAULT_NAME, terminal};

pub const EXAMPLES: &str = "\
Examples:
  gateway-cert check-settings values.yaml
  kubectl kustomize deploy | gateway-cert check-settings -";

#[derive(Args)]
pub struct Flags {
    /// Bare settings, Helm values, or manifests with the policy; - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,

    /// The name of the policy among the manifests
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = name)]
    policy: String,
}

pub fn run(Flags { file, policy }: &Flags) -> Result<Exit> {
    settings::from_file(file, policy)?;
    terminal::print("The settings are valid.\n").map(|()| Exit::Fine)
}
