//! Requests and hosts that misbehave.

use std::sync::Arc;

use gateway_cert_support::{
    FakeCluster,
    objects::{claiming, gateway, patched, plain},
};
use gateway_cert_testbed::{Answer, host, manifest::listeners, review};
use serde_json::{Value, json};

use crate::{POLICY, admit, read, reasons, serving, validate};

fn served() -> Value {
    serving(claiming("infra/app", 1))
}

/// Replaces the served Gateway from Git, while every list gives `response`.
fn replace_with_host(response: Result<Vec<u8>, String>) -> Answer {
    let payload = review(&gateway(&json!({})), Some(&served()), &Value::Null).to_string();
    validate(payload.as_bytes(), Arc::new(move |_| response.clone()))
}

#[test]
fn a_list_that_is_not_whole_loses_no_listener() {
    let bodies: [&[u8]; 6] =
        [b"", b"null", b"{}", br#"{"items":null}"#, br#"{"items":[{"metadata":"#, b"\xff\xfe"];
    let error = Err(format!("forbidden:\n{}", "x".repeat(2000)));
    for response in bodies.into_iter().map(|body| Ok(body.to_vec())).chain([error]) {
        let answer = replace_with_host(response);
        assert_eq!(reasons(&answer), ["LookupFailed"]);
        assert_eq!(answer.mutated_object, Some(served()));
    }
}

#[test]
fn with_the_forms_defaults_missing_rbac_gets_a_warning_and_no_list_that_would_hang() {
    let form: Value = serde_saphyr::from_str(&read("questions-ui.yml")).unwrap();
    let questions = form["questions"].as_array().unwrap().iter();
    let defaults: Value = questions
        .filter_map(|it| Some((it["variable"].as_str()?, it.get("default")?.clone())))
        .collect();
    let payload = review(&gateway(&json!({})), Some(&served()), &defaults).to_string();

    let denial = r#"certificates.cert-manager.io "gateway-cert" is forbidden: User "x" cannot get"#;
    let denied = validate(payload.as_bytes(), Arc::new(|_| Err(denial.into())));
    assert!(denied.calls.iter().all(|call| call.capability == "kubernetes/get_resource"));
    assert!(
        denied.warnings.unwrap()[0].ends_with("Apply deploy/rbac.yaml of gateway-cert-policy.")
    );
    assert_eq!(denied.mutated_object, Some(served()));

    let allowed = validate(payload.as_bytes(), host(FakeCluster::of([claiming("infra/app", 1)])));
    assert_eq!((allowed.mutated_object, allowed.warnings), (Some(served()), None));
}

#[test]
fn an_item_that_is_no_certificate_costs_the_others_nothing() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let nested = claiming("infra/deep", 0).to_string().replace("[]", &deep);
    let app = claiming("infra/app", 1);
    let list = format!(r#"{{"items":[null,7,{{}},{{"metadata":[]}},{deep},{nested},{app}]}}"#);

    let answer = replace_with_host(Ok(list.into_bytes()));
    assert_eq!(reasons(&answer), ["InvalidCertificate"]);
    assert_eq!(answer.mutated_object, Some(served()));
}

#[test]
fn json_escapes_read_as_what_they_stand_for() {
    let list = json!({ "items": [claiming("infra/app", 1)] }).to_string();
    let answer = replace_with_host(Ok(list.replace('/', r"\/").replace('g', r"\u0067").into()));
    assert_eq!((answer.mutated_object, answer.warnings), (Some(served()), None));
}

#[test]
fn what_is_not_ours_to_change_is_accepted_with_no_host_call() {
    let terminating = json!({ "metadata": {
        "deletionTimestamp": "2026-01-01T00:00:00Z",
        "annotations": { "gateway-cert-operator.io/port": "bad" },
    } });
    for request in [
        json!({ "operation": "DELETE", "object": null }),
        json!({ "subResource": "status" }),
        json!({ "kind": { "kind": "GRPCRoute" } }),
        json!({ "kind": { "group": "networking.istio.io" } }),
        json!({ "object": terminating }),
        json!({ "oldObject": terminating }),
    ] {
        let update = review(&served(), Some(&served()), &Value::Null);
        let payload = patched(update, &json!({ "request": request })).to_string();
        let answer = validate(payload.as_bytes(), host(FakeCluster::default()));
        assert!(answer.accepted && answer.calls.is_empty(), "{request}");
        assert_eq!((answer.mutated_object, answer.warnings), (None, None));
    }
}

#[test]
fn a_check_with_nothing_to_look_up_makes_no_host_call() {
    let naming = claiming("infra/app", 1);
    let silent = patched(naming.clone(), &json!({ "metadata": { "annotations": null } }));
    let going = patched(
        naming.clone(),
        &json!({ "metadata": { "deletionTimestamp": "2026-01-01T00:00:00Z" } }),
    );
    let malformed = patched(plain("HTTPRoute", "shop/web"), &json!({ "spec": { "rules": 7 } }));
    for (object, old, checks) in [
        (&silent, None, "deny"),
        (&going, Some(&naming), "deny"),
        (&Value::Null, Some(&naming), "deny"),
        (&malformed, None, "deny"),
        (&plain("GatewayClass", "main"), None, "deny"),
        (&naming, None, "off"),
    ] {
        let payload = review(object, old, &json!({ "checks": checks })).to_string();
        let answer = validate(payload.as_bytes(), host(FakeCluster::default()));
        assert!(
            answer.accepted && answer.calls.is_empty() && answer.warnings.is_none(),
            "{object}"
        );
    }
}

#[test]
fn a_request_that_cannot_be_read_is_rejected_in_words() {
    let shapes = [json!({ "spec": null }), json!({ "spec": 1 }), json!({ "metadata": "x" })];
    let requests = shapes.map(|shape| review(&gateway(&shape), None, &Value::Null).to_string());
    for payload in requests.iter().map(String::as_str).chain(["", "{}", "[[", "null"]) {
        let answer = validate(payload.as_bytes(), host(FakeCluster::default()));
        assert!(!answer.accepted);
        assert_eq!(reasons(&answer), ["InvalidRequest"]);
    }
}

#[test]
fn a_malformed_listener_is_left_for_the_api_server_to_describe() {
    let odd =
        [json!(7), json!({ "name": 1 }), json!({ "name": "a", "port": "80", "new": [2.5, null] })];
    let written = gateway(&json!({ "spec": { "listeners": odd } }));
    let stored = admit(&written, None, vec![claiming("infra/app", 1)]).mutated_object.unwrap();
    assert_eq!(listeners(&stored), [&odd, &listeners(&served())[1..]].concat());
}

#[test]
fn a_gateway_with_no_namespace_is_in_that_of_the_request() {
    let mut request = review(&gateway(&json!({})), None, &Value::Null);
    request["request"]["object"]["metadata"] = json!({ "name": "edge" });
    let host = host(FakeCluster::of(vec![claiming("infra/app", 1)]));
    let stored = validate(request.to_string().as_bytes(), host).mutated_object.unwrap();
    assert_eq!(stored["spec"], served()["spec"]);
}

#[test]
fn a_gateway_with_no_name_yet_is_named_by_nobody() {
    let unnamed = gateway(&json!({ "metadata": { "name": null, "generateName": "edge-" } }));
    let annotations = json!({ "gateway-cert-operator.io/gateway-name": "infra/, infra/ ,edge-" });
    let app =
        patched(claiming("infra/app", 1), &json!({ "metadata": { "annotations": annotations } }));
    let answer = admit(&unnamed, None, vec![app]);
    assert_eq!((answer.accepted, answer.mutated_object), (true, None));
}

#[test]
fn settings_are_refused_by_name_and_never_with_a_guest_error() {
    let fault = |settings: &str| POLICY.fault_in_settings(settings.as_bytes()).unwrap();
    assert_eq!([fault("{}"), fault("null"), fault(r#"{"port":8443}"#)], [None, None, None]);
    assert_eq!(
        fault(r#"{"port":"x"}"#).unwrap(),
        r#"InvalidSettings: port has "x". Use a whole number from 1 to 65535."#
    );
    assert!(fault("{").unwrap().starts_with("InvalidSettings: they are not JSON"));
}
