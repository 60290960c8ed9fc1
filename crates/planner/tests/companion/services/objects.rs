use gateway_cert_planner::reconcile::EventHistory;
use gateway_cert_planner::reconcile::Policy;
use gateway_cert_support::objects::ours;
use serde_json::{Value, json};

use super::{FINALIZER, NOTHING, ROUTE, Routed, WEB, grant_spec, spec};
use crate::world::policy;

#[test]
fn a_service_gets_a_route_on_its_certificates_listener_a_grant_and_a_finalizer() {
    let mut routed = Routed::new();
    routed.expose("shop/web", " Shop.Test. ");
    routed.annotate("shop/web", "expose", " True");
    assert_eq!(routed.settle(), ["shop/web HTTPRouteReconciled"]);
    assert_eq!(routed.world.others[ROUTE]["spec"], spec("shop.test", "auto-web-shop-test"));
    let grant = &routed.world.grants["shop/web-backend"];
    assert_eq!(
        (&grant["spec"], &grant["metadata"]["ownerReferences"][0]["uid"]),
        (&grant_spec(), &json!(WEB))
    );
    assert_eq!(routed.world.others[WEB]["metadata"]["finalizers"], json!([FINALIZER]));
    assert_eq!(json!(routed.routing().counts(&[]).totals()), json!({ "Reconciled": 1 }));
}

#[test]
fn the_route_follows_its_hostname_from_listener_to_listener() {
    let mut routed = Routed::serving("a.example.com");
    let mut step = |change: &dyn Fn(&mut Routed)| {
        change(&mut routed);
        let mut seen = vec![routed.sections().join(" + ")];
        while !routed.pass().0 {
            seen.push(routed.sections().join(" + "));
        }
        seen.dedup();
        seen.split_off(1)
    };
    let (own, in_set) = ("Gateway auto-web-a-example-com", "ListenerSet auto-web-a-example-com");
    let lay_out = |routed: &mut Routed, layout: &str, detaches: &str| {
        routed.world.gateway["spec"]["allowedListeners"] =
            json!({ "namespaces": { "from": "All" } });
        routed.world.gateway["metadata"]["annotations"] =
            json!({ ours("layout"): layout, ours("detach-routes"): detaches });
    };
    assert_eq!(
        step(&|it| it.world.claim("shop/web", "one", &["a.example.com"])),
        [&format!("{own} + Gateway https"), own]
    );
    assert_eq!(step(&|it| lay_out(it, "listener-set", "false")), [""; 0]);
    assert_eq!(step(&|it| lay_out(it, "listener-set", "true")).last().unwrap(), in_set);
    assert_eq!(step(&|it| lay_out(it, "per-hostname", "true")).last().unwrap(), own);
    assert_eq!(
        step(&|it| it.world.certificates.clear()),
        [&format!("Gateway https + {own}"), "Gateway https"]
    );
}

#[test]
fn a_change_of_layout_waits_until_the_route_names_the_new_listener() {
    let mut routed = Routed::serving("shop.test");
    routed.world.gateway["metadata"]["annotations"] = json!({ ours("layout"): "shared" });
    assert_eq!(routed.world.plan().unwrap().plan.nudge, None);
    assert_eq!(routed.world.pass(), ["shop/web RoutesWouldDetach"]);
    assert_eq!(routed.sections(), ["Gateway auto-https", "Gateway auto-web-shop-test"]);
    assert!(!routed.world.is_at_rest());
    routed.settle();
    assert_eq!(routed.sections(), ["Gateway auto-https"]);
}

#[test]
fn a_route_that_a_typo_freezes_keeps_its_listener_until_its_namespace_gives_it_up() {
    let mut routed = Routed::serving("shop.test");
    let has_moved = |routed: &Routed| routed.world.gateway.to_string().contains("auto-https");
    routed.annotate("shop/web", "port", "?");
    routed.world.gateway["metadata"]["annotations"] = json!({ ours("layout"): "shared" });
    routed.settle();
    assert!(!has_moved(&routed));

    routed.world.web()["metadata"]["annotations"][ours("detach-routes")] = "true".into();
    routed.settle();
    assert!(has_moved(&routed));
}

#[test]
fn a_route_names_no_more_listeners_than_its_crd_takes_and_the_winner_is_among_them() {
    let mut routed = Routed::serving("a.example.com");
    for id in (10..50).map(|n| format!("shop/c{n}")) {
        routed.world.claim(&id, "two", &["a.example.com"]);
        let ready = json!({ "conditions": [{ "type": "Ready", "status": "True" }] });
        routed.world.certificates.get_mut(&id).unwrap()["status"] = ready;
    }
    routed.pass();
    assert_eq!(routed.sections().len(), 32);
    routed.settle();
    assert_eq!(routed.sections(), ["Gateway auto-c10-a-example-com"]);
}

#[test]
fn a_listener_on_another_port_or_in_another_tenants_set_is_not_taken_unasked() {
    let mut routed = Routed::new();
    let listener = |name, port| json!({ "name": name, "port": port, "protocol": "HTTPS", "allowedRoutes": { "namespaces": { "from": "All" } } });
    routed.world.gateway["spec"]["listeners"].as_array_mut().unwrap().push(listener("admin", 8443));
    routed.world.gateway["spec"]["allowedListeners"] = json!({ "namespaces": { "from": "All" } });
    let parent = json!({ "name": "edge", "namespace": "infra" });
    routed.world.put(
        "ListenerSet blog/any",
        &json!({ "spec": { "parentRef": parent, "listeners": [listener("any", 443)] } }),
    );
    routed.expose("shop/web", "other.test");
    assert_eq!(routed.settle(), ["shop/web HTTPRouteReconciled", "shop/web NoMatchingListener"]);
    assert_eq!(routed.sections(), ["Gateway https"]);

    routed.annotate("shop/web", "section-name", "admin");
    assert_eq!(routed.settle(), ["shop/web HTTPRouteReconciled"]);
    assert_eq!(routed.sections(), ["Gateway admin"]);
}

#[test]
fn a_port_is_taken_by_number_or_name_and_a_typo_changes_nothing() {
    let mut routed = Routed::serving("shop.test");
    for (text, port) in [(" 9000", 9000), ("", 80), ("Admin", 9000)] {
        routed.annotate("shop/web", "port", text);
        routed.settle();
        assert_eq!(routed.world.others[ROUTE]["spec"]["rules"][0]["backendRefs"][0]["port"], port);
    }
    let before = (routed.world.others[ROUTE].clone(), routed.world.grants.clone());
    for (name, bad) in [
        ("port", "81"),
        ("hostname", "a.test,\nb.test"),
        ("hostname", ""),
        ("section-name", "a b"),
        ("skip-reference-grant", "yes"),
    ] {
        let good = routed.world.others[WEB].clone();
        routed.annotate("shop/web", name, bad);
        assert_eq!(routed.settle(), ["shop/web InvalidAnnotation"], "{name}");
        assert_eq!((&routed.world.others[ROUTE], &routed.world.grants), (&before.0, &before.1));
        routed.world.others.insert(WEB.into(), good);
    }
}

#[test]
fn each_ending_leaves_nothing_behind() {
    type Ending = fn(&mut Routed);
    let endings: [(Ending, &[&str]); 5] = [
        (|it| it.annotate("shop/web", "expose", Value::Null), &[]),
        (|it| it.annotate("shop/web", "expose", "no"), &["shop/web InvalidAnnotation"]),
        (|it| it.allow("blog"), &["shop/web NamespaceNotAllowed"]),
        (|it| drop(it.world.gateway.take()), &["shop/web GatewayNotFound"]),
        (
            |it| {
                it.world.policy = Policy::not_found("gone");
                it.world.put(
                    WEB,
                    &json!({ "metadata": { "deletionTimestamp": "2026-01-01T00:00:00Z" } }),
                );
            },
            &[],
        ),
    ];
    for (end, reported) in endings {
        let mut routed = Routed::serving("shop.test");
        routed.world.put(WEB, &json!({ "metadata": { "finalizers": ["other", FINALIZER] } }));
        end(&mut routed);
        assert_eq!(routed.settle(), [&["shop/web HTTPRouteDeleted"], reported].concat());
        assert!(routed.has_nothing());
        assert_eq!(routed.world.others[WEB]["metadata"]["finalizers"], json!(["other"]));
    }
}

#[test]
fn a_service_that_loses_its_annotations_and_finalizer_at_once_leaves_no_orphan() {
    let mut routed = Routed::serving("shop.test");
    routed.world.put(WEB, &json!({ "metadata": { "annotations": null, "finalizers": null } }));
    routed.settle();
    assert!(routed.has_nothing());
}

#[test]
fn a_service_that_names_another_gateway_is_left_to_that_one() {
    let mut routed = Routed::serving("shop.test");
    routed.annotate("shop/web", "gateway", "other/edge");
    assert!(routed.routing().edits.is_empty());
}

#[test]
fn the_route_in_the_old_gateways_namespace_goes_only_once_the_new_one_is_there() {
    let mut routed = Routed::serving("shop.test");
    let mut old = routed.world.others.remove(ROUTE).unwrap();
    old["metadata"]["namespace"] = "old".into();
    routed.world.others.insert("HTTPRoute old/shop-web".into(), old);
    routed.pass();
    assert_eq!(routed.routes(), ["infra/shop-web", "old/shop-web"]);
    routed.pass();
    assert_eq!(routed.routes(), ["infra/shop-web"]);
}

#[test]
fn two_services_that_want_one_name_both_get_a_route_and_keep_it() {
    let mut routed = Routed::new();
    routed.expose("a-b/c", "one.example.com");
    routed.expose("a/b-c", "two.example.com");
    routed.settle();
    assert_eq!(routed.routes(), ["infra/a-b-c", "infra/a-b-c-ec43b1ff"]);
    routed.annotate("a-b/c", "expose", "false");
    routed.settle();
    assert_eq!(routed.routes(), ["infra/a-b-c-ec43b1ff"]);
}

#[test]
fn an_edit_is_undone_and_a_deletion_made_good_with_no_new_event() {
    let mut routed = Routed::serving("shop.test");
    routed.world.put(ROUTE, &json!({ "spec": { "hostnames": ["other.test"], "rules": [] } }));
    assert_eq!(routed.settle(), NOTHING);
    assert_eq!(routed.world.others[ROUTE]["spec"], spec("shop.test", "auto-web-shop-test"));
    routed.world.others.remove(ROUTE);
    routed.world.grants.clear();
    assert_eq!(routed.settle(), NOTHING);
    assert_eq!((routed.routes().len(), routed.world.granted()), (1, vec!["one", "web"]));
}

#[test]
fn there_is_no_grant_if_it_is_skipped_or_not_needed() {
    let mut routed = Routed::serving("a.example.com");
    routed.annotate("shop/web", "skip-reference-grant", "true");
    routed.expose("infra/app", "app.example.com");
    routed.settle();
    assert_eq!((routed.routes().len(), routed.world.granted()), (2, vec!["one"]));
}

#[test]
fn in_monitor_mode_no_route_is_written() {
    let mut routed = Routed::new();
    routed.world.policy = policy(&json!({ "mode": "monitor" }));
    routed.expose("infra/app", "app.example.com");
    assert!(routed.routing().edits.is_empty());
}

#[test]
fn a_failed_write_is_reported_under_the_reason_of_its_kind() {
    let mut routed = Routed::new();
    routed.expose("shop/web", "shop.test");
    let routing = routed.routing();
    let failed: Vec<_> =
        routing.edits.iter().map(|edit| (edit.clone(), "quota".to_owned())).collect();
    let news = routing.new_events(&[], &failed, &mut EventHistory::default());
    let reasons: Vec<_> = news.iter().map(|(event, _)| event.reason.as_str()).collect();
    assert_eq!(reasons, ["HTTPRouteFailed", "ReferenceGrantFailed", "HTTPRouteFailed"]);
    assert_eq!(json!(routing.counts(&failed).totals()), json!({ "Failed": 1 }));
}

#[test]
fn a_managed_listener_is_taken_though_the_default_one_is_on_another_port() {
    let mut routed = Routed::new();
    routed.world.gateway["spec"]["listeners"][1]["port"] = 8443.into();
    routed.expose("shop/web", "shop.test");
    routed.settle();
    assert_eq!(routed.sections(), ["Gateway auto-web-shop-test"]);
}

#[test]
fn a_listener_set_that_its_namespace_wrote_by_hand_takes_the_route() {
    let mut routed = Routed::new();
    routed.world.gateway["spec"]["allowedListeners"] = json!({ "namespaces": { "from": "All" } });
    let own = json!({
        "name": "own", "port": 443, "protocol": "HTTPS", "hostname": "own.test",
        "allowedRoutes": { "namespaces": { "from": "All" } },
    });
    let spec = json!({ "parentRef": { "name": "edge", "namespace": "infra" }, "listeners": [own] });
    routed.world.put("ListenerSet shop/own", &json!({ "spec": spec }));
    routed.expose("shop/web", "own.test");
    routed.settle();
    assert_eq!(routed.sections(), ["ListenerSet own"]);
}
