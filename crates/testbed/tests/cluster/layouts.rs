//! ListenerSets, held to their real CRD.

use std::collections::BTreeMap;

use gateway_cert_support::{
    manifests::{EDGE, NONE, WEB, annotation, claim, edge, web},
    objects::patched,
};
use gateway_cert_testbed::{
    manifest::{id, listeners, text},
    rig::{Companion, Reader, Rig, eventually, list},
};
use serde_json::{Value, json};

use crate::guides::{SETS, travel};

fn with_sets(gateway: Value, namespaces: &Value) -> Value {
    let allowed = json!({ "spec": { "allowedListeners": { "namespaces": namespaces } } });
    patched(patched(gateway, &annotation("layout", "listener-set")), &allowed)
}

/// Each hostname in a ListenerSet, with that and its listener's name.
fn seats(rig: &Rig) -> BTreeMap<String, String> {
    let mut seats = BTreeMap::new();
    for set in rig.all("listenersets") {
        for listener in listeners(&set) {
            let seat = format!("{} {}", id(&set), text(listener, "/name"));
            assert_eq!(seats.insert(text(listener, "/hostname").into(), seat), None);
        }
    }
    seats
}

fn team(number: usize, hostnames: impl Iterator<Item = usize>) -> Value {
    let hostnames: Vec<_> = hostnames.map(|n| format!("h{n}.team-{number}.test")).collect();
    claim(&format!("team-{number}/web"), &hostnames.iter().map(String::as_str).collect::<Vec<_>>())
}

pub fn a_thousand_hostnames_of_a_hundred_namespaces_become_sets_and_stay_put(rig: &mut Rig) {
    let namespace = |n| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": format!("team-{n}") } });
    rig.apply(&(0..100).map(namespace).collect::<Vec<_>>());
    rig.send("create", &list(&(0..100).map(|n| team(n, 1..=10)).collect::<Vec<_>>()));
    let open = patched(edge(), &annotation("allowed-namespaces", "team-*"));
    rig.apply(&[with_sets(open, &json!({ "from": "All" }))]);
    let companion = Companion::start(rig, "");
    eventually(|| companion.count(r#"claims{gateway="infra/edge",reason="NotIssued"}"#), 1000);
    eventually(|| seats(rig).len(), 1000);
    let mut expected = seats(rig);
    assert_eq!((expected.len(), rig.served("edge").len(), rig.granted().len()), (1000, 0, 0));

    let versions = || -> BTreeMap<_, _> {
        rig.all("listenersets")
            .iter()
            .map(|it| (id(it), it["metadata"]["generation"].clone()))
            .collect()
    };
    let mut unchanged = versions();
    // team-7 gains a hostname. Its first try also asks for a name that another team has.
    let mut grown = team(7, 0..=10);
    grown["spec"]["dnsNames"].as_array_mut().unwrap().push("h1.team-8.test".into());
    rig.try_kubectl("replace -f -", &grown).assert_rejected("HostnameTaken");
    rig.send("replace", &team(7, 0..=10));
    rig.send("replace", &team(9, 2..=10));
    expected.insert("h0.team-7.test".into(), "team-7/auto-web-edge auto-web-h0-team-7-test".into());
    expected.remove("h1.team-9.test").unwrap();
    eventually(|| seats(rig) == expected, true);
    unchanged.extend([7, 9].map(|n| (format!("team-{n}/auto-web-edge"), json!(2))));
    assert_eq!(versions(), unchanged);

    // With the companion gone, only the garbage collector can take them.
    drop(companion);
    rig.kubectl("delete certificates -A --all --wait=false");
    eventually(|| seats(rig).len(), 0);
}

pub fn a_hostname_moves_to_its_set_and_back_only_under_detach_routes_and_by_removal_first(
    rig: &mut Rig,
) {
    let _companion = Companion::start(rig, "");
    rig.apply_working(edge(), &[web()]);
    eventually(|| rig.verdict(WEB), "True Served");
    rig.assert_no_write(|| rig.patch(EDGE, &with_sets(json!({}), &json!({ "from": "All" }))));

    let start = rig.writes().len();
    rig.patch(WEB, &annotation("detach-routes", "true"));
    eventually(|| (rig.granted().len(), seats(rig).len()), (0, 1));
    let mut actions = rig.actions_after(start);
    actions.retain(|action| action != "delete referencegrants");
    assert_eq!(actions, ["patch gateways", "create listenersets"]);
    assert_eq!(seats(rig)["shop.test"], "shop/auto-web-edge auto-web-shop-test");
    assert_eq!(rig.served("edge"), NONE);
    eventually(
        || rig.events(WEB).pop().unwrap().contains("in ListenerSet shop/auto-web-edge"),
        true,
    );
    rig.assert_no_write(|| {
        assert_eq!(rig.plugin("plan --kubeconfig=admin.kubeconfig", "").code, Some(0));
    });

    let start = rig.writes().len();
    rig.patch(EDGE, &annotation("layout", Value::Null));
    eventually(|| rig.served("edge"), ["shop.test"]);
    assert_eq!(
        rig.actions_after(start),
        ["create referencegrants", "delete listenersets", "patch gateways"]
    );
}

pub fn a_set_follows_its_namespaces_labels_and_comes_back_if_deleted(rig: &mut Rig) {
    let _companion = Companion::start(rig, "");
    let selector = json!({ "from": "Selector", "selector": { "matchLabels": { "sets": "yes" } } });
    rig.apply(&[with_sets(edge(), &selector), web()]);
    eventually(|| rig.reasons(WEB).pop(), Some("ListenerSetsNotAllowed".to_owned()));

    rig.kubectl("label namespace shop sets=yes");
    eventually(|| seats(rig).len(), 1);
    rig.kubectl("delete listenersets -n shop --all --wait=false");
    eventually(|| seats(rig).len(), 1);
    rig.kubectl("label namespace shop sets-");
    eventually(|| seats(rig).len(), 0);
}

pub fn one_certificate_opts_in_as_the_guide_says(rig: &mut Rig) {
    rig.apply(&[edge(), web(), claim("blog/web", &["blog.test"])]);
    travel(&mut Reader::new(rig), rig, SETS);
    assert_eq!(seats(rig).into_keys().collect::<Vec<_>>(), ["shop.test"]);
}

pub fn without_the_crd_all_else_works_until_it_is_installed(rig: &mut Rig) {
    let crd = rig.crds.listener_sets().unwrap();
    rig.stop_webhook();
    rig.kubectl("delete crd listenersets.gateway.networking.k8s.io");
    rig.roll_out();
    let _companion = Companion::start(rig, "");
    let in_set = patched(web(), &annotation("layout", "listener-set"));
    let gateway =
        patched(with_sets(edge(), &json!({ "from": "All" })), &annotation("layout", Value::Null));
    assert_eq!(rig.send("apply", &list(&[gateway])).stderr, "");
    rig.give_addresses();
    rig.create_ready(&[web()]);
    rig.apply(&[in_set, claim("blog/web", &["blog.test"])]);
    eventually(|| rig.served("edge"), ["blog.test"]);
    eventually(|| rig.reasons(WEB).pop(), Some("ListenerSetFailed".to_owned()));

    rig.install(&crd);
    eventually(|| rig.reasons(WEB).pop(), Some("Served".to_owned()));
    assert_eq!(seats(rig).len(), 1);
}
