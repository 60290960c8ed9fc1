use gateway_cert_planner::reconcile::EventHistory;
use gateway_cert_planner::{Kind, ObjectName, reconcile::links};
use serde_json::json;

use super::{FINALIZER, NOTHING, ROUTE, Routed, WEB, grant_spec};

#[test]
fn a_service_is_pending_then_reconciled_and_not_counted_once_it_is_withdrawn() {
    let counts = |routed: &Routed| json!(routed.routing().counts(&[]).totals());
    let mut routed = Routed::new();
    routed.expose("shop/web", "a.example.com");
    assert_eq!(counts(&routed), json!({ "Pending": 1 }));
    routed.settle();
    assert_eq!(counts(&routed), json!({ "Reconciled": 1 }));
    routed.annotate("shop/web", "expose", "false");
    assert_eq!(counts(&routed), json!({}));
}

#[test]
fn a_failed_write_is_a_warning_that_names_its_kind() {
    let mut routed = Routed::new();
    routed.expose("shop/web", "a.example.com");
    let routing = routed.routing();
    let edits = routing.edits.iter().filter(|edit| edit.kind.name != "Service");
    let failed: Vec<_> = edits.map(|edit| (edit.clone(), "over quota".into())).collect();
    let news = routing.new_events(&[], &failed, &mut EventHistory::default());
    let reported: Vec<_> = news.iter().map(|(it, _)| (it.reason.as_str(), it.is_warning)).collect();
    assert_eq!(reported, [("ReferenceGrantFailed", true), ("HTTPRouteFailed", true)]);
}

#[test]
fn a_route_that_is_repaired_gets_no_event_and_one_that_comes_back_does() {
    let mut routed = Routed::serving("a.example.com");
    routed.world.others.remove(ROUTE);
    assert_eq!(routed.settle(), NOTHING);
    routed.allow("blog");
    routed.settle();
    routed.allow("*=*");
    assert_eq!(routed.settle(), ["shop/web HTTPRouteReconciled"]);
}

#[test]
fn the_finalizer_goes_only_once_the_route_is_seen_to_be_gone() {
    let mut routed = Routed::serving("a.example.com");
    routed.annotate("shop/web", "expose", "false");
    routed.pass();
    assert!(routed.routes().is_empty());
    assert_eq!(routed.world.others[WEB]["metadata"]["finalizers"], json!([FINALIZER]));
}

#[test]
fn a_change_to_the_grant_for_a_service_concerns_that_service() {
    let grant = json!({ "metadata": { "name": "own", "namespace": "shop" }, "spec": grant_spec() });
    let service = (Kind::SERVICE, ObjectName::new("shop", "web"));
    assert_eq!(links(Kind::GRANT, &grant.to_string(), None), [service]);
}
