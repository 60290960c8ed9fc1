//! What the manifests are known to leave out, because only another tool can render it.

use std::{collections::BTreeSet, fmt::Display, path::Path};

use serde_json::Value;

use crate::{
    file::File,
    object::{id, is, is_stored, listeners, text},
};

/// The kinds from which a controller makes other objects, with the command that shows those.
const RENDERED_KINDS: [(&str, &str, &str); 3] = [
    ("helm.toolkit.fluxcd.io", "HelmRelease", "helm template"),
    ("helm.cattle.io", "HelmChart", "helm template"),
    ("fluxcd.controlplane.io", "ResourceSet", "flux-operator build resourceset"),
];
/// The start and the end of the text that a tool replaces.
const PLACEHOLDERS: [(&str, &str); 3] = [("${", "}"), ("{{", "}}"), ("<<", ">>")];

/// Why a part of the input is not as the cluster will have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GapCause {
    /// A `HelmRelease` or the like, which may bring any object.
    Chart,
    /// A file of values beside a chart, or a route inside a custom resource.
    Values,
    /// A path or a URL that is not among the files.
    Outside,
    /// An object, or a whole file, that is still to be filled in.
    Template,
    /// A patch, or another of kustomize's transformations.
    Patch,
    /// A `${NAME}` with no known value.
    Variable,
    /// Two overlays or clusters have different objects of one name.
    Duplicate,
}

/// One such part.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    /// Why it is one.
    pub cause: GapCause,
    /// Names its file, and the tool that renders it.
    pub sentence: String,
    /// The kind, namespace and name of the object that it is about.
    pub object: Option<[String; 3]>,
    /// The hostnames that it names. One `*` may stand for any text.
    pub hostnames: BTreeSet<String>,
    /// Whether it may bring objects for other hostnames too.
    pub is_open: bool,
}

impl Gap {
    pub(crate) fn new(cause: GapCause, sentence: String) -> Self {
        Self { cause, sentence, object: None, hostnames: BTreeSet::new(), is_open: false }
    }

    pub(crate) fn open(cause: GapCause, sentence: String) -> Self {
        Self { is_open: true, ..Self::new(cause, sentence) }
    }

    pub(crate) fn about(self, object: &Value) -> Self {
        let fields = ["/kind", "/metadata/namespace", "/metadata/name"];
        Self { object: Some(fields.map(|field| text(object, field).into())), ..self }
    }

    /// With each string in `value` that may be a hostname.
    pub(crate) fn naming(mut self, value: &Value) -> Self {
        self.hostnames.extend(strings(value).into_iter().filter_map(pattern));
        self
    }

    /// The same below each of the JSON pointers `fields`. A name such as `${APP}-tls` is no hostname.
    pub(crate) fn naming_fields(self, object: &Value, fields: &[String]) -> Self {
        let named = |field: &String| match field.rsplit('/').next() {
            Some("listeners") => {
                listeners(object).iter().filter_map(|it| it.get("hostname")).collect()
            }
            Some("hostnames" | "dnsNames" | "hostname") => Vec::from_iter(object.pointer(field)),
            _ => Vec::new(),
        };
        fields.iter().flat_map(named).fold(self, Self::naming)
    }

    /// The same for a chart's values. A wildcard there is mostly a rule for DNS or a tunnel, and
    /// `${A}.${B}` can be anything, so neither says that the chart has a route for a hostname.
    pub(crate) fn naming_values(mut self, values: &Value, release: &str) -> Self {
        let written = strings(values).into_iter().filter(|it| !it.starts_with('*'));
        let named = written.filter(|it| it.len() <= MAX_WRITTEN && release.len() <= MAX_WRITTEN);
        let patterns = named.filter_map(|it| pattern(&it.replace("{{ .Release.Name }}", release)));
        self.hostnames.extend(patterns.filter(|it| it.contains('.')));
        self
    }

    /// For an `object` that this patch may change.
    pub(crate) fn changing(&self, object: &Value) -> Self {
        let sentence =
            format!("{} {} may differ: {}", text(object, "/kind"), id(object), self.sentence);
        Self::new(GapCause::Patch, sentence).about(object)
    }

    pub(crate) fn of_embedded_route(object: &Value, file: impl Display) -> Self {
        let (kind, name) = (text(object, "/kind"), text(object, "/metadata/name"));
        let sentence = format!(
            "{kind} {name} in {file} has a route that only its operator makes. Ask the cluster, with --live"
        );
        embedded_hostnames(object)
            .into_iter()
            .fold(Self::new(GapCause::Values, sentence), Self::naming)
    }

    pub(crate) fn of_chart(file: impl Display) -> Self {
        Self::open(
            GapCause::Chart,
            format!("The chart of {file} is not rendered. Render it with helm template"),
        )
    }

    pub(crate) fn of_values(values: &Value, file: impl Display) -> Self {
        let sentence =
            format!("The chart that takes {file} is not rendered. Render it with helm template");
        Self::new(GapCause::Values, sentence).naming_values(values, "*")
    }

    pub(crate) fn of_template(kind: &str, file: impl Display) -> Self {
        let sentence = format!(
            "The {kind} in {file} is a template. Render it with helm template, flux build kustomization or whatever fills it in"
        );
        Self::open(GapCause::Template, sentence)
    }

    pub(crate) fn of_duplicate(object: &Value, files: [&Path; 2]) -> Self {
        let ([earlier, later], kind) = (files.map(Path::display), text(object, "/kind"));
        let sentence = format!(
            "{kind} {} comes from {earlier} and again from {later}, and only the later is read. Name one cluster's folder with -f, or one overlay with -k",
            id(object)
        );
        Self::new(GapCause::Duplicate, sentence).about(object)
    }

    /// For a `HelmRelease` or the like. An export has the objects that a stored one made.
    pub(crate) fn of_release(object: &Value, file: impl Display) -> Option<Self> {
        let (_, kind, tool) =
            RENDERED_KINDS.iter().find(|(group, kind, _)| is(object, group, kind))?;
        let name = text(object, "/metadata/name");
        let sentence = format!("{kind} {name} in {file} is not rendered. Render it with {tool}");
        let release = Some(text(object, "/spec/releaseName")).filter(|it| !it.is_empty());
        let gap = Self::open(GapCause::Chart, sentence).about(object);
        let spec = object.get("spec").filter(|_| !is_stored(object))?;
        Some(gap.naming_values(spec, release.unwrap_or(name)))
    }
}

/// The `hostnames` of each route that a custom resource, such as a Grafana, has its operator make.
fn embedded_hostnames(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(fields) if fields.contains_key("parentRefs") => {
            Vec::from_iter(fields.get("hostnames"))
        }
        Value::Object(fields) => fields.values().flat_map(embedded_hostnames).collect(),
        Value::Array(items) => items.iter().flat_map(embedded_hostnames).collect(),
        _ => Vec::new(),
    }
}

/// Whether an operator makes a route from `object`. Gateway API's own routes are read as they are.
pub(crate) fn embeds_route(object: &Value) -> bool {
    object.pointer("/spec/parentRefs").is_none()
        && !is_stored(object)
        && !embedded_hostnames(object).is_empty()
}

/// Whether a file that cannot be parsed seems to have such an object.
pub(crate) fn mentions_release(file: &File) -> bool {
    RENDERED_KINDS.iter().any(|(group, kind, _)| file.mentions(group, kind))
}

pub(crate) fn is_release(object: &Value) -> bool {
    RENDERED_KINDS.iter().any(|(group, kind, _)| is(object, group, kind))
}

pub(crate) fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(fields) => fields.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

/// No hostname is longer, even with a few placeholders in it.
const MAX_WRITTEN: usize = 512;

/// `written` with a `*` from its first placeholder to its last, if it may be a hostname.
fn pattern(written: &str) -> Option<String> {
    let starts = PLACEHOLDERS.iter().filter_map(|(start, _)| written.find(start));
    let ends = PLACEHOLDERS.iter().filter_map(|(_, end)| Some(written.rfind(end)? + end.len()));
    let pattern = match starts.chain(written.find('*')).min() {
        Some(start) => {
            let end = ends.chain(written.rfind('*').map(|star| star + 1)).max()?;
            format!("{}*{}", written.get(..start)?, written.get(end..)?)
        }
        None => written.into(),
    };
    let is_hostname = pattern.contains(['.', '*'])
        && pattern.len() <= MAX_WRITTEN
        && pattern.chars().all(|c| c.is_ascii_alphanumeric() || "-.*".contains(c));
    is_hostname.then(|| pattern.to_ascii_lowercase())
}
