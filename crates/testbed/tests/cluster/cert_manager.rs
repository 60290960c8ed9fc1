//! Beside cert-manager's own controller.

use gateway_cert_support::{
    manifests::{EDGE, annotation, claim, edge},
    objects::{items, patched, plain, text},
};
use gateway_cert_testbed::{
    manifest::id,
    rig::{
        Backend, CertManager, Companion, Pebble, Reader, Rig, Traefik, condition, eventually, until,
    },
};
use serde_json::{Value, json};

use crate::self_service::{GENERATED, ROUTE, asking, follow_the_guide, with_issuers, with_sets};

pub fn one_route_brings_a_handshake_on_what_it_issued(rig: &mut Rig) {
    let _cert_manager = CertManager::start(rig, "", None);
    rig.undeploy();
    follow_the_guide(rig, Reader::new(rig));
}

pub fn served_lasts_through_a_renewal_and_a_change(rig: &mut Rig) {
    issue_renew_and_change(rig, "ServerSideApply=false");
}

pub fn so_it_does_with_server_side_apply(rig: &mut Rig) {
    issue_renew_and_change(rig, "ServerSideApply=true");
}

fn issue_renew_and_change(rig: &mut Rig, gates: &str) {
    rig.deploy_certificates();
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    let _cert_manager = CertManager::start(rig, gates, None);
    let serves = |revision: u64| {
        eventually(|| rig.get(GENERATED)["status"]["revision"].take(), revision);
        eventually(|| rig.verdict(GENERATED), "True Served");
        let issued = rig.handshake_of(GENERATED).then("shop");
        eventually(|| traefik.request(rig, "shop.test"), issued.clone());
        issued
    };
    let _backend = Backend::of(rig, "shop");
    rig.apply(&[with_issuers(traefik.edge()), asking("ca"), plain("Service", "shop/web")]);
    eventually(|| rig.verdict(GENERATED), "True Served");
    let (first, probe) = (serves(1), traefik.probe(rig, "shop.test"));

    // As `cmctl renew` does.
    let issuing = json!({ "type": "Issuing", "status": "True", "reason": "ManuallyTriggered" });
    let trigger = json!({
        "apiVersion": "cert-manager.io/v1", "kind": "Certificate",
        "metadata": { "name": "shop.test", "namespace": "shop" }, "status": { "conditions": [issuing] },
    });
    let mut second = None;
    rig.await_quiet();
    rig.assert_no_write(|| {
        let apply = "apply --server-side --subresource=status --force-conflicts";
        rig.send(&format!("{apply} --field-manager=cert-manager-certificates-trigger"), &trigger);
        second = Some(serves(2));
    });

    let key = "cert-manager.io/private-key-algorithm=ECDSA cert-manager.io/duration=48h";
    rig.kubectl(&format!("annotate {ROUTE} {key}"));
    let third = serves(3);
    rig.await_quiet();
    let before = rig.get(GENERATED);
    rig.send("replace --force", &rig.get(ROUTE));
    eventually(|| rig.reasons(ROUTE), ["CertificateWritten"]);
    rig.assert_no_write(|| ());
    assert_eq!(rig.get(GENERATED), before);
    assert_eq!(before["spec"]["privateKey"]["algorithm"], "ECDSA");

    // The route is missing for a moment while it is recreated, and its certificate is not.
    let mut replies = probe.finish();
    replies.retain(|it| *it != third.handshake.then("404"));
    replies.dedup();
    assert_eq!(replies, [first, second.unwrap(), third]);
}

pub fn its_shims_issue_a_second_time_only_where_we_warn(rig: &mut Rig) {
    rig.deploy_certificates();
    let (_cert_manager, _companion) =
        (CertManager::start(rig, "", None), Companion::start(rig, ""));
    let certificates = || rig.all("certificates").iter().map(id).collect::<Vec<_>>();
    let issuer =
        json!({ "metadata": { "annotations": { "cert-manager.io/cluster-issuer": "ca" } } });
    let from_ca = json!({ "spec": { "issuerRef": { "kind": "ClusterIssuer", "name": "ca" } } });
    let in_set = patched(claim("blog/web", &["blog.test"]), &annotation("layout", "listener-set"));
    rig.apply(&[
        patched(with_sets(with_issuers(edge())), &issuer),
        asking("ca"),
        patched(in_set, &from_ca),
    ]);
    rig.give_addresses();
    for certificate in [GENERATED, "certificate web -n blog"] {
        eventually(|| rig.verdict(certificate), "True Served");
    }
    // Each shim has had its turn once it has issued for a listener that is not ours.
    let tls = json!({ "mode": "Terminate", "certificateRefs": [{ "name": "own" }] });
    let listener = json!({ "name": "own", "hostname": "own.test", "port": 443, "protocol": "HTTPS", "tls": tls });
    rig.apply(&[
        patched(plain("ListenerSet", "blog/own"), &json!({ "spec": { "listeners": [listener] } })),
        patched(claim("infra/app", &["app.test"]), &from_ca),
    ]);
    eventually(
        certificates,
        ["blog/own", "blog/web", "infra/app", "infra/app-tls", "shop/shop.test"],
    );
    until(|| rig.reasons("certificate app -n infra").contains(&"DuplicateCertificate".into()));

    rig.kubectl(&format!("annotate {EDGE} cert-manager.io/ignore-tls-listeners=auto-app-app-test"));
    // cert-manager leaves the one that it has made.
    rig.await_quiet();
    rig.kubectl("delete certificate app-tls -n infra");
    rig.await_quiet();
    assert_eq!(certificates(), ["blog/own", "blog/web", "infra/app", "shop/shop.test"]);
}

pub fn an_http_01_challenge_passes_the_checks_and_the_redirect(rig: &mut Rig) {
    rig.deploy_certificates();
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    let (_cert_manager, pebble) =
        (CertManager::start(rig, "", Some(traefik.http)), Pebble::start(rig, traefik.http));
    let mut gateway =
        patched(with_issuers(traefik.edge()), &annotation("enforce-hostnames", "true"));
    gateway["spec"]["listeners"][0]["allowedRoutes"] = json!({ "namespaces": { "from": "All" } });
    let redirect = json!({ "spec": {
        "parentRefs": [{ "name": "edge", "sectionName": "http" }],
        "rules": [{ "filters": [{ "type": "RequestRedirect", "requestRedirect": { "scheme": "https" } }] }],
    } });
    let mut route = asking("acme");
    route["spec"]["parentRefs"][0]["port"] = traefik.https.into();
    // No controller gives a namespace the account that a Pod needs.
    rig.try_kubectl("create serviceaccount default -n shop", "");
    rig.apply(&[
        gateway,
        patched(plain("HTTPRoute", "infra/redirect"), &redirect),
        CertManager::issuer("acme", &pebble.issuer(rig)),
        route,
    ]);

    let solvers = |kind: &str| rig.all(&format!("{kind} -l acme.cert-manager.io/http01-solver"));
    until(|| ["pods", "services", "httproutes"].iter().all(|kind| solvers(kind).len() == 1));
    assert_eq!(rig.verdict(GENERATED), "False NotIssued");
    let _solver = answer_for(rig, &solvers("pods")[0], &solvers("services")[0]);
    eventually(|| rig.verdict(GENERATED), "True Served");
    assert_eq!(condition(&rig.get(GENERATED), "Ready")["status"], "True");
    assert_eq!(traefik.status("shop.test", "/"), Some(302));
    eventually(|| rig.all("challenges").len(), 0);
    assert_eq!(rig.all("certificates").len(), 1);
}

/// No kubelet runs the solver's `pod`, and its program listens on every interface. So a backend
/// gives the answer that is among the Pod's arguments.
fn answer_for(rig: &Rig, pod: &Value, service: &Value) -> Backend {
    let arguments = items(&pod["spec"]["containers"][0]["args"]).iter();
    Backend::start(
        rig,
        service,
        arguments.map(text).find_map(|it| it.strip_prefix("--key=")).unwrap(),
    )
}
