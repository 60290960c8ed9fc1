//! Envoy Gateway reads each layout, and Envoy serves what it makes of them.

use std::collections::BTreeMap;

use gateway_cert_planner::{NAME, OWNER_LABEL};
use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, claim, left, web},
    objects::{items, patched, plain},
};
use gateway_cert_testbed::{
    manifest::text,
    rig::{Backend, Companion, EnvoyGateway, Handshake, Probe, Rig, eventually, is_on_path, list},
};
use serde_json::{Value, json};

use crate::traffic::{LAYOUTS, routed, routed_for};

/// A cluster in which shop has a Certificate, and a route that names only the Gateway.
pub struct Shop {
    pub rig: Rig,
    envoy_gateway: EnvoyGateway,
    companion: Companion,
    issued: Handshake,
    _backend: Backend,
}

impl Shop {
    pub fn start(rig: &Rig, name: &str) -> Self {
        let rig = rig.another(name);
        let (envoy_gateway, companion) = (EnvoyGateway::start(&rig), Companion::start(&rig, ""));
        rig.apply(&[patched(EnvoyGateway::edge(), &annotation("allowed-routes", "All")), web()]);
        let (backend, issued) = (routed(&rig, "shop"), rig.issue("shop"));
        eventually(|| rig.verdict(WEB), "True Served");
        Self { rig, envoy_gateway, companion, issued, _backend: backend }
    }

    /// The same, once Envoy answers.
    fn with_envoy(rig: &Rig, name: &str) -> Self {
        let mut shop = Self::start(rig, name);
        shop.envoy_gateway.start_envoy(&shop.rig);
        shop.await_answer("shop");
        shop
    }

    #[track_caller]
    fn await_answer(&self, answer: &str) {
        eventually(|| EnvoyGateway::request(&self.rig, "shop.test"), self.issued.then(answer));
    }
}

/// A SecurityPolicy that answers 403 on these listeners of the Gateway, or on all if there are none.
fn deny(sections: &[&str]) -> Value {
    let target = |section: Option<&&str>| json!({ "group": "gateway.networking.k8s.io", "kind": "Gateway", "name": "edge", "sectionName": section });
    let mut targets: Vec<_> = sections.iter().map(Some).map(target).collect();
    targets.extend(sections.is_empty().then(|| target(None)));
    let spec = json!({ "targetRefs": targets, "authorization": { "defaultAction": "Deny" } });
    patched(plain("SecurityPolicy", "infra/deny"), &json!({ "spec": spec }))
}

/// The managed listeners that Envoy Gateway has found no fault in at their current generation, each
/// with the number of its routes.
fn programmed(rig: &Rig) -> BTreeMap<String, u64> {
    let mut found = BTreeMap::new();
    for object in rig.all("gateways,listenersets") {
        for listener in items(&object["status"]["listeners"]) {
            let holds = |kind: &str| {
                items(&listener["conditions"]).iter().any(|it| {
                    (text(it, "/type"), text(it, "/status")) == (kind, "True")
                        && it["observedGeneration"] == object["metadata"]["generation"]
                })
            };
            let name = text(listener, "/name");
            if name.starts_with("auto-")
                && ["Accepted", "ResolvedRefs", "Programmed"].into_iter().all(holds)
            {
                let key = format!("{} {name}", text(&object, "/kind"));
                found.insert(key, listener["attachedRoutes"].as_u64().unwrap());
            }
        }
    }
    found
}

/// Changes the layout, and waits until Envoy Gateway has shop's route on `listener` alone.
pub fn change_layout(rig: &Rig, layout: &str, listener: &str) {
    rig.patch(EDGE, &annotation("layout", layout));
    eventually(|| programmed(rig), BTreeMap::from([(listener.to_owned(), 1)]));
    eventually(|| rig.verdict(WEB), "True Served");
}

pub fn it_accepts_each_layout_with_its_routes(rig: &mut Rig) {
    let Shop { rig, .. } = &Shop::start(rig, "envoy-gateway");
    for (layout, listener) in LAYOUTS {
        change_layout(rig, layout, &format!("Gateway {listener}"));
    }
    rig.patch(
        EDGE,
        &patched(annotation("layout", "listener-set"), &annotation("detach-routes", "true")),
    );
    change_layout(rig, "listener-set", "ListenerSet auto-web-shop-test");
    let elsewhere = json!([{ "namespace": "infra", "name": "edge", "sectionName": "private" }]);
    let route = patched(
        annotation("parent-refs", Value::Null),
        &json!({ "spec": { "parentRefs": elsewhere } }),
    );
    rig.patch("httproute web -n shop", &route);
    eventually(|| rig.verdict(WEB), "False RoutesRefused");
    rig.kubectl("delete secret web-tls -n shop");
    eventually(|| rig.verdict(WEB), "False ListenerFault");
}

pub fn no_request_fails_through_any_change_of_layout(rig: &mut Rig) {
    let Shop { rig, envoy_gateway, issued, .. } = &Shop::with_envoy(rig, "envoy");
    let probe = EnvoyGateway::probe(rig, "shop.test");
    for (layout, listener) in LAYOUTS {
        change_layout(rig, layout, &format!("Gateway {listener}"));
        let name = if listener == "auto-https" { "" } else { "shop.test" };
        let expected = BTreeMap::from([(name.to_owned(), vec!["shop/web-tls".to_owned()])]);
        eventually(|| envoy_gateway.filter_chains(), expected);
        rig.await_quiet();
    }
    assert_eq!(probe.finish(), [issued.then("shop")]);
}

pub fn no_request_passes_a_guard_through_a_claim_or_any_change_of_layout(rig: &mut Rig) {
    let shop = &Shop::with_envoy(rig, "envoy-guard");
    let Shop { rig, issued, .. } = shop;
    let (layouts, blog) = (LAYOUTS.map(|(layout, _)| layout), "certificate web -n blog");
    // blog's hostname is on a wildcard of the owner's, and shop's has its own listener.
    rig.apply(&[patched(
        claim("infra/web", &["*.apps.test"]),
        &annotation("gateway-name", Value::Null),
    )]);
    let owners = rig.issue_for("infra", &["*.apps.test"]);
    let mut wildcard = left("https", "*.apps.test", &json!({ "name": "web-tls" }));
    (wildcard["port"], wildcard["allowedRoutes"]) =
        (8443.into(), json!({ "namespaces": { "from": "All" } }));
    let options = patched(
        annotation("allowed-namespaces", "*=*"),
        &json!({ "spec": { "listeners": [wildcard] } }),
    );
    rig.patch(EDGE, &options);
    rig.apply(&[deny(&["https", "auto-web-shop-test"])]);
    let _backend = routed_for(rig, "blog", "blog.apps.test");
    shop.await_answer("403");
    eventually(|| EnvoyGateway::request(rig, "blog.apps.test"), owners.then("403"));

    let probes = ["shop.test", "blog.apps.test"].map(|hostname| EnvoyGateway::probe(rig, hostname));
    rig.apply(&[claim("blog/web", &["blog.apps.test"])]);
    let blogs = rig.issue_for("blog", &["blog.apps.test"]);
    eventually(|| rig.verdict(blog), "False PolicyWouldDetach");
    for layout in layouts {
        rig.patch(EDGE, &annotation("layout", layout));
        rig.await_quiet();
    }
    // The owner follows the advice.
    rig.apply(&[deny(&["https", "auto-web-shop-test", "auto-web-blog-apps-test"])]);
    eventually(|| EnvoyGateway::request(rig, "blog.apps.test"), blogs.then("403"));
    let [of_shop, mut of_blog] = probes.map(Probe::finish);
    // Envoy takes the hostname from the wildcard's routes a moment before it has the new filter chain.
    of_blog.retain(|reply| *reply != owners.then("404"));
    assert_eq!(
        (of_shop, of_blog),
        (vec![issued.then("403")], vec![owners.then("403"), blogs.then("403")])
    );

    // A policy on the whole Gateway covers its ListenerSets, as the planner takes it to.
    rig.apply(&[deny(&[])]);
    rig.patch(
        WEB,
        &patched(annotation("layout", "listener-set"), &annotation("detach-routes", "true")),
    );
    eventually(|| programmed(rig).get("ListenerSet auto-web-shop-test").copied(), Some(1));
    rig.await_quiet();
    shop.await_answer("403");
    rig.kubectl("delete securitypolicy deny -n infra");
    shop.await_answer("shop");
}

pub fn a_move_under_detach_routes_has_one_short_gap(rig: &mut Rig) {
    let shop = &Shop::with_envoy(rig, "envoy-move");
    let (rig, served) = (&shop.rig, shop.issued.then("shop"));
    rig.patch(WEB, &annotation("detach-routes", "true"));
    for _ in 0..3 {
        for (layout, parent) in [("listener-set", "ListenerSet"), ("per-hostname", "Gateway")] {
            let probe = EnvoyGateway::probe(rig, "shop.test");
            change_layout(rig, layout, &format!("{parent} auto-web-shop-test"));
            rig.await_quiet();
            let replies = probe.finish_timed();
            let answered: Vec<_> = replies
                .iter()
                .enumerate()
                .filter(|(_, it)| it.1 == served)
                .map(|it| it.0)
                .collect();
            assert!(answered == [0] || answered == [0, replies.len() - 1], "{replies:?}");
            let gap = replies.get(1).map(|first| replies.last().unwrap().0 - first.0);
            println!("The gap on the way to the {parent}: {:?}", gap.unwrap_or_default());
        }
    }
}

pub fn a_hostname_that_was_stored_in_both_places_is_answered_again(rig: &mut Rig) {
    let Shop { rig, companion, issued, .. } = &Shop::with_envoy(rig, "envoy-both");
    rig.patch(EDGE, &annotation("layout", "listener-set"));
    companion.process.signal("STOP");
    let mut listener = rig.get(EDGE)["spec"]["listeners"][1].take();
    listener["tls"]["certificateRefs"] = json!([{ "name": "web-tls" }]);
    let marks = patched(
        annotation("for-gateway", "infra/edge"),
        &annotation("for-certificate", "shop/web"),
    );
    let set = json!({ "metadata": { "labels": { OWNER_LABEL: NAME } }, "spec": { "listeners": [listener] } });
    rig.apply(&[patched(patched(plain("ListenerSet", "shop/auto-web-edge"), &marks), &set)]);
    eventually(|| EnvoyGateway::request(rig, "shop.test"), issued.then("404"));

    companion.process.signal("CONT");
    eventually(|| EnvoyGateway::request(rig, "shop.test"), issued.then("shop"));
    assert_eq!(rig.all("listenersets").len(), 0);
}

pub fn a_repeated_name_costs_only_the_tenant_that_added_it(rig: &mut Rig) {
    let Shop { rig, envoy_gateway, issued, .. } = &Shop::with_envoy(rig, "envoy-repeat");
    change_layout(rig, "shared", "Gateway auto-https");
    rig.apply(&[claim("blog/web", &["blog.test"])]);
    let (blog, _backend) = (rig.issue("blog"), routed(rig, "blog"));
    eventually(|| EnvoyGateway::request(rig, "blog.test"), blog.then("blog"));

    let (names, probe) = (["blog.test", "shop.test"], EnvoyGateway::probe(rig, "shop.test"));
    rig.apply(&[claim("blog/web", &names)]);
    eventually(|| rig.verdict("certificate web -n blog"), "False HostnameTaken");
    rig.await_quiet();
    rig.issue_for("blog", &names);
    eventually(|| envoy_gateway.filter_chains()[""].clone(), ["shop/web-tls"]);
    assert_eq!(probe.finish(), [issued.then("shop")]);
}

pub fn a_thousand_hostnames_in_listener_sets_are_served(rig: &mut Rig) {
    let rig = &rig.another("envoy-gateway-thousand");
    let namespace = |n| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": format!("team-{n}") } });
    rig.send("create", &list(&(0..100).map(namespace).collect::<Vec<Value>>()));
    let mut issued = Vec::new();
    for team in 0..100 {
        let hostnames: Vec<_> = (0..10).map(|n| format!("h{n}.team-{team}.test")).collect();
        let hostnames: Vec<_> = hostnames.iter().map(String::as_str).collect();
        rig.send("create", &claim(&format!("team-{team}/web"), &hostnames));
        issued.push(rig.issue_for(&format!("team-{team}"), &hostnames));
    }
    let open = patched(EnvoyGateway::edge(), &annotation("allowed-namespaces", "team-*"));
    rig.apply(&[patched(open, &annotation("layout", "listener-set"))]);
    let (mut envoy_gateway, _companion) = (EnvoyGateway::start(rig), Companion::start(rig, ""));
    eventually(|| programmed(rig).len(), 1000);
    eventually(|| rig.verdict("certificate web -n team-99"), "True Served");

    if !is_on_path("envoy") {
        return println!("skipped the xDS and the requests: envoy is not on PATH");
    }
    envoy_gateway.start_envoy(rig);
    eventually(|| envoy_gateway.filter_chains().len(), 1000);
    for (team, hostname) in [(0, "h0.team-0.test"), (99, "h9.team-99.test")] {
        let namespace = format!("team-{team}");
        let _backend = routed_for(rig, &namespace, hostname);
        eventually(|| EnvoyGateway::request(rig, hostname), issued[team].then(&namespace));
    }
}
