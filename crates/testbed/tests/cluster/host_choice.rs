//! Which host the chart picks, and what it refuses, in each cluster that it may find.

use gateway_cert_support::manifests::{EDGE, claim, edge};
use gateway_cert_testbed::{
    manifest::text,
    rig::{Ran, Reader, Rig, eventually, kubewarden, repository},
};
use serde_json::{Value, json};

const RANCHER: &str = "cattle-kubewarden-system";
const INSIDE: &str = "policy.allowInsideAdmissionControllerNamespace=true";

/// With no companion, no hook has to run.
fn helm(rig: &Rig, verb: &str, values: &str) -> Ran {
    let chart = repository("deploy/chart");
    let line = format!(
        "helm {verb} it -n gateway-cert-system --create-namespace --set registry=registry.example.com,controller.enabled=false,{values}"
    );
    Ran::of(rig.command(line.trim_end_matches(',')).arg(chart))
}

/// The objects of a `kind` that the release would have.
fn rendered(rig: &Rig, verb: &str, values: &str, kind: &str) -> Vec<Value> {
    let release = helm(rig, &format!("{verb} --dry-run=server -o json"), values).succeeded().stdout;
    let release: Value = serde_json::from_str(&release).unwrap();
    let objects: Vec<Value> = serde_saphyr::from_multiple(text(&release, "/manifest")).unwrap();
    objects.into_iter().filter(|object| object["kind"] == kind).collect()
}

/// The accounts that would get the policy's RBAC.
fn accounts(rig: &Rig, verb: &str, values: &str) -> Vec<String> {
    let account =
        |it: &Value| ["/subjects/0/namespace", "/subjects/0/name"].map(|at| text(it, at)).join("/");
    rendered(rig, verb, values, "ClusterRoleBinding").iter().map(account).collect()
}

pub fn a_first_install_follows_the_cluster_and_a_release_keeps_its_host(rig: &mut Rig) {
    let rig = &rig.empty("host-choice");
    let standalone = ["gateway-cert-system/gateway-cert-standalone"];
    helm(rig, "install", "").assert_rejected("found no cert-manager");
    Reader::new(rig).stand_in_for_cert_manager(rig);
    // Kubewarden's CRDs outlast it.
    rig.install(&rig.crds.folder.join("kubewarden"));
    assert_eq!(accounts(rig, "install", ""), standalone);
    helm(rig, "install", "policy.host=shared").assert_rejected("found no Kubewarden");
    helm(rig, "install", "").succeeded();

    rig.apply(&kubewarden(RANCHER, "renamed"));
    assert_eq!(accounts(rig, "upgrade", ""), standalone);
    rig.kubectl("delete namespace gateway-cert-system");
    rig.kubectl("delete clusterrolebinding gateway-cert-standalone");
    assert_eq!(accounts(rig, "install", ""), [format!("{RANCHER}/renamed")]);
    helm(rig, "install", "").succeeded();

    rig.kubectl("delete mutatingwebhookconfiguration kubewarden");
    helm(rig, "upgrade", "").assert_rejected("found no Kubewarden");
}

pub fn it_follows_kubewardens_version_and_refuses_what_could_not_work(rig: &mut Rig) {
    rig.undeploy();
    let server = rendered(rig, "install", "policy.host=dedicated", "PolicyServer");
    assert!(text(&server[0], "/spec/image").ends_with("/policy-server:v1.36.0"));
    helm(rig, "install", "policy.server=other").assert_rejected("found no PolicyServer other");

    let policies = rendered(rig, "install", INSIDE, "ClusterAdmissionPolicy");
    let inside: Value = policies
        .iter()
        .map(|it| it["spec"]["allowInsideAdmissionControllerNamespace"].clone())
        .collect();
    // The last checks settings, which are in no namespace.
    assert_eq!(inside, json!([true, true, true, null]));
    rig.kubectl("create deployment controller -n kubewarden --image=controller");
    let args = json!([{ "op": "add", "path": "/spec/template/spec/containers/0/args", "value": ["--always-accept-admission-reviews-on-deployments-namespace"] }]);
    rig.kubectl(&format!("patch deployment controller -n kubewarden --type=json -p {args}"));
    let refused = helm(rig, "install", INSIDE);
    rig.kubectl("delete deployment controller -n kubewarden");
    refused.assert_rejected("alwaysAcceptAdmissionReviewsOnDeploymentsNamespace=false");
}

pub fn the_catalogues_install_says_that_it_lacks_rbac_and_works_once_it_has_it(rig: &mut Rig) {
    rig.kubectl("delete clusterrolebinding gateway-cert-policy");
    rig.configure(&json!({ "verifyRbac": true }));
    rig.apply(&[claim("infra/app", &["app.test"])]);
    let warned = rig.send("apply", &edge()).stderr;
    assert!(
        warned.contains("LookupFailed") && warned.contains("Apply deploy/rbac.yaml"),
        "{warned}"
    );

    Ran::of(rig.command("kubectl apply -f").arg(repository("deploy/rbac.yaml"))).succeeded();
    let nudged = || {
        rig.patch(EDGE, &json!({}));
        rig.served("edge")
    };
    eventually(nudged, ["app.test"]);
}
