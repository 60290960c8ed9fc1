//! `list` and `explain` for a route with a Secret of its own.

use gateway_cert_support::{
    manifests::annotation,
    objects::{gateway, ours, patched, plain},
};
use serde_json::{Value, json};

use crate::run_with;

fn objects(allowed_issuers: &str, secret: &str) -> [Value; 3] {
    let options = patched(
        annotation("allowed-issuers", allowed_issuers),
        &annotation("allowed-namespaces", "shop"),
    );
    let route = json!({ "metadata": { "labels": { ours("secret"): secret } }, "spec": { "hostnames": ["shop.test"] } });
    let grant = json!({
        "apiVersion": "gateway.networking.k8s.io/v1beta1", "kind": "ReferenceGrant",
        "metadata": { "name": "secrets", "namespace": "shop" },
        "spec": {
            "from": [{ "group": "gateway.networking.k8s.io", "kind": "Gateway", "namespace": "infra" }],
            "to": [{ "group": "", "kind": "Secret" }],
        },
    });
    [gateway(&options), grant, patched(plain("HTTPRoute", "shop/web"), &route)]
}

fn json_of(arguments: &str, objects: &[Value]) -> Value {
    serde_json::from_str(&run_with(&format!("{arguments} -o json"), objects).1).unwrap()
}

#[test]
fn its_row_has_the_routes_namespace_and_secret_and_no_certificate() {
    let list = json_of("list", &objects("Secret/*", "bought"));
    let [row] = &list["items"].as_array().unwrap()[..] else { panic!("{list}") };
    assert_eq!(
        json!(["namespace", "state", "routes", "secret", "certificate"].map(|field| &row[field])),
        json!(["shop", "Planned", 1, "shop/bought", null])
    );
}

#[test]
fn explain_names_the_route_and_says_that_the_secret_was_not_read() {
    let report = json_of("explain shop.test", &objects("Secret/*", "bought"));
    let links = &report["explanations"][0]["links"];
    assert_eq!(links[0]["message"], "HTTPRoute shop/web has shop.test.");
    assert_eq!([&links[1]["step"], &links[1]["state"]], ["issuance", "Unknown"]);
}

#[test]
fn a_refusal_comes_with_a_command_for_whoever_can_end_it() {
    for (objects, command) in [
        (
            objects("Secret/other", "bought"),
            "kubectl edit gateway.gateway.networking.k8s.io/edge -n infra",
        ),
        (objects("Secret/*", &"a".repeat(64)), "kubectl edit httproute/web -n shop"),
    ] {
        assert_eq!(json_of("explain shop.test", &objects)["explanations"][0]["mend"], command);
        assert_eq!(
            json_of("plan", &objects)["gateways"][0]["refusals"][0]["certificate"],
            Value::Null
        );
    }
}
