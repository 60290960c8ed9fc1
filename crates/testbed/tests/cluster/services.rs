//! Services become routes.

use gateway_cert_support::{
    manifests::{EDGE, NONE, WEB, annotation, edge, web},
    objects::{patched, plain},
};
use gateway_cert_testbed::{
    manifest::{id, text},
    rig::{Backend, Companion, Reader, Rig, Traefik, eventually},
};
use serde_json::{Value, json};

use crate::guides::{EXPOSE, TURN_OFF, travel, travel_as};

pub const SERVICE: &str = "service web -n shop";
pub const ROUTE: &str = "httproute shop-web -n infra";

fn asking(name: &str, value: impl Into<Value>) -> Value {
    json!({ "metadata": { "annotations": { format!("httproute.controller/{name}"): value.into() } } })
}

pub fn exposed(id: &str, hostname: &str) -> Value {
    patched(patched(plain("Service", id), &asking("expose", "true")), &asking("hostname", hostname))
}

pub fn start(rig: &Rig) -> Companion {
    rig.deploy_services();
    Companion::start(rig, "")
}

/// Each route, with the kind and section of each parent.
pub fn routes(rig: &Rig) -> Vec<String> {
    let describe = |route: &Value| {
        let parents = route["spec"]["parentRefs"].as_array().unwrap().iter();
        let parents =
            parents.map(|it| format!(" {} {}", text(it, "/kind"), text(it, "/sectionName")));
        id(route) + &parents.collect::<Vec<_>>().concat()
    };
    rig.all("httproutes").iter().map(describe).collect()
}

pub fn traefik_accepts_a_tenants_route_and_deleting_leaves_nothing(rig: &mut Rig) {
    let (traefik, companion) = (Traefik::start(rig), start(rig));
    rig.apply(&[traefik.edge(), web(), exposed("shop/web", "shop.test")]);
    let _backend = Backend::of(rig, "shop");
    let served = rig.issue("shop");
    eventually(|| routes(rig), ["infra/shop-web Gateway auto-web-shop-test"]);
    let verdict = || {
        let status = rig.get(ROUTE)["status"]["parents"][0].take();
        let conditions = status["conditions"].as_array().into_iter().flatten();
        let conditions =
            conditions.map(|it| format!(" {}={}", text(it, "/type"), text(it, "/status")));
        text(&status, "/parentRef/sectionName").to_owned()
            + &conditions.collect::<Vec<_>>().concat()
    };
    eventually(verdict, "auto-web-shop-test Accepted=True ResolvedRefs=True");
    eventually(|| traefik.request(rig, "shop.test"), served.then("shop"));
    eventually(
        || rig.events(SERVICE).pop().unwrap().contains("on listener auto-web-shop-test"),
        true,
    );
    eventually(|| companion.count(r#"services{gateway="infra/edge",state="Reconciled"}"#), 1);

    rig.kubectl("delete -n shop service/web certificate/web --timeout=2m");
    eventually(|| (routes(rig).len(), rig.granted().len(), rig.served("edge").len()), (0, 0, 0));
    let deletions = || rig.all("events --field-selector=reason=HTTPRouteDeleted").len();
    eventually(deletions, 1);
}

pub fn the_api_server_adds_nothing_and_at_rest_nothing_is_written(rig: &mut Rig) {
    let companion = start(rig);
    rig.apply(&[edge(), web()]);
    eventually(|| rig.served("edge"), ["shop.test"]);
    rig.apply(&[exposed("shop/web", "shop.test")]);
    eventually(|| rig.reasons(SERVICE), ["HTTPRouteReconciled"]);
    let sent = rig.writes().into_iter().find(|write| write.action == "create httproutes").unwrap();
    assert_eq!(rig.get(ROUTE)["spec"], sent.body["spec"]);
    companion.terminate();
    let mut next = None;
    rig.assert_no_write(|| {
        let companion = next.insert(Companion::start(rig, ""));
        eventually(|| companion.metrics("services").len(), 1);
    });

    rig.kubectl(&format!("delete {ROUTE} --wait=false"));
    eventually(|| routes(rig).len(), 1);
}

pub fn a_change_of_gateway_leaves_no_orphan(rig: &mut Rig) {
    let _companion = start(rig);
    let open = annotation("allowed-namespaces", "shop");
    let others = ["infra/inner", "blog/edge"].map(|id| patched(plain("Gateway", id), &open));
    rig.apply(&others);
    rig.apply(&[edge(), exposed("shop/web", "shop.test")]);
    eventually(|| routes(rig), ["infra/shop-web Gateway https"]);
    let uid = rig.get(ROUTE)["metadata"]["uid"].take();

    rig.patch(SERVICE, &asking("gateway", "inner"));
    eventually(|| rig.get(ROUTE)["spec"]["parentRefs"][0]["name"].take(), "inner");
    assert_eq!(rig.get(ROUTE)["metadata"]["uid"], uid);

    rig.patch(
        SERVICE,
        &patched(asking("gateway", Value::Null), &asking("gateway-namespace", "blog")),
    );
    eventually(|| routes(rig), ["blog/shop-web Gateway https"]);
    let grant = rig.get("referencegrant web-backend -n shop");
    assert_eq!(grant["spec"]["from"][0]["namespace"], "blog");
}

/// These are httproute-controller's objects as it sends them, before any defaults.
pub fn leave_as_httproute_controller(rig: &Rig) {
    let finalizer =
        json!({ "metadata": { "finalizers": ["httproute.controller/httproute-finalizer"] } });
    rig.apply(&[patched(exposed("shop/web", "shop.test"), &finalizer)]);
    let owner = json!({
        "apiVersion": "v1", "kind": "Service", "name": "web", "uid": rig.get(SERVICE)["metadata"]["uid"],
        "controller": true, "blockOwnerDeletion": true,
    });
    let route = json!({ "spec": {
        "parentRefs": [{ "name": "edge", "namespace": "infra", "sectionName": "https" }],
        "hostnames": ["shop.test"],
        "rules": [{ "backendRefs": [{ "name": "web", "namespace": "shop", "port": 80 }] }],
    } });
    let grant = json!({
        "metadata": { "ownerReferences": [owner] },
        "spec": {
            "from": [{ "group": "gateway.networking.k8s.io", "kind": "HTTPRoute", "namespace": "infra" }],
            "to": [{ "group": "", "kind": "Service", "name": "web" }],
        },
    });
    rig.apply(&[
        patched(plain("HTTPRoute", "infra/shop-web"), &route),
        patched(plain("ReferenceGrant", "shop/web-backend"), &grant),
    ]);
}

pub fn what_httproute_controller_left_is_adopted_in_place(rig: &mut Rig) {
    rig.apply(&[edge()]);
    leave_as_httproute_controller(rig);

    let _companion = start(rig);
    eventually(|| rig.reasons(SERVICE).first().cloned(), Some("HTTPRouteReconciled".to_owned()));
    let mut actions = rig.actions();
    actions.retain(|action| !action.starts_with("patch "));
    assert_eq!((actions.len(), rig.get(ROUTE)["metadata"]["generation"].take()), (0, json!(1)));

    rig.patch(SERVICE, &asking("expose", "false"));
    eventually(|| rig.get(SERVICE)["metadata"]["finalizers"].take(), Value::Null);
    assert_eq!((routes(rig), rig.granted()), (vec![], vec![]));
}

pub fn a_refusal_reaches_the_service_and_its_text_stays_text(rig: &mut Rig) {
    let _companion = start(rig);
    let typo = patched(
        exposed("shop/api", "a"),
        &asking("hostname", "a\nHTTPRouteReconciled: \u{1b}[31m"),
    );
    rig.apply(&[edge(), web(), exposed("blog/web", "shop.test"), typo]);
    let last = |service| rig.events(service).pop().unwrap_or_default();
    eventually(
        || {
            last("service web -n blog")
                .starts_with("Warning HTTPRouteFailed: Gateway infra/edge: HostnameTaken")
        },
        true,
    );
    eventually(
        || last("service api -n shop").contains(r#""a\nHTTPRouteReconciled: \u{1b}[31m""#),
        true,
    );
    eventually(|| routes(rig), NONE);
}

pub fn it_is_used_and_turned_off_as_the_guide_says(rig: &mut Rig) {
    rig.deploy_services();
    rig.apply(&[edge(), web(), plain("Service", "shop/web")]);
    travel_as("shop", &mut Reader::new(rig), rig, EXPOSE);
    assert_eq!(rig.get(SERVICE)["metadata"]["finalizers"].as_array().unwrap().len(), 1);

    rig.deploy();
    travel(&mut Reader::new(rig), rig, TURN_OFF);
    rig.kubectl(&format!("delete {SERVICE} --timeout=1m"));
    assert_eq!(routes(rig).len(), 1);
}

pub fn a_route_follows_its_hostname_into_a_listener_set(rig: &mut Rig) {
    let _companion = start(rig);
    rig.apply(&[edge(), web(), exposed("shop/web", "shop.test")]);
    eventually(|| routes(rig), ["infra/shop-web Gateway auto-web-shop-test"]);
    rig.patch(
        EDGE,
        &json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } }),
    );
    rig.patch(
        WEB,
        &patched(annotation("layout", "listener-set"), &annotation("detach-routes", "true")),
    );
    eventually(|| routes(rig), ["infra/shop-web ListenerSet auto-web-shop-test"]);
    assert_eq!(rig.served("edge"), NONE);
}
