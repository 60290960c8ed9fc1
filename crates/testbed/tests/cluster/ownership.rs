//! A hostname that a Service routes stays with its namespace.

use gateway_cert_support::{
    manifests::{NONE, annotation, claim, edge, left, web},
    objects::{gateway, patched},
};
use gateway_cert_testbed::rig::{Companion, Rig, eventually};
use serde_json::{Value, json};

use crate::services::{ROUTE, SERVICE, exposed, leave_as_httproute_controller, routes, start};

/// Every tenant may have names under the listener `https`, whose Secret is in `namespace`.
fn wildcard_gateway(namespace: &str) -> Value {
    let https = left("https", "*.test", &json!({ "namespace": namespace, "name": "wild-tls" }));
    let edge = gateway(&json!({ "spec": { "listeners": [https] } }));
    patched(edge, &annotation("allowed-namespaces", "*=*.test"))
}

pub fn a_certificate_does_not_take_a_hostname_from_another_tenants_service(rig: &mut Rig) {
    let _companion = start(rig);
    rig.apply(&[wildcard_gateway("infra"), exposed("shop/web", "shop.test")]);
    eventually(|| rig.reasons(SERVICE), ["HTTPRouteReconciled"]);
    let route = rig.get(ROUTE);

    // The policy server's cache has the route once the check of a Certificate knows of it.
    let rival = claim("blog/web", &["shop.test"]);
    let warning = || rig.try_kubectl("apply --dry-run=server -f -", &rival).stderr;
    eventually(|| warning().contains("HTTPRoute infra/shop-web serves shop.test"), true);
    rig.apply(&[rival]);
    eventually(|| rig.reasons("certificate web -n blog"), ["HostnameTaken"]);
    rig.await_policy_cache();
    rig.patch("gateway edge -n infra", &json!({}));
    assert_eq!(rig.served("edge"), NONE);
    assert_eq!(rig.get(ROUTE), route);

    // Its own namespace may give it a listener, and the route follows.
    rig.apply(&[claim("shop/web", &["shop.test"])]);
    rig.set_ready("certificate web -n shop", "True");
    eventually(|| routes(rig), ["infra/shop-web Gateway auto-web-shop-test"]);
    assert_eq!(rig.get(ROUTE)["metadata"]["uid"], route["metadata"]["uid"]);
}

pub fn a_manual_wildcard_with_a_foreign_secret_keeps_and_takes_services(rig: &mut Rig) {
    rig.apply(&[wildcard_gateway("certs")]);
    leave_as_httproute_controller(rig);
    let before = rig.get(ROUTE);

    let _companion = start(rig);
    rig.apply(&[exposed("blog/web", "blog.test")]);
    for service in [SERVICE, "service web -n blog"] {
        eventually(|| rig.reasons(service), ["HTTPRouteReconciled"]);
    }
    assert_eq!(routes(rig), ["infra/blog-web Gateway https", "infra/shop-web Gateway https"]);
    let after = rig.get(ROUTE);
    assert_eq!(
        (&after["metadata"]["uid"], &after["spec"]),
        (&before["metadata"]["uid"], &before["spec"])
    );
}

pub fn a_change_of_layout_waits_for_a_services_route(rig: &mut Rig) {
    let companion = start(rig);
    rig.apply(&[edge(), web(), exposed("shop/web", "shop.test")]);
    eventually(|| rig.served("edge"), ["shop.test"]);
    eventually(|| routes(rig), ["infra/shop-web Gateway auto-web-shop-test"]);
    companion.terminate();

    let shared = patched(edge(), &annotation("layout", "shared"));
    let warning = || rig.try_kubectl("apply --dry-run=server -f -", &shared).stderr;
    eventually(|| warning().contains("HTTPRoute infra/shop-web must name the new listener"), true);
    rig.apply(&[shared]);
    assert_eq!(rig.served("edge"), ["shop.test"]);

    let _companion = Companion::start(rig, "");
    eventually(|| routes(rig), ["infra/shop-web Gateway auto-https"]);
}
