//! The policy counts on the API server for well-formed metadata. Manifests have had no such check.

use serde_json::Value;

use crate::object::{Fault, Shape, escaped, text};

/// Checks an object's metadata, and fills in what the API server would.
pub(crate) fn complete(object: &mut Value, default_namespace: &str) -> Result<(), Fault> {
    for (shape, pointer) in [
        (Shape::Map, "/metadata/annotations"),
        (Shape::Map, "/metadata/labels"),
        (Shape::Text, "/metadata/creationTimestamp"),
        (Shape::Text, "/metadata/deletionTimestamp"),
        (Shape::Text, "/metadata/uid"),
        (Shape::Integer, "/metadata/generation"),
    ] {
        shape.optional(object, pointer)?;
    }
    let kind = text(object, "/kind").to_owned();
    let name = format!("{kind} {:?}", text(object, "/metadata/name"));
    let fault = |field: &str, message| Fault { pointer: format!("/metadata/{field}"), message };

    let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) else {
        return Err(fault("", format!("a {kind} has no metadata. Give it a metadata.name")));
    };
    if metadata.get("namespace").is_none_or(|namespace| namespace.is_null() || namespace == "") {
        metadata.insert("namespace".into(), default_namespace.into());
    }
    for field in ["name", "namespace"] {
        let value = metadata.get(field).unwrap_or(&Value::Null);
        if !value.as_str().is_some_and(is_name) {
            let way_out = "Use a string of a-z, 0-9, dashes and dots";
            return Err(fault(
                field,
                format!("a {kind} has {value} as metadata.{field}. {way_out}"),
            ));
        }
    }
    for field in ["annotations", "labels"] {
        let map = metadata.get_mut(field).and_then(Value::as_object_mut);
        for (key, value) in map.into_iter().flatten() {
            if value.is_null() {
                *value = "".into();
            }
            if !value.is_string() {
                let entry = format!("{field}/{}", escaped(key));
                let message = format!("{name}: {key:?} is {value}, not a string. Put it in quotes");
                return Err(fault(&entry, message));
            }
        }
    }
    Ok(())
}

/// Whether `text` has only the characters of an object's name, which mean nothing to a URL, a
/// selector or a shell.
pub fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '.'))
}
