use gateway_cert_support::objects::ours;
use serde_json::{Value, json};

use super::{NOTHING, ROUTE, Routed};

const ROUTED: &str = "HTTPRouteReconciled";

/// What `blog/web` is first told when it asks for `hostname`.
fn verdict(mut routed: Routed, hostname: &str) -> String {
    routed.settle();
    routed.expose("blog/web", hostname);
    let reported = routed.settle().remove(0).replace("blog/web ", "");
    assert_eq!(routed.routes().contains(&"infra/blog-web"), reported == ROUTED);
    reported
}

fn by_hand(hostname: &str, patch: &Value) -> Value {
    let mut route = json!({ "spec": {
        "parentRefs": [{ "name": "edge", "namespace": "infra" }],
        "hostnames": [hostname],
        "rules": [{ "backendRefs": [{ "name": "app" }] }],
    } });
    json_patch::merge(&mut route["spec"], patch);
    route
}

#[test]
fn a_service_may_have_only_what_its_namespace_is_given() {
    for (entries, hostname, expected) in [
        (json!(null), "a.example.com", "NamespaceNotAllowed"),
        (json!("shop"), "a.example.com", "NamespaceNotAllowed"),
        (json!("blog=b.example.com"), "a.example.com", "HostnameNotAllowed"),
        (json!("blog"), "a.example.com", "HostnameNotAllowed"),
        (json!("blog"), "blog.test", ROUTED),
        (json!("blog=*.example.com"), "a.example.com", ROUTED),
    ] {
        let mut routed = Routed::new();
        routed.allow(entries.clone());
        assert_eq!(verdict(routed, hostname), expected, "{entries} {hostname}");
    }
}

#[test]
fn no_consent_gives_it_what_another_namespace_serves_in_any_layout() {
    for layout in ["per-hostname", "shared", "listener-set"] {
        for (hostname, expected) in [
            ("shop.test", "HostnameTaken"),
            ("a.shop.test", "HostnameTaken"),
            ("app.test", "HostnameTaken"),
            ("own.shop.test", ROUTED),
        ] {
            let mut routed = Routed::new();
            routed.world.gateway["metadata"]["annotations"] = json!({ ours("layout"): layout });
            routed.world.gateway["spec"]["allowedListeners"] =
                json!({ "namespaces": { "from": "All" } });
            routed.world.claim("shop/web", "one", &["shop.test", "*.shop.test"]);
            routed.world.claim("infra/app", "one", &["app.test"]);
            routed.world.claim("blog/web", "one", &["own.shop.test"]);
            assert_eq!(verdict(routed, hostname), expected, "{layout} {hostname}");
        }
    }
}

#[test]
fn nor_what_another_namespace_routes_if_that_route_attaches_and_does_more_than_redirect_to_https() {
    let its_own = json!({ "rules": [{ "backendRefs": [{ "name": "web", "namespace": "blog" }] }] });
    for (key, patch, expected) in [
        ("HTTPRoute infra/app", json!({}), "HostnameTaken"),
        ("GRPCRoute infra/app", json!({}), "HostnameTaken"),
        ("GRPCRoute infra/blog-web", json!({}), "HostnameTaken"),
        ("HTTPRoute infra/app", its_own, ROUTED),
        ("HTTPRoute infra/fixed-answer", json!({ "rules": [{}] }), "HostnameTaken"),
        (
            "HTTPRoute infra/redirect",
            json!({ "rules": [{ "filters": [{ "requestRedirect": { "scheme": "https" } }] }] }),
            ROUTED,
        ),
        ("HTTPRoute infra/elsewhere", json!({ "parentRefs": [{ "name": "other" }] }), ROUTED),
        ("HTTPRoute shop/not-allowed", json!({}), ROUTED),
    ] {
        let mut routed = Routed::new();
        routed.world.put(key, &by_hand("a.example.com", &patch));
        assert_eq!(verdict(routed, "a.example.com"), expected, "{key}");
    }
    assert_eq!(verdict(Routed::serving("a.example.com"), "a.example.com"), "HostnameTaken");
}

#[test]
fn under_a_bare_entry_nor_a_name_below_another_namespaces_wildcard_route() {
    for (entries, expected) in [("*", "HostnameNotAllowed"), ("*=*", ROUTED)] {
        let mut routed = Routed::new();
        routed.allow(entries);
        routed.world.put("HTTPRoute infra/app", &by_hand("*.app.test", &json!({})));
        assert_eq!(verdict(routed, "a.app.test"), expected);
    }
}

#[test]
fn a_routed_hostname_is_kept_against_an_older_service_and_a_later_route() {
    let mut routed = Routed::serving("a.example.com");
    let before = routed.world.others[ROUTE].clone();
    routed.world.put("HTTPRoute infra/app", &by_hand("a.example.com", &json!({})));
    assert_eq!(routed.settle(), NOTHING);
    routed.expose("infra/app", "a.example.com");
    routed.world.put("Service infra/app", &json!({ "metadata": { "creationTimestamp": "2020" } }));
    assert_eq!(routed.settle(), ["infra/app HostnameTaken"]);
    assert_eq!(routed.world.others[ROUTE], before);

    routed.annotate("shop/web", "expose", "false");
    assert_eq!(routed.settle(), ["shop/web HTTPRouteDeleted", "infra/app HTTPRouteReconciled"]);
}

#[test]
fn another_tenants_certificate_gets_no_listener_for_a_services_hostname() {
    let mut routed = Routed::serving("a.example.com");
    let before = (routed.world.gateway.clone(), routed.world.others[ROUTE].clone());
    routed.world.claim("blog/web", "one", &["a.example.com"]);
    assert_eq!(routed.world.settle(), ["blog/web HostnameTaken"]);
    assert_eq!(routed.settle(), NOTHING);
    assert_eq!((routed.world.gateway, &routed.world.others[ROUTE]), (before.0, &before.1));
}

#[test]
fn a_manual_wildcard_serves_services_wherever_its_secret_is() {
    for secret in ["infra", "certs", "shop"] {
        let mut routed = Routed::new();
        routed.world.gateway["spec"]["listeners"][1]["tls"] =
            json!({ "certificateRefs": [{ "namespace": secret, "name": "wild" }] });
        assert_eq!(verdict(routed, "a.example.com"), ROUTED, "{secret}");
    }
}

#[test]
fn a_wildcard_route_may_not_name_another_tenants_listener_even_once_it_is_served() {
    let mut routed = Routed::serving("*.apps.test");
    routed.world.claim("shop/web", "one", &["shop.apps.test"]);
    routed.world.claim("blog/web", "one", &["blog.apps.test"]);
    routed.annotate("shop/web", "section-name", "auto-web-shop-apps-test");
    assert_eq!(routed.settle(), ["shop/web HTTPRouteReconciled"]);
    routed.annotate("shop/web", "section-name", "auto-web-blog-apps-test");
    assert_eq!(routed.settle(), ["shop/web HTTPRouteDeleted", "shop/web HostnameTaken"]);
}

#[test]
fn a_typo_does_not_keep_a_route_that_has_lost_consent() {
    let mut routed = Routed::serving("a.example.com");
    routed.annotate("shop/web", "hostname", "?");
    routed.allow("");
    routed.settle();
    assert!(routed.has_nothing());
}

#[test]
fn our_label_on_a_tenants_own_objects_wins_it_nothing() {
    let mut routed = Routed::serving("a.example.com");
    let before =
        (routed.world.others[ROUTE].clone(), routed.world.grants["shop/web-backend"].clone());
    let forge = |original: &Value| {
        let mut forged = original.clone();
        json_patch::merge(
            &mut forged["metadata"],
            &json!({ "namespace": "blog", "creationTimestamp": "2020" }),
        );
        forged
    };
    routed.world.others.insert("HTTPRoute blog/shop-web".into(), forge(&before.0));
    routed.world.grants.insert("blog/web-backend".into(), forge(&before.1));
    routed.settle();
    assert_eq!(
        (&routed.world.others[ROUTE], &routed.world.grants["shop/web-backend"]),
        (&before.0, &before.1)
    );
}

#[test]
fn of_two_services_that_ask_at_once_the_one_beside_the_gateway_wins() {
    let mut routed = Routed::new();
    routed.expose("blog/web", "a.example.com");
    routed.expose("infra/web", "a.example.com");
    routed.settle();
    assert_eq!(routed.routes(), ["infra/infra-web"]);
}
