//! The Certificates that routes and Services get.

use gateway_cert_planner::Kind;
use gateway_cert_support::{
    manifests::annotation,
    objects::{id, ours, patched},
};
use serde_json::{Value, json};

use super::{EDGE, GENERATED, NOTHING, Tenants, WWW, asking, on, with_https};

#[test]
fn each_hostname_of_a_route_gets_a_certificate_and_then_a_listener() {
    let mut tenants = Tenants::new();
    tenants.route("shop/web", &[WWW, "*.eu.shop.apps.test"]);
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &asking("duration", "48h"));
    assert_eq!(tenants.settle(), ["shop/web CertificateWritten"; 2]);
    assert_eq!(tenants.served(), ["*.eu.shop.apps.test", WWW]);

    let Value::Object(mut spec) = tenants.certificate(GENERATED)["spec"].clone() else { panic!() };
    assert!(spec.remove("secretName").unwrap().as_str().unwrap().starts_with("auto-www-shop"));
    let issuer = json!({ "group": "cert-manager.io", "kind": "ClusterIssuer", "name": "ca" });
    assert_eq!(json!(spec), json!({ "dnsNames": [WWW], "duration": "48h", "issuerRef": issuer }));
    assert_eq!(tenants.certificate(GENERATED)["metadata"]["ownerReferences"], Value::Null);
}

#[test]
fn a_grpc_route_shares_it_and_it_goes_a_grace_period_after_the_last() {
    for (seconds, setting) in [(300, Value::Null), (60, json!(60))] {
        let mut tenants = Tenants::serving();
        tenants.configure(&json!({ "gracePeriodSeconds": setting }));
        let route = json!({ "spec": { "hostnames": [WWW] } });
        tenants.put(Kind::GRPC_ROUTE, "shop/api", &patched(route, &asking("cluster-issuer", "ca")));
        assert_eq!(tenants.settle(), ["shop/api CertificateWritten"]);
        tenants.delete(Kind::HTTP_ROUTE, "shop/web");
        tenants.wait(1000);
        tenants.delete(Kind::GRPC_ROUTE, "shop/api");
        tenants.wait(seconds - 5);
        assert_eq!(tenants.certificates(), [GENERATED]);
        tenants.wait(5);
        assert_eq!(tenants.certificates(), NOTHING);
    }
}

#[test]
fn a_route_that_keeps_being_recreated_never_has_it_changed() {
    let mut tenants = Tenants::serving();
    let before = tenants.certificate(GENERATED).clone();
    for _ in 0..5 {
        tenants.delete(Kind::HTTP_ROUTE, "shop/web");
        tenants.wait(200);
        tenants.route("shop/web", &[WWW]);
        assert_eq!(tenants.settle(), ["shop/web CertificateWritten"]);
    }
    assert_eq!(*tenants.certificate(GENERATED), before);
}

#[test]
fn one_that_comes_back_later_has_the_secret_and_the_spec_that_were_issued() {
    let mut tenants = Tenants::serving();
    let before = tenants.certificate(GENERATED)["spec"].clone();
    tenants.delete(Kind::HTTP_ROUTE, "shop/web");
    tenants.wait(300);
    assert_eq!(tenants.certificates(), NOTHING);
    tenants.route("shop/again", &[WWW]);
    tenants.settle();
    assert_eq!(tenants.certificate(GENERATED)["spec"], before);
}

#[test]
fn it_follows_the_annotations_and_a_typo_changes_nothing() {
    let mut tenants = Tenants::serving();
    let mut annotate = |value: Value| {
        tenants.put(Kind::HTTP_ROUTE, "shop/web", &asking("duration", value));
        let events = tenants.settle();
        tenants.wait(1000);
        (tenants.certificate(GENERATED)["spec"]["duration"].clone(), events)
    };
    assert_eq!(annotate("48h".into()).0, "48h");
    assert_eq!(annotate("2d".into()), ("48h".into(), vec!["shop/web InvalidAnnotation".into()]));
    assert_eq!(annotate(Value::Null).0, Value::Null);
}

#[test]
fn of_two_routes_that_differ_it_keeps_following_the_one_that_it_has() {
    let mut tenants = Tenants::serving();
    let before = tenants.certificate(GENERATED).clone();
    tenants.route("shop/other", &[WWW]);
    tenants.put(Kind::HTTP_ROUTE, "shop/other", &asking("duration", "48h"));
    assert_eq!(
        tenants.settle(),
        ["shop/other CertificateWritten", "shop/other DuplicateCertificate"]
    );
    tenants.delete(Kind::HTTP_ROUTE, "shop/web");
    tenants.route("shop/web", &[WWW]);
    tenants.settle();
    assert_eq!(*tenants.certificate(GENERATED), before);
}

#[test]
fn no_issuers_quota_is_spent_on_what_would_get_no_listener() {
    let mut tenants = Tenants::new();
    tenants.claim("shop/mine", &["a.common.test"]);
    tenants.route("blog/neighbours", &[WWW]);
    tenants.route("blog/taken", &["a.common.test"]);
    tenants.route("blog/private", &["a.blog.apps.test"]);
    tenants.put(Kind::HTTP_ROUTE, "blog/private", &asking("cluster-issuer", "private"));
    tenants.route("blog/nameless", &[]);
    let mut events = tenants.settle();
    events.sort();
    let expected = [
        "blog/nameless NoDNSNames",
        "blog/neighbours HostnameNotAllowed",
        "blog/private IssuerNotAllowed",
        "blog/taken HostnameTaken",
    ];
    assert_eq!(events, expected);
    assert_eq!(tenants.certificates(), ["shop/mine"]);
}

#[test]
fn of_two_namespaces_that_ask_at_once_one_gets_it_even_before_it_is_issued() {
    let mut tenants = Tenants::new();
    tenants.configure(&json!({ "waitForIssuance": true }));
    tenants.route("shop/web", &["a.common.test"]);
    tenants.route("blog/web", &["a.common.test"]);
    tenants.wait(1000);
    assert_eq!(tenants.certificates(), ["blog/a.common.test"]);
}

#[test]
fn an_issuer_that_is_no_longer_allowed_costs_no_served_hostname() {
    let mut tenants = Tenants::serving();
    tenants.configure(&json!({ "allowedIssuers": [] }));
    assert_eq!(tenants.settle(), ["shop/web IssuerNotAllowed"]);
    tenants.wait(1000);
    assert_eq!(tenants.served(), [WWW]);
}

#[test]
fn withdrawn_consent_takes_the_listener_at_once_and_the_certificate_later() {
    let mut tenants = Tenants::serving();
    tenants.configure(&json!({ "allowedNamespaces": [] }));
    assert_eq!(tenants.settle(), ["shop/web NamespaceNotAllowed"]);
    assert_eq!((tenants.served(), tenants.certificates()), (vec![], vec![GENERATED]));
    tenants.wait(300);
    assert_eq!(tenants.certificates(), NOTHING);
}

#[test]
fn none_is_written_for_a_hostname_that_is_covered() {
    let elsewhere = annotation("gateway-name", "infra/other");
    let wildcard = json!({ "spec": { "dnsNames": ["*.shop.apps.test"] } });
    for (kind, name, patch, reason) in [
        (Kind::GATEWAY, EDGE, with_https(Some("*.shop.apps.test")), "CertificateNotNeeded"),
        (Kind::CERTIFICATE, "shop/wild", wildcard.clone(), "CertificateNotNeeded"),
        (Kind::CERTIFICATE, "shop/wild", patched(wildcard, &elsewhere), "DuplicateCertificate"),
    ] {
        let mut tenants = Tenants::new();
        tenants.put(kind, name, &patch);
        tenants.settle();
        tenants.route("shop/web", &[WWW]);
        assert_eq!(tenants.settle(), [format!("shop/web {reason}")]);
        assert!(!tenants.certificates().contains(&GENERATED));
    }
}

#[test]
fn a_wildcard_two_labels_up_covers_nothing() {
    let mut tenants = Tenants::new();
    tenants.put(Kind::GATEWAY, EDGE, &with_https(Some("*.apps.test")));
    tenants.route("shop/web", &[WWW]);
    assert_eq!(tenants.settle(), ["shop/web CertificateWritten"]);
}

#[test]
fn it_takes_neither_the_name_nor_the_secret_of_someone_elses() {
    let secret = Tenants::serving().certificate(GENERATED)["spec"]["secretName"].clone();
    let mut tenants = Tenants::new();
    let theirs = json!({ "spec": { "dnsNames": ["other.test"], "secretName": secret } });
    tenants.put(Kind::CERTIFICATE, GENERATED, &theirs);
    tenants.put(Kind::CERTIFICATE, GENERATED, &annotation("gateway-name", Value::Null));
    let before = tenants.certificate(GENERATED).clone();
    tenants.route("shop/web", &[WWW]);
    tenants.settle();
    let [generated, GENERATED] = tenants.certificates()[..] else {
        panic!("{:?}", tenants.certificates())
    };
    assert_ne!(tenants.certificate(generated)["spec"]["secretName"], secret);
    assert_eq!((tenants.certificate(GENERATED), tenants.served()), (&before, vec![WWW]));
}

#[test]
fn without_our_label_it_is_its_tenants_own() {
    let mut tenants = Tenants::serving();
    let labels = json!({ "metadata": { "labels": null } });
    tenants.put(Kind::CERTIFICATE, GENERATED, &labels);
    assert_eq!(tenants.settle(), ["shop/web CertificateNotNeeded"]);
    tenants.delete(Kind::HTTP_ROUTE, "shop/web");
    tenants.wait(1000);
    assert_eq!(tenants.served(), [WWW]);
}

#[test]
fn two_gateways_share_one_and_each_leaves_it_by_itself() {
    let mut tenants = Tenants::serving();
    tenants.put(Kind::GATEWAY, "infra/inner", &json!({}));
    let mut attach = |gateways| {
        tenants.put(Kind::HTTP_ROUTE, "shop/web", &on(gateways));
        tenants.wait(300);
        let metadata = &tenants.certificate(GENERATED)["metadata"];
        assert_eq!(metadata["generation"], 1);
        metadata["annotations"][ours("gateway-name")].clone()
    };
    assert_eq!(attach(&["inner", "edge"]), "infra/edge,infra/inner");
    assert_eq!(attach(&["inner"]), "infra/inner");
}

#[test]
fn it_outlasts_its_gateway_for_as_long_as_the_route_asks() {
    let mut tenants = Tenants::serving();
    tenants.delete(Kind::GATEWAY, EDGE);
    assert_eq!(tenants.settle(), ["shop/web GatewayNotFound"]);
    tenants.wait(1000);
    assert_eq!(tenants.certificates(), [GENERATED]);
    tenants.delete(Kind::HTTP_ROUTE, "shop/web");
    tenants.wait(300);
    assert_eq!(tenants.certificates(), NOTHING);
}

#[test]
fn it_has_the_labels_that_the_selector_wants() {
    let mut tenants = Tenants::serving();
    tenants.configure(
        &json!({ "certificateSelector": "expose=true,!draft", "gracePeriodSeconds": 60 }),
    );
    tenants.settle();
    assert_eq!(tenants.certificate(GENERATED)["metadata"]["labels"]["expose"], "true");
    assert_eq!(tenants.served(), [WWW]);
}

#[test]
fn in_the_listener_set_layout_the_author_is_told_which_parent_to_add() {
    let mut tenants = Tenants::new();
    tenants.configure(&json!({ "layout": "listener-set" }));
    let sets = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
    tenants.put(Kind::GATEWAY, EDGE, &sets);
    tenants.route("shop/web", &[WWW]);
    assert_eq!(tenants.settle(), ["shop/web NoMatchingListener", "shop/web CertificateWritten"]);
    let name = tenants.cluster.all(Kind::LISTENER_SET).next().unwrap().0.name().to_owned();
    assert!(tenants.events[0].1.contains(&format!("Add {{kind: ListenerSet, name: {name}}}")));

    let parents = json!([{ "kind": "ListenerSet", "name": name }]);
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &json!({ "spec": { "parentRefs": parents } }));
    assert_eq!(tenants.settle(), NOTHING);
    tenants.wait(1000);
    assert_eq!(tenants.certificates(), [GENERATED]);
}

#[test]
fn a_services_route_moves_from_the_default_listener_to_that_of_its_certificate() {
    let mut tenants = Tenants::new();
    tenants.put(Kind::GATEWAY, EDGE, &with_https(None));
    let annotations =
        json!({ "httproute.controller/expose": "true", "httproute.controller/hostname": WWW });
    tenants.put(Kind::SERVICE, "shop/web", &json!({ "metadata": { "annotations": annotations } }));
    tenants.settle();
    tenants.put(Kind::SERVICE, "shop/web", &asking("issuer", "own"));
    assert_eq!(tenants.settle(), ["shop/web CertificateWritten"]);
    tenants.set_ready(GENERATED, "True");
    assert_eq!(tenants.verdict(GENERATED), "True Served");
    let route = tenants.cluster.get(Kind::HTTP_ROUTE, &id("infra/shop-web")).unwrap();
    assert!(route["spec"]["parentRefs"][0]["sectionName"].as_str().unwrap().starts_with("auto-"));
}

#[test]
fn a_write_that_is_refused_is_reported_once_and_tried_again() {
    let mut tenants = Tenants::new();
    tenants.refuses = Some(Kind::CERTIFICATE);
    tenants.route("shop/web", &[WWW]);
    assert_eq!([tenants.settle(), tenants.settle()].concat(), ["shop/web CertificateFailed"]);
    tenants.refuses = None;
    assert_eq!(tenants.settle(), ["shop/web CertificateWritten"]);
}

#[test]
fn a_trial_or_a_bad_setting_neither_writes_nor_deletes_one() {
    for patch in [json!({ "mode": "monitor" }), json!({ "settings": { "prot": 1 } })] {
        let mut tenants = Tenants::serving();
        json_patch::merge(&mut tenants.spec, &patch);
        tenants.route("shop/web", &["new.shop.apps.test"]);
        tenants.wait(1000);
        assert_eq!(tenants.certificates(), [GENERATED]);
    }
}

#[test]
fn a_common_name_counts_only_if_it_is_one_of_the_hostnames() {
    let (mut tenants, api) = (Tenants::new(), "api.shop.apps.test");
    tenants.route("shop/web", &[WWW, api]);
    let common_names = |tenants: &Tenants| {
        [WWW, api]
            .map(|it| tenants.certificate(&format!("shop/{it}"))["spec"]["commonName"].clone())
    };
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &asking("common-name", " WWW.shop.apps.test"));
    assert_eq!(tenants.settle(), ["shop/web CertificateWritten"; 2]);
    assert_eq!(common_names(&tenants), [WWW, api]);

    tenants.put(Kind::HTTP_ROUTE, "shop/web", &asking("common-name", "www.blog.apps.test"));
    assert_eq!(tenants.settle()[0], "shop/web InvalidAnnotation");
    assert_eq!(common_names(&tenants), [Value::Null, Value::Null]);
}

#[test]
fn its_challenges_go_to_its_first_gateway() {
    let mut tenants = Tenants::serving();
    let parent = |tenants: &Tenants| {
        let annotations = &tenants.certificate(GENERATED)["metadata"]["annotations"];
        ["kind", "namespace", "name"]
            .map(|it| annotations[format!("acme.cert-manager.io/http01-parentref{it}")].clone())
    };
    assert_eq!(parent(&tenants), ["Gateway", "infra", "edge"]);
    tenants.put(Kind::GATEWAY, "infra/inner", &json!({}));
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &on(&["inner"]));
    tenants.wait(300);
    assert_eq!(parent(&tenants), ["Gateway", "infra", "inner"]);
}
