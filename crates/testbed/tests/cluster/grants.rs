//! ReferenceGrants come and go with accepted claims, and other people's are left alone.

use gateway_cert_support::{
    manifests::{EDGE, NONE, WEB, annotation, claim, edge, web},
    objects::grant,
};
use gateway_cert_testbed::{
    manifest::{listeners, text},
    rig::{Companion, Rig, eventually, until},
};
use serde_json::{Value, json};

/// Has `shop/web` served, and gives the grant for it.
fn serve_web(rig: &Rig) -> Value {
    rig.apply_working(edge(), &[web()]);
    eventually(|| rig.reasons(WEB).contains(&"Served".into()), true);
    rig.all("referencegrants").remove(0)
}

fn named(grant: &Value) -> String {
    format!("referencegrant {} -n shop", text(grant, "/metadata/name"))
}

pub fn an_accepted_foreign_claim_gets_a_grant_before_its_listener(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    let ours = serve_web(rig);
    assert_eq!(rig.actions(), ["create referencegrants", "patch gateways"]);
    let narrow =
        json!({ "spec": { "to": [{ "group": "", "kind": "Secret", "name": "web-tls" }] } });
    assert_eq!(ours["spec"], grant("shop/any", &narrow)["spec"]);
    assert_eq!(ours["metadata"]["ownerReferences"][0]["uid"], rig.get(WEB)["metadata"]["uid"]);

    rig.apply(&[claim("blog/thief", &["shop.test"]), claim("infra/app", &["app.test"])]);
    eventually(|| rig.reasons("certificate thief -n blog"), ["HostnameTaken"]);
    eventually(|| rig.served("edge"), ["app.test", "shop.test"]);
    assert_eq!(rig.granted(), ["shop/web-tls"]);
}

pub fn a_grant_goes_with_consent_and_with_its_gateway(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    rig.apply_working(edge(), &[web(), claim("blog/site", &["blog.test"])]);
    eventually(|| rig.granted(), ["blog/site-tls", "shop/web-tls"]);
    rig.patch(EDGE, &annotation("allowed-namespaces", "blog"));
    eventually(|| rig.granted(), ["blog/site-tls"]);
    rig.kubectl(&format!("delete {EDGE}"));
    eventually(|| rig.granted(), NONE);
}

pub fn the_old_secret_stays_readable_until_the_listener_has_moved(rig: &mut Rig) {
    // The checks would reject the change of Secret while the policy server is down.
    rig.remove_checks();
    let companion = Companion::start(rig, "");
    serve_web(rig);
    rig.stop_webhook();
    rig.patch(WEB, &json!({ "spec": { "secretName": "new-tls" } }));
    rig.set_ready(WEB, "True");
    until(|| companion.count(r#"nudges_total{outcome="Failed"}"#) >= 2);
    assert_eq!(rig.granted(), ["shop/new-tls", "shop/web-tls"]);

    rig.roll_out();
    eventually(|| rig.granted(), ["shop/new-tls"]);
    assert_eq!(listeners(&rig.get(EDGE))[1]["tls"]["certificateRefs"][0]["name"], "new-tls");
}

pub fn the_garbage_collector_takes_a_grant_while_the_companion_is_down(rig: &mut Rig) {
    let companion = Companion::start(rig, "");
    serve_web(rig);
    companion.terminate();
    rig.kubectl(&format!("delete {WEB}"));
    eventually(|| rig.granted(), NONE);
}

pub fn our_grant_is_repaired_and_put_back(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    let ours = serve_web(rig);
    let every_secret = grant("shop/any", &json!({}))["spec"].take();
    rig.patch(
        &named(&ours),
        &json!({ "metadata": { "labels": { "team": "a" } }, "spec": every_secret }),
    );
    eventually(|| rig.get(&named(&ours))["spec"].take(), ours["spec"].clone());
    assert_eq!(rig.get(&named(&ours))["metadata"]["labels"]["team"], "a");

    rig.kubectl(&format!("delete {}", named(&ours)));
    eventually(|| rig.granted(), ["shop/web-tls"]);
}

pub fn a_grant_of_the_same_name_that_is_not_ours_is_left_alone(rig: &mut Rig) {
    let companion = Companion::start(rig, "");
    let ours = serve_web(rig);
    companion.terminate();
    // All that it lacks is the label.
    let theirs = json!({
        "metadata": { "labels": null, "ownerReferences": null },
        "spec": { "to": [{ "group": "", "kind": "Secret", "name": "theirs" }] },
    });
    rig.patch(&named(&ours), &theirs);
    let theirs = rig.get(&named(&ours));

    let _companion = Companion::start(rig, "");
    eventually(|| rig.granted(), ["shop/theirs", "shop/web-tls"]);
    rig.patch(WEB, &annotation("gateway-name", Value::Null));
    eventually(|| rig.granted(), ["shop/theirs"]);
    assert_eq!(rig.get(&named(&ours)), theirs);
}

/// Gives `shop` the quota `none`, which refuses each new grant.
pub fn refuse_grants(rig: &Rig) {
    let none = json!({ "count/referencegrants.gateway.networking.k8s.io": "0" });
    let metadata = json!({ "name": "none", "namespace": "shop" });
    rig.apply(&[json!({ "apiVersion": "v1", "kind": "ResourceQuota", "metadata": metadata })]);
    let status = json!({ "status": { "hard": none, "used": none } });
    rig.patch("resourcequota none -n shop --subresource=status", &status);
}

pub fn a_grant_that_cannot_be_written_is_reported_and_holds_up_nobody(rig: &mut Rig) {
    refuse_grants(rig);
    let companion = Companion::start(rig, "");
    rig.apply_working(edge(), &[web(), claim("blog/site", &["blog.test"])]);
    eventually(|| rig.served("edge"), ["blog.test", "shop.test"]);
    until(|| {
        rig.events(WEB).iter().any(|e| e.contains("GrantFailed") && e.contains("exceeded quota"))
    });
    assert_eq!(rig.granted(), ["blog/site-tls"]);
    assert!(companion.count(r#"errors_total{operation="Grant"}"#) > 0);

    rig.kubectl("delete resourcequota none -n shop");
    eventually(|| rig.reasons(WEB), ["ReferenceGrantFailed", "Served"]);
    eventually(|| rig.granted(), ["blog/site-tls", "shop/web-tls"]);
}
