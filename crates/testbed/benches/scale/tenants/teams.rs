//! Teams that are all alike. Each has a Certificate in a ListenerSet, and four routes and Services for each hostname.

use gateway_cert_support::{
    manifests::annotation,
    objects::{items, patched, plain, text},
};
use gateway_cert_testbed::rig::{Companion, Rig, until};
use serde_json::{Value, json};

use crate::{estate, etcd};

const ROUTES_PER_HOSTNAME: usize = 4;
pub const FLAGS: &str = "--lease-duration=60";

#[derive(Clone, Copy)]
pub struct Size {
    pub teams: usize,
    /// Of each team.
    pub hostnames: usize,
}

impl Size {
    pub fn routes(self) -> usize {
        self.teams * self.hostnames * ROUTES_PER_HOSTNAME
    }
}

pub fn name(team: usize) -> String {
    format!("team-{team:04}")
}

pub fn gateway() -> Value {
    let sets = json!({ "allowedListeners": { "namespaces": { "from": "All" } } });
    let options = [
        ("allowed-namespaces", estate::BY_NAMESPACE),
        ("allowed-issuers", "ClusterIssuer/*"),
        ("layout", "listener-set"),
    ];
    let gateway =
        patched(estate::gateway(0), &json!({ "metadata": { "name": "edge" }, "spec": sets }));
    options.into_iter().fold(gateway, |it, (key, value)| patched(it, &annotation(key, value)))
}

pub fn hostname(team: usize, number: usize) -> String {
    format!("app-{number}.{}.example.com", name(team))
}

/// The route `web-<number>`, as its author writes it.
pub fn route(team: usize, number: usize, weight: usize) -> Value {
    let rule = json!({
        "matches": [{ "path": { "type": "PathPrefix", "value": format!("/v{number}") } }],
        "backendRefs": [{ "name": format!("web-{number}"), "port": 80, "weight": weight }],
    });
    let spec =
        json!({ "hostnames": [hostname(team, number / ROUTES_PER_HOSTNAME)], "rules": [rule] });
    let metadata = json!({ "labels": estate::certificate(0, 0)["metadata"]["labels"] });
    let route = plain("HTTPRoute", &format!("{}/web-{number}", name(team)));
    patched(route, &json!({ "metadata": metadata, "spec": spec }))
}

/// All that a team keeps in Git.
pub fn manifests(team: usize, size: Size) -> Vec<Value> {
    let hostnames: Vec<_> = (0..size.hostnames).map(|n| hostname(team, n)).collect();
    let metadata = json!({
        "name": "web", "namespace": name(team), "resourceVersion": null, "uid": null, "creationTimestamp": null,
        "annotations": { "gateway-cert-operator.io/gateway-name": "edge" }, "generation": null,
    });
    let own = json!({ "metadata": metadata, "spec": { "dnsNames": hostnames }, "status": null });
    let mut all = vec![plain("Namespace", &name(team)), patched(estate::certificate(0, 0), &own)];
    for number in 0..size.hostnames * ROUTES_PER_HOSTNAME {
        let service = plain("Service", &format!("{}/web-{number}", name(team)));
        // Copies of a Service cannot share an address.
        all.push(patched(service, &json!({ "spec": { "clusterIP": "None" } })));
        all.push(route(team, number, 1));
    }
    all
}

/// Has the policy and the companion serve the first team, and stores copies of the result for the others.
pub fn fill(rig: &Rig, size: Size) {
    let (first, companion) = (name(0), Companion::start(rig, FLAGS));
    let certificate = format!("certificate web -n {first}");
    rig.apply(&manifests(0, size));
    rig.set_ready(&certificate, "True");
    let stored = || rig.get(&format!("certificates,listenersets,httproutes,services -n {first}"));
    let is_attached = |object: &Value| {
        object["kind"] != "HTTPRoute" || object["spec"]["parentRefs"][0]["kind"] == "ListenerSet"
    };
    until(|| rig.verdict(&certificate) == "True Served");
    until(|| items(&stored()["items"]).iter().all(is_attached));
    companion.terminate();

    let mut objects = vec![rig.get(&format!("namespace {first}"))];
    objects.extend_from_slice(items(&stored()["items"]));
    let unmanaged = json!({ "metadata": { "managedFields": null } });
    let objects: Vec<_> = objects.into_iter().map(|it| patched(it, &unmanaged)).collect();
    let original = json!(objects).to_string();
    let copy = |team| -> Vec<Value> {
        let uids = objects.iter().map(|it| text(&it["metadata"]["uid"]));
        let renamed = uids.fold(original.replace(&first, &name(team)), |json, uid| {
            json.replace(uid, &format!("{team:08}-{}", uid.split_once('-').unwrap().1))
        });
        serde_json::from_str(&renamed).unwrap()
    };
    etcd::fill(rig, (1..size.teams).flat_map(copy));
}
