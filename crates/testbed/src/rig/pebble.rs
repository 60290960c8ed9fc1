//! Let's Encrypt's test ACME server, beside a DNS server that resolves every name to loopback.

use std::net::TcpStream;

use serde_json::{Value, json};

use super::{
    Rig,
    pki::base64,
    process::{Process, free_port},
};

pub struct Pebble {
    _servers: [Process; 2],
    port: u16,
}

impl Pebble {
    /// It requests each HTTP-01 challenge on the port `http`.
    pub fn start(rig: &Rig, http: u16) -> Self {
        let [port, dns, management] = [(); 3].map(|()| free_port());
        let mut names = rig.spawn(&format!(
            "pebble-challtestsrv -dns01=127.0.0.1:{dns} -management=127.0.0.1:{management} \
             -defaultIPv4=127.0.0.1 -defaultIPv6= -http01= -https01= -tlsalpn01="
        ));
        names.until(|| TcpStream::connect(("127.0.0.1", management)).is_ok());
        let config = json!({ "pebble": {
            "listenAddress": format!("127.0.0.1:{port}"),
            "certificate": "server.crt", "privateKey": "server.key",
            "httpPort": http, "tlsPort": free_port(),
        } });
        rig.write("pebble.json", config.to_string());
        let mut command =
            rig.command(&format!("pebble -config=pebble.json -dnsserver=127.0.0.1:{dns}"));
        // By default it pauses, and rejects good nonces, at random.
        command.envs([("PEBBLE_VA_NOSLEEP", "1"), ("PEBBLE_WFE_NONCEREJECT", "0")]);
        let mut acme = Process::start(&mut command, rig.folder.join("pebble.log"));
        acme.until(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        Self { _servers: [names, acme], port }
    }

    /// The `spec` of an issuer that solves challenges on the Gateway `infra/edge`.
    pub fn issuer(&self, rig: &Rig) -> Value {
        let parent = json!({ "kind": "Gateway", "namespace": "infra", "name": "edge", "sectionName": "http" });
        json!({ "acme": {
            "server": format!("https://127.0.0.1:{}/dir", self.port),
            "caBundle": base64(rig.authority.0.pem()),
            "privateKeySecretRef": { "name": "acme-account" },
            "solvers": [{ "http01": { "gatewayHTTPRoute": { "parentRefs": [parent], "serviceType": "ClusterIP" } } }],
        } })
    }
}
