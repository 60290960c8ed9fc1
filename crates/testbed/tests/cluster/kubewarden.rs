//! Our policies under Kubewarden's own controller and charts.

use gateway_cert_support::{
    manifests::{annotation, edge, web},
    objects::patched,
};
use gateway_cert_testbed::{
    manifest::text,
    rig::{CertManager, POLICY, Reader, Rig, source, webhook_configuration},
};
use serde_json::{Value, json};

use crate::guides::{
    CHART_REMOVAL, DEDICATED, INSTALL, LEAVE_KUBEWARDEN, MOVE, PUBLISH, REJOIN_KUBEWARDEN, travel,
};
use crate::{defaults::login_route, standalone::serve_shop};

/// Where Rancher installs it.
const NAMESPACE: &str = "cattle-kubewarden-system";
const UPGRADE: &str =
    "helm upgrade gateway-cert-policy deploy/chart -n gateway-cert-system --reuse-values";

/// Installs Kubewarden, and publishes the module and the chart.
pub fn published_with_kubewarden(rig: &mut Rig) -> Reader {
    let mut reader = Reader::new(rig);
    reader.start_registry(rig);
    install_kubewarden(rig, &mut reader);
    travel(&mut reader, rig, PUBLISH);
    reader
}

/// The hooks of its charts need images that no program here stands for.
fn install_kubewarden(rig: &mut Rig, reader: &mut Reader) {
    let charts = source("helm-charts/charts").unwrap();
    rig.install(&charts.join("kubewarden-crds/templates/crds"));
    for (chart, values) in [
        ("kubewarden-controller", "ports.healthProbe=8090,auditScanner.enable=false"),
        ("kubewarden-defaults", "policyServer.serviceAccountName=renamed"),
    ] {
        let folder = charts.join(chart);
        let install = format!("helm install {chart} {} -n {NAMESPACE}", folder.display());
        reader.run(rig, &format!("{install} --create-namespace --no-hooks --set {values}"));
        reader.run(
            rig,
            &format!("kubectl rollout status -n {NAMESPACE} deployment/kubewarden-controller"),
        );
    }
}

/// As Kubewarden's guide has it, with what the hooks of the old charts would do.
fn upgrade_kubewarden(rig: &mut Rig, reader: &mut Reader) {
    reader.run(rig, &format!("kubectl delete policyservers --all && helm uninstall kubewarden-defaults kubewarden-controller -n {NAMESPACE} --no-hooks"));
    reader.run(rig, "kubectl get crd -o name | grep kubewarden.io | xargs kubectl delete");
    let chart = source("helm-charts/charts/admission-controller").unwrap();
    let values = "ports.healthProbe=8090,auditScanner.enable=false,policyServer.serviceAccountName=renamed-again";
    reader.run(
        rig,
        &format!(
            "helm install admission-controller {} -n {NAMESPACE} --no-hooks --set {values}
        kubectl rollout status -n {NAMESPACE} deployment/admission-controller",
            chart.display()
        ),
    );
    // The controller of 1.37 applies these itself.
    let defaults = rig.get(&format!("configmap kubewarden-defaults -n {NAMESPACE}"));
    for manifest in defaults["data"].as_object().unwrap().values() {
        reader.until(rig, |rig| rig.try_kubectl("apply -f -", manifest.as_str().unwrap()).ok);
    }
}

/// Checks each policy's webhook against the one that the other cases register.
fn assert_webhooks_are_as_simulated(rig: &Rig, server: &str) {
    let policies = rig.all("clusteradmissionpolicies");
    assert_eq!(policies.len(), 5);
    for policy in policies {
        let mut ours =
            webhook_configuration(text(&policy, "/metadata/name"), &policy["spec"], NAMESPACE);
        let theirs =
            rig.get(&format!("{} {}", text(&ours, "/kind"), text(&ours, "/metadata/name")));
        let client = &theirs["webhooks"][0]["clientConfig"];
        assert_eq!(client["service"]["name"], server);
        ours["webhooks"][0]["clientConfig"] = client.clone();
        ours["metadata"]["name"] = "simulated".into();
        let defaulted = rig.send("create --dry-run=server -o json", &ours).stdout;
        assert_eq!(
            serde_json::from_str::<Value>(&defaulted).unwrap()["webhooks"],
            theirs["webhooks"]
        );
    }
}

fn await_active(rig: &mut Rig, reader: &mut Reader) {
    reader.run(
        rig,
        "kubectl wait --for=condition=PolicyActive --timeout=5m clusteradmissionpolicy --all",
    );
}

pub fn its_controller_runs_our_policies_and_a_move_guards_every_write(rig: &mut Rig) {
    let rig = &mut rig.empty("kubewarden");
    let mut reader = published_with_kubewarden(rig);
    travel(&mut reader, rig, INSTALL);
    await_active(rig, &mut reader);
    assert_webhooks_are_as_simulated(rig, "policy-server-default");
    reader.until(rig, |rig| rig.try_kubectl("apply -f -", edge()).ok);
    rig.apply(&[web()]);
    reader.until(rig, |rig| rig.served("edge") == ["shop.test"]);

    let at_once = reader.try_run(rig, &format!("{UPGRADE} --set policy.host=dedicated"));
    assert!(at_once.stderr.contains("Set policy.previousHost=shared"), "{at_once:?}");
    // Git replaces the Gateway throughout, with a manifest that has no managed listener.
    let manifest = rig.write("edge.json", edge().to_string());
    let replace = format!(
        "until [ -e moved ]; do kubectl replace -f {} >>replaced || true; sleep 0.5; done",
        manifest.display()
    );
    reader.run(rig, &format!("(timeout 600 sh -c '{replace}' >/dev/null 2>&1 &)"));
    travel(&mut reader, rig, MOVE);
    await_active(rig, &mut reader);
    assert!(
        reader.run(rig, "touch moved; grep -c replaced replaced").trim().parse::<u32>().unwrap()
            > 10
    );
    rig.assert_nothing_was_dropped();
    reader.until(rig, |rig| rig.find(POLICY).is_none());
    assert_webhooks_are_as_simulated(rig, "policy-server-gateway-cert");
    assert!(reader.run(rig, "gateway-cert plan 2>&1").starts_with("Gateway infra/edge: no change"));

    travel(&mut reader, rig, CHART_REMOVAL);
    travel(&mut reader, rig, DEDICATED);
    reader.until(rig, |rig| rig.try_kubectl("replace -f -", edge()).ok);
    assert_eq!(rig.served("edge"), ["shop.test"]);

    // With its server, Kubewarden deletes the policies and their webhooks.
    reader.run(rig, "kubectl delete policyserver gateway-cert");
    reader.until(rig, |rig| {
        rig.try_kubectl("replace -f -", edge())
            .stderr
            .contains("gateway-cert-policy has not seen it")
    });
    assert_eq!(rig.served("edge"), ["shop.test"]);
}

pub fn no_write_goes_unchecked_through_its_upgrade_to_1_37(rig: &mut Rig) {
    let rig = &mut rig.empty("kubewarden-upgrade");
    let mut reader = published_with_kubewarden(rig);
    let _cert_manager = (CertManager::start(rig, "", None), CertManager::start_injector(rig));
    travel(&mut reader, rig, INSTALL);
    let (traefik, (served, _backend)) = serve_shop(rig, &mut reader);
    let probe = traefik.probe(rig, "shop.test");
    let open = patched(traefik.edge(), &annotation("allowed-routes", "All"));
    let assert_is_guarded = |rig: &mut Rig, reader: &mut Reader| {
        reader.until(rig, |rig| rig.try_kubectl("replace -f -", &open).ok);
        rig.try_kubectl("create -f -", login_route()).assert_rejected("HostnameTaken");
    };

    travel(&mut reader, rig, LEAVE_KUBEWARDEN);
    upgrade_kubewarden(rig, &mut reader);
    assert_is_guarded(rig, &mut reader);
    travel(&mut reader, rig, REJOIN_KUBEWARDEN);
    assert_is_guarded(rig, &mut reader);

    let account = &rig.get("clusterrolebinding gateway-cert-policy")["subjects"][0];
    assert_eq!([&account["namespace"], &account["name"]], [NAMESPACE, "renamed-again"]);
    let inside = reader.try_run(
        rig,
        &format!("{UPGRADE} --set policy.allowInsideAdmissionControllerNamespace=true"),
    );
    inside.assert_rejected("alwaysAcceptAdmissionReviewsOnDeploymentsNamespace=false");
    assert_eq!(probe.finish(), [served]);
}

pub fn a_bad_setting_is_refused_before_it_is_stored(rig: &mut Rig) {
    let bad = json!({ "spec": { "settings": { "allowedNamespaces": ["shop=a_b"] } } });
    let write = |patch: &Value| {
        rig.try_kubectl(
            &format!("patch {POLICY} --dry-run=server --type=merge --patch-file=/dev/stdin"),
            patch,
        )
    };
    assert!(write(&bad).stderr.contains("denied the request: InvalidSettings: allowedNamespaces"));
    // The next release may know it.
    write(&patched(bad.clone(), &json!({ "spec": { "module": "registry://other.test/next:v2" } })))
        .succeeded();

    rig.undeploy();
    let mut reader = Reader::new(rig);
    let install = "helm install gateway-cert-policy deploy/chart -n gateway-cert-system --create-namespace \
                   --set registry=registry.example.com,settings.allowedNamespaces=shop=a_b";
    assert!(!reader.try_run(rig, install).ok);
    reader.until_log(rig, "gateway-cert-check-settings", "InvalidSettings: allowedNamespaces");
    assert_eq!(rig.find(POLICY), None);
}
