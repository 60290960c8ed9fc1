use gateway_cert_planner::{
    named_gateways,
    reconcile::{Outcome, Policy},
};
use gateway_cert_support::objects::ours;
use serde_json::{Value, json};

use crate::world::World;

const NOTHING: [&str; 0] = [];

#[test]
fn a_claim_is_served_only_once_its_listener_is_stored() {
    let mut world = World { admits: false, ..World::new() };
    assert_eq!(world.pass(), NOTHING);
    assert_eq!(json!(world.report().claims.totals()), json!({ "Pending": 1, "Served": 0 }));
    world.admits = true;
    assert_eq!(world.pass(), ["shop/web Served"]);
    assert_eq!(world.pass(), NOTHING);
    assert_eq!(json!(world.report().claims.totals()), json!({ "Pending": 0, "Served": 1 }));
}

#[test]
fn a_change_that_is_on_its_way_takes_nothing_back_and_repeats_nothing() {
    let mut world = World { admits: false, ..World::serving() };
    world.web()["metadata"]["annotations"][ours("allowed-routes")] = "All".into();
    assert_eq!(world.pass(), NOTHING);
    world.admits = true;
    assert_eq!(world.pass(), NOTHING);
    world.web()["spec"]["secretName"] = "two".into();
    assert_eq!(world.settle(), ["shop/web Served"]);
}

#[test]
fn a_removal_is_reported_when_it_has_happened() {
    let mut world = World { admits: false, ..World::serving() };
    world.web()["metadata"]["annotations"].take();
    assert_eq!(world.pass(), ["shop/web Released"]);
    world.admits = true;
    assert_eq!(world.pass(), ["edge ListenerRemoved"]);
    assert_eq!(world.pass(), NOTHING);
}

#[test]
fn a_warning_that_only_the_nudge_got_is_passed_on() {
    let mut world = World::new();
    world.gateway["spec"]["listeners"][0] =
        json!({ "name": "any", "port": 443, "protocol": "HTTPS" });
    assert_eq!(world.pass(), ["shop/web Served", "shop/web ShadowsListener"]);
    assert_eq!(world.pass(), NOTHING);
}

#[test]
fn a_fault_that_comes_back_is_reported_again() {
    let mut world = World::serving();
    for (names, reported) in [
        (&["shop.test", "a_b"][..], &["shop/web InvalidHostname"][..]),
        (&["shop.test"], &[]),
        (&["shop.test", "a_b"], &["shop/web InvalidHostname"]),
    ] {
        world.claim("shop/web", "one", names);
        assert_eq!(world.pass(), reported);
    }
}

#[test]
fn a_certificate_that_is_made_again_gets_its_events_again_and_a_deleted_one_none() {
    let mut world = World::serving();
    world.web()["metadata"]["uid"] = "new".into();
    assert_eq!(world.pass(), ["new Served"]);
    world.certificates.clear();
    assert_eq!(world.pass(), ["edge ListenerRemoved"]);
}

#[test]
fn a_deleted_gateway_is_reported_to_its_certificates() {
    let mut world = World { gateway: Value::Null, ..World::serving() };
    assert_eq!(world.pass(), ["shop/web Released", "shop/web GatewayNotFound"]);
    assert_eq!(world.pass(), NOTHING);
}

#[test]
fn no_convergence_is_reported_to_those_who_wait_and_taken_back_at_its_end() {
    let mut world = World { admits: false, ..World::serving() };
    world.worker.is_overdue = true;
    world.claim("blog/site", "two", &["blog.test"]);
    assert_eq!(world.pass(), ["edge NotConverged", "blog/site NotConverged"]);
    // As a new leader has it, whose patience starts over.
    for overdue in [false, true] {
        world.worker.is_overdue = overdue;
        assert_eq!(world.pass(), NOTHING);
    }
    world.admits = true;
    assert_eq!(world.pass(), ["edge Converged", "blog/site Converged", "blog/site Served"]);
    assert_eq!(world.pass(), NOTHING);
}

#[test]
fn nothing_is_taken_back_while_the_settings_are_unknown() {
    let mut world = World::serving();
    let policy = std::mem::replace(&mut world.policy, Policy::not_found("it"));
    assert_eq!(world.pass(), NOTHING);
    world.policy = policy;
    assert_eq!(world.pass(), NOTHING);
}

#[test]
fn many_faults_make_few_events_and_are_all_counted() {
    let mut world = World::serving();
    let names: Vec<_> = (0..100).map(|n| format!("{n}.test")).collect();
    world.claim("nobody/web", "one", &names.iter().map(String::as_str).collect::<Vec<_>>());
    let expected = [vec!["nobody/web NamespaceNotAllowed"; 16], vec!["nobody/web More"]];
    assert_eq!(world.pass(), expected.concat());
    assert_eq!(world.report().claims.totals()["NamespaceNotAllowed"], 100);
}

#[test]
fn the_gateways_that_a_certificate_names_are_read_as_the_policy_reads_them() {
    let named = |list: &str| -> Vec<String> {
        let annotations =
            json!({ ours("gateway-name"): list, ours("gateway-namespace"): " Infra" });
        let metadata = json!({ "name": "web", "namespace": "shop", "annotations": annotations });
        let gateways = named_gateways(&json!({ "metadata": metadata }).to_string());
        gateways.iter().map(|gateway| gateway.as_str().to_owned()).collect()
    };
    assert_eq!(named(" Edge,, shop / Own ,infra/edge, shop/"), ["infra/edge", "shop/own"]);
    assert_eq!(named(&"x".repeat(100_000)), [format!("infra/{}", "x".repeat(254))]);
}

#[test]
fn a_name_that_no_gateway_can_have_is_not_found_like_any_other() {
    let long = "网".repeat(1000);
    for (namespace, name) in [("infra/edge", "edge"), ("", "a/b/c"), ("", "/edge"), (&long, &long)]
    {
        let mut world = World::new();
        world.web()["metadata"]["annotations"] =
            json!({ ours("gateway-namespace"): namespace, ours("gateway-name"): name });
        let gateway = named_gateways(&world.web().to_string()).remove(0);
        world.worker.id = gateway.clone();
        let pass = world.plan().unwrap();
        let claims = pass.report(Outcome::default()).claims.totals();
        assert_eq!(json!(claims), json!({ "GatewayNotFound": 1 }), "{gateway:?}");
    }
}
