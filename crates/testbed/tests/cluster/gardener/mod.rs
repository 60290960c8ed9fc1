//! The Gardener extension, between the API servers of a seed and a shoot.

mod seed;

use gateway_cert_support::{
    manifests::{EDGE, annotation, claim},
    objects::patched,
};
use gateway_cert_testbed::{
    manifest::text,
    rig::{Reader, Rig, condition, eventually},
};
use serde_json::{Value, json};

use crate::standalone::serve_shop;
use seed::{CERTIFICATE, EXTENSION, MANAGED, Seed};

const WEBHOOK: &str = "mutatingwebhookconfiguration gateway-cert-policy";
const SERVER: &str = "deployment gateway-cert-server -n kube-system";

fn asking() -> Value {
    json!({ "spec": { "extensions": [{ "type": "envoy-gateway" }, { "type": "gateway-cert" }] } })
}

fn being_deleted() -> Value {
    patched(asking(), &json!({ "metadata": { "deletionTimestamp": "2026-01-01T00:00:00Z" } }))
}

fn hibernating(shoot: Value) -> Value {
    patched(shoot, &json!({ "spec": { "hibernation": { "enabled": true } } }))
}

#[track_caller]
fn assert_error(status: &Value, words: &str) {
    assert!(text(status, "/lastError/description").contains(words), "{status}");
}

pub fn one_entry_serves_a_hostname_through_a_migration_and_a_refused_removal(rig: &mut Rig) {
    let shoot = &mut rig.empty("shoot");
    shoot.kubectl("create priorityclass gardener-shoot-system-600");
    let mut node = Reader::new(shoot);
    node.stand_in_for_cert_manager(shoot);
    let mut seed = Seed::start(rig.empty("seed"), shoot);
    let _resource_manager = seed.start_resource_manager(shoot);
    let config = json!({ "allowedNamespaces": ["shop"] });
    seed.set_shoot(&asking());
    seed.request("reconcile", &config);
    seed.await_status("Create", "Succeeded");

    let (traefik, (served, _backend)) = serve_shop(shoot, &mut node);
    node.until(shoot, |_| {
        condition(&seed.rig.get(MANAGED), "ResourcesHealthy")["status"] == "True"
    });
    // From here on, only the settings give consent.
    shoot.send("replace", &patched(traefik.edge(), &annotation("allowed-namespaces", Value::Null)));
    let (probe, before) = (traefik.probe(shoot, "shop.test"), shoot.get(SERVER)["spec"].take());

    seed.request("reconcile", &json!({ "allowedNamespaces": ["blog"] }));
    assert_error(&seed.await_status("Reconcile", "Error"), "RoutesWouldDetach");
    seed.migrate_and_restore(&config);
    seed.await_status("Restore", "Succeeded");
    assert_eq!(shoot.get(SERVER)["spec"], before);
    shoot
        .try_kubectl("create -f -", claim("blog/web", &["shop.test"]))
        .assert_rejected("HostnameTaken");

    seed.set_shoot(&json!({}));
    seed.delete_extension();
    assert_error(
        &seed.await_status("Delete", "Error"),
        "managed listeners exist on 1 of the shoot's Gateways (infra/edge)",
    );
    seed.set_shoot(&asking());
    seed.request("reconcile", &config);
    seed.await_gone(EXTENSION);
    seed.request("reconcile", &config);
    seed.await_status("Create", "Succeeded");
    assert_eq!((shoot.get(SERVER)["spec"].take(), probe.finish()), (before, vec![served]));

    seed.set_shoot(&patched(asking(), &annotation("detach-routes", "shop")));
    seed.request("reconcile", &json!({ "allowedNamespaces": ["blog"] }));
    seed.await_status("Reconcile", "Succeeded");
    node.until(shoot, |shoot| shoot.served("edge").is_empty());
    seed.set_shoot(&json!({}));
    seed.delete_extension();
    seed.await_gone(EXTENSION);
    assert_eq!(
        [shoot.find(WEBHOOK), shoot.find(SERVER), seed.rig.find(CERTIFICATE)],
        [None, None, None]
    );

    // With a shoot that is being deleted, the webhooks go before gardenlet has asked.
    seed.set_shoot(&asking());
    seed.request("reconcile", &json!({}));
    seed.await_status("Create", "Succeeded");
    node.until(shoot, |shoot| {
        shoot.try_kubectl("replace -f -", traefik.edge()).ok
            && shoot.served("edge") == ["shop.test"]
    });
    seed.set_shoot(&being_deleted());
    eventually(|| shoot.find(WEBHOOK), None);
    shoot.kubectl(&format!("delete {EDGE}"));
    seed.delete_extension();
    seed.await_gone(EXTENSION);
}

pub fn with_no_resource_manager_it_reports_each_state_and_lets_a_shoot_be_deleted(rig: &mut Rig) {
    let mut seed = Seed::start(rig.empty("lone-seed"), rig);
    let heartbeat = || seed.rig.find("lease gardener-extension-heartbeat -n extension");
    eventually(|| heartbeat().is_some_and(|it| it["spec"]["renewTime"].is_string()), true);
    seed.set_shoot(&asking());
    seed.request("reconcile", &json!({ "port": 0 }));
    let status = seed.await_status("Create", "Error");
    assert_error(&status, "InvalidSettings: port");
    assert_eq!(
        (&status["lastError"]["codes"], seed.rig.find(MANAGED)),
        (&json!(["ERR_CONFIGURATION_PROBLEM"]), None)
    );

    seed.request("reconcile", &json!({}));
    assert_eq!(seed.await_status("Create", "Processing")["lastError"], Value::Null);
    eventually(|| seed.rig.find(MANAGED).is_some(), true);
    let applied = seed.rig.get(MANAGED)["spec"].take();
    seed.set_shoot(&hibernating(asking()));
    seed.await_status("Create", "Succeeded");
    seed.request("reconcile", &json!({ "port": 8443 }));
    seed.await_status("Reconcile", "Succeeded");
    assert_eq!(seed.rig.get(MANAGED)["spec"], applied);

    // The same objects, so the same certificate too.
    seed.migrate_and_restore(&json!({}));
    seed.await_status("Restore", "Succeeded");
    assert_eq!(seed.rig.get(MANAGED)["spec"], applied);

    seed.set_shoot(&hibernating(json!({})));
    seed.delete_extension();
    assert_error(&seed.await_status("Delete", "Error"), "Wake it up");
    seed.rig.patch(MANAGED, &json!({ "metadata": { "finalizers": ["resources.gardener.cloud/gardener-resource-manager"] } }));
    seed.set_shoot(&being_deleted());
    seed.await_gone(EXTENSION);
    assert_eq!([seed.rig.find(MANAGED), seed.rig.find(CERTIFICATE)], [None, None]);
}
