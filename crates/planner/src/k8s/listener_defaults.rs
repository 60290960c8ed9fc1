//! The defaults that the CRDs give a listener. They are filled into its JSON, so that fields which
//! we do not know survive.

use serde_json::{Value, json};

use super::{kind::Kind, reference::SECRET};

pub(super) fn fill(mut listener: Value) -> Value {
    if let Some(routes) = default(&mut listener, "allowedRoutes", json!({})) {
        if let Some(namespaces) = default(routes, "namespaces", json!({})) {
            default(namespaces, "from", "Same".into());
        }
        for kind in items(routes, "kinds") {
            default(kind, "group", Kind::GATEWAY.group.into());
        }
    }
    if let Some(tls) = listener.get_mut("tls") {
        default(tls, "mode", "Terminate".into());
        for reference in items(tls, "certificateRefs") {
            default(reference, "group", "".into());
            default(reference, "kind", SECRET.into());
        }
    }
    listener
}

/// The API server also drops each `null`.
fn default<'a>(object: &'a mut Value, key: &str, value: Value) -> Option<&'a mut Value> {
    let fields = object.as_object_mut()?;
    fields.retain(|_, value| !value.is_null());
    Some(fields.entry(key).or_insert(value))
}

fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}
