//! The module on a policy server of our own, in a cluster with no Kubewarden.

use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, claim},
    objects::patched,
};
use gateway_cert_testbed::rig::{
    Backend, CertManager, Mutator, Reader, Reply, Rig, Traefik, condition,
};
use serde_json::{Value, json};

use crate::guides::{CHART_REMOVAL, INSTALL, Journey, OVERLAY, PUBLISH, STANDALONE, travel};
use crate::traffic::routed;

const UPGRADE: &str =
    "helm upgrade gateway-cert-policy deploy/chart -n gateway-cert-system --reuse-values";
const SERVER: &str = "deployment gateway-cert-server -n gateway-cert-system";
const WEBHOOKS: [&str; 4] = [
    "mutatingwebhookconfiguration gateway-cert-policy",
    "mutatingwebhookconfiguration gateway-cert-policy-attach",
    "validatingwebhookconfiguration gateway-cert-policy-checks",
    "validatingwebhookconfiguration gateway-cert-policy-routes",
];

pub fn published(rig: &mut Rig) -> Reader {
    assert_eq!(rig.kubectl("api-resources --api-group=policies.kubewarden.io -o name"), "");
    let mut reader = Reader::new(rig);
    reader.start_registry(rig);
    travel(&mut reader, rig, PUBLISH);
    reader
}

/// Does what cert-manager's injector would for the Secret that the reader's issuer has written.
pub fn inject_ca(rig: &Rig) {
    let bundle = rig.authority.bundle();
    let patch =
        json!([{ "op": "add", "path": "/webhooks/0/clientConfig/caBundle", "value": bundle }]);
    for webhook in WEBHOOKS.into_iter().filter(|it| rig.find(it).is_some()) {
        rig.kubectl(&format!("patch {webhook} --type=json -p {patch}"));
    }
}

fn is_written(rig: &Rig, manifest: &Value) -> bool {
    rig.try_kubectl("apply -f -", manifest).ok
}

fn install_without_cert_manager(rig: &mut Rig, journey: Journey) -> Reader {
    let mut reader = published(rig);
    reader.stand_in_for_cert_manager(rig);
    travel(&mut reader, rig, journey);
    inject_ca(rig);
    reader
}

/// What shop's clients get, and the backend that answers them.
pub type Served = (Reply, Backend);

/// Brings a tenant's Certificate to an answered request, which needs the server, the companion and their RBAC.
pub fn serve_shop(rig: &mut Rig, reader: &mut Reader) -> (Traefik, Served) {
    let traefik = Traefik::start(rig);
    reader.until(rig, |rig| is_written(rig, &traefik.edge()));
    let from_ca = json!({ "spec": { "issuerRef": { "kind": "ClusterIssuer", "name": "ca" } } });
    rig.apply(&[patched(claim("shop/web", &["shop.test"]), &from_ca)]);
    reader.until(rig, |rig| rig.verdict(WEB) == "True Served");
    let (issued, backend) = (rig.handshake_of(WEB).then("shop"), routed(rig, "shop"));
    reader.until(rig, |rig| traefik.request(rig, "shop.test") == issued);

    // The command finds the settings by itself, and the checks answer.
    let ran = reader.try_run(rig, "gateway-cert plan");
    assert!(ran.ok && ran.stderr.is_empty() && ran.stdout.contains("no change"), "{ran:?}");
    let explained = reader.try_run(rig, "gateway-cert explain shop.test");
    assert!(explained.stderr.is_empty() && explained.stdout.contains("auto-web"), "{explained:?}");
    let rival = rig.try_kubectl("create --dry-run=server -f -", claim("blog/web", &["shop.test"]));
    assert!(rival.stderr.contains("HostnameTaken"), "{rival:?}");
    (traefik, (issued, backend))
}

fn uninstall(rig: &mut Rig, reader: &mut Reader, traefik: Traefik, (issued, _): &Served) {
    travel(reader, rig, CHART_REMOVAL);
    assert_eq!(WEBHOOKS.map(|it| rig.find(it)), [None, None, None, None]);
    rig.patch(EDGE, &json!({ "metadata": { "labels": { "still": "writable" } } }));
    let restarted = traefik.restart(rig);
    reader.until(rig, |rig| restarted.request(rig, "shop.test") == *issued);
}

fn a_later_webhook_drops_no_listener(rig: &mut Rig, reader: &mut Reader) {
    let label = json!({ "op": "add", "path": "/metadata/labels", "value": { "mutated": "yes" } });
    let _later =
        Mutator::start(rig, &json!([label, { "op": "remove", "path": "/spec/listeners/1" }]));
    reader.until(rig, |rig| {
        rig.patch(EDGE, &json!({}));
        rig.get(EDGE)["metadata"]["labels"]["mutated"] == "yes"
    });
    rig.kubectl("delete mutatingwebhookconfiguration later");
}

pub fn the_chart_takes_a_certificate_to_a_handshake_with_no_kubewarden(rig: &mut Rig) {
    let rig = &mut rig.empty("standalone");
    let mut reader = install_without_cert_manager(rig, INSTALL);
    let (traefik, issued) = serve_shop(rig, &mut reader);
    a_later_webhook_drops_no_listener(rig, &mut reader);
    assert_eq!(traefik.request(rig, "shop.test"), issued.0);

    // A new setting reaches the server, the companion and the command.
    reader.run(rig, &format!("{UPGRADE} --set settings.layout=shared,settings.allowedRoutes=All"));
    reader.until(rig, |rig| rig.served("edge") == [""]);
    assert!(reader.run(rig, "gateway-cert plan").contains("no change"));
    let back = reader.try_run(rig, &format!("{UPGRADE} --set mode=monitor"));
    assert!(back.stderr.contains("cannot go from protect back to monitor"), "{back:?}");
    uninstall(rig, &mut reader, traefik, &issued);
}

pub fn so_it_does_with_the_real_servers_and_a_bad_setting_stops_none(rig: &mut Rig) {
    let rig = &mut rig.empty("standalone-real");
    let mut reader = published(rig);
    let _cert_manager = (CertManager::start(rig, "", None), CertManager::start_injector(rig));
    travel(&mut reader, rig, STANDALONE);
    let (traefik, issued) = serve_shop(rig, &mut reader);
    assert_eq!(rig.get(SERVER)["status"]["readyReplicas"], 2);

    let (bad, before) =
        (format!("{UPGRADE} --set settings.allowedNamespaces=shop=a_b"), rig.get(SERVER));
    assert!(!reader.try_run(rig, &bad).ok);
    assert_eq!(rig.get(SERVER)["spec"], before["spec"]);

    // Past the hook, the new Pod fails. The old ones stay, and start again with their own settings.
    reader.run(rig, &format!("{bad} --no-hooks"));
    let pods = |rig: &Rig| rig.all("pods -l app.kubernetes.io/component=server");
    reader.until(rig, |rig| pods(rig).len() == 3);
    rig.kubectl("delete pods -n gateway-cert-system -l app.kubernetes.io/component=server");
    let is_ready = |pod: &&Value| condition(pod, "Ready")["status"] == "True";
    reader.until(rig, |rig| pods(rig).iter().filter(is_ready).count() == 2);
    reader.until_log(rig, "gateway-cert-server", "InvalidSettings: allowedNamespaces");
    reader.until(rig, |rig| {
        is_written(rig, &patched(traefik.edge(), &annotation("protect-routes", "true")))
    });
    assert_eq!(rig.served("edge"), ["shop.test"]);
    assert!(
        reader
            .try_run(rig, "gateway-cert plan")
            .stderr
            .contains("ConfigMap gateway-cert-policy: InvalidSettings")
    );
    rig.assert_nothing_was_dropped();
    uninstall(rig, &mut reader, traefik, &issued);
}

pub fn the_overlay_does_too(rig: &mut Rig) {
    let rig = &mut rig.empty("overlay");
    let mut reader = install_without_cert_manager(rig, OVERLAY);
    serve_shop(rig, &mut reader);
    reader.run(rig, "kubectl delete -k overlays/standalone");
    assert_eq!(rig.served("edge"), ["shop.test"]);
}
