//! Cuts an object down to what a pass reads, so that the companion's memory does not depend on how
//! much tenants write in the rest, and a change there causes no pass.

use serde_json::{Value, json};

use super::{pass::Features, services, status::trim_status};
use crate::k8s::{
    CHALLENGE_PARENT, Kind, OWNER_LABEL, PREFIX, SECRET_LABEL, SOLVER_LABEL, trim_certificate,
    trim_certificate_status, trim_route_status,
};

const ANNOTATION_PREFIXES: [&str; 4] =
    [PREFIX, "cert-manager.io/", CHALLENGE_PARENT, services::PREFIX];

/// `object` is of that `kind`. Kinds that only a cluster's owner writes stay whole.
pub fn trim(kind: Kind, object: &mut Value, features: &Features) {
    let status = object.as_object_mut().and_then(|it| it.remove("status"));
    let status = match kind {
        Kind::POLICY | Kind::CLASS => status,
        Kind::CERTIFICATE => status.as_ref().map(trim_certificate_status),
        Kind::GATEWAY | Kind::LISTENER_SET => status.as_ref().map(trim_status),
        Kind::HTTP_ROUTE | Kind::GRPC_ROUTE => status.and_then(|it| trim_route_status(object, &it)),
        _ => None,
    };
    if let Some(fields) = object.as_object_mut() {
        fields.extend(status.map(|status| ("status".into(), status)));
    }
    match kind {
        Kind::HTTP_ROUTE | Kind::GRPC_ROUTE | Kind::TLS_ROUTE => trim_route(object, features),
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

/// An edit to its labels, paths or weights leaves the same.
fn trim_route(route: &mut Value, features: &Features) {
    keep(route, "/metadata/labels", &[OWNER_LABEL, SECRET_LABEL, SOLVER_LABEL]);
    let has_labels = route.pointer("/metadata/labels").is_some_and(|it| *it != json!({}));
    retain(route, "/metadata", |key| match key {
        "finalizers" | "generation" => false,
        "labels" => has_labels,
        _ => true,
    });
    keep(route, "/spec", &["hostnames", "parentRefs", "rules"]);
    // A Service's route is compared whole. No trimmed rule looks like one of those.
    if features.services.is_some() && services::has_plain_rule(route) {
        return;
    }
    if let Some(Value::Array(rules)) = route.pointer_mut("/spec/rules") {
        *rules = trimmed_rules(rules);
    }
}

/// One rule for each different redirect, and one for all other rules. The first has the route's first backend.
fn trimmed_rules(rules: &[Value]) -> Vec<Value> {
    let mut trimmed = Vec::new();
    for rule in rules.iter().map(redirect_of) {
        trimmed.extend((!trimmed.contains(&rule)).then_some(rule));
    }
    let backend = rules.iter().find_map(|rule| rule.pointer("/backendRefs/0")).cloned();
    if let Some((Value::Object(first), mut backend)) = trimmed.first_mut().zip(backend) {
        keep(&mut backend, "", &["group", "kind", "name", "namespace", "port"]);
        first.insert("backendRefs".into(), json!([backend]));
    }
    trimmed
}

/// The rule with only its redirect, if it has one, and whether each of its matches then needs a header.
fn redirect_of(rule: &Value) -> Value {
    let items = |key| rule.get(key).and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let redirect = items("filters").iter().find(|it| it.get("requestRedirect").is_some());
    let Some(mut redirect) = redirect.cloned() else { return json!({}) };
    keep(&mut redirect, "/requestRedirect/path", &[]);
    let needs_header = !items("matches").is_empty()
        && items("matches").iter().all(|it| it.get("headers").is_some());
    json!({ "filters": [redirect], "matches": needs_header.then(|| json!({ "headers": [] })).as_slice() })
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
    fn an_edit_to_a_routes_labels_paths_or_weights_leaves_the_same() {
        let [before, after] = [1, 2].map(|n| {
            let backend = json!({ "name": "web", "port": 80, "weight": n });
            let rule = json!({ "matches": [{ "path": { "value": format!("/{n}") } }], "backendRefs": [backend] });
            let metadata = json!({ "generation": n, "labels": { "version": n.to_string() } });
            let mut route = json!({ "metadata": metadata, "spec": { "rules": vec![rule; n] } });
            trim(Kind::HTTP_ROUTE, &mut route, &Features::default());
            route
        });
        assert_eq!(before, after);
    }

    #[test]
    fn a_refusal_counts_only_while_the_route_has_that_parent() {
        let conditions = json!([{ "type": "Accepted", "status": "False" }]);
        let refused =
            json!({ "parentRef": { "kind": "Gateway", "name": "edge" }, "conditions": conditions });
        let is_refused = |parent: Value| {
            let mut route =
                json!({ "spec": { "parentRefs": [parent] }, "status": { "parents": [refused] } });
            trim(Kind::HTTP_ROUTE, &mut route, &Features::default());
            route.get("status").is_some()
        };
        assert!(is_refused(json!({ "name": "edge" })));
        assert!(!is_refused(json!({ "name": "edge", "sectionName": "auto-web" })));
        assert!(!is_refused(json!({ "kind": "ListenerSet", "name": "edge" })));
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
