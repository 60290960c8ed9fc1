//! The chart of format 2 is upgraded and removed on each host, and none of our guards is in the way.
//! Both charts run today's module and companion.

use gateway_cert_support::{
    manifests::{EDGE, WEB, annotation, web},
    objects::{grant, patched},
};
use gateway_cert_testbed::rig::{Client, Probe, Reader, Rig, Traefik};
use serde_json::{Value, json};

use crate::{
    defaults::login_route,
    guides::{CHART_REMOVAL, travel},
    kubewarden::published_with_kubewarden,
    standalone::{inject_ca, published},
    traffic::routed,
};

const FORMAT_2: &str = "5fa8de5";
const UPGRADE: &str = "helm upgrade gateway-cert-policy deploy/chart -n gateway-cert-system --reset-then-reuse-values";

fn install_format_2(rig: &mut Rig, reader: &mut Reader, host: &str) {
    // Its image has another tag, so that the upgrade replaces the Pod as it would for real.
    let script = format!(
        r#"mkdir -p old && git -C "$CHECKOUT" archive {FORMAT_2} deploy/chart | tar -x -C old
        helm install gateway-cert-policy old/deploy/chart -n gateway-cert-system --create-namespace \
          --set registry="$REGISTRY",controller.image="$REGISTRY/gateway-cert:old" \
          --set policy.host={host},settings.allowedNamespaces=shop"#
    );
    reader.run(rig, &script);
}

/// `trust` does what the host needs after each release.
fn upgrade_and_remove(rig: &mut Rig, reader: &mut Reader, host: &str, trust: fn(&Rig)) {
    install_format_2(rig, reader, host);
    let traefik = Traefik::start(rig);
    let open = patched(traefik.edge(), &annotation("allowed-routes", "All"));
    let gateway = patched(open, &annotation("allowed-namespaces", Value::Null));
    trust(rig);
    reader.until(rig, |rig| rig.try_kubectl("apply -f -", web()).ok);
    let served = rig.issue("shop").then("shop");
    rig.apply(&[grant("shop/by-hand", &json!({}))]);
    reader.until(rig, |rig| {
        rig.try_kubectl("apply -f -", &gateway).ok
            && rig.try_kubectl("replace -f -", &gateway).ok
            && rig.served("edge") == ["shop.test"]
    });
    let _backend = routed(rig, "shop");
    reader.until(rig, |rig| traefik.request(rig, "shop.test") == served);
    let probe = Probe::on_one_connection(Client::new(&rig.authority, traefik.https, "shop.test"));

    reader.run(rig, &format!("{UPGRADE} --set controller.image="));
    trust(rig);
    reader.until(rig, |rig| {
        let thief = rig.try_kubectl("create --dry-run=server -f -", login_route());
        !thief.ok && thief.stderr.contains("HostnameTaken") && rig.verdict(WEB) == "True Served"
    });
    reader.until(rig, |rig| rig.try_kubectl("replace -f -", &gateway).ok);

    assert!(!reader.try_run(rig, &format!("{UPGRADE} --set settings.allowedNamespaces=blog")).ok);
    reader.until_log(rig, "gateway-cert-check-settings", "RoutesWouldDetach");

    travel(reader, rig, CHART_REMOVAL);
    assert_eq!(rig.kubectl("get validatingadmissionpolicies -o name"), "");
    assert_eq!(probe.finish(), [served]);
    reader.until(rig, |rig| rig.try_kubectl("replace -f -", &gateway).ok);
    rig.kubectl(&format!("delete {EDGE}"));
    rig.kubectl("delete -n shop httproutes,certificates,referencegrants --all");
}

pub fn a_standalone_release_of_format_2_is_upgraded_and_removed(rig: &mut Rig) {
    let rig = &mut rig.empty("upgrade");
    let mut reader = published(rig);
    reader.stand_in_for_cert_manager(rig);
    upgrade_and_remove(rig, &mut reader, "standalone", inject_ca);
}

pub fn so_are_a_shared_and_a_dedicated_one(rig: &mut Rig) {
    let rig = &mut rig.empty("upgrade-kubewarden");
    let mut reader = published_with_kubewarden(rig);
    for host in ["shared", "dedicated"] {
        upgrade_and_remove(rig, &mut reader, host, |_| ());
    }
}
