//! A hostname moves from an Ingress to the Gateway, and keeps its certificate.

use gateway_cert_support::{
    manifests::{EDGE, NONE, annotation, edge},
    objects::{certificate, patched, plain},
};
use gateway_cert_testbed::rig::{
    Backend, CertManager, Companion, Reader, Rig, Traefik, eventually, until,
};
use serde_json::{Value, json};

use crate::{
    commands::LIVE,
    guides::{CAN_MOVE, DELETE_THE_INGRESS, SELF_SERVICE, WRITE_THE_ROUTE, travel},
    self_service::{ROUTE, asking, with_issuers},
};

/// The Ingress `web`, which asks cert-manager for the Secret `web-tls`.
fn ingress(namespace: &str, hostname: &str) -> Value {
    let backend = json!({ "service": { "name": "web", "port": { "number": 80 } } });
    json!({
        "apiVersion": "networking.k8s.io/v1", "kind": "Ingress",
        "metadata": {
            "name": "web", "namespace": namespace,
            "annotations": {
                "cert-manager.io/cluster-issuer": "ca", "kubernetes.io/ingress.class": "nginx",
                "traefik.ingress.kubernetes.io/router.tls": "true",
            },
        },
        "spec": {
            "ingressClassName": "nginx",
            "tls": [{ "hosts": [hostname], "secretName": "web-tls" }],
            "rules": [{ "host": hostname, "http": { "paths": [{ "path": "/", "pathType": "Prefix", "backend": backend }] } }],
        },
    })
}

/// Only the garbage collector shows that it has seen a deletion, by taking what nothing else owns.
fn owned_config_map(rig: &Rig, namespace: &str) -> String {
    let name = format!("configmap owned -n {namespace}");
    rig.kubectl(&format!("create {name}"));
    rig.patch(&name, &owned_by(&rig.get(&format!("ingress web -n {namespace}"))));
    name
}

fn owned_by(ingress: &Value) -> Value {
    let owner = json!({
        "apiVersion": ingress["apiVersion"], "kind": "Ingress", "name": "web",
        "uid": ingress["metadata"]["uid"], "controller": true, "blockOwnerDeletion": true,
    });
    json!({ "metadata": { "ownerReferences": [owner] } })
}

/// One Traefik serves the Ingress and the Gateway on one port, so a single client sees the whole move.
pub fn a_team_moves_a_hostname_with_one_serial_and_no_failed_request(rig: &mut Rig) {
    const HOSTNAME: &str = "www.wiki.example.com";
    const CERTIFICATE: &str = "certificate web-tls -n wiki";
    let _cert_manager = CertManager::start(rig, "", None);
    rig.undeploy();
    let (mut reader, traefik) = (Reader::new(rig), Traefik::start(rig));
    travel(&mut reader, rig, SELF_SERVICE);
    rig.roll_out();
    rig.patch(EDGE, &traefik.adapt(annotation("port", traefik.https.to_string())));
    rig.kubectl("create -n wiki role ingress --verb=* --resource=ingresses");
    rig.kubectl("create -n wiki rolebinding ingress --role=ingress --serviceaccount=wiki:deployer");
    let team = rig.kubeconfig_of("wiki/deployer");
    let class = json!({
        "apiVersion": "networking.k8s.io/v1", "kind": "IngressClass",
        "metadata": { "name": "nginx" }, "spec": { "controller": "traefik.io/ingress-controller" },
    });
    rig.apply(&[class, plain("Service", "wiki/web")]);
    let _backend = Backend::of(rig, "wiki");
    until(|| rig.try_apply_as(&team, &ingress("wiki", HOSTNAME)).ok);
    until(|| rig.find("secret web-tls -n wiki").is_some());
    let answer = rig.handshake_of(CERTIFICATE).then("wiki");
    eventually(|| traefik.request(rig, HOSTNAME), answer.clone());
    let (probe, owned) = (traefik.probe(rig, HOSTNAME), owned_config_map(rig, "wiki"));

    travel(&mut reader, rig, CAN_MOVE);
    reader.account = Some(team);
    travel(&mut reader, rig, WRITE_THE_ROUTE);
    until(|| rig.plugin(&format!("explain {HOSTNAME} {LIVE}"), "").ok);
    travel(&mut reader, rig, DELETE_THE_INGRESS);
    until(|| rig.find(&owned).is_none());
    rig.await_quiet();

    assert_eq!(probe.finish(), [answer]);
    assert_eq!(
        (rig.verdict(CERTIFICATE), rig.all("certificates").len()),
        ("True Served".into(), 1)
    );
    assert_eq!(
        (&rig.get(CERTIFICATE)["status"]["revision"], rig.all("certificaterequests").len()),
        (&json!(1), 1)
    );
}

pub fn its_certificate_outlasts_it_and_goes_with_the_last_route(rig: &mut Rig) {
    const CERTIFICATE: &str = "certificate web-tls -n shop";
    rig.deploy_certificates();
    rig.configure(&json!({ "gracePeriodSeconds": 1 }));
    let _companion = Companion::start(rig, "");
    rig.apply(&[with_issuers(edge()), ingress("shop", "shop.test")]);
    rig.give_addresses();
    let issuer = json!({ "kind": "ClusterIssuer", "name": "ca" });
    let spec = json!({ "spec": { "secretName": "web-tls", "dnsNames": ["shop.test"], "issuerRef": issuer } });
    let shims =
        patched(certificate("shop/web-tls", &spec), &owned_by(&rig.get("ingress web -n shop")));
    rig.create_ready(&[shims]);
    let owned = owned_config_map(rig, "shop");

    rig.apply(&[asking("ca")]);
    eventually(|| rig.verdict(CERTIFICATE), "True Served");
    eventually(|| rig.reasons(ROUTE), ["CertificateTakenOver"]);
    rig.kubectl("delete ingress web -n shop");
    until(|| rig.find(&owned).is_none());
    rig.await_quiet();
    assert_eq!(
        (rig.served("edge"), &rig.get(CERTIFICATE)["metadata"]["generation"]),
        (vec!["shop.test".into()], &json!(1))
    );

    rig.kubectl(&format!("delete {ROUTE}"));
    eventually(|| rig.all("certificates").len(), 0);
    eventually(|| rig.served("edge"), NONE);
}
