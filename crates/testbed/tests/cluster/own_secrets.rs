//! Routes that bring their own Secrets, on real data planes.

use gateway_cert_support::{
    manifests::{EDGE, annotation},
    objects::{ours, patched, plain, text},
};
use gateway_cert_testbed::rig::{
    Backend, Companion, EnvoyGateway, Handshake, Reader, Rig, Traefik, eventually, until,
};
use serde_json::{Value, json};

use crate::{
    commands::LIVE,
    guides::{BOUGHT, CUSTOMERS, SELF_SERVICE, travel},
    self_service::{ROUTE, asking},
};

/// The route `id` for `hostname`, with the Secret `bought`.
fn bringing(id: &str, hostname: &str) -> Value {
    let route = json!({ "metadata": { "labels": { ours("secret"): "bought" } }, "spec": { "hostnames": [hostname] } });
    patched(plain("HTTPRoute", id), &route)
}

#[track_caller]
fn await_reason(rig: &Rig, route: &str, reason: &str) {
    eventually(|| rig.reasons(route).pop().unwrap_or_default(), reason);
}

/// The row of `hostname` in `list`.
fn listed(rig: &Rig, hostname: &str, flags: &str) -> Value {
    let list: Value =
        serde_json::from_str(&rig.plugin(&format!("list -o json {flags}"), "").succeeded().stdout)
            .unwrap();
    list["items"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["hostname"] == hostname)
        .unwrap()
        .clone()
}

pub fn a_bought_certificate_and_a_customers_domain_are_each_served_from_one_route(rig: &mut Rig) {
    let rig = &mut rig.another("own-secrets");
    rig.undeploy();
    let (mut envoy_gateway, mut reader) = (EnvoyGateway::start(rig), Reader::new(rig));
    travel(&mut reader, rig, SELF_SERVICE);
    rig.roll_out();
    rig.patch(EDGE, &annotation("port", EnvoyGateway::HTTPS.to_string()));
    rig.apply(&[plain("Service", "wiki/web")]);
    let _backend = Backend::of(rig, "wiki");
    let (bought, key) = rig.authority.issue(&["pay.wiki.example.com"]);
    reader.run(
        rig,
        &format!("echo '{}' >tls.crt; echo '{}' >tls.key", bought.pem(), key.serialize_pem()),
    );
    travel(&mut reader, rig, BOUGHT);
    await_reason(rig, "httproute pay -n wiki", "Served");
    envoy_gateway.start_envoy(rig);
    eventually(
        || EnvoyGateway::request(rig, "pay.wiki.example.com"),
        Handshake::Done(bought.der().clone()).then("wiki"),
    );
    let row = listed(rig, "pay.wiki.example.com", LIVE);
    assert_eq!(
        [&row["namespace"], &row["state"], &row["secret"]],
        ["wiki", "Served", "wiki/bought-tls"]
    );

    travel(&mut reader, rig, CUSTOMERS);
    let team = rig.kubeconfig_of("wiki/deployer");
    for (name, hostname) in [("customer", "docs.customer.test"), ("ours", "pay.example.com")] {
        let own = json!({ "metadata": { "namespace": "wiki", "name": name }, "spec": { "hostnames": [hostname] } });
        rig.try_apply_as(&team, &patched(asking("ca"), &own)).succeeded();
    }
    await_reason(rig, "httproute ours -n wiki", "HostnameNotAllowed");
    await_reason(rig, "httproute customer -n wiki", "CertificateWritten");
    let issued = rig.issue_all();
    assert_eq!(issued.keys().collect::<Vec<_>>(), ["docs.customer.test"]);
    eventually(
        || EnvoyGateway::request(rig, "docs.customer.test"),
        issued["docs.customer.test"].then("wiki"),
    );
}

pub fn on_envoy_a_secret_that_cannot_serve_takes_no_request(rig: &mut Rig) {
    const HOSTNAME: &str = "www.shop.test";
    let rig = &mut rig.another("secret-check");
    let (mut envoy_gateway, _companion) = (EnvoyGateway::start(rig), Companion::start(rig, ""));
    let (wildcard, before) = rig.secret("infra/wildcard", &["*.shop.test"]);
    let https = json!({
        "name": "https", "hostname": "*.shop.test", "port": EnvoyGateway::HTTPS, "protocol": "HTTPS",
        "tls": { "certificateRefs": [{ "name": "wildcard" }] }, "allowedRoutes": { "namespaces": { "from": "All" } },
    });
    let options = patched(
        annotation("allowed-issuers", "Secret/*"),
        &annotation("allowed-namespaces", "shop=*.shop.test"),
    );
    let gateway = patched(
        patched(EnvoyGateway::edge(), &options),
        &json!({ "spec": { "listeners": [https] } }),
    );
    let unlabelled =
        patched(bringing("shop/web", HOSTNAME), &json!({ "metadata": { "labels": null } }));
    rig.apply(&[wildcard, gateway, plain("Service", "shop/web"), unlabelled]);
    let _backend = Backend::of(rig, "shop");
    envoy_gateway.start_envoy(rig);
    eventually(|| EnvoyGateway::request(rig, HOSTNAME), before.then("shop"));
    let (team, probe) = (rig.tenant("shop"), EnvoyGateway::probe(rig, HOSTNAME));

    rig.try_apply_as(&team, &bringing("shop/web", HOSTNAME)).succeeded();
    let is_told = |words: &str| {
        rig.events(ROUTE)
            .last()
            .is_some_and(|it| it.contains("SecretNotUsable") && it.contains(words))
    };
    // Envoy Gateway looks for the grant only once it has found the Secret.
    until(|| is_told("RefNotPermitted"));
    let explained = rig.plugin(&format!("explain {HOSTNAME} {LIVE}"), "");
    assert!(explained.stdout.contains("SecretNotUsable"), "{explained:?}");
    let (secret, bought) = rig.secret("shop/bought", &[HOSTNAME]);
    rig.try_apply_as(&team, &patched(secret.clone(), &json!({ "type": "Opaque" }))).succeeded();
    until(|| is_told("must be of type"));
    rig.kubectl("delete secret bought -n shop");
    assert_eq!(probe.finish(), [before.then("shop")]);

    // Like a Certificate's, its listener has a short gap as it takes the hostname from the wildcard.
    rig.try_apply_as(&team, &secret).succeeded();
    eventually(|| EnvoyGateway::request(rig, HOSTNAME), bought.then("shop"));
    eventually(|| rig.served("edge"), [HOSTNAME]);

    // The team renews it by itself, though only cert-manager may write the Secret of a Certificate here.
    let probe = EnvoyGateway::probe(rig, HOSTNAME);
    let (secret, renewed) = rig.secret("shop/bought", &[HOSTNAME]);
    rig.try_apply_as(&team, &secret).succeeded();
    eventually(|| EnvoyGateway::request(rig, HOSTNAME), renewed.then("shop"));
    assert_eq!(probe.finish(), [bought, renewed].map(|it| it.then("shop")));
}

pub fn on_traefik_only_the_owner_brings_one_and_its_expiry_is_shown(rig: &mut Rig) {
    const OWNERS: &str = "httproute web -n infra";
    let (traefik, _companion) = (Traefik::start(rig), Companion::start(rig, ""));
    let gateway = patched(traefik.edge(), &annotation("allowed-issuers", "Secret/*"));
    let (of_tenant, _) = rig.secret("shop/bought", &["shop.test", "infra.test"]);
    rig.apply(&[gateway, of_tenant, bringing("shop/web", "shop.test")]);
    rig.apply(&[plain("Service", "infra/web"), bringing("infra/web", "infra.test")]);
    await_reason(rig, ROUTE, "UnsupportedFeature");
    await_reason(rig, OWNERS, "SecretNotUsable");

    let ((secret, bought), _backend) =
        (rig.secret("infra/bought", &["infra.test"]), Backend::of(rig, "infra"));
    rig.apply(&[secret]);
    eventually(|| traefik.request(rig, "infra.test"), bought.then("infra"));
    assert_eq!(traefik.request(rig, "shop.test").handshake, Handshake::Untrusted);
    await_reason(rig, OWNERS, "Served");
    let of_owner = format!("-n infra --kubeconfig={}", rig.tenant("infra").display());
    for flags in [LIVE, &of_owner] {
        let row = listed(rig, "infra.test", flags);
        assert!(row["state"] == "Served" && !text(&row["expires"]).is_empty(), "{row}");
    }

    rig.apply(&[rig.secret("infra/bought", &["other.test"]).0]);
    let explained = rig.plugin(&format!("explain infra.test {LIVE}"), "");
    assert!(explained.code == Some(1) && explained.stdout.contains("other.test"), "{explained:?}");
    let as_annotation =
        json!({ "metadata": { "labels": null, "annotations": { ours("secret"): "bought" } } });
    rig.try_kubectl(&format!("patch {OWNERS} --type=merge -p {as_annotation}"), "")
        .assert_rejected("Move it to metadata.labels");
}
