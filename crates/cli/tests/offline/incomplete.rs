//! A link is unknown where rendering the manifests could change it, and broken where it could not.

use serde_json::Value;

use crate::run;

const GATEWAY: &str = "apiVersion: gateway.networking.k8s.io/v1
kind: Gateway
metadata: {name: edge, namespace: infra}
spec:
  gatewayClassName: main
  listeners:
  - {name: https, hostname: '*.example.com', port: 443, protocol: HTTPS, tls: {certificateRefs: [{name: tls}]}, allowedRoutes: {namespaces: {from: All}}}
";
const ROUTE: &str = "apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: web, namespace: shop}
spec:
  parentRefs: [{name: edge, namespace: infra, sectionName: https}]
  hostnames: [shop.example.com]
  rules: [{backendRefs: [{name: web, port: 80}]}]
";
const CERTIFICATE: &str = "apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: web, namespace: shop, annotations: {gateway-cert-operator.io/gateway-name: infra/edge}}
spec: {secretName: tls, dnsNames: [shop.example.com], issuerRef: {name: ca}}
";
const LISTS_ALL: &str = "resources: [all.yaml]\n";

fn release(name: &str, hostname: &str) -> String {
    format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {{name: {name}}}\n\
         spec: {{values: {{hostnames: ['{hostname}']}}}}\n"
    )
}

fn patch(kind: &str, name: &str) -> String {
    let operations = "'[{op: remove, path: /spec/field}]'";
    format!("{LISTS_ALL}patches: [{{target: {{kind: {kind}, name: {name}}}, patch: {operations}}}]")
}

fn wrong_section() -> String {
    ROUTE.replace("sectionName: https", "sectionName: tls")
}

/// The sentence of the first link of shop.example.com that the files leave unknown, or else
/// `broken`. It checks that the exit status and the rows of `list` agree.
#[track_caller]
fn verdict(objects: &[&str], kustomization: &str, more: &[(&str, &str)]) -> String {
    let all = objects.join("---\n");
    let files = [&[("all.yaml", &*all), ("kustomization.yaml", kustomization)], more].concat();
    let (status, stdout, stderr) = run("explain shop.example.com -ojson -f .", &files);
    let report: Value = serde_json::from_str(&stdout).expect(&stderr);
    let list: Value = serde_json::from_str(&run("list -ojson -f .", &files).1).unwrap();
    let rows = list["items"].as_array().unwrap().iter();
    let listed: Vec<_> =
        rows.filter(|it| it["hostname"] == "shop.example.com").map(|it| &it["state"]).collect();
    let has_fault = listed.iter().any(|it| *it != "Planned" && *it != "Unknown");
    assert!(listed.is_empty() || has_fault == (status == 1), "{listed:?} {stdout}");
    if status == 1 {
        return "broken".into();
    }
    let explanation = &report["explanations"][0];
    assert_eq!(explanation["mend"], Value::Null);
    let mut links = explanation["links"].as_array().unwrap().iter();
    let link = links.find(|it| it["message"].as_str().unwrap().contains("From the files alone"));
    assert_eq!(link.expect(&stdout)["state"], "Unknown");
    link.unwrap()["message"].as_str().unwrap().into()
}

#[track_caller]
fn assert_unknown(verdict: &str, words: &str) {
    assert!(verdict != "broken" && verdict.contains(words), "{verdict}");
}

#[test]
fn a_missing_route_is_broken_in_a_complete_folder() {
    assert_eq!(verdict(&[GATEWAY], LISTS_ALL, &[]), "broken");
    let other = ROUTE.replace("shop.example.com", "'blog.${DOMAIN}'");
    assert_eq!(verdict(&[GATEWAY, &other], &patch("HTTPRoute", "web"), &[]), "broken");
    assert_eq!(verdict(&[GATEWAY], &patch("Deployment", "edge"), &[]), "broken");
    let stored = release("shop, creationTimestamp: '2026-01-01T00:00:00Z'", "shop.example.com");
    assert_eq!(verdict(&[GATEWAY, &stored], LISTS_ALL, &[]), "broken");
}

#[test]
fn a_missing_route_is_unknown_beside_whatever_may_bring_one() {
    let template = ROUTE.replace("spec:", "{{- if .Values.on }}\nspec:");
    let application = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {chart: a}}}";
    let grafana = "{apiVersion: a.io/v1, kind: Grafana, metadata: {name: a}, spec: {route: {parentRefs: [], hostnames: [shop.example.com]}}}";
    for (name, text, tool) in [
        ("more.yaml", &*release("blog", "blog.example.com"), "helm template"),
        ("more.yaml", &template, "is a template"),
        ("more.yaml", &release("[", ""), "it is not valid YAML"),
        ("more.yaml", &ROUTE.replace("shop.example.com", "'shop.${DOMAIN}'"), "envsubst"),
        ("more.yaml", application, "argocd app manifests"),
        ("more.yaml", grafana, "its operator"),
        ("chart/Chart.yaml", "name: shop", "helm template"),
        ("app/kustomization.yaml", "helmCharts: [{name: shop}]", "--enable-helm"),
        (
            "app/kustomization.yaml",
            "resources: ['https://me:token@example.com/base']",
            "includes example.com/base,",
        ),
    ] {
        assert_unknown(&verdict(&[GATEWAY], LISTS_ALL, &[(name, text)]), tool);
    }
}

#[test]
fn the_release_that_names_the_hostname_is_the_one_that_is_shown() {
    let releases = [
        release("a", "a.example.com"),
        release("b", "${HOST}.example.com"),
        release("shop", "{{ .Release.Name }}.example.com"),
    ];
    let all = releases.join("---\n");
    assert_unknown(&verdict(&[GATEWAY, &all], LISTS_ALL, &[]), "HelmRelease shop in");
}

#[test]
fn a_route_that_contradicts_its_gateway_is_broken_beside_an_unrelated_chart_or_patch() {
    let passthrough = wrong_section().replace("HTTPRoute", "TLSRoute");
    for route in [wrong_section(), passthrough] {
        for hostname in ["{{ .Release.Name }}.example.com", "*.example.com", "${ANY}"] {
            let objects = [GATEWAY, &route, &release("blog", hostname)];
            assert_eq!(verdict(&objects, &patch("Gateway", "other"), &[]), "broken");
        }
    }
}

#[test]
fn that_contradiction_is_unknown_if_either_is_patched_or_a_chart_has_the_hostname() {
    let route = wrong_section();
    for (kind, name) in [("Gateway", "edge"), ("HTTPRoute", "web"), ("HTTPRoute", "w.*")] {
        assert_unknown(&verdict(&[GATEWAY, &route], &patch(kind, name), &[]), "kubectl kustomize");
    }
    let by_file = format!("{LISTS_ALL}patches: [{{path: patch.yaml}}]");
    assert_unknown(&verdict(&[GATEWAY, &route], &by_file, &[("patch.yaml", ROUTE)]), "has a patch");
    let chart = release("shop", "shop.example.com");
    assert_unknown(&verdict(&[GATEWAY, &route, &chart], LISTS_ALL, &[]), "HelmRelease shop");
}

#[test]
fn a_patch_may_bring_the_hostname_or_the_listener() {
    let adds = patch("HTTPRoute", "web").replace("remove,", "add, value: shop.example.com,");
    let other = ROUTE.replace("shop.example.com", "base.example.com");
    assert_unknown(&verdict(&[GATEWAY, &other], &adds, &[]), "has a patch");
    let plain = GATEWAY.replace("*.example.com", "other.example.com");
    assert_eq!(verdict(&[&plain, ROUTE], LISTS_ALL, &[]), "broken");
    assert_unknown(
        &verdict(&[&plain, ROUTE], &patch("Gateway", "edge"), &[]),
        "Gateway infra/edge may differ",
    );
}

#[test]
fn a_refused_certificate_stays_broken_and_fails_the_plan_though_its_route_is_in_a_chart() {
    let gateway = GATEWAY.replace("*.example.com", "other.example.com");
    let objects = [&gateway, CERTIFICATE, &release("shop", "shop.example.com")];
    assert_eq!(verdict(&objects, LISTS_ALL, &[]), "broken");
    for kustomization in [LISTS_ALL, &patch("Gateway", "edge")] {
        let files = [("all.yaml", &*objects.join("---\n")), ("kustomization.yaml", kustomization)];
        assert_eq!(run("plan --fail-on refusal -f .", &files).0, 3);
    }
    assert_unknown(&verdict(&objects, &patch("Gateway", "edge"), &[]), "NamespaceNotAllowed");
    let policy = release("gateway-cert-policy", "");
    assert_unknown(
        &verdict(&[&gateway, CERTIFICATE, &policy], LISTS_ALL, &[]),
        "HelmRelease gateway-cert-policy",
    );
}

#[test]
fn a_certificate_that_does_not_cover_the_hostname_is_unknown_only_with_a_variable() {
    let certificate = |name| {
        let own = CERTIFICATE.replace("namespace: shop", "namespace: infra");
        own.replace("gateway-cert-operator.io/", "").replace("shop.example.com", name)
    };
    let chart = release("blog", "blog.example.com");
    assert_eq!(
        verdict(&[GATEWAY, ROUTE, &certificate("example.com"), &chart], LISTS_ALL, &[]),
        "broken"
    );
    assert_unknown(
        &verdict(&[GATEWAY, ROUTE, &certificate("'*.${DOMAIN}'")], LISTS_ALL, &[]),
        "${DOMAIN}",
    );
}

#[test]
fn a_broken_link_after_an_unknown_one_still_counts() {
    let foreign = GATEWAY.replace("{name: tls}", "{name: tls, namespace: certificates}");
    let chart = release("blog", "blog.example.com");
    assert_unknown(&verdict(&[&foreign, ROUTE, &chart], LISTS_ALL, &[]), "No ReferenceGrant");
    assert_eq!(verdict(&[&foreign, &wrong_section(), &chart], LISTS_ALL, &[]), "broken");
}

#[test]
fn an_object_that_two_clusters_have_is_unknown() {
    let staging = GATEWAY.replace("*.example.com", "*.staging.example.com");
    let more = [("staging/all.yaml", &*staging), ("staging/kustomization.yaml", LISTS_ALL)];
    assert_unknown(&verdict(&[GATEWAY, ROUTE], LISTS_ALL, &more), "Name one cluster's folder");
}

#[test]
fn a_gateway_that_a_chart_may_bring_is_no_error_except_for_a_plan() {
    let chart = release("traefik", "");
    assert_unknown(&verdict(&[ROUTE, &chart], LISTS_ALL, &[]), "HelmRelease traefik");
    let files = [("route.yaml", ROUTE), ("chart.yaml", &chart)];
    assert!(run("explain shop.example.com -f .", &files).1.contains("its Gateway is unknown"));
    assert_eq!(run("plan -f .", &files).0, 2);
    assert_eq!(run("explain shop.example.com -f route.yaml", &files).0, 2);
}

#[test]
fn the_labels_of_a_namespace_count_only_where_a_listener_selects_by_them() {
    let namespace = "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop}\n";
    let labelled = format!("{LISTS_ALL}commonLabels: {{team: shop}}");
    assert_eq!(verdict(&[GATEWAY, &wrong_section(), namespace], &labelled, &[]), "broken");
    let selecting = GATEWAY.replace("All", "Selector, selector: {matchLabels: {team: shop}}");
    assert_eq!(verdict(&[&selecting, ROUTE, namespace], LISTS_ALL, &[]), "broken");
    assert_unknown(&verdict(&[&selecting, ROUTE, namespace], &labelled, &[]), "has commonLabels");
}

#[test]
fn argo_cd_may_set_the_namespace_of_an_object_that_has_none() {
    let gateway = GATEWAY.replace("All", "Same");
    let route = ROUTE.replace(", namespace: shop", "");
    assert_eq!(verdict(&[&gateway, &route], LISTS_ALL, &[]), "broken");
    let application = "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {path: .}}}";
    assert_unknown(
        &verdict(&[&gateway, &route], LISTS_ALL, &[("app.yaml", application)]),
        "names no namespace",
    );
}

#[test]
fn a_file_that_is_given_later_overrides_a_folder_for_certain_and_an_unlisted_one_does_not() {
    let (all, wrong) = ([GATEWAY, ROUTE].join("---\n"), wrong_section());
    let files = [("all.yaml", &*all), ("kustomization.yaml", LISTS_ALL), ("old.yaml", &wrong)];
    assert!(run("explain shop.example.com -f .", &files).1.contains("shop/web attaches"));
    assert_eq!(run("explain shop.example.com -f . -f old.yaml", &files).0, 1);
}
