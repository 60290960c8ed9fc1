use std::collections::BTreeMap;

use gateway_cert_planner::reconcile::Outcome;
use gateway_cert_support::objects::ours;
use serde_json::{Value, json};

use crate::world::{World, policy};

const SET: &str = "ListenerSet shop/auto-web-edge";

impl World {
    /// Every namespace has consent, and may attach ListenerSets.
    pub fn lay_out(&mut self, layout: &str) {
        self.policy =
            policy(&json!({ "settings": { "allowedNamespaces": "*", "layout": layout } }));
        self.gateway["spec"]["allowedListeners"] = json!({ "namespaces": { "from": "All" } });
    }

    /// Each hostname in a ListenerSet, with that and its listener's name.
    #[track_caller]
    fn seats(&self) -> BTreeMap<String, (String, Value)> {
        let mut seats = BTreeMap::new();
        for (id, set) in self.all("ListenerSet") {
            let listeners = set["spec"]["listeners"].as_array().unwrap();
            assert!((1..=64).contains(&listeners.len()));
            for listener in listeners {
                let seat = (id.to_owned(), listener["name"].clone());
                assert_eq!(seats.insert(listener["hostname"].as_str().unwrap().into(), seat), None);
            }
        }
        seats
    }

    pub fn claim_many(&mut self, id: &str, numbers: impl Iterator<Item = usize>) {
        let hostnames: Vec<_> =
            numbers.map(|n| format!("h{n}.{}.test", id.replace('/', "."))).collect();
        self.claim(id, "one", &hostnames.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

fn in_sets() -> World {
    let mut world = World::new();
    world.lay_out("listener-set");
    world
}

#[test]
fn a_listener_set_is_beside_its_certificate_belongs_to_it_and_needs_no_grant() {
    let mut world = in_sets();
    assert_eq!(world.settle(), ["shop/web Served"]);
    let set = &world.others[SET];
    assert_eq!(set["metadata"]["ownerReferences"][0]["uid"], "shop/web");
    assert_eq!(
        set["metadata"]["annotations"]["cert-manager.io/ignore-tls-listeners"],
        "auto-web-shop-test"
    );
    let namespaces = json!({ "from": "Selector", "selector": { "matchExpressions": [
        { "key": "kubernetes.io/metadata.name", "operator": "In", "values": ["infra", "shop"] },
    ] } });
    assert_eq!(
        set["spec"],
        json!({
            "parentRef": { "group": "gateway.networking.k8s.io", "kind": "Gateway", "namespace": "infra", "name": "edge" },
            "listeners": [{
                "name": "auto-web-shop-test", "hostname": "shop.test", "port": 443, "protocol": "HTTPS",
                "tls": { "mode": "Terminate", "certificateRefs": [{ "group": "", "kind": "Secret", "name": "one" }] },
                "allowedRoutes": { "namespaces": namespaces },
            }],
        })
    );
    assert!(world.grants.is_empty());
    assert_eq!(world.gateway["spec"]["listeners"].as_array().unwrap().len(), 1);
}

#[test]
fn same_still_means_the_gateways_namespace() {
    let mut world = in_sets();
    world.gateway["metadata"]["annotations"] = json!({ ours("allowed-routes"): "Same" });
    world.settle();
    let allowed = &world.others[SET]["spec"]["listeners"][0]["allowedRoutes"]["namespaces"];
    assert_eq!(allowed["selector"]["matchExpressions"][0]["values"], json!(["infra"]));
}

#[test]
fn a_thousand_hostnames_of_a_hundred_namespaces_stay_put_as_others_come_and_go() {
    let mut world = in_sets();
    world.certificates.clear();
    (0..100).for_each(|team| world.claim_many(&format!("team-{team}/web"), 1..=10));
    assert_eq!(world.settle().len(), 1000);
    let mut expected = world.seats();
    assert_eq!((expected.len(), world.others.len()), (1000, 100));

    world.claim_many("team-7/web", 0..=9);
    assert_eq!(world.writes().len(), 1);
    assert_eq!(world.settle(), ["team-7/web Released", "team-7/web Served"]);
    expected.remove("h10.team-7.web.test").unwrap();
    let seat = ("team-7/auto-web-edge".into(), json!("auto-web-h0-team-7-web-test"));
    expected.insert("h0.team-7.web.test".into(), seat);
    assert_eq!(world.seats(), expected);
}

#[test]
fn a_certificate_past_64_names_gets_more_sets_and_no_name_changes_its_set() {
    let mut world = in_sets();
    world.claim_many("shop/web", 1..=130);
    world.settle();
    let before = world.seats();
    let ids: Vec<_> = world.all("ListenerSet").map(|(id, _)| id).collect();
    assert_eq!(ids, ["shop/auto-web-edge", "shop/auto-web-edge-2", "shop/auto-web-edge-3"]);

    // The first loses all its names, and the newcomers are first in `dnsNames`.
    for numbers in [(65..=130).collect::<Vec<_>>(), (200..300).chain(65..=130).collect()] {
        world.claim_many("shop/web", numbers.iter().copied());
        world.settle();
        let after = world.seats();
        assert_eq!(after.len(), numbers.len());
        assert!(
            after.iter().all(|(hostname, seat)| before.get(hostname).is_none_or(|old| old == seat))
        );
    }
}

#[test]
fn someone_elses_set_is_stepped_around_and_ours_is_repaired() {
    let mut world = in_sets();
    world.put(SET, &json!({ "spec": { "parentRef": { "name": "other" }, "listeners": [] } }));
    let theirs = world.others[SET].clone();
    world.settle();
    assert_eq!(world.others[SET], theirs);

    let before = world.others.clone();
    let key = before.keys().find(|key| *key != SET).unwrap();
    for edit in
        [json!({ "parentRef": { "name": "other" } }), json!({ "listeners": [{ "name": "a" }] })]
    {
        world.put(key, &json!({ "spec": edit }));
        world.settle();
        assert_eq!(world.others, before);
    }
}

#[test]
fn a_set_that_was_written_by_hand_is_the_certificates_own_if_it_serves_its_secret() {
    for (secret, on_gateway, reported) in
        [("one", 1, "shop/web Served"), ("other", 2, "shop/web HostnameTaken")]
    {
        let mut world = World::serving();
        let tls = json!({ "certificateRefs": [{ "name": secret }] });
        let listener = json!({ "name": "mine", "hostname": "shop.test", "port": 443, "protocol": "HTTPS", "tls": tls });
        let parent = json!({ "name": "edge", "namespace": "infra" });
        world.put(
            "ListenerSet shop/mine",
            &json!({ "spec": { "parentRef": parent, "listeners": [listener] } }),
        );
        let before = world.others.clone();
        world.lay_out("listener-set");
        assert!(world.settle().contains(&reported.to_owned()));
        assert_eq!(world.others, before);
        assert_eq!(world.gateway["spec"]["listeners"].as_array().unwrap().len(), on_gateway);
    }
}

#[test]
fn a_set_goes_with_consent_with_allowed_listeners_and_with_its_gateway() {
    let endings: [(fn(&mut World), _); 3] = [
        (
            |it| it.gateway["metadata"]["annotations"] = json!({ ours("allowed-namespaces"): "" }),
            "NamespaceNotAllowed",
        ),
        (|it| drop(it.gateway["spec"]["allowedListeners"].take()), "ListenerSetsNotAllowed"),
        (|it| drop(it.gateway.take()), "GatewayNotFound"),
    ];
    for (end, reason) in endings {
        let mut world = in_sets();
        world.settle();
        end(&mut world);
        assert_eq!(world.settle().last().unwrap(), &format!("shop/web {reason}"));
        assert!(world.others.is_empty());
    }
}

#[test]
fn a_set_never_gets_a_secret_that_only_the_gateways_creator_named() {
    let mut world = World::serving();
    world.gateway["spec"]["listeners"][1]["tls"]["certificateRefs"][0]["name"] = "private".into();
    world.web()["status"].take();
    world.lay_out("listener-set");
    world.gateway["metadata"]["annotations"] = json!({ ours("wait-for-issuance"): "true" });
    world.settle();
    assert!(world.others.is_empty());
}

#[test]
fn a_set_that_cannot_be_written_is_reported_to_its_certificate() {
    let pass = in_sets().plan().unwrap();
    let failed = [(pass.plan.writes().next().unwrap(), "no CRD".to_owned())];
    let report = pass.report(Outcome { failed: &failed, ..Outcome::default() });
    assert_eq!(json!(report.claims.totals()), json!({ "ListenerSetFailed": 1 }));
}

#[test]
fn a_change_of_layout_moves_no_served_hostname_to_or_from_a_set_and_places_new_ones() {
    for (from, to, in_set) in [
        ("per-hostname", "listener-set", "new.test"),
        ("shared", "listener-set", "new.test"),
        ("listener-set", "per-hostname", "shop.test"),
        ("listener-set", "shared", "shop.test"),
    ] {
        let mut world = World::new();
        world.lay_out(from);
        world.settle();
        world.lay_out(to);
        assert!(world.is_at_rest());
        world.claim("blog/web", "one", &["new.test"]);
        world.settle();
        assert_eq!(
            (world.served().len(), world.seats().into_keys().collect::<Vec<_>>()),
            (2, vec![in_set.into()])
        );
    }
}

#[test]
fn under_detach_routes_the_old_listener_goes_before_the_new_one_is_written() {
    let mut world = World::serving();
    world.web()["metadata"]["annotations"][ours("detach-routes")] = "true".into();
    for (layout, place) in [("listener-set", "ListenerSet"), ("per-hostname", "Gateway")] {
        world.lay_out(layout);
        let mut seen = Vec::new();
        while !world.is_at_rest() {
            world.pass();
            seen.push(world.served().into_iter().map(|(.., place)| place).collect::<Vec<_>>());
        }
        assert!(
            seen.ends_with(&[vec![], vec![place]]) && seen.iter().all(|it| it.len() < 2),
            "{seen:?}"
        );
    }
}

#[test]
fn no_set_is_written_for_a_hostname_that_the_gateway_has_yet_to_lose() {
    let mut world = World::serving();
    world.web()["metadata"]["annotations"][ours("detach-routes")] = "true".into();
    world.lay_out("listener-set");
    world.admits = false;
    world.pass();
    assert!(world.others.is_empty());
}

#[test]
fn of_a_hostname_that_is_stored_in_both_places_the_one_that_its_routes_name_stays() {
    let gateway = json!({ "name": "edge", "namespace": "infra" });
    let set = json!({ "kind": "ListenerSet", "name": "auto-web-edge" });
    for (parents, layout, stays) in [
        (json!([gateway]), "listener-set", "Gateway"),
        (json!([set]), "per-hostname", "ListenerSet"),
        (json!([gateway, set]), "listener-set", "ListenerSet"),
        (json!([gateway, set]), "per-hostname", "Gateway"),
    ] {
        let mut world = in_sets();
        world.settle();
        world.gateway["spec"]["listeners"] = World::serving().gateway["spec"]["listeners"].take();
        let spec = json!({ "parentRefs": parents, "hostnames": ["shop.test"] });
        world.put("HTTPRoute shop/web", &json!({ "spec": spec }));
        world.lay_out(layout);
        world.settle();
        assert_eq!(world.served(), [("shop.test".into(), "shop".into(), stays)]);
    }
}

#[test]
fn a_set_stays_as_it_is_while_its_certificate_waits_or_has_too_many_names() {
    let mut world = in_sets();
    world.claim_many("shop/web", 0..1);
    world.settle();
    let before = world.others.clone();

    world.claim_many("shop/web", 0..5001);
    assert_eq!(world.settle(), ["shop/web ListenerLimit"]);
    assert_eq!(world.others, before);

    world.claim_many("shop/web", 0..1);
    world.web()["status"].take();
    world.web()["spec"]["secretName"] = "two".into();
    world.gateway["metadata"]["annotations"][ours("wait-for-issuance")] = "true".into();
    assert_eq!(world.settle(), ["shop/web NotIssued"]);
    assert_eq!(world.others, before);
}
