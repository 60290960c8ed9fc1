//! The guide to DNS and to a tunnel, with external-dns and cloudflared themselves.

use gateway_cert_support::manifests::{EDGE, WEB, annotation, edge};
use gateway_cert_testbed::rig::{
    Reader, Rig,
    process::{Process, free_port},
    until,
};
use serde_json::json;

use crate::{
    envoy_gateway::{Shop, change_layout},
    guides::{DNS, TUNNEL, travel},
    traffic::LAYOUTS,
};

/// Starts it with `flags`, and with the provider that keeps its records in memory and logs each change.
fn external_dns(rig: &Rig, flags: &str) -> Process {
    let port = free_port();
    let mut command = rig.command(&format!(
        "external-dns {flags} --provider=inmemory --inmemory-zone=shop.test --interval=200ms \
         --kubeconfig=admin.kubeconfig --metrics-address=127.0.0.1:{port}"
    ));
    Process::start(&mut command, rig.folder.join(format!("external-dns-{port}.log")))
}

/// What has been done to the address record of `shop.test`, in order.
fn changes(external_dns: &Process) -> Vec<String> {
    let log = external_dns.log();
    let lines = log.lines().filter(|line| line.contains(": shop.test 0 IN A "));
    lines
        .map(|line| {
            line.split(['"', ':'])
                .find(|it| it.len() > 5 && it.starts_with(char::is_uppercase))
                .unwrap()
                .to_owned()
        })
        .collect()
}

pub fn a_record_lasts_through_each_change_of_layout(rig: &mut Rig) {
    let Shop { rig, .. } = &mut Shop::start(rig, "external-dns");
    let mut reader = Reader::new(rig);
    travel(&mut reader, rig, DNS);
    let flags = reader.run(rig, "sed 's/example.com/shop.test/' external-dns.args");
    let as_guided = external_dns(rig, &flags);
    let without_sets = external_dns(rig, &flags.replace("--gateway-listener-sets", ""));
    until(|| changes(&as_guided) == ["CREATE"] && changes(&without_sets) == ["CREATE"]);
    assert!(as_guided.log().contains("external-dns/owner=cluster-1"));

    for (layout, listener) in LAYOUTS {
        change_layout(rig, layout, &format!("Gateway {listener}"));
    }
    assert_eq!([changes(&as_guided), changes(&without_sets)], [["CREATE"]; 2]);

    rig.patch(WEB, &annotation("detach-routes", "true"));
    change_layout(rig, "listener-set", "ListenerSet auto-web-shop-test");
    until(|| {
        [&as_guided, &without_sets].map(|it| changes(it).pop().unwrap()) == ["CREATE", "DELETE"]
    });

    let target = json!({ "external-dns.kubernetes.io/target": "tunnel.cfargotunnel.com" });
    rig.patch(EDGE, &json!({ "metadata": { "annotations": target } }));
    until(|| as_guided.log().contains("CREATE: shop.test 0 IN CNAME  tunnel.cfargotunnel.com"));
}

pub fn cloudflared_sends_every_hostname_to_the_gateway(rig: &mut Rig) {
    rig.apply(&[edge()]);
    travel(&mut Reader::new(rig), rig, TUNNEL);
    assert_eq!(
        rig.get(EDGE)["metadata"]["annotations"]["gateway-cert-operator.io/layout"],
        "shared"
    );
}
