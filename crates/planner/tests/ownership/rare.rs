//! Histories that the random ones reach only once in thousands.

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::{id, ours, patched, plain};
use serde_json::{Value, json};

use crate::{
    data_plane::shown,
    edits::{Edit, annotate, claim, manual},
    promise::assert_nothing_is_taken,
    world::World,
};

const PER_HOSTNAME: Edit = Edit::Layout(None);
const SHARED: Edit = Edit::Layout(Some("shared"));
const SETS: Edit = Edit::Layout(Some("listener-set"));

/// Plays `history` with consent for all. Its last edit must have something to take.
#[track_caller]
fn play(history: &[Edit]) {
    let consent = annotate(&json!({ ours("allowed-namespaces"): "*=*" }));
    let kept = assert_nothing_is_taken(World::new(), &[&[consent], history].concat());
    assert!(!kept.last().unwrap().is_empty());
}

fn annotated(namespace: &str, names: &[&str], (key, value): (&str, Value), issued: bool) -> Edit {
    let annotations = json!({ ours("gateway-name"): "infra/edge", ours(key): value });
    claim(id(&format!("{namespace}/a")), &annotations, "a", &json!(names), issued)
}

fn issued(namespace: &str, names: &[&str]) -> Edit {
    annotated(namespace, names, ("layout", Value::Null), true)
}

/// It is not issued, so a name that it takes is no longer served.
fn wildcard_set(namespace: &str, wildcard: &str) -> Edit {
    annotated(namespace, &[wildcard], ("layout", "listener-set".into()), false)
}

fn route(name: &str, hostname: &str) -> Edit {
    let route = patched(plain("HTTPRoute", name), &json!({ "spec": { "hostnames": [hostname] } }));
    Edit::Namespaced(Kind::HTTP_ROUTE, id(name), Some(route))
}

fn https(hostname: Option<&str>, secret: &str) -> Edit {
    Edit::Gateway(json!({ "spec": { "listeners": [manual(hostname, secret, "All")] } }))
}

#[test]
fn a_wildcard_leaves_the_shared_listener_only_once_the_sets_below_it_are_stored() {
    play(&[SHARED, issued("infra", &["*.eu.apps.io"]), issued("blog", &["*.apps.io"]), SETS]);
}

#[test]
fn a_hostname_enters_the_shared_listener_only_once_the_set_above_it_is_deleted() {
    play(&[issued("shop", &["*.apps.io"]), issued("infra", &["a.apps.io"]), SETS, SHARED]);
}

#[test]
fn a_hostname_enters_the_shared_listener_only_once_its_own_unused_set_is_deleted() {
    play(&[route("infra/a", "shop.io"), issued("infra", &["shop.io"]), SETS, SHARED]);
}

#[test]
fn a_wildcard_set_is_written_only_once_the_listeners_below_it_are_stored() {
    let (served, routed) = (issued("blog", &["a.apps.io"]), route("blog/a", "a.apps.io"));
    let start = [https(None, "infra/wild"), SHARED, served, routed];
    play(&[&start[..], &[wildcard_set("infra", "*.apps.io"), PER_HOSTNAME]].concat());
}

#[test]
fn a_manual_listener_keeps_a_claim_whose_secret_is_in_the_shared_listener_too() {
    let start = [https(Some("*.apps.io"), "infra/a"), SHARED];
    let claims =
        [issued("infra", &["a.eu.apps.io", "shop.io"]), wildcard_set("shop", "*.eu.apps.io")];
    play(&[start, claims].concat());
}

#[test]
fn a_manual_listener_keeps_a_claim_with_a_typo_in_an_annotation() {
    let typo = annotated("infra", &["a.apps.io"], ("allowed-routes", "?".into()), true);
    play(&[https(Some("*.apps.io"), "infra/a"), typo, issued("shop", &["a.apps.io"])]);
}

#[test]
fn a_manual_listener_keeps_a_claim_against_a_rival_in_the_shared_listener() {
    let [rival, holder] = ["shop", "infra"].map(|it| issued(it, &["a.apps.io"]));
    play(&[https(Some("*.apps.io"), "infra/a"), SHARED, rival, holder, PER_HOSTNAME]);
}

#[test]
fn no_grant_is_written_and_deleted_by_turns_for_a_secret_that_traefik_is_refused() {
    let start = [https(None, "infra/wild"), annotate(&json!({ ours("profile"): "traefik" }))];
    let routes = [route("blog/a", "a.apps.io"), route("shop/a", "shop.io")];
    play(&[&start[..], &routes, &[issued("shop", &["a.apps.io", "shop.io"])]].concat());
}

#[test]
fn a_service_under_a_shared_wildcard_keeps_its_route_when_another_secret_gains_its_name() {
    let annotations = json!({ "httproute.controller/expose": "true", "httproute.controller/hostname": "a.apps.io" });
    let service = patched(
        plain("Service", "infra/a"),
        &json!({ "metadata": { "annotations": annotations } }),
    );
    let service = Edit::Namespaced(Kind::SERVICE, id("infra/a"), Some(service));
    let [before, after] = ["shop.io", "a.apps.io"].map(|name| issued("blog", &[name]));
    play(&[SHARED, issued("shop", &["*.apps.io"]), service, before, after]);
}

#[test]
fn a_wildcard_service_keeps_the_names_of_its_own_secrets_when_another_secret_gains_that_wildcard() {
    let annotations = json!({ "httproute.controller/expose": "true", "httproute.controller/hostname": "*.apps.io" });
    let service =
        patched(plain("Service", "blog/a"), &json!({ "metadata": { "annotations": annotations } }));
    let service = Edit::Namespaced(Kind::SERVICE, id("blog/a"), Some(service));
    let [before, after] = ["shop.io", "*.apps.io"].map(|name| issued("shop", &[name]));
    play(&[SHARED, before, issued("blog", &["a.eu.apps.io"]), service, after]);
}

#[test]
fn a_change_of_layout_gives_no_requests_to_an_older_route_that_names_only_the_new_listener() {
    let parents = json!([{ "namespace": "infra", "name": "edge", "sectionName": "auto-https" }]);
    let waiting = patched(
        plain("HTTPRoute", "blog/a"),
        &json!({ "spec": { "hostnames": ["shop.io"], "parentRefs": parents } }),
    );
    let waiting = Edit::Namespaced(Kind::HTTP_ROUTE, id("blog/a"), Some(waiting));
    let open = annotate(&json!({ ours("allowed-routes"): "All" }));
    play(&[open, waiting, issued("shop", &["shop.io"]), route("shop/a", "shop.io"), SHARED]);
}

#[test]
fn a_wildcard_takes_no_routed_name_that_is_too_far_below_it_for_its_certificate() {
    let start = [https(None, "infra/a"), issued("infra", &["a.eu.apps.io"])];
    let unclaimed = Edit::Namespaced(Kind::CERTIFICATE, id("infra/a"), None);
    let routed = [unclaimed, route("shop/a", "a.eu.apps.io")];
    let annotations = json!({ ours("gateway-name"): "infra/edge", ours("allowed-routes"): "All" });
    let wildcard = claim(id("infra/b"), &annotations, "b", &json!(["*.apps.io"]), true);
    play(&[&start[..], &routed, &[wildcard]].concat());
}

#[test]
fn a_hostname_does_not_move_while_another_certificate_of_its_secret_lacks_it() {
    let sharing = |name: &str, hostname: &str| {
        let annotations = json!({ ours("gateway-name"): "infra/edge" });
        claim(id(name), &annotations, "one", &json!([hostname]), true)
    };
    let mut world = World::new();
    world.play_all(&[
        annotate(&json!({ ours("allowed-namespaces"): "*" })),
        annotate(&json!({ ours("profile"): "istio" })),
        // These writes let the two Certificates be created in the same second.
        PER_HOSTNAME,
        PER_HOSTNAME,
        sharing("blog/b", "*.eu.apps.io"),
        sharing("blog/a", "a.eu.apps.io"),
    ]);
    let confirmed = json!({ ours("layout"): "listener-set", ours("detach-routes"): "true" });
    world.play_all(&[annotate(&confirmed)]);
    assert_eq!(shown(&world.cluster, "b.eu.apps.io"), ["blog/one"]);
}
