//! Cuts an object down to what a pass reads, so that the companion's memory does not depend on how
//! much tenants write in the rest, and a change there causes no pass.

use serde_json::{Value, json};

use super::{pass::Features, services, status::trim_status};
use crate::k8s::{
    Kind, OWNER_LABEL, PREFIX, SOLVER_LABEL, trim_certificate, trim_certificate_status,
    trim_route_status,
};

const ANNOTATION_PREFIXES: [&str; 3] = [PREFIX, "cert-manager.io/", services::PREFIX];

/// `object` is of that `kind`. Kinds that only a cluster's owner writes stay whole.
pub fn trim(kind: Kind, object: &mut Value, features: &Features) {
    let status = object.as_object_mut().and_then(|it| it.remove("status"));
    let status = match kind {
        Kind::POLICY | Kind::CLASS => status,
        Kind::CERTIFICATE => status.as_ref().map(trim_certificate_status),
        Kind::GATEWAY | Kind::LISTENER_SET => status.as_ref().map(trim_status),
        Kind::HTTP_ROUTE | Kind::GRPC_ROUTE => status.as_ref().and_then(trim_route_status),
        _ => None,
    };
    if let Some(fields) = object.as_object_mut() {
        fields.extend(status.map(|status| ("status".into(), status)));
    }
    match kind {
        Kind::HTTP_ROUTE | Kind::GRPC_ROUTE | Kind::TLS_ROUTE => trim_route(object),
        // A generated Certificate is compared with its whole `spec`.
        Kind::CERTIFICATE if !features.certificates => trim_certificate(object),
        Kind::CERTIFICATE | Kind::GRANT | Kind::LISTENER_SET | Kind::NAMESPACE => {}
        Kind::SERVICE => keep(object, "/spec", &["ports", "type"]),
        Kind::ENVOY_PROXY => keep_only_spec(object, &["mergeGateways"]),
        _ if Kind::listener_policies().any(|it| it == kind) => {
            keep_only_spec(object, &["targetRef", "targetRefs"]);
        }
        _ => return,
    }
    retain(object, "/metadata/annotations", |key| {
        ANNOTATION_PREFIXES.iter().any(|it| key.starts_with(it))
    });
}

fn trim_route(route: &mut Value) {
    retain(route, "/metadata", |key| key != "finalizers");
    keep(route, "/metadata/labels", &[OWNER_LABEL, SOLVER_LABEL]);
    keep(route, "/spec", &["hostnames", "parentRefs", "rules"]);
    // A Service's route is compared whole. No trimmed rule looks like one of those.
    if services::has_plain_rule(route) {
        return;
    }
    let rules = route.pointer_mut("/spec/rules").and_then(Value::as_array_mut);
    rules.into_iter().flatten().for_each(|rule| *rule = trimmed_rule(rule));
}

/// Its first backend, its redirect, and whether each of its matches needs a header.
fn trimmed_rule(rule: &Value) -> Value {
    let items = |key| rule.get(key).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let part = |whole: &Value, pointer, keys: &[&str]| {
        let mut part = whole.clone();
        keep(&mut part, pointer, keys);
        part
    };
    let backend = (items("backendRefs").first())
        .map(|it| part(it, "", &["group", "kind", "name", "namespace", "port"]));
    let redirect = (items("filters").iter().find(|it| it.get("requestRedirect").is_some()))
        .map(|it| part(it, "/requestRedirect/path", &[]));
    let needs_header = !items("matches").is_empty()
        && items("matches").iter().all(|it| it.get("headers").is_some());
    json!({
        "backendRefs": backend.as_slice(),
        "filters": redirect.as_slice(),
        "matches": needs_header.then(|| json!({ "headers": [] })).as_slice(),
    })
}

fn keep_only_spec(object: &mut Value, keys: &[&str]) {
    keep(object, "/metadata", &["name", "namespace", "uid"]);
    keep(object, "/spec", keys);
}

fn keep(object: &mut Value, pointer: &str, keys: &[&str]) {
    retain(object, pointer, |key| keys.contains(&key));
}

fn retain(object: &mut Value, pointer: &str, is_kept: impl Fn(&str) -> bool) {
    if let Some(Value::Object(fields)) = object.pointer_mut(pointer) {
        fields.retain(|key, _| is_kept(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A route with `padding` in each place where its writer may put much text.
    fn trimmed_route(padding: &str) -> Value {
        let headers = json!([{ "name": "x", "value": padding }]);
        let filters = json!([{ "requestHeaderModifier": { "set": headers } }]);
        let backend = json!({ "name": "web", "port": 80, "filters": filters });
        let rule = json!({ "matches": [{ "headers": headers }], "filters": filters, "backendRefs": [backend] });
        let mut route = json!({
            "metadata": { "name": "web", "labels": { "a": padding }, "annotations": { "a": padding } },
            "spec": { "hostnames": ["shop.io"], "rules": [rule] },
        });
        trim(Kind::HTTP_ROUTE, &mut route, &Features::default());
        route
    }

    #[test]
    fn a_large_route_is_kept_as_a_small_one_is() {
        let route = trimmed_route(&"x".repeat(4096));
        assert_eq!(route, trimmed_route(""));
        assert_eq!(route["spec"]["hostnames"], json!(["shop.io"]));
        assert_eq!(
            route["spec"]["rules"][0]["backendRefs"],
            json!([{ "name": "web", "port": 80 }])
        );
    }
}
