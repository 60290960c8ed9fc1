//! Reads manifests as `kubectl apply -f` would.

use std::{
    collections::BTreeMap,
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

/// The objects of the given `kinds` in YAML or JSON `files`, in order of kind, namespace and name.
/// One with no namespace is in `default`, and a later one replaces an earlier one of its name.
///
/// # Errors
/// Names the file that cannot be read, or that holds what an API server would not take.
pub fn read(files: &[PathBuf], kinds: &[&str]) -> Result<Vec<Value>> {
    let mut stored = BTreeMap::new();
    for file in files {
        let in_file = || file.display().to_string();
        for mut object in objects(file).with_context(in_file)? {
            if kinds.contains(&text(&object, "/kind")) {
                complete(&mut object).with_context(in_file)?;
                let group = group(text(&object, "/apiVersion"));
                stored.insert(
                    [text(&object, "/kind"), &id(&object), group].map(String::from),
                    object,
                );
            }
        }
    }
    Ok(stored.into_values().collect())
}

/// Whether `object` is of that kind, in any version of the group.
pub fn is(object: &Value, api_group: &str, kind: &str) -> bool {
    group(text(object, "/apiVersion")) == api_group && text(object, "/kind") == kind
}

/// An object's `namespace/name`.
pub fn id(object: &Value) -> String {
    format!("{}/{}", text(object, "/metadata/namespace"), text(object, "/metadata/name"))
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
    for (index, document) in serde_saphyr::read::<_, Value>(&mut file).enumerate() {
        let document = document?;
        let items = match document.get("items") {
            Some(Value::Array(items)) if text(&document, "/kind").ends_with("List") => {
                items.clone()
            }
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
    let name =
        format!("{} {}", text(object, "/kind"), text(object, "/metadata/name").escape_debug());
    let metadata = object.get_mut("metadata").and_then(Value::as_object_mut);
    let Some(metadata) =
        metadata.filter(|metadata| metadata.get("name").is_some_and(Value::is_string))
    else {
        bail!("a {name}has no name. Give it a string as metadata.name");
    };
    if metadata.get("namespace").is_none_or(|namespace| namespace.is_null() || namespace == "") {
        metadata.insert("namespace".into(), "default".into());
    }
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
    let namespace = metadata.get("namespace");
    ensure!(namespace.is_some_and(Value::is_string), "{name}: put its namespace in quotes");
    Ok(())
}
