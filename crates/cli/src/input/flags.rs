//! The flags that say where to look.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use crate::{api::name, features::FeatureFlags, policy::DEFAULT_NAME};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct Source {
    /// Manifests to read instead of the cluster: a file, a folder, or - for standard input
    #[arg(short = 'f', long = "filename", value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,

    /// A folder to render with `kubectl kustomize`, and read as manifests
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub kustomize: Vec<PathBuf>,

    /// The manifests before the change, so that what it deletes counts too
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub base: Vec<PathBuf>,

    /// Lays the manifests over the cluster's objects. --kubeconfig, --context and --as imply it
    #[arg(long)]
    live: bool,

    /// The kubeconfig [default: as kubectl finds it]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub kubeconfig: Option<PathBuf>,

    /// The context in the kubeconfig [default: its current one]
    #[arg(long, value_name = "NAME")]
    pub context: Option<String>,

    /// The user or service account to act as
    #[arg(long = "as", value_name = "USER")]
    pub user: Option<String>,

    /// A group of that user, as often as needed
    #[arg(long = "as-group", value_name = "GROUP", requires = "user")]
    pub groups: Vec<String>,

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

    /// Shows each note on the manifests, instead of their number
    #[arg(short, long)]
    pub verbose: bool,

    #[command(
        flatten,
        next_help_heading = "The companion's flags, unless its Deployment is among the manifests or in the cluster"
    )]
    pub features: FeatureFlags,
}

impl Source {
    pub fn has_manifests(&self) -> bool {
        !self.files.is_empty() || !self.kustomize.is_empty()
    }

    /// Manifests alone never reach a cluster, whichever one the environment names.
    pub fn is_live(&self) -> bool {
        let names_cluster =
            self.kubeconfig.is_some() || self.context.is_some() || self.user.is_some();
        !self.has_manifests() || self.live || names_cluster
    }

    /// What sends `kubectl` to the same cluster.
    pub fn kubectl_flags(&self) -> impl Iterator<Item = String> {
        let kubeconfig =
            self.kubeconfig.iter().map(|file| format!("--kubeconfig={}", file.display()));
        (kubeconfig.chain(self.context.iter().map(|context| format!("--context={context}"))))
            .chain(self.user.iter().map(|user| format!("--as={user}")))
            .chain(self.groups.iter().map(|group| format!("--as-group={group}")))
    }
}
