//! The lists that a request does not pay for.

use gateway_cert_support::{
    FakeCluster,
    manifests::{annotation, claim, edge, web},
    objects::{claiming, grant, patched, text},
};
use gateway_cert_testbed::{Answer, host, review};
use serde_json::{Value, json};

use crate::{admit, reasons, validate};

fn has_listed(answer: &Answer, kind: &str) -> bool {
    answer.calls.iter().any(|call| text(&call.query["kind"]) == kind)
}

#[test]
fn a_nudge_stores_what_any_write_does_and_lists_no_grants_for_a_warning() {
    let write = |field_manager| {
        let mut request = review(&edge(), Some(&edge()), &Value::Null);
        request["request"]["options"] = json!({ "fieldManager": field_manager });
        validate(request.to_string().as_bytes(), host(FakeCluster::of([web()])))
    };
    let stored = write("kubectl").mutated_object.unwrap();
    for (field_manager, warns) in [
        ("gateway-cert", false),
        ("gateway-cert-release:d4a0aaf55f6843ae", false),
        ("gateway-cert-release", true),
        ("gateway-cert-operator", true),
    ] {
        let answer = write(field_manager);
        assert_eq!(has_listed(&answer, "ReferenceGrant"), warns, "{field_manager}");
        assert_eq!(reasons(&answer) == ["MissingReferenceGrant"], warns, "{field_manager}");
        assert_eq!(answer.mutated_object.as_ref(), Some(&stored));
    }
}

/// Checks `certificate` while the Gateway serves those that are `stored`, and not yet those that are `pending`.
fn check(mode: &str, certificate: &Value, stored: &[Value], pending: &[Value]) -> Answer {
    let gateway = admit(&edge(), None, stored.to_vec()).mutated_object.unwrap_or_else(edge);
    let cluster = FakeCluster::of([stored, pending, &[gateway]].concat());
    let request = review(certificate, None, &json!({ "checks": mode }));
    validate(request.to_string().as_bytes(), host(cluster))
}

#[test]
fn a_quick_check_lists_no_certificates_for_a_hostname_that_is_free() {
    let answer = check("quick", &claim("blog/web", &["blog.test"]), &[web()], &[]);
    assert_eq!((has_listed(&answer, "Certificate"), answer.warnings), (false, None));
}

#[test]
fn a_quick_check_says_what_a_whole_one_does_of_all_that_is_stored() {
    for (certificate, stored, expected) in [
        (claim("blog/web", &["shop.test"]), web(), &["HostnameTaken"][..]),
        (claim("shop/zz", &["shop.test"]), web(), &["HostnameTaken"]),
        (claim("wiki/web", &["wiki.test"]), web(), &["NamespaceNotAllowed"]),
        (
            claim("blog/web", &["a.shop.test"]),
            claim("shop/web", &["*.shop.test"]),
            &["HostnameNotAllowed"],
        ),
        (claim("blog/web", &["blog.test"]), claiming("infra/many", 63), &["ListenerLimit"]),
        (web(), web(), &[]),
    ] {
        let stored = [stored];
        let [quick, whole] = ["quick", "warn"].map(|mode| check(mode, &certificate, &stored, &[]));
        assert_eq!(reasons(&quick), expected);
        assert_eq!(quick.warnings, whole.warnings);
    }
}

#[test]
fn only_a_quick_check_misses_a_rival_that_has_no_listener_yet() {
    let [rival, late] = ["blog/web", "shop/web"].map(|id| claim(id, &["shop.test"]));
    let pending = [rival];
    assert_eq!(reasons(&check("warn", &late, &[], &pending)), ["HostnameTaken"]);
    assert_eq!(check("quick", &late, &[], &pending).warnings, None);
}

#[test]
fn a_quick_check_finds_a_neighbours_served_name_in_each_layout_and_field() {
    let as_common_name = json!({ "spec": { "commonName": "shop.test" } });
    let thieves = [
        claim("blog/web", &["blog.test", "shop.test"]),
        patched(claim("blog/web", &["blog.test"]), &as_common_name),
    ];
    let stored = [web(), grant("shop/all", &json!({})), grant("blog/all", &json!({}))];
    for layout in ["per-hostname", "shared"] {
        let gateway = patched(edge(), &annotation("layout", layout));
        let gateway = admit(&gateway, None, stored.to_vec()).mutated_object.unwrap();
        for thief in &thieves {
            let [quick, whole] = ["quick", "warn"].map(|mode| {
                let request = review(thief, None, &json!({ "checks": mode }));
                let cluster = FakeCluster::of(stored.iter().chain([&gateway]).cloned());
                let answer = validate(request.to_string().as_bytes(), host(cluster));
                format!("{:?} {:?}", answer.message, answer.warnings)
            });
            assert!(quick.contains("HostnameTaken"), "{layout}: {quick}");
            assert_eq!(quick, whole);
        }
    }
}
