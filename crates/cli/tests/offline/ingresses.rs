//! What `plan` says of the TLS hostnames of Ingresses.

use gateway_cert_support::{
    manifests::{annotation, left},
    objects::{certificate, gateway, patched, plain},
};
use serde_json::{Value, json};

use crate::run_with;

const CAN_MOVE: &str = "Ingress shop/web: www.shop.test can move to Gateway infra/edge. ";
const CANNOT_MOVE: &str = "Ingress shop/web: www.shop.test cannot move to Gateway infra/edge. ";

fn edge() -> Value {
    let issuers = annotation("allowed-issuers", "ClusterIssuer/ca, Secret/web-tls");
    patched(gateway(&issuers), &annotation("allowed-namespaces", "*=*.{namespace}.test"))
}

fn ingress(annotations: &Value, spec: &Value) -> Value {
    let tls = json!({ "tls": [{ "hosts": ["www.shop.test"], "secretName": "web-tls" }] });
    json!({
        "apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
        "metadata": { "name": "web", "namespace": "shop", "annotations": annotations },
        "spec": patched(tls, spec),
    })
}

fn issued_by(issuer: &str, spec: &Value) -> Value {
    ingress(&json!({ "cert-manager.io/cluster-issuer": issuer }), spec)
}

fn route(id: &str) -> Value {
    patched(plain("HTTPRoute", id), &json!({ "spec": { "hostnames": ["www.shop.test"] } }))
}

fn with_wildcard(gateway: Value) -> Value {
    let open = json!({ "allowedRoutes": { "namespaces": { "from": "All" } } });
    let https = patched(left("https", "*.shop.test", &json!({ "name": "wildcard" })), &open);
    patched(gateway, &json!({ "spec": { "listeners": [https] } }))
}

#[track_caller]
fn lines(objects: &[Value]) -> Vec<String> {
    let (status, stdout) =
        run_with("plan --certificates-for-routes --fail-on new-refusal", objects);
    assert_eq!(status, 0, "{stdout}");
    stdout.lines().filter(|line| line.starts_with("Ingress")).map(Into::into).collect()
}

/// What follows `start` in the only line.
#[track_caller]
fn after(start: &str, objects: &[Value]) -> String {
    let [line] = &lines(objects)[..] else { panic!("{:?}", lines(objects)) };
    line.strip_prefix(start).unwrap_or_else(|| panic!("{line}")).into()
}

#[test]
fn each_kind_of_certificate_has_its_own_step_and_is_kept() {
    let without_issuer = ingress(&json!({}), &json!({}));
    let spec = json!({ "secretName": "web-tls", "dnsNames": ["www.shop.test"] });
    let by_hand =
        certificate("shop/own", &json!({ "metadata": { "annotations": null }, "spec": spec }));
    assert_eq!(
        after(CAN_MOVE, &[edge(), issued_by("ca", &json!({}))]),
        "Give its route the annotation cert-manager.io/cluster-issuer: ca. It keeps Certificate web-tls."
    );
    assert_eq!(
        after(CAN_MOVE, &[edge(), without_issuer.clone(), by_hand]),
        "Give Certificate own the annotation gateway-cert-operator.io/gateway-name: infra/edge. It keeps Certificate own."
    );
    assert_eq!(
        after(CAN_MOVE, &[edge(), without_issuer]),
        "Give its route the label gateway-cert-operator.io/secret: web-tls. It keeps Secret shop/web-tls."
    );
}

#[test]
fn consent_the_issuer_and_the_secret_are_each_named_when_in_the_way() {
    let secret =
        |name: &str| json!({ "tls": [{ "hosts": ["www.shop.test"], "secretName": name }] });
    let closed = patched(edge(), &annotation("allowed-namespaces", "blog"));
    for (gateway, ingress, reason) in [
        (closed, issued_by("ca", &json!({})), "NamespaceNotAllowed"),
        (edge(), issued_by("other", &json!({})), "IssuerNotAllowed"),
        (edge(), ingress(&json!({}), &secret("other")), "IssuerNotAllowed"),
        (edge(), ingress(&json!({}), &secret(&"a".repeat(64))), "InvalidAnnotation"),
        (edge(), ingress(&json!({}), &secret("")), "No HTTPS listener"),
        (
            edge(),
            ingress(&json!({ "kubernetes.io/tls-acme": "true" }), &json!({})),
            "No HTTPS listener",
        ),
    ] {
        let obstacle = after(CANNOT_MOVE, &[gateway, ingress]);
        assert!(obstacle.starts_with(reason), "{reason}: {obstacle}");
    }
}

#[test]
fn a_wildcard_of_the_owner_needs_no_step_and_a_neighbours_route_is_in_the_way() {
    let gateway = with_wildcard(patched(edge(), &annotation("allowed-namespaces", "shop, blog")));
    let objects = [gateway, issued_by("ca", &json!({}))];
    assert_eq!(
        after(CAN_MOVE, &objects),
        "A listener has a certificate for it already, in Secret infra/wildcard."
    );
    let obstacle = after(CANNOT_MOVE, &[&objects[..], &[route("blog/first")]].concat());
    assert!(obstacle.starts_with("HostnameTaken"), "{obstacle}");
}

#[test]
fn a_guard_is_in_the_way_and_is_still_named_once_there_is_a_route() {
    let with = |key: &str, value: &str| {
        ingress(&json!({ "cert-manager.io/cluster-issuer": "ca", key: value }), &json!({}))
    };
    for key in [
        "nginx.ingress.kubernetes.io/auth-url",
        "nginx.ingress.kubernetes.io/whitelist-source-range",
        "nginx.ingress.kubernetes.io/server-snippet",
        "traefik.ingress.kubernetes.io/router.middlewares",
        "haproxy.org/allow-list",
        "konghq.com/plugins",
        "alb.ingress.kubernetes.io/inbound-cidrs",
    ] {
        let sentence =
            format!("A route lacks the guards in {key}. Rebuild those on the Gateway first.");
        assert_eq!(after(CANNOT_MOVE, &[edge(), with(key, "x")]), sentence);
        let routed = [with_wildcard(edge()), with(key, "x"), route("shop/web")];
        assert_eq!(
            after("Ingress shop/web: www.shop.test has a route on Gateway infra/edge. ", &routed),
            sentence
        );
    }
    for (key, value) in [
        ("nginx.ingress.kubernetes.io/enable-modsecurity", "false"),
        ("nginx.ingress.kubernetes.io/proxy-body-size", "8m"),
        ("haproxy.org/cors-allow-origin", "*"),
    ] {
        assert!(after(CAN_MOVE, &[edge(), with(key, value)]).starts_with("Give"));
    }
}

#[test]
fn a_certificate_that_also_has_a_refused_name_is_not_kept() {
    let both =
        json!({ "tls": [{ "hosts": ["www.shop.test", "bank.test"], "secretName": "web-tls" }] });
    let [bank, own] = &lines(&[edge(), issued_by("ca", &both)])[..] else { panic!() };
    assert!(
        bank.contains("bank.test cannot move to Gateway infra/edge. HostnameNotAllowed"),
        "{bank}"
    );
    assert!(own.starts_with(CAN_MOVE) && own.contains("It gets the new Certificate"), "{own}");
}

#[test]
fn an_entry_with_a_wildcard_or_no_hosts_stands_for_its_rules() {
    for hosts in [json!(["*.shop.test"]), Value::Null] {
        let spec = json!({ "tls": [{ "hosts": hosts, "secretName": "web-tls" }], "rules": [{ "host": "WWW.shop.test" }, {}] });
        assert!(after(CAN_MOVE, &[edge(), ingress(&json!({}), &spec)]).contains("label"));
    }
    let plain_text = json!({ "tls": null, "rules": [{ "host": "www.shop.test" }] });
    assert!(lines(&[edge(), ingress(&json!({}), &plain_text)]).is_empty());
}

#[test]
fn a_gateway_that_would_refuse_is_named_only_if_none_would_take_the_hostname() {
    let other = json!({ "metadata": { "name": "closed", "annotations": null } });
    let objects = [patched(edge(), &other), edge(), issued_by("ca", &json!({}))];
    let report: Value = serde_json::from_str(&run_with("plan -o json", &objects).1).unwrap();
    let [only] = &report["ingresses"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!(
        ["ingress", "hostname", "gateway", "state"].map(|field| &only[field]),
        ["shop/web", "www.shop.test", "infra/edge", "Ready"]
    );
    assert!(
        only["message"].as_str().unwrap().ends_with("must run with --certificates-for-routes.")
    );
}

#[test]
fn an_ingress_that_cannot_be_read_never_fails_a_plan() {
    for patch in [
        json!({ "spec": { "tls": "yes" } }),
        json!({ "metadata": { "name": "${APP}" } }),
        json!({ "spec": null }),
    ] {
        let objects = [edge(), patched(issued_by("ca", &json!({})), &patch)];
        assert_eq!(run_with("plan", &objects).0, 0);
    }
}
