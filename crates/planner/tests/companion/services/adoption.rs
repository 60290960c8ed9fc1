use serde_json::{Value, json};

use super::{ROUTE, Routed, WEB, grant_spec, spec};

const HOSTNAME: &str = "a.example.com";

fn left_behind() -> Routed {
    let mut routed = Routed::new();
    routed.world.certificates.clear();
    routed.leave(HOSTNAME);
    routed
}

#[test]
fn what_httproute_controller_left_is_labelled_and_otherwise_unchanged() {
    let mut routed = left_behind();
    assert_eq!(routed.settle(), ["shop/web HTTPRouteReconciled"]);
    assert_eq!((routed.routes().len(), routed.world.grants.len()), (1, 1));
    let (route, grant) = (&routed.world.others[ROUTE], &routed.world.grants["shop/web-backend"]);
    assert_eq!([&route["spec"], &grant["spec"]], [&spec(HOSTNAME, "https"), &grant_spec()]);
    for object in [route, grant] {
        assert_eq!(object["metadata"]["labels"]["app.kubernetes.io/managed-by"], "gateway-cert");
    }
}

#[test]
fn it_is_cleaned_up_for_a_service_that_was_deleted_meanwhile() {
    let mut routed = left_behind();
    routed.world.put(WEB, &json!({ "metadata": { "deletionTimestamp": "2026-01-01T00:00:00Z" } }));
    assert_eq!(routed.settle(), ["shop/web HTTPRouteDeleted"]);
    assert!(routed.has_nothing());
}

#[test]
fn it_stays_while_there_is_no_word_on_consent_and_not_once_there_has_been() {
    let mut routed = left_behind();
    routed.allow(Value::Null);
    assert_eq!(routed.settle(), ["shop/web NamespaceNotAllowed", "shop/web HTTPRouteReconciled"]);
    routed.allow("*=*");
    routed.settle();
    assert_eq!(routed.routes().len(), 1);
    routed.allow(Value::Null);
    routed.settle();
    assert!(routed.has_nothing());
}

#[test]
fn it_gives_no_right_to_another_hostname() {
    let mut routed = left_behind();
    routed.allow(Value::Null);
    routed.annotate("shop/web", "hostname", "bank.example.com");
    routed.settle();
    assert!(routed.has_nothing());
}

#[test]
fn a_route_of_that_name_that_is_anything_more_is_never_changed_or_deleted() {
    let rule = |patch: Value| {
        let mut rule = spec(HOSTNAME, "https")["rules"][0].take();
        json_patch::merge(&mut rule, &patch);
        rule
    };
    let backend = rule(json!({}))["backendRefs"][0].take();
    for patch in [
        json!({ "metadata": { "labels": { "app.kubernetes.io/managed-by": "Helm" } } }),
        json!({ "metadata": { "ownerReferences": [{ "kind": "Application" }] } }),
        json!({ "spec": { "hostnames": [HOSTNAME, "b.example.com"] } }),
        json!({ "spec": { "rules": [rule(json!({ "filters": [{ "type": "ExtensionRef" }] }))] } }),
        json!({ "spec": { "rules": [rule(json!({ "backendRefs": [backend, { "name": "canary" }] }))] } }),
        json!({ "spec": { "rules": [rule(json!({ "backendRefs": [{ "name": "other", "namespace": "shop" }] }))] } }),
    ] {
        let mut routed = left_behind();
        routed.world.put(ROUTE, &patch);
        let theirs = routed.world.others[ROUTE].clone();
        routed.settle();
        assert_eq!(routed.routes().len(), 2, "{patch}");
        routed.annotate("shop/web", "expose", "false");
        routed.settle();
        assert_eq!((routed.routes().len(), &routed.world.others[ROUTE]), (1, &theirs));
    }
}

#[test]
fn a_grant_of_that_name_that_opens_more_or_is_the_tenants_own_is_left_alone() {
    let changes: [(fn(&mut Value), _, _); 2] = [
        (|grant| drop(grant["spec"]["to"][0]["name"].take()), "false", 2),
        (|grant| drop(grant["metadata"]["ownerReferences"].take()), "true", 1),
    ];
    for (change, skips, count) in changes {
        let mut routed = left_behind();
        change(routed.world.grants.get_mut("shop/web-backend").unwrap());
        let theirs = routed.world.grants.clone();
        routed.annotate("shop/web", "skip-reference-grant", skips);
        routed.settle();
        assert_eq!(routed.world.grants.len(), count);
        routed.annotate("shop/web", "expose", "false");
        routed.settle();
        assert_eq!(routed.world.grants, theirs);
    }
}

#[test]
fn a_grant_of_that_name_is_left_alone_if_it_has_another_owner_or_opens_to_others() {
    let service = json!({ "kind": "Service", "name": "web" });
    for patch in [
        json!({ "metadata": { "ownerReferences": [{ "kind": "Service", "name": "api" }] } }),
        json!({ "metadata": { "ownerReferences": [{ "kind": "Application", "name": "web" }] } }),
        json!({ "metadata": { "ownerReferences": [service, { "kind": "Application" }] } }),
        json!({ "metadata": { "ownerReferences": null }, "spec": { "from": [] } }),
    ] {
        let mut routed = left_behind();
        json_patch::merge(routed.world.grants.get_mut("shop/web-backend").unwrap(), &patch);
        let theirs = routed.world.grants["shop/web-backend"].clone();
        routed.settle();
        assert_eq!(routed.world.grants["shop/web-backend"], theirs, "{patch}");
    }
}
