//! Records that lead to the Gateway's addresses.

use gateway_cert_support::{
    manifests::{EDGE, NONE, WEB, annotation, edge, web},
    objects::{items, patched, plain, text},
};
use gateway_cert_testbed::rig::{
    Companion, Reader, Rig, eventually,
    process::{Process, free_port},
    until,
};
use serde_json::{Value, json};

use crate::{
    commands::LIVE,
    guides::{DNS, SELF_SERVICE, travel},
};

pub const HOSTNAME: &str = "www.wiki.example.com";

/// The route of the self-service guide, as `id` and for `hostname`.
pub fn route(id: &str, hostname: &str) -> Value {
    let own = json!({ "metadata": { "annotations": { "cert-manager.io/cluster-issuer": "ca" } }, "spec": { "hostnames": [hostname] } });
    patched(plain("HTTPRoute", id), &own)
}

/// Those of all DNSEndpoints, as `name type target`.
pub fn records(rig: &Rig) -> Vec<String> {
    let record =
        |it: &Value| [&it["dnsName"], &it["recordType"], &it["targets"][0]].map(text).join(" ");
    rig.all("dnsendpoints")
        .iter()
        .flat_map(|it| items(&it["spec"]["endpoints"]))
        .map(record)
        .collect()
}

/// Follows the guides as far as the arguments for external-dns, and gives those.
pub fn set_up(rig: &mut Rig, reader: &mut Reader) -> String {
    rig.undeploy();
    rig.install_dns_endpoints();
    travel(reader, rig, SELF_SERVICE);
    travel(reader, rig, DNS);
    reader.run(rig, "cat external-dns.args")
}

/// Has the companion take up what Helm has changed, with a grace period that a case can wait for.
pub fn roll_out(rig: &mut Rig, reader: &mut Reader) {
    rig.configure(&json!({ "gracePeriodSeconds": 4 }));
    until(|| rig.companion_may("create dnsendpoints"));
    reader.restart_companion(rig);
}

pub fn external_dns(rig: &Rig, flags: &str, environment: &[(&str, &str)]) -> Process {
    let port = free_port();
    let mut command = rig.command(&format!(
        "external-dns {flags} --interval=200ms --kubeconfig=admin.kubeconfig --metrics-address=127.0.0.1:{port}"
    ));
    Process::start(
        command.envs(environment.iter().copied()),
        rig.folder.join(format!("external-dns-{port}.log")),
    )
}

pub fn a_record_comes_before_issuance_and_a_restart_writes_none(rig: &mut Rig) {
    rig.deploy_dns();
    let companion = Companion::start(rig, "");
    rig.apply(&[patched(edge(), &annotation("wait-for-issuance", "true")), web()]);
    until(|| rig.events(WEB).iter().any(|it| it.contains("has no usable address")));
    assert_eq!(records(rig), NONE);

    rig.give_addresses();
    eventually(|| records(rig), ["shop.test A 192.0.2.1"]);
    until(|| rig.reasons(WEB).contains(&"Published".into()));
    assert_eq!(rig.served("edge"), NONE);
    let listed = rig.plugin(&format!("list -o wide {LIVE}"), "").stdout;
    assert!(listed.contains("192.0.2.1   A 192.0.2.1") && !listed.contains("LOGIN"), "{listed}");

    rig.await_quiet();
    companion.terminate();
    let mut restarted = None;
    rig.assert_no_write(|| {
        let companion = restarted.insert(Companion::start(rig, ""));
        until(|| companion.count("passes_total") > 0);
    });
    let moved =
        json!({ "status": { "addresses": [{ "type": "Hostname", "value": "lb.example.net" }] } });
    rig.patch(&format!("{EDGE} --subresource=status"), &moved);
    eventually(|| records(rig), ["shop.test CNAME lb.example.net"]);
}

pub fn external_dns_keeps_a_record_through_a_recreated_route_and_gives_a_neighbour_none(
    rig: &mut Rig,
) {
    let mut reader = Reader::new(rig);
    let flags = set_up(rig, &mut reader);
    roll_out(rig, &mut reader);
    rig.give_addresses();
    let external_dns =
        external_dns(rig, &format!("{flags} --provider=inmemory --inmemory-zone=example.com"), &[]);
    let changes = || {
        let log = external_dns.log();
        let lines = log.lines().filter(|line| line.contains(" IN A "));
        lines
            .map(|line| {
                line.split_once("msg=\"").unwrap().1.split(" 0 IN").next().unwrap().to_owned()
            })
            .collect::<Vec<_>>()
    };
    let own = route("wiki/web", HOSTNAME);
    rig.apply(&[own.clone(), route("wiki/other", "bank.example.com")]);
    eventually(changes, [format!("CREATE: {HOSTNAME}")]);
    assert!(external_dns.log().contains("external-dns/owner=cluster-1"));

    rig.send("replace --force", &own);
    rig.await_quiet();
    rig.kubectl("delete httproute web -n wiki");
    eventually(changes, ["CREATE", "DELETE"].map(|change| format!("{change}: {HOSTNAME}")));
}
