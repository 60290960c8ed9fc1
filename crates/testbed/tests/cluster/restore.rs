//! A backup gives the same holders in every order.

use std::collections::BTreeSet;

use gateway_cert_support::{
    manifests::{annotation, claim, edge},
    objects::{ours, patched},
};
use gateway_cert_testbed::{
    manifest::{id, listeners, secrets, text},
    rig::{Companion, Rig, eventually, list, until},
};
use serde_json::{Value, json};

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
const LAYOUTS: [&str; 3] = ["per-hostname", "shared", "listener-set"];
/// The namespaces of the Gateways, the holders and the rivals. Each is restored whole.
const NAMESPACES: [&str; 3] = ["infra", "shop", "blog"];
const KINDS: &str = "gateways,certificates,listenersets,referencegrants";

/// One Gateway for each layout and order, so that all are restored at once.
fn gateways() -> impl Iterator<Item = (String, &'static str, [usize; 3])> {
    LAYOUTS.into_iter().flat_map(|layout| {
        (0..).zip(ORDERS).map(move |(n, order)| (format!("{layout}-{n}"), layout, order))
    })
}

fn claims(namespace: &str) -> Vec<Value> {
    let claim = |(name, ..): (String, _, _)| {
        let certificate = claim(&format!("{namespace}/{name}"), &["shop.test"]);
        patched(certificate, &annotation("gateway-name", format!("infra/{name}")))
    };
    gateways().map(claim).collect()
}

/// Each Secret that a Gateway or a ListenerSet serves, as `namespace/name`.
fn served(rig: &Rig) -> BTreeSet<String> {
    let of = |object: &Value| -> Vec<_> {
        let home = text(object, "/metadata/namespace");
        let qualified = |it: String| if it.contains('/') { it } else { format!("{home}/{it}") };
        listeners(object).iter().flat_map(secrets).map(qualified).collect()
    };
    rig.all("gateways,listenersets").iter().flat_map(of).collect()
}

/// The name of the Gateway that an object of the backup is, or belongs to.
fn gateway_of(object: &Value) -> &str {
    let named = object["metadata"]["annotations"][ours("for-gateway")].as_str();
    named.map_or(text(object, "/metadata/name"), |it| it.trim_start_matches("infra/"))
}

pub fn the_holders_are_the_same_whichever_namespace_is_restored_first(rig: &mut Rig) {
    let gateway = |(name, layout, _): (String, &str, _)| {
        let spec = json!({ "allowedListeners": { "namespaces": { "from": "All" } } });
        let own = json!({ "metadata": { "name": name }, "spec": spec });
        patched(patched(edge(), &annotation("layout", layout)), &own)
    };
    let holders: BTreeSet<_> = gateways().map(|(name, ..)| format!("shop/{name}-tls")).collect();
    rig.send("create", &list(&[claims("shop"), gateways().map(gateway).collect()].concat()));
    let companion = Companion::start(rig, "");
    eventually(|| served(rig), holders.clone());
    rig.send("create", &list(&claims("blog")));
    rig.configure(&json!({ "gracePeriodSeconds": 600 }));
    until(|| !rig.kubectl(&format!("get {KINDS} -A -o json")).contains("\"ownerReferences\""));
    companion.terminate();

    let generated =
        json!({ "metadata": { "uid": null, "resourceVersion": null, "managedFields": null } });
    let backup: Vec<_> = rig.all(KINDS).into_iter().map(|it| patched(it, &generated)).collect();
    rig.kubectl(&format!("delete {KINDS} -A --all --wait=false"));
    rig.await_policy_cache();
    let companion = Companion::start(rig, "");
    for step in 0..NAMESPACES.len() {
        let is_due = |object: &&Value| {
            let (.., order) = gateways().find(|(name, ..)| name == gateway_of(object)).unwrap();
            id(object).starts_with(NAMESPACES[order[step]])
        };
        // The companion may have written a holder's grant again by then.
        rig.send("apply", &list(&backup.iter().filter(is_due).cloned().collect::<Vec<_>>()));
        rig.await_quiet();
        assert!(served(rig).is_subset(&holders), "{:?}", served(rig));
    }

    // Ends every grace period that is left.
    rig.configure(&json!({ "gracePeriodSeconds": 1 }));
    let taken =
        || companion.metrics("claims").into_iter().filter(|it| it.contains("HostnameTaken"));
    eventually(|| taken().count(), holders.len());
    rig.await_quiet();
    assert_eq!(served(rig), holders);
}
