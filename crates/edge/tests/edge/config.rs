//! The configuration, as people type it.

use gateway_cert_edge::Config;
use gateway_cert_support::objects::patched;
use serde_json::json;

use crate::world::{ADMINS, World};

#[test]
fn a_wrong_value_is_named_with_the_way_out() {
    let adopting = json!({ "service": "https://a", "adopt": ADMINS });
    for (patch, words) in [
        (json!({ "accountId": "../zones" }), r#"accountId: "../zones" is not an ID"#),
        (json!({ "owner": "a_b" }), "owner: \"a_b\" is not a name"),
        (json!({ "owner": null }), "missing field `owner`"),
        (json!({ "apiUrl": "http://api.example.com" }), "Only a loopback address may have http"),
        (json!({ "gateways": { "edge": {} } }), "Write NAMESPACE/NAME"),
        (
            json!({ "gateways": { "infra/edge": { "service": "http://edge" } } }),
            "the HTTPS address",
        ),
        (
            json!({ "gateways": { "infra/edge": { "service": "https://edge/app" } } }),
            "the HTTPS address",
        ),
        (json!({ "gateways": { "infra/a": adopting, "infra/b": adopting } }), "Give each its own"),
        (json!({ "deleteTunnels": ["infra/edge"] }), "is in gateways too"),
        (json!({ "acess": {} }), "unknown field `acess`"),
        (json!({ "access": { "teamName": "acme.cloudflareaccess.com" } }), "access.teamName"),
        (json!({ "access": { "hostnames": { "https://a.test": [] } } }), "is not a hostname"),
        (json!({ "access": { "hostnames": { "a.test": [], "A.test": ["staff"] } } }), "twice"),
        (
            json!({ "access": { "policies": { "a": { "emails": ["a@b.test, c@d.test"] } } } }),
            "one email address",
        ),
        (json!({ "access": { "policies": { "a": { "groups": ["admins"] } } } }), "is not an ID"),
    ] {
        let error = Config::from_json(&patched(World::new().config, &patch)).unwrap_err();
        assert!(error.message.contains(words), "{error:?}");
    }
}

#[test]
fn capitals_spaces_and_a_last_slash_or_dot_change_nothing() {
    let mut world = World::new();
    world.serve("wiki.internal.example.com", &[]);
    world.settle();
    world.configure(&json!({
        "owner": " Prod", "gateways": { "infra/edge": { "service": "https://Edge.infra.svc/" } },
        "access": {
            "policies": { "staff": { "emailDomains": ["@Example.com "] } },
            "hostnames": { "*.internal.example.com": null, "*.Internal.example.com.": ["Staff"] },
        },
    }));
    assert_eq!(world.settle(), [""; 0]);
}
