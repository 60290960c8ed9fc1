//! Envoy Gateway reads each layout, and Envoy serves what it makes of them.

use std::collections::BTreeMap;

use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, claim, web},
    objects::{items, patched, plain},
};
use gateway_cert_testbed::{
    manifest::text,
    rig::{Companion, EnvoyGateway, Handshake, Rig, eventually, is_on_path, list},
};
use serde_json::{Value, json};

/// Each change of layout that there is, from `per-hostname` and back to it.
pub const LAYOUTS: [&str; 6] =
    ["shared", "listener-set", "per-hostname", "listener-set", "shared", "per-hostname"];

/// A cluster in which shop has a Certificate and a route that attaches in any layout.
pub fn with_shop(rig: &Rig, name: &str) -> (Rig, EnvoyGateway, Companion, Handshake) {
    let rig = rig.another(name);
    let (envoy_gateway, companion) = (EnvoyGateway::start(&rig), Companion::start(&rig, ""));
    let parents = json!([
        { "namespace": "infra", "name": "edge" },
        { "kind": "ListenerSet", "name": "auto-web-edge" },
    ]);
    let route = json!({ "spec": { "hostnames": ["shop.test"], "parentRefs": parents } });
    rig.apply(&[
        patched(EnvoyGateway::edge(), &annotation("allowed-routes", "All")),
        web(),
        plain("Service", "shop/web"),
        patched(plain("HTTPRoute", "shop/web"), &route),
    ]);
    let issued = rig.issue("shop");
    eventually(|| rig.verdict(WEB), "True Served");
    (rig, envoy_gateway, companion, issued)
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

/// Changes the layout, and waits until Envoy Gateway has shop's route on the new listener alone.
pub fn change_layout(rig: &Rig, layout: &str) {
    rig.patch(EDGE, &annotation("layout", layout));
    let listener = match layout {
        "shared" => "Gateway auto-https",
        "listener-set" => "ListenerSet auto-web-shop-test",
        _ => "Gateway auto-web-shop-test",
    };
    eventually(|| programmed(rig), BTreeMap::from([(listener.to_owned(), 1)]));
    eventually(|| rig.verdict(WEB), "True Served");
}

pub fn it_accepts_each_layout_with_its_routes(rig: &mut Rig) {
    let (rig, _envoy_gateway, _companion, _) = &with_shop(rig, "envoy-gateway");
    for layout in LAYOUTS {
        change_layout(rig, layout);
    }
    rig.kubectl("delete secret web-tls -n shop");
    eventually(|| rig.verdict(WEB), "False ListenerFault");
}

pub fn envoy_serves_a_hostname_through_each_change_of_layout(rig: &mut Rig) {
    let (rig, envoy_gateway, _companion, issued) = &mut with_shop(rig, "envoy");
    envoy_gateway.start_envoy(rig);
    eventually(|| EnvoyGateway::handshake(rig, "shop.test"), issued.clone());
    let probe = EnvoyGateway::probe(rig, "shop.test");
    for layout in LAYOUTS {
        change_layout(rig, layout);
        let name = if layout == "shared" { "" } else { "shop.test" };
        let expected = BTreeMap::from([(name.to_owned(), vec!["shop/web-tls".to_owned()])]);
        eventually(|| envoy_gateway.filter_chains(), expected);
    }
    let failed: Vec<_> = probe.finish().into_iter().filter(|it| it != issued).collect();
    assert_eq!(failed, []);
}

pub fn a_repeated_name_costs_only_the_tenant_that_added_it(rig: &mut Rig) {
    let (rig, envoy_gateway, _companion, shop) = &mut with_shop(rig, "envoy-repeat");
    envoy_gateway.start_envoy(rig);
    change_layout(rig, "shared");
    rig.apply(&[claim("blog/web", &["blog.test"])]);
    let blog = rig.issue("blog");
    eventually(|| EnvoyGateway::handshake(rig, "blog.test"), blog);

    let (names, probe) = (["blog.test", "shop.test"], EnvoyGateway::probe(rig, "shop.test"));
    rig.apply(&[claim("blog/web", &names)]);
    eventually(|| rig.verdict("certificate web -n blog"), "False HostnameTaken");
    rig.await_quiet();
    rig.issue_for("blog", &names);
    eventually(|| envoy_gateway.filter_chains()[""].clone(), ["shop/web-tls"]);
    assert!(probe.finish().iter().all(|it| it == shop));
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
        return println!("skipped the xDS and the handshakes: envoy is not on PATH");
    }
    envoy_gateway.start_envoy(rig);
    eventually(|| envoy_gateway.filter_chains().len(), 1000);
    eventually(|| EnvoyGateway::handshake(rig, "h0.team-0.test"), issued.remove(0));
    eventually(|| EnvoyGateway::handshake(rig, "h9.team-99.test"), issued.pop().unwrap());
}
