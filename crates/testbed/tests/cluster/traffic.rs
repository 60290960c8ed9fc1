//! A real data plane serves what the policy and the companion wrote.

use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, claim, web},
    objects::patched,
};
use gateway_cert_testbed::rig::{Companion, Handshake, Reader, Rig, Traefik, eventually};

pub fn traefik_serves_a_tenants_key_pair_until_the_certificate_is_gone(rig: &mut Rig) {
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    rig.apply(&[traefik.edge()]);
    let handshake = || traefik.handshake(rig, "shop.test");
    eventually(handshake, Handshake::Untrusted);

    rig.apply(&[web()]);
    // That it waits is the profile's doing, which comes from the class.
    eventually(|| rig.reasons(WEB).pop(), Some("NotIssued".to_owned()));
    eventually(handshake, rig.issue("shop"));
    // The Secret stays, as cert-manager leaves it.
    rig.kubectl(&format!("delete {WEB}"));
    eventually(handshake, Handshake::Untrusted);
}

pub fn traefik_picks_each_tenants_key_pair_from_the_shared_listener(rig: &mut Rig) {
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    let gateway = patched(traefik.edge(), &annotation("layout", "shared"));
    rig.apply(&[gateway, web(), claim("blog/web", &["blog.test"])]);
    let [shop, blog] = ["shop", "blog"].map(|namespace| rig.issue(namespace));
    eventually(|| traefik.handshake(rig, "shop.test") == shop, true);
    eventually(|| traefik.handshake(rig, "blog.test") == blog, true);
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
    eventually(|| traefik.handshake(rig, "shop.test"), Handshake::Untrusted);
    eventually(|| traefik.handshake(rig, "blog.test"), blog);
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
    let says_so = |event: &String| event.contains("pay.apps.test is refused");
    eventually(|| rig.events(WEB).iter().any(says_so), true);
    eventually(|| traefik.handshake(rig, "pay.apps.test"), owner);
    assert_eq!(rig.served("edge"), ["*.apps.test"]);

    // Without the profile, shop's listener for its own name is enough to take the other.
    rig.patch(EDGE, &annotation("profile", "standard"));
    eventually(|| traefik.handshake(rig, "pay.apps.test"), shop);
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
    let served = rig.issue("shop");
    eventually(|| traefik.handshake(rig, "shop.test") == served, true);
    let before = rig.get(EDGE)["spec"].take();

    reader.follow(rig, ("docs/guides/uninstall.md", "Remove the chart"));
    // A Traefik that starts now knows only what is left in the cluster.
    let restarted = traefik.restart(rig);
    eventually(|| restarted.handshake(rig, "shop.test"), served);
    assert_eq!(rig.get(EDGE)["spec"], before);
}
