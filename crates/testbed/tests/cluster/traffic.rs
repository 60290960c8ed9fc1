//! A real data plane serves what the policy and the companion wrote.

use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, claim, web},
    objects::{patched, plain},
};
use gateway_cert_testbed::rig::{Backend, Companion, Handshake, Reader, Rig, Traefik, eventually};
use serde_json::json;

use crate::self_service::with_sets;

/// Each change of layout that there is, from `per-hostname` and back to it, with the listener that
/// `shop.test` has afterwards. A served hostname does not move to a ListenerSet.
pub const LAYOUTS: [(&str, &str); 6] = [
    ("shared", "auto-https"),
    ("listener-set", "auto-https"),
    ("per-hostname", "auto-web-shop-test"),
    ("listener-set", "auto-web-shop-test"),
    ("shared", "auto-https"),
    ("per-hostname", "auto-web-shop-test"),
];

/// Gives `namespace` a route for `<namespace>.test` that names only the Gateway, and its backend.
pub fn routed(rig: &Rig, namespace: &str) -> Backend {
    routed_for(rig, namespace, &format!("{namespace}.test"))
}

pub fn routed_for(rig: &Rig, namespace: &str, hostname: &str) -> Backend {
    let (id, backend) = (format!("{namespace}/web"), Backend::of(rig, namespace));
    let route = patched(plain("HTTPRoute", &id), &json!({ "spec": { "hostnames": [hostname] } }));
    rig.apply(&[plain("Service", &id), route]);
    backend
}

pub fn traefik_serves_a_tenants_key_pair_until_the_certificate_is_gone(rig: &mut Rig) {
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    rig.apply(&[traefik.edge()]);
    let (request, _backend) = (|| traefik.request(rig, "shop.test"), routed(rig, "shop"));
    eventually(request, Handshake::Untrusted.then(""));

    rig.apply(&[web()]);
    // That it waits is the profile's doing, which comes from the class.
    eventually(|| rig.reasons(WEB).pop(), Some("NotIssued".to_owned()));
    eventually(request, rig.issue("shop").then("shop"));
    // The Secret stays, as cert-manager leaves it.
    rig.kubectl(&format!("delete {WEB}"));
    eventually(request, Handshake::Untrusted.then(""));
}

pub fn traefik_picks_each_tenants_key_pair_from_the_shared_listener(rig: &mut Rig) {
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    let gateway = patched(
        traefik.edge(),
        &patched(annotation("layout", "shared"), &annotation("allowed-routes", "All")),
    );
    rig.apply(&[gateway, web(), claim("blog/web", &["blog.test"])]);
    let [shop, blog] = ["shop", "blog"].map(|namespace| rig.issue(namespace).then(namespace));
    let _backends = ["shop", "blog"].map(|namespace| routed(rig, namespace));
    eventually(|| traefik.request(rig, "shop.test") == shop, true);
    eventually(|| traefik.request(rig, "blog.test") == blog, true);
    assert_eq!(rig.served("edge"), [""]);

    rig.kubectl(&format!("delete {WEB}"));
    eventually(
        || {
            rig.get(EDGE)["spec"]["listeners"][1]["tls"]["certificateRefs"]
                .as_array()
                .unwrap()
                .len()
        },
        1,
    );
    eventually(|| traefik.request(rig, "shop.test"), Handshake::Untrusted.then(""));
    eventually(|| traefik.request(rig, "blog.test"), blog);
}

pub fn traefik_is_given_no_secret_that_has_a_neighbours_hostname(rig: &mut Rig) {
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    let names = ["shop.test", "pay.apps.test"];
    rig.apply(&[
        patched(traefik.edge(), &annotation("allowed-namespaces", "shop=shop.test")),
        claim("infra/web", &["*.apps.test"]),
        claim("shop/web", &names),
    ]);
    let (owner, shop) = (rig.issue_for("infra", &["*.apps.test"]), rig.issue_for("shop", &names));
    let _backend = routed_for(rig, "infra", "pay.apps.test");
    let says_so = |event: &String| event.contains("pay.apps.test is refused");
    eventually(|| rig.events(WEB).iter().any(says_so), true);
    eventually(|| traefik.request(rig, "pay.apps.test"), owner.then("infra"));
    assert_eq!(rig.served("edge"), ["*.apps.test"]);

    // Without the profile, shop's listener for its own name is enough to show its certificate for the other.
    rig.patch(EDGE, &annotation("profile", "standard"));
    eventually(|| traefik.request(rig, "pay.apps.test"), shop.then("infra"));
    assert_eq!(rig.served("edge"), ["*.apps.test", "shop.test"]);
}

pub fn traefik_serves_on_after_the_chart_is_uninstalled(rig: &mut Rig) {
    rig.undeploy();
    let mut reader = Reader::new(rig);
    reader.run(
        rig,
        "helm install gateway-cert-policy ./deploy/chart -n gateway-cert-system --create-namespace \
         --set registry=registry.example.com",
    );
    let traefik = Traefik::start(rig);
    rig.apply(&[traefik.edge(), web()]);
    let (served, _backend) = (rig.issue("shop").then("shop"), routed(rig, "shop"));
    eventually(|| traefik.request(rig, "shop.test") == served, true);
    let before = rig.get(EDGE)["spec"].take();

    reader.follow(rig, ("docs/guides/uninstall.md", "Remove the chart"));
    // A Traefik that starts now knows only what is left in the cluster.
    let restarted = traefik.restart(rig);
    eventually(|| restarted.request(rig, "shop.test"), served);
    assert_eq!(rig.get(EDGE)["spec"], before);
}

pub fn traefik_answers_through_each_change_of_layout(rig: &mut Rig) {
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    rig.apply(&[with_sets(patched(traefik.edge(), &annotation("allowed-routes", "All"))), web()]);
    let (served, _backend) = (rig.issue("shop").then("shop"), routed(rig, "shop"));
    eventually(|| traefik.request(rig, "shop.test"), served.clone());
    let probe = traefik.probe(rig, "shop.test");
    for (layout, listener) in LAYOUTS {
        rig.patch(EDGE, &annotation("layout", layout));
        eventually(|| rig.get(EDGE)["status"]["listeners"][1]["name"].take(), listener);
        rig.await_quiet();
    }
    assert_eq!(probe.finish(), [served]);
}
