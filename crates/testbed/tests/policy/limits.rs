//! Cases too large to read as YAML: a full Gateway, and floods.

use std::fs;

use gateway_cert_support::{
    FakeCluster,
    objects::{certificate, claiming, gateway, patched},
};
use gateway_cert_testbed::{host, manifest::listeners, review};
use serde_json::{Value, json};

use crate::{admit, path, reasons, serving, validate};

fn full() -> Value {
    serving(claiming("infra/many", 63))
}

#[test]
fn claims_past_64_listeners_are_refused_and_the_write_goes_through() {
    let answer = admit(&gateway(&json!({})), None, vec![claiming("infra/many", 65)]);
    assert_eq!(reasons(&answer), ["ListenerLimit"; 2]);
    assert_eq!(listeners(&full()).len(), 64);
    assert_eq!(answer.mutated_object, Some(full()));
}

#[test]
fn on_a_full_gateway_an_older_certificate_evicts_nobody() {
    let old = json!({ "metadata": { "creationTimestamp": "2020-01-01T00:00:00Z" } });
    let certificates = vec![patched(claiming("infra/elder", 1), &old), claiming("infra/many", 63)];
    let answer = admit(&full(), Some(&full()), certificates);
    assert_eq!(reasons(&answer), ["ListenerLimit"]);
    assert_eq!(answer.mutated_object, None);
}

#[test]
fn a_manual_listener_that_would_evict_a_hostname_is_rejected_even_while_lists_fail() {
    let two = [80, 81]
        .map(|port| json!({ "name": format!("p{port}"), "port": port, "protocol": "HTTP" }));
    let written = gateway(&json!({ "spec": { "listeners": two } }));
    let payload = review(&written, Some(&full()), &Value::Null).to_string();
    let failing = FakeCluster::default().failing([("Certificate", "down")]);

    for cluster in [FakeCluster::of(vec![claiming("infra/many", 63)]), failing] {
        let answer = validate(payload.as_bytes(), host(cluster));
        let numbers = "ListenerLimit: 2 manual listeners and 63 served hostnames make 65";
        assert!(!answer.accepted && answer.message.unwrap().starts_with(numbers));
    }
    assert!(admit(&written, Some(&full()), vec![claiming("infra/many", 62)]).accepted);
}

#[test]
fn a_flood_from_strangers_hides_neither_a_removal_nor_the_owners_warning() {
    let old = serving(claiming("infra/gone", 1));
    let strangers = (0..500).map(|i| certificate(&format!("a{i}/web"), &json!({})));
    let own = certificate("infra/web", &json!({ "spec": { "dnsNames": ["10.0.0.1"] } }));

    let answer = admit(&old, Some(&old), strangers.chain([own]).collect());
    let reasons = reasons(&answer);
    assert_eq!(reasons[..3], ["ListenerRemoved", "InvalidHostname", "NoDNSNames"]);
    let hidden = 502 - (reasons.len() - 1);
    let more = answer.warnings.unwrap().pop().unwrap();
    assert!(more.starts_with(&format!("More: {hidden} not shown ({hidden} NoDNSNames)")), "{more}");
}

#[test]
fn a_certificate_with_100_000_names_costs_only_itself() {
    let certificates = vec![claiming("infra/many", 100_000), claiming("infra/app", 1)];
    let answer = admit(&gateway(&json!({})), None, certificates);
    assert_eq!(reasons(&answer), ["ListenerLimit"]);
    assert_eq!(answer.mutated_object, Some(serving(claiming("infra/app", 1))));
}

#[test]
fn the_module_is_under_one_and_a_half_mebibytes() {
    let size = fs::metadata(path("policy.wasm")).unwrap().len();
    assert!(size < 1536 * 1024, "{size}");
}

#[test]
fn a_tenant_cannot_grow_the_gateway_past_what_etcd_stores() {
    let size_with = |count: usize| {
        let list: Vec<_> = (0..count).map(|i| format!("{i:063}")).collect();
        let annotations = json!({ "gateway-cert-operator.io/allowed-routes": list.join(",") });
        let patch = json!({ "metadata": { "annotations": annotations } });
        let answer =
            admit(&gateway(&json!({})), None, vec![patched(claiming("infra/many", 63), &patch)]);
        answer.mutated_object.map(|stored| stored.to_string().len())
    };
    assert!(size_with(100).unwrap() < 512 * 1024);
    assert_eq!(size_with(4000), None);
}
