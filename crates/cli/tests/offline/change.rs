//! `plan` in a pull request: `test_data/cli/change/main.yaml` beside an edit of it.

use gateway_cert_manifests::text;
use serde_json::Value;

use crate::run;

const MAIN: &str = include_str!("../../../../test_data/cli/change/main.yaml");
const GATES: &str = "--fail-on removal,new-refusal";

/// The exit status and the output.
fn plan(flags: &str, changed: &str) -> (i32, String) {
    let files = [("changed", changed), ("main", MAIN)];
    let (status, stdout, stderr) =
        run(&format!("plan -f changed --base main --assume-issued {flags}"), &files);
    assert_ne!(status, 2, "{stderr}");
    (status, stdout)
}

#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(MAIN.contains(from));
    MAIN.replace(from, to)
}

fn without(word: &str) -> String {
    MAIN.split("---\n").filter(|it| !it.contains(word)).collect::<Vec<_>>().join("---\n")
}

/// The exit status under both gates, and what is lost.
fn losses(changed: &str) -> (i32, Vec<String>) {
    let (status, stdout) = plan(GATES, changed);
    (status, stdout.lines().filter_map(|it| it.strip_prefix("Lost: ")).map(Into::into).collect())
}

#[test]
fn a_standing_refusal_fails_only_the_older_gate() {
    let (status, stdout) = plan(GATES, MAIN);
    assert_eq!(status, 0);
    assert!(
        stdout.contains("Still refused: HostnameNotAllowed: Certificate blog/typo"),
        "{stdout}"
    );
    assert_eq!(plan("--fail-on refusal", MAIN).0, 3);
}

#[test]
fn a_new_refusal_fails_even_beside_a_standing_one_of_its_certificate() {
    for changed in [
        edited("[www.shop.test]", "[www.shop.test, bank.test]"),
        edited("[www.glob.test]", "[www.glob.test, bank.test]"),
    ] {
        let (status, stdout) = plan(&format!("{GATES} -o json"), &changed);
        let report: Value = serde_json::from_str(&stdout).unwrap();
        let refusals = report["gateways"][0]["refusals"].as_array().unwrap().iter();
        let new: Vec<_> =
            refusals.filter(|it| it["new"] == true).map(|it| text(it, "/hostname")).collect();
        assert_eq!((status, new), (3, vec!["bank.test"]));
    }
}

#[test]
fn each_way_to_lose_a_hostname_is_a_removal() {
    let lost = [
        "www.shop.test would no longer be served.",
        "HTTPRoute shop/site would no longer get www.shop.test over TLS.",
    ];
    for changed in [
        without("web-tls"),
        edited("[www.shop.test]", "[new.shop.test]"),
        edited("shop=*.shop.test, ", ""),
    ] {
        assert_eq!(losses(&changed), (4, lost.map(String::from).into()), "{changed}");
    }
    let manual = edited("hostname: docs.test", "hostname: manual.test");
    assert_eq!(losses(&manual), (4, vec!["docs.test would no longer be served.".into()]));
    assert_eq!(losses(&without("kind: Gateway")).1.len(), 3);
}

#[test]
fn each_way_to_detach_a_route_is_a_removal() {
    let lost = "HTTPRoute shop/site would no longer get www.shop.test over TLS.";
    for changed in [
        without("HTTPRoute"),
        edited("namespace: infra}]", "namespace: infra, sectionName: http}]"),
        edited("[\"www.shop.test\"]", "[other.shop.test]"),
    ] {
        assert_eq!(losses(&changed), (4, vec![lost.into()]), "{changed}");
    }
}

#[test]
fn a_rename_or_an_addition_loses_nothing() {
    for changed in [
        edited("name: site", "name: renamed"),
        edited("name: web,", "name: renamed,"),
        edited("name: docs,", "name: renamed,"),
        edited("[www.shop.test]", "[www.shop.test, new.shop.test]"),
        without("typo"),
    ] {
        assert_eq!(losses(&changed), (0, vec![]), "{changed}");
    }
}

#[test]
fn a_route_among_the_manifests_is_checked() {
    let changed = edited("namespace: infra}]", "namespace: infra, sectionName: htps}]");
    let report: Value = serde_json::from_str(&plan("-o json", &changed).1).unwrap();
    assert_eq!(report["checks"][0]["name"], "shop/site");
    assert!(report["checks"][0].to_string().contains("htps"), "{report}");
    assert!(!plan(GATES, MAIN).1.contains("HTTPRoute"));
}

#[test]
fn what_the_companion_would_generate_is_shown() {
    let changed = format!(
        "{MAIN}---
apiVersion: v1
kind: Service
metadata:
  name: api
  namespace: shop
  annotations:
    httproute.controller/expose: 'true'
    httproute.controller/hostname: api.shop.test
    cert-manager.io/cluster-issuer: acme
spec: {{ports: [{{port: 8080}}]}}"
    );
    let flags =
        "--default-gateway edge --default-gateway-namespace infra --certificates-for-routes";
    let (status, stdout) = plan(&format!("{GATES} {flags}"), &changed);
    assert_eq!(status, 0, "{stdout}");
    for words in [
        "HTTPS api.shop.test:443",
        "created, for api.shop.test, from ClusterIssuer acme",
        "created, for api.shop.test to Service shop/api:8080",
    ] {
        assert!(stdout.contains(words), "{stdout}");
    }
    assert!(!plan(GATES, &changed).1.contains("api.shop.test"));
    let other_issuer = changed.replace("cluster-issuer: acme", "cluster-issuer: other");
    assert_eq!(plan(&format!("{GATES} {flags}"), &other_issuer).0, 3);
}
