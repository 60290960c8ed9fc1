//! The flags that say where to look.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::{api::name, policy::DEFAULT_NAME};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Source {
    /// Manifests to read instead of the cluster: a file, a folder, or - for standard input
    #[arg(short = 'f', long = "filename", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,

    /// Lays the manifests over the cluster's objects. --kubeconfig and --context imply it
    #[arg(long)]
    live: bool,

    /// The kubeconfig [default: as kubectl finds it]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub kubeconfig: Option<PathBuf>,

    /// The context in the kubeconfig [default: its current one]
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,

    /// The namespace to look at [default: all]. With -f, that of the manifests that name none
    #[arg(short, long, value_parser = name)]
    pub namespace: Option<String>,

    /// Settings to use instead of the policy's: bare, as a policy's manifest, or as Helm values
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub settings: Option<PathBuf>,

    /// The policy whose settings apply
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = name)]
    pub policy: String,

    /// The namespace of a standalone policy server [default: that which the policy's webhook names]
    #[arg(long, value_name = "NAMESPACE", value_parser = name)]
    pub policy_namespace: Option<String>,
}

impl Source {
    /// Manifests alone never reach a cluster, whichever one the environment names.
    pub fn is_live(&self) -> bool {
        self.files.is_empty() || self.live || self.kubeconfig.is_some() || self.context.is_some()
    }

    /// What sends `kubectl` to the same cluster.
    pub fn kubectl_flags(&self) -> impl Iterator<Item = String> {
        let kubeconfig =
            self.kubeconfig.iter().map(|file| format!("--kubeconfig={}", file.display()));
        kubeconfig.chain(self.context.iter().map(|context| format!("--context={context}")))
    }
}
