//! The `gateway-cert` command.

mod api;
mod check_settings;
mod controller;
mod daemon;
mod edge;
mod explain;
mod features;
mod gardener;
mod input;
mod list;
mod plan;
mod policy;
mod terminal;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

/// Plans run on one thread after another, and glibc would keep the memory of a large one for each.
/// With this, every build takes the memory that was measured, whichever C library it has.
#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

/// Shows what gateway-cert-policy will do, says why a hostname is not served, and runs the companion
#[derive(Parser)]
#[command(version, after_help = "As a plugin of kubectl, it is `kubectl gateway-cert`.")]
enum Command {
    /// Shows which listeners each Gateway would gain, change and lose. It writes nothing
    #[command(after_help = plan::EXAMPLES)]
    Plan(plan::Flags),

    /// Says who serves a hostname, who else wants it, and what to fix. It writes nothing
    #[command(after_help = explain::EXAMPLES)]
    Explain(explain::Flags),

    /// Lists every hostname, with its listener, state, routes and expiry. It writes nothing
    #[command(after_help = list::EXAMPLES)]
    List(list::Flags),

    /// Says whether the policy would start with these settings. It needs no cluster
    #[command(after_help = check_settings::EXAMPLES)]
    CheckSettings(check_settings::Flags),

    /// Keeps Gateways in step with their Certificates, until it is stopped
    ///
    /// It finds the cluster as kubectl does, and reads its options from the policy's settings.
    /// The variable RUST_LOG sets how much it logs.
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    Controller(controller::Flags),

    /// Keeps a Cloudflare Tunnel and Access logins in step with the served hostnames, until it is stopped
    Edge(edge::Flags),

    /// Installs the policy and the companion in the shoots of a Gardener seed, until it is stopped
    Gardener(gardener::Flags),

    /// Prints the script with which a shell completes this command
    #[command(after_help = "Examples:\n  source <(gateway-cert completions bash)")]
    Completions { shell: Shell },
}

/// What a script is told. The first three are those of `kubectl diff`.
#[derive(Clone, Copy)]
enum Exit {
    Fine = 0,
    /// A listener would change, or a link is broken.
    Differs = 1,
    Error = 2,
    Refused = 3,
    /// A served hostname or an attached route would be lost.
    Loses = 4,
}

// Not one for each core of the node: planning, the only heavy work, steps off this thread.
#[tokio::main(worker_threads = 1)]
async fn main() -> ExitCode {
    let exit = run(Command::parse()).await.unwrap_or_else(|error| {
        terminal::error(&error);
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

async fn run(command: Command) -> Result<Exit> {
    match command {
        Command::Plan(flags) => plan::run(flags).await,
        Command::Explain(flags) => explain::run(flags).await,
        Command::List(flags) => list::run(flags).await,
        Command::CheckSettings(flags) => check_settings::run(flags).await,
        Command::Controller(flags) => Box::pin(controller::run(flags)).await.map(|()| Exit::Fine),
        Command::Edge(flags) => edge::run(flags).await.map(|()| Exit::Fine),
        Command::Gardener(flags) => gardener::run(flags).await.map(|()| Exit::Fine),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "gateway-cert", &mut script);
            terminal::print(&String::from_utf8(script)?).map(|()| Exit::Fine)
        }
    }
}
