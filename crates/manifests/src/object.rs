//! Looks into Kubernetes objects of any kind.

use std::mem;

use serde_json::Value;

/// What is wrong with one value of an object.
#[derive(Debug)]
pub struct Fault {
    /// The JSON pointer to the value.
    pub pointer: String,
    /// The cause and the way out.
    pub message: String,
}

/// The JSON type that a field must have.
#[derive(Clone, Copy)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Shape {
    Text,
    Integer,
    List,
    Map,
}

impl Fault {
    /// The same fault, in the object at `pointer` of a document.
    pub(crate) fn below(self, pointer: &str) -> Self {
        Self { pointer: format!("{pointer}{}", self.pointer), ..self }
    }
}

impl Shape {
    /// Checks that `object` has a value of this shape at `pointer`.
    ///
    /// # Errors
    /// If it has none, or another.
    pub fn required(self, object: &Value, pointer: &str) -> Result<(), Fault> {
        let value = object.pointer(pointer).unwrap_or(&Value::Null);
        let (fits, expected) = match self {
            Self::Text => (value.is_string(), "a string"),
            Self::Integer => (value.is_i64(), "a whole number, without quotes"),
            Self::List => (value.is_array(), "a list"),
            Self::Map => (value.is_object(), "a map"),
        };
        if fits {
            return Ok(());
        }
        let field = pointer.trim_start_matches('/').replace('/', ".");
        let (kind, name) = (text(object, "/kind"), text(object, "/metadata/name"));
        let subject = if name.is_empty() { String::new() } else { format!("{kind} {name:?}: ") };
        let message = format!("{subject}write {field} as {expected}");
        Err(Fault { pointer: pointer.into(), message })
    }

    /// The same, for a field that may be left out or `null`.
    ///
    /// # Errors
    /// If it has a value of another shape.
    pub fn optional(self, object: &Value, pointer: &str) -> Result<(), Fault> {
        if object.pointer(pointer).is_none_or(Value::is_null) {
            return Ok(());
        }
        self.required(object, pointer)
    }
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
    items(gateway, "/spec/listeners")
}

/// The list at a JSON pointer, or an empty one.
pub(crate) fn items<'a>(object: &'a Value, pointer: &str) -> &'a [Value] {
    object.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// Whether it comes from a cluster, as the output of `kubectl get` does.
pub fn is_stored(object: &Value) -> bool {
    !text(object, "/metadata/creationTimestamp").is_empty()
}

/// One line for a listener.
pub fn describe(listener: &Value) -> String {
    let field = |pointer| text(listener, pointer);
    let secret = match secrets(listener).as_slice() {
        [] => String::new(),
        [only] => format!(", Secret {only}"),
        all => format!(", Secrets {}", all.join(", ")),
    };
    let [name, protocol, hostname] = ["/name", "/protocol", "/hostname"].map(field);
    format!("{name}: {protocol} {hostname}:{}{secret}", listener["port"])
}

/// What a listener's `certificateRefs` name, each with its namespace if it has one.
pub fn secrets(listener: &Value) -> Vec<String> {
    let references = listener.pointer("/tls/certificateRefs").and_then(Value::as_array);
    let name = |reference| match ["/namespace", "/name"].map(|field| text(reference, field)) {
        ["", name] => name.to_owned(),
        [namespace, name] => format!("{namespace}/{name}"),
    };
    references.into_iter().flatten().map(name).collect()
}

/// The string at a JSON pointer, or an empty one.
pub fn text<'a>(object: &'a Value, pointer: &str) -> &'a str {
    object.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// The group in an `apiVersion`.
pub fn group(api_version: &str) -> &str {
    api_version.split_once('/').unwrap_or_default().0
}

/// The `apiVersion` and `kind` of an object in the document with that index.
pub(crate) fn type_of(object: &Value, document: usize) -> Result<String, Fault> {
    let fields = ["/apiVersion", "/kind"].map(|field| text(object, field));
    if !fields.contains(&"") {
        return Ok(fields.join(" "));
    }
    let number = document + 1;
    let message =
        format!("document {number} is no Kubernetes object. Give it an apiVersion and a kind");
    Err(Fault { pointer: String::new(), message })
}

/// Whether a tool was to replace `text`, or a part of it.
pub fn is_placeholder(text: &str) -> bool {
    text.contains("${") || is_template(text)
}

/// Whether `text` is to be filled in by a template engine or, as in `<NAME>`, by a person.
pub(crate) fn is_template(text: &str) -> bool {
    text.contains("{{") || text.split_once('<').is_some_and(|(_, rest)| rest.contains('>'))
}

/// The fault for the first `${NAME}` at or below `pointer`.
pub(crate) fn variable(object: &Value, pointer: &str) -> Option<Fault> {
    let below = |key: &str| variable(object, &format!("{pointer}/{}", escaped(key)));
    let written = match object.pointer(pointer)? {
        Value::String(written) => written,
        Value::Array(items) => return (0..items.len()).find_map(|index| below(&index.to_string())),
        Value::Object(fields) => return fields.keys().find_map(|key| below(key)),
        _ => return None,
    };
    let (name, _) = written.split_once("${")?.1.split_once('}')?;
    let field = pointer.trim_start_matches('/').replace('/', ".").replace("~1", "/");
    let message = format!(
        "the variable ${{{name}}} in {field} of a {} was not substituted. Replace it, as Flux or envsubst would",
        text(object, "/kind")
    );
    Some(Fault { pointer: pointer.into(), message })
}

/// A key as one step of a JSON pointer.
pub fn escaped(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

/// The items of a `List`, or else the value itself, each with its JSON pointer.
pub(crate) fn unlisted(mut value: Value, pointer: String) -> Vec<(String, Value)> {
    let is_list = text(&value, "/kind").ends_with("List");
    match value.get_mut("items") {
        Some(Value::Array(items)) if is_list => (mem::take(items).into_iter().enumerate())
            .flat_map(|(index, item)| unlisted(item, format!("{pointer}/items/{index}")))
            .collect(),
        _ => vec![(pointer, value)],
    }
}
