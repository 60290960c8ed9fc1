//! A route that names only the Gateway follows its hostname, to a listener or into a ListenerSet.

use std::collections::BTreeMap;

use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, claim, edge, left, web},
    objects::{items, patched, plain, text},
};
use gateway_cert_testbed::rig::{
    Backend, Companion, EnvoyGateway, Handshake, Rig, Traefik, eventually, list, until,
};
use serde_json::{Value, json};

use crate::self_service::{ROUTE, with_issuers, with_sets};

const TEAMS: usize = 200;

/// `namespace/web` for `hostname`, on the whole Gateway or on one `section` of it.
pub fn route(namespace: &str, hostname: &str, section: Option<&str>) -> Value {
    let mut parent = json!({ "namespace": "infra", "name": "edge" });
    section.inspect(|name| parent["sectionName"] = json!(name));
    let spec = json!({ "hostnames": [hostname], "parentRefs": [parent] });
    patched(plain("HTTPRoute", &format!("{namespace}/web")), &json!({ "spec": spec }))
}

/// Each as the name of its listener, or else of its Gateway or ListenerSet.
pub fn parents(rig: &Rig, route: &str) -> Vec<String> {
    let name = |parent: &Value| text(parent.get("sectionName").unwrap_or(&parent["name"])).into();
    items(&rig.get(route)["spec"]["parentRefs"]).iter().map(name).collect()
}

/// Gives `gateway` the listener `https` for `*.apps.test`, and the handshake that it makes.
fn add_wildcard(rig: &Rig, gateway: &mut Value, port: u16) -> Handshake {
    let (secret, handshake) = rig.secret("infra/wildcard", &["*.apps.test"]);
    rig.apply(&[secret]);
    let open = json!({ "port": port, "allowedRoutes": { "namespaces": { "from": "All" } } });
    let https = patched(left("https", "*.apps.test", &json!({ "name": "wildcard" })), &open);
    gateway["spec"]["listeners"].as_array_mut().unwrap().push(https);
    handshake
}

/// A SecurityPolicy that answers 403 for the route `web` of `namespace`.
fn deny_route(namespace: &str) -> Value {
    let target =
        json!({ "group": "gateway.networking.k8s.io", "kind": "HTTPRoute", "name": "web" });
    let spec = json!({ "targetRefs": [target], "authorization": { "defaultAction": "Deny" } });
    patched(plain("SecurityPolicy", &format!("{namespace}/deny")), &json!({ "spec": spec }))
}

fn webhook_calls(rig: &Rig) -> String {
    let metrics = rig.kubectl("get --raw /metrics");
    metrics
        .lines()
        .filter(|it| it.starts_with("apiserver_admission_webhook_request_total"))
        .collect()
}

pub fn no_write_from_git_takes_a_route_off_its_listener_set(rig: &mut Rig) {
    let (_companion, written) = (Companion::start(rig, ""), route("shop", "shop.test", None));
    rig.apply(&[patched(with_sets(edge()), &annotation("layout", "listener-set"))]);
    rig.send("apply --server-side", &written);
    rig.apply(&[web()]);
    rig.set_ready(WEB, "True");
    eventually(|| parents(rig, ROUTE), ["auto-web-edge"]);
    let generation = || rig.get(ROUTE)["metadata"]["generation"].take();
    let attached = generation();
    for verb in ["apply --server-side", "apply", "replace"] {
        rig.send(verb, &written);
        assert_eq!(generation(), attached, "{verb}");
    }

    let calls = webhook_calls(rig);
    rig.kubectl(&format!("label {ROUTE} version=2"));
    rig.kubectl(&format!("annotate {ROUTE} example.com/note=edited"));
    let on_mesh =
        json!({ "spec": { "parentRefs": [{ "group": "", "kind": "Service", "name": "web" }] } });
    rig.apply(&[patched(plain("HTTPRoute", "shop/mesh"), &on_mesh)]);
    assert_eq!(webhook_calls(rig), calls);

    rig.remove_webhook();
    rig.try_kubectl("replace -f -", &written).assert_rejected("the policy has not seen it");
    rig.roll_out();
    rig.kubectl(&format!("delete {WEB}"));
    eventually(|| parents(rig, ROUTE), ["edge"]);
}

pub fn a_route_on_https_gets_its_own_certificate_with_no_failed_request(rig: &mut Rig) {
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    let mut gateway =
        patched(traefik.edge(), &annotation("allowed-namespaces", "*={namespace}.apps.test"));
    let (wildcard, _backend) =
        (add_wildcard(rig, &mut gateway, traefik.https), Backend::of(rig, "shop"));
    rig.apply(&[
        gateway,
        plain("Service", "shop/web"),
        route("shop", "shop.apps.test", Some("https")),
    ]);
    eventually(|| traefik.request(rig, "shop.apps.test"), wildcard.then("shop"));

    let probe = traefik.probe(rig, "shop.apps.test");
    rig.apply(&[claim("shop/web", &["shop.apps.test"])]);
    let own = rig.issue_for("shop", &["shop.apps.test"]);
    eventually(|| parents(rig, ROUTE), ["auto-web-shop-apps-test"]);
    eventually(|| traefik.request(rig, "shop.apps.test"), own.then("shop"));
    assert_eq!(probe.finish(), [wildcard.then("shop"), own.then("shop")]);
}

/// Each team gets a namespace, a backend and one route that names an issuer. Gives the backends.
fn add_teams(rig: &Rig, teams: &[String]) -> Vec<Backend> {
    rig.send(
        "create",
        &list(&teams.iter().map(|team| plain("Namespace", team)).collect::<Vec<_>>()),
    );
    let issuer =
        json!({ "metadata": { "annotations": { "cert-manager.io/cluster-issuer": "ca" } } });
    let objects = teams.iter().flat_map(|team| {
        let route = patched(route(team, &format!("{team}.teams.test"), None), &issuer);
        [plain("Service", &format!("{team}/web")), route]
    });
    rig.send("create", &list(&objects.collect::<Vec<_>>()));
    teams.iter().map(|team| Backend::of(rig, team)).collect()
}

/// Issues the Certificates that the routes of `teams` get, and waits until each answers with its own name.
fn await_answers(rig: &Rig, teams: &[String]) -> BTreeMap<String, Handshake> {
    let last = teams.last().unwrap();
    until(|| rig.find(&format!("certificate {last}.teams.test -n {last}")).is_some());
    rig.await_quiet();
    let issued = rig.issue_all();
    for team in teams {
        let hostname = format!("{team}.teams.test");
        eventually(|| EnvoyGateway::request(rig, &hostname), issued[&hostname].then(team));
    }
    issued
}

pub fn on_envoy_two_hundred_teams_get_https_from_one_route_each(rig: &mut Rig) {
    let rig = &mut rig.another("envoy-teams");
    rig.deploy_certificates();
    let (mut envoy_gateway, _companion) = (EnvoyGateway::start(rig), Companion::start(rig, ""));
    let consent = annotation("allowed-namespaces", "team-*={namespace}.teams.test");
    rig.apply(&[patched(with_issuers(EnvoyGateway::edge()), &consent)]);
    envoy_gateway.start_envoy(rig);

    let teams: Vec<_> = (0..TEAMS).map(|n| format!("team-{n}")).collect();
    // The Gateway is full after 55, so some of the first 60 are in ListenerSets.
    let (first, rest) = teams.split_at(60);
    let (_first, issued) = (add_teams(rig, first), await_answers(rig, first));
    let probes: Vec<_> =
        issued.keys().step_by(12).map(|it| (it, EnvoyGateway::probe(rig, it))).collect();
    let _rest = add_teams(rig, rest);
    await_answers(rig, rest);
    for (hostname, probe) in probes {
        assert_eq!(probe.finish(), [issued[hostname].then(hostname.split('.').next().unwrap())]);
    }
    assert_eq!((rig.served("edge").len(), rig.all("listenersets").len()), (55, TEAMS - 55));

    let in_set = &rig.all("listenersets")[0]["metadata"]["namespace"];
    rig.apply(&[deny_route(text(in_set))]);
    eventually(
        || EnvoyGateway::request(rig, &format!("{}.teams.test", text(in_set))).answer,
        "403",
    );
}

pub fn on_envoy_a_route_on_https_gets_its_own_certificate_and_keeps_its_policy(rig: &mut Rig) {
    let rig = &rig.another("envoy-https");
    let (mut envoy_gateway, _companion) = (EnvoyGateway::start(rig), Companion::start(rig, ""));
    let mut gateway =
        patched(EnvoyGateway::edge(), &annotation("allowed-namespaces", "*={namespace}.apps.test"));
    let wildcard = add_wildcard(rig, &mut gateway, EnvoyGateway::HTTPS);
    rig.apply(&[gateway, deny_route("blog")]);
    envoy_gateway.start_envoy(rig);

    for (team, answer, layout) in
        [("shop", "shop", "per-hostname"), ("blog", "403", "listener-set")]
    {
        let (hostname, _backend) = (&format!("{team}.apps.test"), Backend::of(rig, team));
        rig.patch(EDGE, &annotation("layout", layout));
        rig.apply(&[
            plain("Service", &format!("{team}/web")),
            route(team, hostname, Some("https")),
        ]);
        eventually(|| EnvoyGateway::request(rig, hostname), wildcard.then(answer));

        let probe = EnvoyGateway::probe(rig, hostname);
        rig.apply(&[claim(&format!("{team}/web"), &[hostname])]);
        let own = rig.issue_for(team, &[hostname]);
        eventually(|| EnvoyGateway::request(rig, hostname), own.then(answer));
        rig.await_quiet();
        let mut replies = probe.finish_timed();
        // Envoy Gateway takes the hostname from the wildcard's routes in the update that adds the
        // listener, and Envoy applies that before the new filter chain is ready.
        if let [_, (from, gap), (to, _)] = &replies[..]
            && *gap == wildcard.then("404")
        {
            println!("404 for {:?} on the way to the layout {layout}", *to - *from);
            replies.remove(1);
        }
        let replies: Vec<_> = replies.into_iter().map(|(_, reply)| reply).collect();
        assert_eq!(replies, [wildcard.then(answer), own.then(answer)]);
        let explained =
            rig.plugin(&format!("explain {hostname} --kubeconfig admin.kubeconfig"), "");
        assert!(explained.ok, "{explained:?}");
        assert!(!parents(rig, &format!("httproute web -n {team}")).contains(&"https".into()));
    }
}
