//! The condition `Served`.

use gateway_cert_planner::Kind;
use gateway_cert_support::{
    manifests::annotation,
    objects::{id, listeners, patched},
};
use serde_json::{Value, json};

use super::{EDGE, GENERATED, Tenants, WWW, asking, with_https};

const WEB: &str = "shop/web";

/// With the issued Certificate `shop/web`, of which the companion has seen nothing yet.
fn issued(hostnames: &[&str]) -> Tenants {
    let mut tenants = Tenants::new();
    tenants.claim(WEB, hostnames);
    tenants.set_ready(WEB, "True");
    tenants
}

fn condition(r#type: &str, status: &str) -> Value {
    json!({ "type": r#type, "status": status, "reason": "Because", "message": "a\nb" })
}

#[test]
fn it_is_true_only_while_the_current_spec_is_issued() {
    let mut tenants = Tenants::new();
    tenants.route(WEB, &[WWW]);
    assert_eq!(tenants.verdict(GENERATED), "False NotIssued");
    tenants.set_ready(GENERATED, "True");
    assert_eq!(tenants.verdict(GENERATED), "True Served");
    tenants.put(Kind::HTTP_ROUTE, WEB, &asking("duration", "48h"));
    assert_eq!(tenants.verdict(GENERATED), "False NotIssued");
    assert_eq!(tenants.condition(GENERATED)["observedGeneration"], 2);
}

#[test]
fn one_refused_hostname_is_named_before_a_wait_for_the_issuer() {
    let mut tenants = Tenants::new();
    tenants.configure(&json!({ "waitForIssuance": true }));
    tenants.claim(WEB, &[WWW, "bank.test"]);
    assert_eq!(tenants.verdict(WEB), "False HostnameNotAllowed");
    assert!(tenants.condition(WEB)["message"].as_str().unwrap().contains("bank.test"));
}

#[test]
fn its_time_changes_with_its_status_alone() {
    let mut tenants = issued(&["bank.test"]);
    let mut since = |hostname| {
        tenants.claim(WEB, &[hostname]);
        tenants.set_ready(WEB, "True");
        tenants.wait(100);
        tenants.condition(WEB)["lastTransitionTime"].as_str().unwrap().to_owned()
    };
    let [first, second, third] = ["bank.test", "other.test", WWW].map(&mut since);
    assert!(first == second && second < third, "{first} {second} {third}");
    assert_eq!(third.len(), "2026-01-01T00:00:00Z".len());
}

#[test]
fn a_write_that_fails_is_its_reason() {
    let mut tenants = issued(&[WWW]);
    tenants.refuses = Some(Kind::GRANT);
    assert_eq!(tenants.verdict(WEB), "False ReferenceGrantFailed");
    tenants.refuses = Some(Kind::GATEWAY);
    tenants.claim(WEB, &[WWW, "new.shop.apps.test"]);
    tenants.set_ready(WEB, "True");
    assert_eq!(tenants.verdict(WEB), "False NotConverged");
    tenants.refuses = None;
    assert_eq!(tenants.verdict(WEB), "True Served");
}

#[test]
fn a_hostname_that_stays_on_its_old_secret_is_not_served() {
    let mut tenants = issued(&[WWW]);
    tenants.settle();
    tenants.refuses = Some(Kind::GRANT);
    tenants.put(Kind::CERTIFICATE, WEB, &json!({ "spec": { "secretName": "next" } }));
    assert_eq!(tenants.verdict(WEB), "False NotIssued");
    tenants.set_ready(WEB, "True");
    assert_eq!(tenants.verdict(WEB), "False ReferenceGrantFailed");
    tenants.refuses = None;
    assert_eq!(tenants.verdict(WEB), "True Served");
}

#[test]
fn a_manual_listener_needs_its_writers_grant() {
    let mut tenants = issued(&[WWW]);
    let mut manual = with_https(Some(WWW));
    let secret = json!({ "namespace": "shop", "name": "web-tls" });
    manual["spec"]["listeners"][0]["tls"]["certificateRefs"][0] = secret;
    tenants.put(Kind::GATEWAY, EDGE, &manual);
    assert_eq!(tenants.verdict(WEB), "False MissingReferenceGrant");
    tenants.put(Kind::GRANT, "shop/by-hand", &json!({}));
    assert_eq!(tenants.verdict(WEB), "True Served");
}

#[test]
fn the_data_plane_counts_for_the_listener_and_not_for_its_neighbours() {
    let mut tenants = issued(&[WWW]);
    tenants.settle();
    let own = listeners(tenants.cluster.get(Kind::GATEWAY, &id(EDGE)).unwrap())[1]["name"].clone();
    let listener = |name: &Value, status| json!({ "name": name, "conditions": [condition("Programmed", status)] });
    let http = json!("http");
    for (whole, reported, verdict) in [
        ("Unknown", json!([]), "True Served"),
        ("False", json!([]), "False ListenerFault"),
        ("True", json!([listener(&http, "True")]), "False Pending"),
        ("False", json!([listener(&http, "False"), listener(&own, "True")]), "True Served"),
        ("True", json!([listener(&own, "False")]), "False ListenerFault"),
    ] {
        let status = json!({ "conditions": [condition("Accepted", whole)], "listeners": reported, "addresses": [{}] });
        tenants.put(Kind::GATEWAY, EDGE, &json!({ "status": status }));
        assert_eq!(tenants.verdict(WEB), verdict, "{status}");
    }
    let message = tenants.condition(WEB)["message"].as_str().unwrap();
    assert!(message.contains("Programmed=False (Because)") && !message.contains('\n'), "{message}");
}

#[test]
fn a_gateway_needs_an_address_or_to_be_programmed_without_one() {
    let mut tenants = issued(&[WWW]);
    for (programmed, addresses, verdict) in [
        ("Unknown", json!([]), "False Pending"),
        ("Unknown", json!([{ "value": "192.0.2.1" }]), "True Served"),
        ("True", json!([]), "True Served"),
    ] {
        let status =
            json!({ "conditions": [condition("Programmed", programmed)], "addresses": addresses });
        tenants.put(Kind::GATEWAY, EDGE, &json!({ "status": status }));
        assert_eq!(tenants.verdict(WEB), verdict, "{status}");
    }
}

#[test]
fn it_is_false_once_the_data_plane_has_refused_every_route_that_could_answer() {
    let mut tenants = issued(&[WWW]);
    for (route, hostnames, accepted, verdict) in [
        ("shop/a", json!([WWW]), "False", "False RoutesRefused"),
        ("shop/b", json!([WWW]), "True", "True Served"),
        ("shop/b", json!([WWW]), "False", "False RoutesRefused"),
        ("shop/any", json!([]), "True", "True Served"),
    ] {
        let parent = json!({ "parentRef": { "namespace": "infra", "name": "edge" }, "conditions": [condition("Accepted", accepted)] });
        let patch =
            json!({ "spec": { "hostnames": hostnames }, "status": { "parents": [parent] } });
        tenants.put(Kind::HTTP_ROUTE, route, &patch);
        assert_eq!(tenants.verdict(WEB), verdict, "{route}");
    }
}

#[test]
fn a_listener_set_that_the_gateways_controller_ignores_is_pending() {
    let mut tenants = issued(&[WWW]);
    tenants.configure(&json!({ "layout": "listener-set" }));
    let sets = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
    let status = json!({ "status": { "addresses": [{}], "listeners": [{ "name": "http", "conditions": [] }] } });
    tenants.put(Kind::GATEWAY, EDGE, &patched(sets, &status));
    assert_eq!(tenants.verdict(WEB), "False Pending");

    let (name, set) = tenants.cluster.all(Kind::LISTENER_SET).next().unwrap();
    let own = json!({ "name": listeners(set)[0]["name"], "conditions": [] });
    let name = name.as_str().to_owned();
    tenants.put(Kind::LISTENER_SET, &name, &json!({ "status": { "listeners": [own] } }));
    assert_eq!(tenants.verdict(WEB), "True Served");
}

#[test]
fn each_gateway_must_serve_it_and_with_none_it_has_no_condition() {
    let mut tenants = issued(&[WWW]);
    let name = |tenants: &mut Tenants, gateways: Value| {
        tenants.put(Kind::CERTIFICATE, WEB, &annotation("gateway-name", gateways));
        tenants.verdict(WEB)
    };
    assert_eq!(name(&mut tenants, "infra/edge, infra/inner".into()), "False GatewayNotFound");
    tenants.put(Kind::GATEWAY, "infra/inner", &json!({}));
    assert_eq!(tenants.verdict(WEB), "True Served");
    assert_eq!(name(&mut tenants, "infra/edge, infra/no-worker".into()), "False GatewayNotFound");
    assert_eq!(name(&mut tenants, Value::Null), "");
    assert_eq!(tenants.certificate(WEB)["status"]["conditions"][0]["type"], "Ready");
}

#[test]
fn a_verdict_on_an_earlier_version_is_not_written() {
    let mut tenants = Tenants::serving();
    tenants.put(Kind::CERTIFICATE, GENERATED, &json!({ "spec": { "duration": "48h" } }));
    tenants.write_conditions();
    assert_eq!(tenants.condition(GENERATED)["observedGeneration"], 1);
}

#[test]
fn a_trial_writes_none_and_a_bad_setting_makes_it_unknown() {
    let mut tenants = issued(&[WWW]);
    tenants.spec["mode"] = "monitor".into();
    assert_eq!(tenants.verdict(WEB), "");
    tenants.spec = json!({ "settings": { "prot": 1 } });
    assert_eq!(tenants.verdict(WEB), "Unknown NotConverged");
}
