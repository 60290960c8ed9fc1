//! `gateway-cert explain`: why a hostname is served, or is not.

mod json;
mod text;

use std::time::SystemTime;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use gateway_cert_planner::{
    Hostname, ObjectName,
    explain::{Explanation, Kubectl, TenantView},
};

use crate::{
    Exit, api,
    input::{Live, Source, View, read_secrets},
    terminal,
};
pub use json::edge;

pub const EXAMPLES: &str = "\
Examples:
  gateway-cert explain shop.example.com
  gateway-cert explain certificate/web -n shop       # each of its hostnames, from its side
  gateway-cert explain shop.example.com -f cluster.yaml

Exit status: 0 no link is broken, 1 one is, 2 an error.";

#[derive(Args)]
pub struct Flags {
    /// A hostname, or certificate/NAME
    #[arg(value_parser = subject)]
    subject: Subject,

    /// For people, or for scripts
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,

    #[command(flatten)]
    source: Source,
}

#[derive(Clone)]
enum Subject {
    Hostname(Hostname),
    Certificate { namespace: Option<String>, name: String },
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub async fn run(Flags { subject, output, source }: Flags) -> Result<Exit> {
    let namespace = match &subject {
        Subject::Certificate { namespace, .. } => {
            namespace.as_deref().or(source.namespace.as_deref())
        }
        Subject::Hostname(_) => None,
    };
    let live = Live::connect_if_asked(&source).await?;
    let explanations = match View::read(&source, live.as_ref(), namespace).await? {
        View::Whole(input) => {
            let previews = input.all_previews()?;
            let explainer = input.explainer(&previews)?;
            let mut explanations = match &subject {
                Subject::Hostname(hostname) => {
                    let secrets =
                        read_secrets(live.as_ref(), explainer.secrets_to_read(Some(hostname)))
                            .await;
                    explainer.with_secrets(secrets).hostname(hostname)
                }
                Subject::Certificate { name, .. } => {
                    named(explainer.certificates(), namespace, name)?
                        .flat_map(|id| explainer.certificate(id))
                        .collect()
                }
            };
            // A command would aim at the wrong namespace, and could take a route from where it works.
            for Explanation { gateway, links, .. } in &mut explanations {
                if gateway.as_ref().is_some_and(|it| input.unplaced.contains(it.as_str())) {
                    for link in links {
                        link.fix = None;
                    }
                }
            }
            explanations
        }
        View::Tenant(objects) => {
            let view = TenantView::new(&objects, SystemTime::now())?;
            match &subject {
                Subject::Hostname(hostname) => {
                    let secrets =
                        read_secrets(live.as_ref(), view.secrets_to_read(Some(hostname))).await;
                    view.with_secrets(secrets).hostname(hostname)
                }
                Subject::Certificate { name, .. } => named(view.certificates(), namespace, name)?
                    .flat_map(|id| view.certificate(id))
                    .collect(),
            }
        }
    };
    let shell = |command: &Kubectl| shell(command, &source);
    match output {
        Format::Text => text::page(&explanations, shell)?.print()?,
        Format::Json => terminal::print_json(&json::report(&explanations, shell)?)?,
    }
    let is_broken = explanations.iter().any(|explanation| explanation.broken().is_some());
    Ok(if is_broken { Exit::Differs } else { Exit::Fine })
}

/// Each of `all` that has the name, which at least one must.
fn named<'a>(
    all: impl Iterator<Item = &'a ObjectName>,
    namespace: Option<&str>,
    name: &str,
) -> Result<impl Iterator<Item = &'a ObjectName>> {
    let meant: Vec<_> = all
        .filter(|id| id.name() == name && namespace.is_none_or(|only| only == id.namespace()))
        .collect();
    ensure!(
        !meant.is_empty(),
        "there is no Certificate {name} in {}, or it is being deleted. Check its name and namespace",
        namespace.unwrap_or("any namespace that you may see")
    );
    Ok(meant.into_iter())
}

/// `command` for a POSIX shell, aimed at the cluster that was asked about.
fn shell(command: &Kubectl, source: &Source) -> Result<String> {
    let words: Vec<_> = source.kubectl_flags().chain(command.arguments.clone()).collect();
    let line = format!("kubectl {}", shlex::try_join(words.iter().map(String::as_str))?);
    Ok(match &command.input {
        Some(manifest) => format!("{line} <<'EOF'\n{}EOF", serde_saphyr::to_string(manifest)?),
        None => line,
    })
}

/// Takes what `kubectl get -o name` prints, and a URL from a browser's address bar.
fn subject(text: &str) -> Result<Subject, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let is_kind = |word: &str| {
        ["certificate", "certificates", "cert"].contains(&word.trim_end_matches(".cert-manager.io"))
    };
    let (namespace, name) = match text.split('/').collect::<Vec<_>>()[..] {
        [kind, name] if is_kind(kind) => (None, name),
        [kind, namespace, name] if is_kind(kind) => (Some(api::name(namespace)?), name),
        [host] | ["http:" | "https:", "", host, ..] => {
            let has_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
            let hostname = has_port.map_or(host, |(name, _)| name).parse().map(Subject::Hostname);
            return hostname.or(Err("use a DNS name in ASCII, such as app.example.com"));
        }
        _ => return Err("use a hostname, certificate/NAME or certificate/NAMESPACE/NAME"),
    };
    Ok(Subject::Certificate { namespace, name: api::name(name)? })
}
