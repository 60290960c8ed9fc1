//! A Certificate alone is enough.

use gateway_cert_support::{
    manifests::{EDGE, NONE, WEB, annotation, burst, claim, edge, left, web},
    objects::{gateway, patched},
};
use gateway_cert_testbed::{
    manifest::{listeners, text},
    rig::{Companion, POLICY, Rig, eventually, hostnames, until},
};
use serde_json::{Value, json};

pub fn a_gateway_follows_its_certificates_from_creation_to_deletion(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    rig.apply(&[edge(), patched(edge(), &json!({ "metadata": { "name": "inner" } }))]);
    let both = || json!([rig.served("edge"), rig.served("inner")]);

    rig.apply(&[web(), claim("infra/app", &["app.test"])]);
    eventually(both, json!([["app.test", "shop.test"], []]));
    rig.patch(WEB, &json!({ "spec": { "dnsNames": ["www.shop.test"] } }));
    eventually(both, json!([["app.test", "www.shop.test"], []]));
    rig.patch(WEB, &annotation("gateway-name", "infra/inner"));
    eventually(both, json!([["app.test"], ["www.shop.test"]]));
    rig.patch(WEB, &annotation("gateway-name", Value::Null));
    eventually(both, json!([["app.test"], []]));
    rig.kubectl("delete certificate app -n infra");
    eventually(both, json!([[], []]));

    eventually(|| rig.granted(), NONE);
    let mut nudges = rig.writes();
    nudges.retain(|write| write.action.ends_with(" gateways"));
    assert!(nudges.len() >= 6);
    for nudge in nudges {
        assert_eq!((&*nudge.action, &nudge.body), ("patch gateways", &json!({})));
        assert!(nudge.uri.ends_with("fieldManager=gateway-cert"), "{}", nudge.uri);
    }
}

pub fn a_gateway_created_after_its_certificates_has_its_listeners_in_the_answer(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    rig.apply(&[web()]);
    eventually(|| rig.reasons(WEB), ["GatewayNotFound"]);
    rig.await_policy_cache();

    let answer = rig.send("create -o json", &edge()).stdout;
    assert_eq!(hostnames(&serde_json::from_str(&answer).unwrap()), ["shop.test"]);
    eventually(|| rig.reasons(WEB), ["GatewayNotFound", "NotIssued"]);
    assert_eq!(rig.actions(), ["create referencegrants"]);
}

pub fn the_only_listener_outlives_its_certificate_but_not_its_grant(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    rig.apply(&[web()]);
    rig.await_policy_cache();
    rig.apply(&[patched(edge(), &json!({ "spec": { "listeners": [] } }))]);
    eventually(|| rig.granted(), ["shop/web-tls"]);

    rig.patch(WEB, &annotation("gateway-name", Value::Null));
    eventually(|| rig.reasons(EDGE), ["LastListener"]);
    eventually(|| rig.granted(), NONE);
    assert_eq!(rig.served("edge"), ["shop.test"]);
}

pub fn issuance_brings_a_waiting_listener(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    rig.apply(&[patched(edge(), &annotation("wait-for-issuance", "true")), web()]);
    eventually(|| rig.reasons(WEB), ["NotIssued"]);
    assert_eq!(rig.actions(), NONE);

    let ready = json!({ "type": "Ready", "status": "True", "observedGeneration": 1 });
    rig.patch(
        &format!("{WEB} --subresource=status"),
        &json!({ "status": { "conditions": [ready] } }),
    );
    eventually(|| rig.served("edge"), ["shop.test"]);
}

pub fn new_settings_are_retried_until_the_policy_server_has_them(rig: &mut Rig) {
    let companion = Companion::start(rig, "");
    rig.apply_working(gateway(&json!({})), &[web()]);
    eventually(|| rig.reasons(WEB), ["NamespaceNotAllowed"]);

    rig.patch(POLICY, &json!({ "spec": { "settings": { "allowedNamespaces": ["shop"] } } }));
    until(|| companion.count(r#"nudges_total{outcome="Unchanged"}"#) >= 3);
    assert_eq!((rig.served("edge").len(), rig.reasons(WEB).len()), (0, 1));
    rig.roll_out();
    eventually(|| rig.served("edge"), ["shop.test"]);
}

pub fn a_burst_is_gathered_into_few_writes(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    rig.apply(&[edge()]);
    rig.apply(&burst(0..60));
    eventually(|| (rig.served("edge").len(), rig.granted().len()), (60, 60));
    assert!(rig.history().len() < 30);
}

pub fn the_operators_listeners_are_adopted_under_their_names(rig: &mut Rig) {
    // As gateway-cert-operator wrote them, with no policy in the cluster. Its second Certificate
    // has been renamed since, so the name of that listener is not the one that a new claim gets.
    let before = gateway(&json!({ "spec": { "listeners": [
        left("auto-web-shop-test", "shop.test", &json!({ "name": "web-tls", "namespace": "shop" })),
        left("auto-old-app-test", "app.test", &json!({ "name": "app-tls" })),
    ] } }));
    rig.remove_webhook();
    rig.apply(&[web(), claim("infra/app", &["app.test"]), before.clone()]);
    assert_eq!(listeners(&rig.get(EDGE))[0]["name"], "auto-web-shop-test");
    rig.set_ready(WEB, "True");
    rig.roll_out();

    let _companion = Companion::start(rig, "");
    eventually(|| rig.reasons(WEB), ["NamespaceNotAllowed", "MissingReferenceGrant"]);
    assert_eq!(rig.granted(), NONE);
    rig.patch(EDGE, &annotation("allowed-namespaces", "*=*"));
    eventually(|| rig.granted(), ["shop/web-tls"]);

    let after = rig.get(EDGE);
    let names: Vec<_> = listeners(&after).iter().map(|listener| text(listener, "/name")).collect();
    assert_eq!(names, ["auto-web-shop-test", "auto-old-app-test"]);
    rig.assert_nothing_was_dropped();
}
