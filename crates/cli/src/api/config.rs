//! Finds the cluster as kubectl does.

use std::{io::ErrorKind, path::Path};

use anyhow::{Result, anyhow};
use kube::{
    Config,
    config::{KubeConfigOptions, Kubeconfig, KubeconfigError},
};

/// The error has `way_out`, and one cause unless there simply is no kubeconfig.
pub async fn load_config(
    file: Option<&Path>,
    context: Option<&str>,
    way_out: &str,
) -> Result<Config> {
    let options = KubeConfigOptions { context: context.map(String::from), ..Default::default() };
    let read = async {
        Config::from_custom_kubeconfig(
            file.map_or_else(Kubeconfig::read, Kubeconfig::read_from)?,
            &options,
        )
        .await
    };
    let (mut config, is_named) = (read.await, file.is_some() || context.is_some());
    if !is_named {
        config = config.or_else(|error| Config::incluster().or(Err(error)));
    }
    config.map_err(|error| match error {
        KubeconfigError::ReadConfig(cause, _)
            if cause.kind() == ErrorKind::NotFound && file.is_none() =>
        {
            anyhow!("found no cluster. {way_out}")
        }
        KubeconfigError::FindPath => anyhow!("found no cluster. {way_out}"),
        error => anyhow!("found no cluster: {error}. {way_out}"),
    })
}
