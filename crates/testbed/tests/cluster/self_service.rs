//! A tenant gets HTTPS from one route, waits for `Served`, and keeps its hostname.

use gateway_cert_support::{
    manifests::{EDGE, NONE, WEB, annotation, claim, edge, web},
    objects::{patched, plain},
};
use gateway_cert_testbed::rig::{
    Backend, Companion, Reader, Rig, Traefik, condition, eventually, until,
};
use serde_json::{Value, json};

use crate::{
    attach::parents,
    guides::{ONE_ROUTE, SELF_SERVICE, travel},
};

/// The hostname of the guide's route, and the Certificate that it gets.
const HOSTNAME: &str = "www.wiki.example.com";
const GUIDES: &str = "certificate www.wiki.example.com -n wiki";

pub const ROUTE: &str = "httproute web -n shop";
/// The Certificate of [`asking`].
pub const GENERATED: &str = "certificate shop.test -n shop";

/// `gateway`, open to routes that name any ClusterIssuer.
pub fn with_issuers(gateway: Value) -> Value {
    patched(gateway, &annotation("allowed-issuers", "ClusterIssuer/*"))
}

/// The route `shop/web` for `shop.test`, which names that ClusterIssuer.
pub fn asking(issuer: &str) -> Value {
    let route = json!({
        "metadata": { "annotations": { "cert-manager.io/cluster-issuer": issuer } },
        "spec": { "hostnames": ["shop.test"] },
    });
    patched(plain("HTTPRoute", "shop/web"), &route)
}

pub fn with_sets(gateway: Value) -> Value {
    patched(
        gateway,
        &json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } }),
    )
}

/// Follows the guide to an answered request, and has blog try for that hostname in every way.
pub fn follow_the_guide(rig: &mut Rig, mut reader: Reader) {
    let traefik = Traefik::start(rig);
    travel(&mut reader, rig, SELF_SERVICE);
    rig.roll_out();
    let ports = traefik.adapt(annotation("port", traefik.https.to_string()));
    rig.patch(EDGE, &with_sets(ports));
    reader.account = Some(rig.kubeconfig_of("wiki/deployer"));
    travel(&mut reader, rig, ONE_ROUTE);
    let issued = rig.handshake_of(GUIDES);
    let _backend = Backend::of(rig, "wiki");
    rig.apply(&[plain("Service", "wiki/web")]);
    eventually(|| traefik.request(rig, HOSTNAME), issued.then("wiki"));

    rig.kubectl("label namespace blog tenant=true");
    let (blog, probe) = (rig.tenant("blog"), traefik.probe(rig, HOSTNAME));
    let tls = json!({ "certificateRefs": [{ "name": "web-tls" }] });
    let listener = json!({ "name": "mine", "hostname": HOSTNAME, "port": traefik.https, "protocol": "HTTPS", "tls": tls });
    // As an owner would who lets every team route on every listener.
    rig.patch(EDGE, &annotation("allowed-routes", "All"));
    let of_blog = |kind, spec| patched(plain(kind, "blog/web"), &json!({ "spec": spec }));
    for attempt in [
        of_blog("HTTPRoute", json!({ "hostnames": [HOSTNAME] })),
        of_blog("GRPCRoute", json!({ "hostnames": [HOSTNAME] })),
        of_blog("ListenerSet", json!({ "listeners": [listener] })),
        claim("blog/web", &[HOSTNAME]),
    ] {
        let dry_run = || rig.try_kubectl("create --dry-run=server -f -", &attempt).stderr;
        until(|| dry_run().contains("denied the request: HostnameTaken"));
        assert!(
            rig.try_apply_as(&blog, &attempt).stderr.contains("denied the request: HostnameTaken")
        );
    }
    assert_eq!(probe.finish(), [issued.then("wiki")]);
    assert_eq!((rig.verdict(GUIDES), rig.granted().len()), ("True Served".into(), 1));

    rig.stop_webhook();
    assert!(!rig.try_apply_as(&blog, &plain("HTTPRoute", "blog/web")).ok);
}

pub fn one_route_brings_https_and_a_neighbour_gets_none_of_it(rig: &mut Rig) {
    rig.undeploy();
    let mut reader = Reader::new(rig);
    reader.has_issuer = true;
    follow_the_guide(rig, reader);
}

pub fn a_recreated_route_and_a_restart_write_no_certificate(rig: &mut Rig) {
    rig.deploy_certificates();
    let companion = Companion::start(rig, "");
    rig.apply(&[with_issuers(edge()), asking("ca")]);
    rig.give_addresses();
    eventually(|| rig.verdict(GENERATED), "False NotIssued");
    rig.set_ready(GENERATED, "True");
    eventually(|| rig.verdict(GENERATED), "True Served");
    let before = rig.get(GENERATED);

    rig.kubectl(&format!("delete {ROUTE}"));
    let waiting = r#"in_grace_period{gateway="infra/edge",kind="Certificate"}"#;
    eventually(|| companion.count(waiting), 1);
    rig.apply(&[asking("ca")]);
    eventually(|| rig.reasons(ROUTE), ["CertificateWritten"]);
    companion.terminate();
    let mut successor = None;
    rig.assert_no_write(|| {
        until(|| successor.get_or_insert_with(|| Companion::start(rig, "")).leads());
    });
    assert_eq!(rig.get(GENERATED), before);

    rig.configure(&json!({ "gracePeriodSeconds": 1 }));
    rig.kubectl(&format!("delete {ROUTE}"));
    eventually(|| (rig.all("certificates").len(), rig.served("edge").len()), (0, 0));
}

pub fn a_refused_route_shows_with_its_cause_to_the_owner_and_to_its_tenant(rig: &mut Rig) {
    rig.deploy_certificates();
    let companion = Companion::start(rig, "");
    rig.apply(&[edge(), asking("ca")]);
    eventually(|| rig.reasons(ROUTE), ["IssuerNotAllowed"]);
    assert_eq!(companion.count(r#"claims{gateway="infra/edge",reason="IssuerNotAllowed"}"#), 1);
    for kubeconfig in ["admin.kubeconfig".into(), rig.tenant("shop")] {
        let run = |command| {
            rig.plugin(&format!("{command} -n shop --kubeconfig={}", kubeconfig.display()), "")
        };
        let (listed, explained) = (run("list"), run("explain shop.test"));
        assert!(listed.stdout.contains("IssuerNotAllowed"), "{listed:?}");
        assert!(
            explained.code == Some(1) && explained.stdout.contains("may not use ClusterIssuer/ca"),
            "{explained:?}"
        );
    }
}

pub fn the_checks_let_the_companions_own_objects_through(rig: &mut Rig) {
    rig.deploy_certificates();
    rig.configure(&json!({ "enforceHostnames": true, "checks": "deny", "layout": "listener-set" }));
    let _companion = Companion::start(rig, "");
    rig.apply(&[with_sets(with_issuers(edge())), plain("Service", "shop/web")]);
    rig.give_addresses();
    until(|| rig.try_kubectl("create --dry-run=server -f -", asking("ca")).stderr.is_empty());
    rig.apply(&[asking("ca")]);
    eventually(|| rig.verdict(GENERATED), "False NotIssued");
    rig.set_ready(GENERATED, "True");
    eventually(|| rig.verdict(GENERATED), "True Served");
    eventually(|| parents(rig, ROUTE), ["auto-shop-test-edge"]);
}

pub fn served_waits_for_its_permission_and_goes_with_the_annotation(rig: &mut Rig) {
    const STATUS: &str = "patch certificates --subresource=status";
    let mut role = rig.get("clusterrole gateway-cert-companion");
    let rules = role["rules"].as_array_mut().unwrap();
    rules.retain(|rule| rule["resources"][0] != "certificates/status");
    rig.send("replace", &role);
    until(|| !rig.companion_may(STATUS));
    let companion = Companion::start(rig, "");
    rig.apply(&[edge(), web(), claim("blog/web", &["blog.test"])]);
    rig.set_ready(WEB, "True");
    rig.give_addresses();
    eventually(|| rig.served("edge"), ["blog.test", "shop.test"]);
    rig.await_quiet();
    assert_eq!(companion.process.log().matches("no condition Served").count(), 1);
    assert_eq!(rig.verdict(WEB), "");
    companion.terminate();

    rig.deploy();
    until(|| rig.companion_may(STATUS));
    let _companion = Companion::start(rig, "");
    eventually(|| rig.verdict(WEB), "True Served");
    rig.patch(WEB, &annotation("gateway-name", Value::Null));
    eventually(|| rig.verdict(WEB), "");
    assert_eq!(condition(&rig.get(WEB), "Ready")["status"], "True");
    rig.kubectl("delete certificate web -n blog");
    eventually(|| rig.served("edge"), NONE);
}
