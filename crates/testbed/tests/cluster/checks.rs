//! The checks, those of the profiles too, as kubectl shows them.

use gateway_cert_support::{
    manifests::{annotation, claim, edge, web},
    objects::{gateway, patched, plain},
};
use gateway_cert_testbed::rig::{POLICY, Rig, eventually, source};
use serde_json::{Value, json};

fn class(controller: &str) -> Value {
    patched(plain("GatewayClass", "main"), &json!({ "spec": { "controllerName": controller } }))
}

/// The reasons with which a dry run is warned or, after `denied`, rejected.
fn reported(rig: &Rig, verb: &str, manifest: &Value) -> Vec<String> {
    let stderr = rig.try_kubectl(&format!("{verb} --dry-run=server -f -"), manifest).stderr;
    let reason = |text: &str| text.split_once(':').map_or(text, |(reason, _)| reason).to_owned();
    let line = |line: &str| match (
        line.strip_prefix("Warning: "),
        line.split_once("denied the request: "),
    ) {
        (Some(warning), _) => reason(warning),
        (_, Some((_, message))) => format!("denied {}", reason(message)),
        _ => line.to_owned(),
    };
    stderr.lines().map(line).collect()
}

pub fn authors_are_warned_at_their_own_write(rig: &mut Rig) {
    let route = plain("HTTPRoute", "shop/web");
    eventually(|| reported(rig, "create", &web()), ["GatewayNotFound"]);
    eventually(|| reported(rig, "create", &route), ["GatewayNotFound", "BackendNotFound"]);

    let open = patched(edge(), &annotation("allowed-namespaces", "shop=shop.test"));
    rig.apply(&[open, plain("Service", "shop/web")]);
    eventually(|| reported(rig, "create", &web()).len(), 0);
    assert_eq!(reported(rig, "create", &claim("shop/web", &["bank.test"])), ["HostnameNotAllowed"]);
    eventually(|| reported(rig, "create", &route), ["NoMatchingListener"]);
}

pub fn deny_guards_a_class_and_an_outage_blocks_only_what_could_take_a_hostname(rig: &mut Rig) {
    rig.configure(&json!({ "checks": "deny" }));
    let class = class("example.com/controller");
    rig.apply(&[class.clone(), gateway(&json!({}))]);
    eventually(|| reported(rig, "delete", &class), ["denied GatewaysExist"]);
    assert_eq!(reported(rig, "create", &web()), ["denied NamespaceNotAllowed"]);

    rig.stop_webhook();
    for (verb, manifest) in [
        ("delete", class),
        ("create", claim("infra/app", &["app.test"])),
        ("create", plain("HTTPRoute", "infra/app")),
    ] {
        assert_eq!(reported(rig, verb, &manifest).len(), 0, "{manifest}");
    }
    for manifest in [web(), plain("HTTPRoute", "shop/web")] {
        assert!(reported(rig, "create", &manifest).concat().contains("failed calling webhook"));
    }
}

/// The host words a missing group otherwise than a missing kind.
pub fn a_profiles_crd_that_is_absent_has_no_objects(rig: &mut Rig) {
    let pool = json!({ "group": "k8s.f5net.com", "kind": "F5BnkGateway", "name": "pool" });
    let written = gateway(&json!({
        "metadata": { "annotations": { "cfgate.io/tunnel-ref": "tunnel" } },
        "spec": { "infrastructure": { "parametersRef": pool } },
    }));
    for (controller, reason) in [
        ("f5.com/default-f5-cne-controller", "ParametersNotFound"),
        ("cfgate.io/cloudflare-tunnel-controller", "TunnelNotFound"),
    ] {
        rig.send("create", &class(controller));
        eventually(|| reported(rig, "create", &written), [reason]);
        rig.kubectl("delete gatewayclass main");
    }
}

pub fn cfgates_objects_are_found_through_its_own_crds(rig: &mut Rig) {
    let rig = &rig.another("cfgate");
    rig.install(&source("cfgate/config/crd/bases").unwrap());
    let written =
        gateway(&json!({ "metadata": { "annotations": { "cfgate.io/tunnel-ref": "tunnel" } } }));
    let route =
        json!({ "metadata": { "annotations": { "cfgate.io/access-policy": "shop/staff" } } });
    let route = patched(plain("HTTPRoute", "infra/web"), &route);
    rig.apply(&[
        class("cfgate.io/cloudflare-tunnel-controller"),
        written.clone(),
        plain("Service", "infra/web"),
    ]);
    eventually(|| reported(rig, "replace", &written), ["TunnelNotFound"]);
    eventually(|| reported(rig, "create", &route), ["AccessPolicyNotFound"]);

    let account = json!({ "accountName": "ours", "secretRef": { "name": "token" } });
    let tunnel = json!({ "tunnel": { "name": "edge" }, "cloudflare": account });
    let staff = json!({ "name": "staff", "decision": "allow", "cloudflareRef": { "name": "token" }, "include": [{ "everyone": true }] });
    rig.apply(&[
        patched(plain("CloudflareTunnel", "infra/tunnel"), &json!({ "spec": tunnel })),
        patched(plain("CloudflareAccessPolicy", "shop/staff"), &json!({ "spec": staff })),
    ]);
    eventually(|| reported(rig, "replace", &written).len(), 0);
    eventually(|| reported(rig, "create", &route).len(), 0);
}

/// Its manifest is that of a release which listed only these two kinds.
pub fn a_policy_with_no_permission_to_list_classes_still_adds_listeners(rig: &mut Rig) {
    let resources = json!([
        { "apiVersion": "cert-manager.io/v1", "kind": "Certificate" },
        { "apiVersion": "gateway.networking.k8s.io/v1beta1", "kind": "ReferenceGrant" },
    ]);
    rig.patch(POLICY, &json!({ "spec": { "contextAwareResources": resources } }));
    rig.roll_out();
    rig.apply(&[claim("infra/app", &["app.test"])]);
    rig.await_policy_cache();
    let stderr = rig.send("apply", &edge()).stderr;
    assert!(stderr.contains("GatewayClass to contextAwareResources"), "{stderr}");
    assert_eq!(rig.served("edge"), ["app.test"]);
}
