//! Who gets in.

use serde_json::json;

use crate::world::{EVERYONE, World};

const WIKI: &str = "wiki.internal.example.com";
const SHOP: &str = "shop.example.com";

#[test]
fn an_application_comes_before_its_rule_and_goes_after_it() {
    let world = World::new();
    world.settle();
    world.serve(WIKI, &[]);
    assert_eq!(world.settle(), ["POST access/apps", "PUT cfd_tunnel/configurations"]);
    assert_eq!(world.admitted(WIKI), "admin clerk");

    world.remove("edge", WIKI);
    assert_eq!(world.settle(), ["PUT cfd_tunnel/configurations", "DELETE access/apps"]);
    assert_eq!(world.admitted(WIKI), "");
}

#[test]
fn a_tenants_policy_lets_in_nobody_whom_the_owner_keeps_out() {
    let world = World::new();
    world.serve(WIKI, &["team"]);
    world.serve(SHOP, &["team"]);
    world.settle();
    assert_eq!([WIKI, SHOP].map(|it| world.admitted(it)), ["admin", "admin guest"]);

    world.serve(WIKI, &[]);
    world.serve(SHOP, &[]);
    world.settle();
    assert_eq!([WIKI, SHOP].map(|it| world.admitted(it)), ["admin clerk", EVERYONE]);
    assert_eq!(world.cloudflare.account().policies.len(), 3);
}

#[test]
fn the_closest_pattern_counts_and_any_of_its_policies_lets_in() {
    let mut world = World::new();
    world.configure(&json!({ "access": { "hostnames": { "*": ["team"], WIKI: ["staff", "robots"], SHOP: [] } } }));
    let hostnames = [WIKI, "a.b.internal.example.com", SHOP, "other.test"];
    for hostname in hostnames {
        world.serve(hostname, &[]);
    }
    world.settle();
    assert_eq!(
        hostnames.map(|it| world.admitted(it)),
        ["admin clerk ci", "admin clerk", EVERYONE, "admin guest"]
    );
}

#[test]
fn a_policy_that_is_missing_empty_or_impossible_unpublishes_the_hostname() {
    for (patch, access, words) in [
        (json!({ "policies": { "staff": null } }), &[][..], r#""staff", which is missing"#),
        (json!({ "policies": { "staff": { "emailDomains": [] } } }), &[], "missing or empty"),
        (json!({}), &["tema"], r#""tema", which is missing"#),
        (json!({}), &["robots"], "nobody can pass staff and robots"),
        (json!({}), &["a", "b", "c", "d", "e"], "more than 4"),
        (
            json!({ "policies": { "team": { "emails": (0..40).map(|n| format!("{n}@example.com")).collect::<Vec<_>>() } } }),
            &["team"],
            "more than 32",
        ),
        (json!(null), &["team"], r#""team", which is missing"#),
    ] {
        let mut world = World::new();
        world.serve(WIKI, &[]);
        world.settle();
        world.configure(&json!({ "access": patch }));
        world.serve(WIKI, access);
        world.settle();
        assert!(world.obstacle(WIKI).contains(words), "{}", world.obstacle(WIKI));
    }
}

#[test]
fn an_edit_of_the_configuration_is_followed_and_one_in_the_dashboard_is_undone() {
    let mut world = World::new();
    world.serve(WIKI, &[]);
    world.settle();
    world.configure(&json!({ "access": { "policies": { "staff": { "emailDomains": null, "emails": ["Clerk@example.com"] } } } }));
    assert_eq!(
        world.settle(),
        ["POST access/policies", "PUT access/apps", "DELETE access/policies"]
    );
    assert_eq!(world.admitted(WIKI), "clerk");

    for policy in &mut world.cloudflare.account().policies {
        (policy["decision"], policy["include"]) = (json!("bypass"), json!([{ "everyone": {} }]));
    }
    world.settle();
    assert_eq!(world.admitted(WIKI), "clerk");

    world.cloudflare.account().applications.clear();
    assert_eq!(world.admitted(WIKI), "");
    world.settle();
    assert_eq!(world.admitted(WIKI), "clerk");
}

#[test]
fn what_another_owner_has_made_is_never_changed() {
    let mut world = World::new();
    world.serve(WIKI, &[]);
    world.settle();
    let before = world.cloudflare.account().clone();

    world.configure(&json!({ "owner": "prod-2", "gateways": { "infra/edge": { "service": "https://other" } }, "deleteTunnels": ["infra/old"] }));
    assert!(world.pass().failures.iter().any(|line| line.contains("another Access application")));
    assert!(world.endpoint(WIKI).records.is_empty());
    world.remove("edge", WIKI);
    world.settle();
    let after = world.cloudflare.account().clone();
    assert_eq!(after.applications, before.applications);
    assert!(
        after.policies.starts_with(&before.policies)
            && before.rules().all(|rule| after.rules().any(|it| it == rule))
    );
}
