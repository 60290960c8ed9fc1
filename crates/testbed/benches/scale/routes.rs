//! The companion's memory when one tenant's routes are as large as the API server allows.

use gateway_cert_support::objects::{patched, plain};
use gateway_cert_testbed::rig::{Companion, until};
use serde_json::{Value, json};

use crate::{
    cluster::{self, await_quiet},
    estate, etcd,
    samples::{heading, peak_memory, row},
};

const ROUTES: usize = 260;

pub fn run() {
    let certificates = [estate::certificate(0, 0)].into_iter();
    let rig = cluster::start("routes", [estate::gateway(0)].into_iter(), certificates);
    heading(&["Routes of 1 MB", "Peak memory after a start, MiB"]);
    for count in [0, ROUTES] {
        // Two would not fit in one of etcd's transactions.
        (0..count).for_each(|n| etcd::fill(&rig, [large_route(n)].into_iter()));
        let companion = Companion::start(&rig, "--lease-duration=15");
        until(|| companion.count(r#"claims{gateway="infra/edge-0",reason="Served"}"#) == 1);
        await_quiet(&rig);
        row(&[count.to_string(), peak_memory(&companion.process)]);
        companion.terminate();
    }
}

/// Each of its 16 rules sets 16 headers of 4,000 characters.
fn large_route(number: usize) -> Value {
    let header = |n| json!({ "name": format!("x-{n}"), "value": "x".repeat(4000) });
    let headers = json!({ "set": (0..16).map(header).collect::<Vec<_>>() });
    let rule = json!({
        "filters": [{ "type": "RequestHeaderModifier", "requestHeaderModifier": headers }],
        "backendRefs": [{ "name": "web", "port": 80 }],
    });
    let spec = json!({
        "parentRefs": [{ "namespace": "infra", "name": "edge-0" }],
        "hostnames": [format!("r{number}.test")],
        "rules": vec![rule; 16],
    });
    let metadata =
        json!({ "uid": format!("route-{number}"), "creationTimestamp": "2026-01-01T00:00:00Z" });
    let route = plain("HTTPRoute", &format!("{}/large-{number}", estate::team(0)));
    patched(route, &json!({ "metadata": metadata, "spec": spec }))
}
