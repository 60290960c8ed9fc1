//! Reads manifests as `kubectl apply -f` would.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    mem,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// The most that one file may hold.
const MAX_BYTES: usize = 64 << 20;
/// The most YAML events that the aliases of one document may expand to.
const MAX_ALIAS_EVENTS: usize = 100_000;

/// What some files hold.
#[derive(Debug, Default, PartialEq)]
pub struct Manifests {
    /// The objects that were asked for, in order of type, namespace and name.
    pub objects: Vec<Value>,
    /// The `apiVersion` and `kind` of the others, where a mistyped one shows.
    pub ignored: BTreeSet<String>,
}

/// Reads the objects of the `(group, kind)` pairs in `types` from YAML or JSON `files`. One with no
/// namespace is in `default`, and a later one replaces an earlier one of its name.
///
/// # Errors
/// Names the file that cannot be read, or that holds what an API server would not take.
pub fn read(files: &[PathBuf], types: &[(&str, &str)]) -> Result<Manifests> {
    let (mut stored, mut ignored) = (BTreeMap::new(), BTreeSet::new());
    for file in files {
        let in_file = || file.display().to_string();
        for mut object in objects(file).with_context(in_file)? {
            if let Some(index) = types.iter().position(|(group, kind)| is(&object, group, kind)) {
                complete(&mut object).with_context(in_file)?;
                stored.insert((index, id(&object)), object);
            } else {
                ignored
                    .insert(["/apiVersion", "/kind"].map(|field| text(&object, field)).join(" "));
            }
        }
    }
    Ok(Manifests { objects: stored.into_values().collect(), ignored })
}

/// Whether `object` is of that kind, in any version of the group.
pub fn is(object: &Value, api_group: &str, kind: &str) -> bool {
    group(text(object, "/apiVersion")) == api_group && text(object, "/kind") == kind
}

/// An object's `namespace/name`.
pub fn id(object: &Value) -> String {
    format!("{}/{}", text(object, "/metadata/namespace"), text(object, "/metadata/name"))
}

/// A Gateway's `spec.listeners`, or none if that is no list.
pub fn listeners(gateway: &Value) -> &[Value] {
    gateway.pointer("/spec/listeners").and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// The string at a JSON pointer, or an empty one.
pub fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

pub(crate) fn group(api_version: &str) -> &str {
    api_version.split_once('/').unwrap_or_default().0
}

fn objects(file: &Path) -> Result<Vec<Value>> {
    let mut objects = Vec::new();
    let mut file = File::open(file)?;
    let bytes = usize::try_from(file.metadata()?.len())?;
    ensure!(bytes <= MAX_BYTES, "it is larger than {} MiB. Split it", MAX_BYTES >> 20);
    // The default counts of nodes and events are too low for an export of a large cluster.
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! {
            max_reader_input_bytes: Some(MAX_BYTES),
            max_nodes: MAX_BYTES,
            max_events: MAX_BYTES,
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MAX_ALIAS_EVENTS },
    };
    for (index, document) in
        serde_saphyr::read_with_options::<_, Value>(&mut file, options).enumerate()
    {
        let mut document = document?;
        let is_list = text(&document, "/kind").ends_with("List");
        let items = match document.get_mut("items") {
            Some(Value::Array(items)) if is_list => mem::take(items),
            _ => vec![document],
        };
        let is_typed =
            |item| !text(item, "/apiVersion").is_empty() && !text(item, "/kind").is_empty();
        ensure!(
            items.iter().all(is_typed),
            "document {} is no Kubernetes object. Give it an apiVersion and a kind",
            index + 1
        );
        objects.extend(items);
    }
    Ok(objects)
}

/// The policy counts on the API server for well-formed metadata.
fn complete(object: &mut Value) -> Result<()> {
    let kind = text(object, "/kind").to_owned();
    let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) else {
        bail!("a {kind} has no metadata. Give it a metadata.name");
    };
    if metadata.get("namespace").is_none_or(|namespace| namespace.is_null() || namespace == "") {
        metadata.insert("namespace".into(), "default".into());
    }
    for field in ["name", "namespace"] {
        let value = metadata.get(field).unwrap_or(&Value::Null);
        let is_name_char = |c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.');
        ensure!(
            value.as_str().is_some_and(|name| !name.is_empty() && name.chars().all(is_name_char)),
            "a {kind} has {value} as metadata.{field}. Use a string of a-z, 0-9, dashes and dots"
        );
    }
    let name = format!("{kind} {}", metadata["name"]);
    for field in ["annotations", "labels"] {
        let Some(map) = metadata.get_mut(field).filter(|map| !map.is_null()) else { continue };
        let map = map.as_object_mut().with_context(|| format!("{name}: write {field} as a map"))?;
        for (key, value) in map {
            if value.is_null() {
                *value = "".into();
            }
            ensure!(
                value.is_string(),
                "{name}: {key:?} is {value}, not a string. Put it in quotes"
            );
        }
    }
    Ok(())
}
