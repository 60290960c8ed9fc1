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
    Exit, explain,
    input::{Live, Source, View, read_secrets},
    terminal::{self, PLAIN, Page},
};

pub const EXAMPLES: &str = "\
Examples:
  gateway-cert list
  gateway-cert list -n shop -o wide
  gateway-cert list -o json | jq -r '.items[] | select(.state != \"Served\").hostname'";

const COLUMNS: [&str; 15] = [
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
    "ADDRESSES",
    "RECORD",
    "RULE",
    "LOGIN",
    "MESSAGE",
];
/// How many of them are shown without `-o wide`.
const NARROW: usize = 7;
/// Each of these is shown only if a row has it.
const OPTIONAL: [&str; 4] = ["ADDRESSES", "RECORD", "RULE", "LOGIN"];
const NONE: &str = "<none>";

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
        "edge": explain::edge(&row.edge),
    })
}

fn cells(row: &Row) -> [String; COLUMNS.len()] {
    fn or_none(value: Option<impl Display>) -> String {
        value.map_or_else(|| NONE.into(), |it| it.to_string())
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
        or_none(Some(row.edge.addresses.join(",")).filter(|all| !all.is_empty())),
        or_none(row.edge.record.as_ref()),
        or_none(row.edge.rule.as_ref()),
        or_none(row.edge.login.as_ref()),
        row.message.clone().unwrap_or_default(),
    ]
    .map(|cell| terminal::escaped(&cell))
}

/// The first `count` columns, laid out as kubectl does, with three spaces between them.
fn table(rows: &[Row], count: usize) -> Page {
    let cells: Vec<_> = rows.iter().map(cells).collect();
    let mut lines = vec![String::new(); rows.len() + 1];
    for (index, heading) in COLUMNS.into_iter().enumerate().take(count) {
        let values = cells.iter().filter_map(|row| row.get(index)).map(String::as_str);
        if OPTIONAL.contains(&heading) && values.clone().all(|value| value == NONE) {
            continue;
        }
        let column = [heading].into_iter().chain(values);
        let width = column.clone().map(|cell| cell.chars().count()).max().unwrap_or_default();
        for (line, cell) in lines.iter_mut().zip(column) {
            line.extend([format!("{cell:width$}   ")]);
        }
    }
    let mut page = Page::default();
    for line in &lines {
        page.line(PLAIN, line.trim_end());
    }
    page
}
