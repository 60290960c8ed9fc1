//! `gateway-cert list`: one row for each hostname.

use std::{fmt::Display, time::SystemTime};

use anyhow::Result;
use clap::{Args, ValueEnum};
use gateway_cert_planner::{
    ObjectName,
    explain::{Row, TenantView},
};
use serde_json::{Value, json};

use crate::{
    Exit,
    input::{Live, Source, View, read_secrets},
    terminal::{self, PLAIN, Page},
};

pub const EXAMPLES: &str = "\
Examples:
  gateway-cert list
  gateway-cert list -n shop -o wide
  gateway-cert list -o json | jq -r '.items[] | select(.state != \"Served\").hostname'";

const COLUMNS: [&str; 11] = [
    "HOSTNAME",
    "GATEWAY",
    "NAMESPACE",
    "LISTENER",
    "STATE",
    "ROUTES",
    "EXPIRES",
    "PORT",
    "CERTIFICATE",
    "SECRET",
    "MESSAGE",
];
/// How many of them are shown without `-o wide`.
const NARROW: usize = 7;

#[derive(Args)]
pub struct Flags {
    /// More columns, or all fields for scripts
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,

    /// Changes nothing, since that is the default
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    all_namespaces: bool,

    #[command(flatten)]
    source: Source,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Wide,
    Json,
    Yaml,
}

pub async fn run(Flags { output, source, .. }: Flags) -> Result<Exit> {
    let live = Live::connect_if_asked(&source).await?;
    let mut rows = match View::read(&source, live.as_ref(), None).await? {
        View::Whole(input) => {
            // Without manifests, a namespace may have nothing on a Gateway but routes.
            let previews = if source.has_manifests() {
                input.after.previews(&input.scope)?
            } else {
                input.all_previews()?
            };
            let explainer = input.explainer(&previews)?;
            let secrets = read_secrets(live.as_ref(), explainer.secrets_to_read(None)).await;
            explainer.with_secrets(secrets).list()
        }
        View::Tenant(objects) => {
            let view = TenantView::new(&objects, SystemTime::now())?;
            let secrets = read_secrets(live.as_ref(), view.secrets_to_read(None)).await;
            view.with_secrets(secrets).list()
        }
    };
    if let Some(only) = source.namespace.as_deref().filter(|_| !source.has_manifests()) {
        rows.retain(|row| [&*row.namespace, row.gateway.namespace()].contains(&only));
    }
    let document = || json!({ "items": rows.iter().map(item).collect::<Value>() });
    match output {
        Some(Format::Json) => terminal::print_json(&document())?,
        Some(Format::Yaml) => terminal::print(&serde_saphyr::to_string(&document())?)?,
        _ if rows.is_empty() => terminal::note("found no hostname"),
        Some(Format::Wide) => table(&rows, COLUMNS.len()).print()?,
        None => table(&rows, NARROW).print()?,
    }
    Ok(Exit::Fine)
}

/// `docs/reference/cli.md` has the format, whose fields keep their names and meanings.
fn item(row: &Row) -> Value {
    json!({
        "hostname": row.hostname,
        "gateway": row.gateway.as_str(),
        "namespace": row.namespace,
        "listener": row.listener,
        "port": row.port,
        "state": row.state,
        "message": row.message,
        "routes": row.routes,
        "certificate": row.certificate.as_ref().map(ObjectName::as_str),
        "secret": row.secret.as_ref().map(ObjectName::as_str),
        "expires": row.expires.map(|time| time.to_string()),
    })
}

fn cells(row: &Row) -> [String; COLUMNS.len()] {
    fn or_none(value: Option<impl Display>) -> String {
        value.map_or_else(|| "<none>".into(), |it| it.to_string())
    }
    let name = |id: &Option<ObjectName>| or_none(id.as_ref().map(ObjectName::as_str));
    [
        row.hostname.clone().unwrap_or_else(|| "*".into()),
        row.gateway.as_str().into(),
        row.namespace.clone(),
        or_none(row.listener.as_ref()),
        row.state.clone(),
        row.routes.map_or_else(|| "<unknown>".into(), |it| it.to_string()),
        or_none(row.expires.map(|time| time.strftime("%F").to_string())),
        or_none(row.port),
        name(&row.certificate),
        name(&row.secret),
        row.message.clone().unwrap_or_default(),
    ]
    .map(|cell| terminal::escaped(&cell))
}

/// Laid out as kubectl does, with three spaces between the columns.
fn table(rows: &[Row], columns: usize) -> Page {
    let lines: Vec<_> =
        [COLUMNS.map(String::from)].into_iter().chain(rows.iter().map(cells)).collect();
    let width = |column: usize| {
        lines
            .iter()
            .filter_map(|line| line.get(column))
            .map(|cell: &String| cell.chars().count())
            .max()
    };
    let widths: Vec<_> = (0..columns).filter_map(width).collect();
    let mut page = Page::default();
    for line in &lines {
        let padded: Vec<_> =
            line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).collect();
        page.line(PLAIN, padded.join("   ").trim_end());
    }
    page
}
