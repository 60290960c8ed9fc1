//! `deploy/` grants what is needed and no more, and the companion says what a cluster lacks.

use std::fs;

use gateway_cert_testbed::rig::{Companion, ControlPlane, Rig, repository, until};
use serde_json::{Value, json};

const AS_COMPANION: &str = "--as=system:serviceaccount:gateway-cert-system:gateway-cert";

/// The lines of the error with which the companion refuses to start.
fn refusal(plane: &ControlPlane) -> Vec<String> {
    let mut process = Companion::spawn(plane, "").process;
    assert_eq!(process.wait().code(), Some(2), "{}", process.log());
    process.log().lines().filter_map(|line| line.strip_prefix("- ")).map(String::from).collect()
}

/// Each `verb resource` that a role allows.
fn permissions(role: &Value) -> Vec<String> {
    let mut allowed = Vec::new();
    for rule in role["rules"].as_array().unwrap() {
        let each = |key| rule[key].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        let [group] = each("apiGroups").collect::<Vec<_>>()[..] else { panic!("{rule}") };
        for resource in each("resources") {
            let resource = format!("{resource}.{group}");
            let resource = resource.trim_end_matches('.');
            allowed.extend(each("verbs").map(|verb| format!("{verb} {resource}")));
        }
    }
    allowed
}

pub fn without_its_roles_it_asks_for_exactly_what_they_grant(rig: &mut Rig) {
    rig.deploy_certificates();
    let roles = [
        "clusterrole gateway-cert-certificates",
        "clusterrole gateway-cert-services",
        "clusterrole gateway-cert-companion",
        "role gateway-cert-companion -n gateway-cert-system",
    ];
    let mut granted: Vec<_> = roles.iter().flat_map(|role| permissions(&rig.get(role))).collect();
    // It starts without the first, and the second is for the chart's hook, which has its account.
    granted.retain(|it| {
        !it.contains("certificates/status") && !it.starts_with("get clusteradmissionpolicies")
    });
    for role in roles {
        rig.kubectl(&format!("delete {role}"));
    }
    until(|| {
        !rig.try_kubectl(
            &format!("auth can-i create leases -n gateway-cert-system {AS_COMPANION}"),
            "",
        )
        .ok
    });

    let mut asked = Vec::new();
    for line in refusal(rig) {
        let (verbs, rest) = line.strip_prefix("it denies ").unwrap().split_once(" on ").unwrap();
        let (resource, _) = rest.split_once(' ').unwrap();
        let file = rest.strip_suffix(" does.").unwrap().split_once("Grant that, as ").unwrap().1;
        let plural = resource.split('.').next().unwrap();
        let roles = fs::read_to_string(repository(file)).unwrap();
        let lists = roles.lines().filter_map(|it| it.trim().strip_prefix("resources: "));
        assert!(
            lists.flat_map(|it| it.split(['[', ',', ' ', ']'])).any(|it| it == plural),
            "{line}"
        );
        asked.extend(verbs.split(", ").map(|verb| format!("{verb} {resource}")));
    }
    granted.sort();
    asked.sort();
    assert_eq!(asked, granted);
}

pub fn neither_account_can_read_a_secret(rig: &mut Rig) {
    for account in [AS_COMPANION, "--as=system:serviceaccount:kubewarden:policy-server"] {
        let can = |what: &str| rig.try_kubectl(&format!("auth can-i {what} {account}"), "").ok;
        assert!(can("list certificates -A"));
        for namespace in ["shop", "gateway-cert-system"] {
            let allowed =
                ["get", "list", "watch"].map(|verb| can(&format!("{verb} secrets -n {namespace}")));
            assert_eq!(allowed, [false; 3]);
        }
    }
}

pub fn its_pod_passes_the_restricted_security_standard(rig: &mut Rig) {
    let spec =
        rig.get("deployment gateway-cert -n gateway-cert-system")["spec"]["template"]["spec"]
            .take();
    let mut pod =
        json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "it" }, "spec": spec });
    let admits = |pod: &Value| {
        rig.try_kubectl("create --dry-run=server -n gateway-cert-system -f -", pod).ok
    };
    assert!(admits(&pod));
    pod["spec"]["securityContext"].take();
    assert!(!admits(&pod));
}

pub fn without_the_crds_it_says_what_to_install(rig: &mut Rig) {
    let bare = ControlPlane::start(&rig.folder.join("bare"));
    // All but the policy, whose CRD is one of those that are missing.
    assert!(!bare.try_deploy().ok);
    let gateway_api = "Install the CRDs of Gateway API, v1.2 or later.";
    assert_eq!(refusal(&bare), [
        format!("it does not serve gateways.gateway.networking.k8s.io at v1. {gateway_api}"),
        format!("it does not serve referencegrants.gateway.networking.k8s.io at v1beta1. {gateway_api}"),
        format!("it does not serve gatewayclasses.gateway.networking.k8s.io at v1. {gateway_api}"),
        "it does not serve certificates.cert-manager.io at v1. Install cert-manager.".into(),
        format!("it does not serve httproutes.gateway.networking.k8s.io at v1. {gateway_api}"),
        "it does not serve clusteradmissionpolicies.policies.kubewarden.io at v1. Install Kubewarden, or the chart with policy.host=standalone.".into(),
    ]);
}
