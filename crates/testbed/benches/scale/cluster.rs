//! A real API server with the policies in policy-server.

use std::{fs, mem, thread::sleep, time::Duration};

use gateway_cert_testbed::rig::{Engine, Rig, list};
use serde_json::{Value, json};

use crate::{
    crds,
    estate::{self, TEAMS},
    etcd, folder,
};

/// The teams' namespaces, `gateways` as they are written, and `objects`.
pub fn start(
    name: &str,
    gateways: impl Iterator<Item = Value>,
    objects: impl Iterator<Item = Value>,
) -> Rig {
    let mut rig = Rig::start(&folder(name), crds(), Engine::PolicyServer);
    let team = |n| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": estate::team(n) } });
    rig.send("create", &list(&(0..TEAMS).map(team).chain(gateways).collect::<Vec<_>>()));
    rig.give_addresses();
    etcd::fill(&rig, objects);
    rig.deploy();
    rig.roll_out();
    rig.await_policy_cache();
    rig
}

/// Waits until the companion has written all its Events and conditions.
pub fn await_quiet(rig: &Rig) {
    let written = || {
        let log = fs::read_to_string(rig.folder.join("audit.log")).unwrap();
        log.matches("/events").count() + log.matches("/status").count()
    };
    let mut before = 0;
    while mem::replace(&mut before, written()) != before {
        sleep(Duration::from_secs(5));
    }
}
