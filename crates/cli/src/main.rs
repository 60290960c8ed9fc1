//! The `gateway-cert` command.

mod controller;

use std::{io, process::ExitCode};

use clap::Parser;
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

/// The companion of gateway-cert-policy.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Keeps Gateways in step with their Certificates, until it is stopped
    ///
    /// It finds the cluster as kubectl does, and reads its options from the ClusterAdmissionPolicy.
    /// The variable RUST_LOG sets how much it logs.
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    Controller(controller::Flags),
}

// Not one for each core of the node: planning, the only heavy work, steps off this thread.
#[tokio::main(worker_threads = 1)]
async fn main() -> ExitCode {
    let Command::Controller(flags) = Command::parse();
    let filter = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into());
    tracing_subscriber::fmt()
        .with_env_filter(filter.from_env_lossy())
        .with_writer(io::stderr)
        .init();

    match Box::pin(controller::run(flags)).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}
