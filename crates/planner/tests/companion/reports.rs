//! What is counted and reported when not all goes as planned.

use gateway_cert_planner::{
    NotConvergedReason, ObjectName, Slots,
    reconcile::{Edit, EventHistory, Outcome, Policy, Report},
};
use gateway_cert_support::objects::{ours, plain};
use serde_json::json;

use crate::world::{World, policy};

const NOTHING: [&str; 0] = [];

fn notes(report: &Report) -> Vec<String> {
    let news = EventHistory::default().new_events(report, |_| Some(String::new()));
    news.into_iter().map(|(event, _)| format!("{}: {}", event.reason, event.note)).collect()
}

#[test]
fn a_grant_that_fails_and_a_nudge_that_fails_are_reported_with_their_causes() {
    let world = World::new();
    let (pass, stored) = (world.plan().unwrap(), world.stored());
    let failed = [(pass.plan.writes().next().unwrap(), "over quota".into())];
    let not_converged = NotConvergedReason::NudgeFailed("no webhook".into());
    let outcome = Outcome {
        stored: stored.as_ref(),
        failed: &failed,
        unattached: &[],
        not_converged: Some(&not_converged),
    };
    let notes = notes(&pass.report(outcome));
    assert!(notes[0].starts_with("ReferenceGrantFailed") && notes[0].ends_with("over quota"));
    assert!(notes[1].starts_with("NotConverged") && notes[1].ends_with("no webhook"));
}

#[test]
fn a_routed_hostname_gets_its_listener_only_after_its_grant_and_a_failure_of_that_is_reported() {
    let mut world = World::new();
    let https = json!({ "name": "https", "port": 443, "protocol": "HTTPS", "allowedRoutes": { "namespaces": { "from": "All" } } });
    world.gateway["spec"]["listeners"] = json!([https]);
    world.web()["status"] = json!({ "conditions": [{ "type": "Ready", "status": "True" }] });
    world.put("HTTPRoute shop/web", &plain("HTTPRoute", "shop/web"));
    world.put("HTTPRoute shop/web", &json!({ "spec": { "hostnames": ["shop.test"] } }));

    let (first, stored) = (world.plan().unwrap(), world.stored());
    assert_eq!((first.plan.writes().count(), &first.plan.nudge), (1, &None));
    let failed = [(first.plan.writes().next().unwrap(), "over quota".into())];
    let notes = notes(&first.report(Outcome {
        stored: stored.as_ref(),
        failed: &failed,
        unattached: &[],
        not_converged: None,
    }));
    assert!(notes[0].starts_with("ReferenceGrantFailed") && notes[0].ends_with("over quota"));

    assert_eq!(world.settle(), ["shop/web Served", "shop/web ShadowsListener"]);
}

#[test]
fn a_missing_grant_is_reported_if_none_will_be_written_for_that_certificate() {
    let mut world = World::serving();
    world.grants.clear();
    assert_eq!(world.pass(), NOTHING);

    // `shop/web` waits on a Secret that is no longer its own, and `blog/site` gets its grant.
    world.gateway["metadata"]["annotations"][ours("wait-for-issuance")] = "true".into();
    world.web()["status"].take();
    world.web()["spec"]["secretName"] = "two".into();
    world.settle();
    world.grants.retain(|_, grant| grant["spec"]["to"][0]["name"] == "two");
    world.claim("blog/site", "one", &["blog.test"]);
    let ready = json!({ "conditions": [{ "type": "Ready", "status": "True" }] });
    world.certificates.get_mut("blog/site").unwrap()["status"] = ready;
    assert_eq!(world.pass(), ["blog/site Served", "shop/web MissingReferenceGrant"]);
}

#[test]
fn slots_and_claims_are_counted_and_an_unknown_annotation_is_no_claim() {
    let mut world = World::serving();
    for n in 0..20 {
        world.web()["metadata"]["annotations"][ours(&format!("typo-{n}"))] = "".into();
    }
    let reported = [vec!["shop/web InvalidAnnotation"; 16], vec!["shop/web More"]];
    assert_eq!(world.pass(), reported.concat());
    let report = world.report();
    assert_eq!(json!(report.claims.totals()), json!({ "Pending": 0, "Served": 1 }));
    assert_eq!(report.slots, Some(Slots { manual: 1, managed: 1, free: 62 }));
}

#[test]
fn the_shared_listener_serves_those_in_it_while_another_is_still_to_join_or_leave() {
    let mut world = World::new();
    world.lay_out("shared");
    world.settle();
    world.admits = false;
    world.claim("blog/site", "two", &["blog.test"]);
    assert_eq!(json!(world.report().claims.totals()), json!({ "Pending": 1, "Served": 1 }));

    world.admits = true;
    world.settle();
    world.admits = false;
    world.certificates.remove("blog/site");
    assert_eq!(world.pass(), NOTHING);
    world.admits = true;
    assert_eq!(world.pass(), ["edge ListenerRemoved"]);
}

#[test]
fn only_a_certificate_that_the_selector_hides_is_told_so() {
    let mut world = World::new();
    world.policy =
        policy(&json!({ "settings": { "certificateSelector": "a", "allowedNamespaces": "*" } }));
    world.claim("blog/site", "two", &["blog.test"]);
    world.web()["metadata"]["labels"] = json!({ "a": "" });
    assert_eq!(world.pass(), ["shop/web Served", "blog/site NotSelected"]);
}

#[test]
fn a_missing_policy_matters_to_a_gateway_with_claims_or_with_managed_listeners() {
    for (mut world, has_claims, expected) in [
        (World::new(), true, Some("PolicyNotFound")),
        (World::serving(), false, Some("PolicyNotFound")),
        (World::new(), false, None),
    ] {
        world.policy = Policy::not_found("it");
        world.certificates.retain(|_, _| has_claims);
        assert_eq!(world.obstacle(), expected);
    }
}

#[test]
fn a_grant_says_which_gateway_it_was_written_for() {
    let grant = World::serving().grants.into_values().next().unwrap();
    assert_eq!(Edit::written_for(&grant.to_string()), ObjectName::parse("infra/edge"));
}

#[test]
fn a_profiles_checks_are_for_the_writer_and_make_no_event() {
    let mut world = World::new();
    world.certificates.clear();
    world.policy = policy(&json!({ "settings": { "profile": "f5" } }));
    world.gateway["spec"]["listeners"][0]["hostname"] = "unsupported.test".into();
    assert_eq!(world.pass(), NOTHING);
}
