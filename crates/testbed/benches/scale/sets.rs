//! The companion with 10,000 ListenerSets on one Gateway.

use std::{
    ops::Range,
    thread::sleep,
    time::{Duration, Instant},
};

use gateway_cert_planner::Kind;
use gateway_cert_support::{manifests::annotation, objects::patched};
use gateway_cert_testbed::rig::{Companion, until};
use serde_json::json;

use crate::{
    api::Api,
    cluster::{self, await_quiet},
    estate,
    samples::{await_idle, cpu_time, heading, peak_memory, row},
};

const CERTIFICATES: usize = 10_000;
const ADDED: u32 = 5;
const UPDATES: usize = 50;
const FLAGS: &str = "--lease-duration=15";

pub fn run() {
    let open = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
    let gateway =
        patched(patched(estate::gateway(0), &open), &annotation("layout", "listener-set"));
    let certificates = (0..CERTIFICATES).map(|n| estate::certificate(n, 0));
    let mut rig = cluster::start("sets", [gateway].into_iter(), certificates);
    rig.remove_checks();
    let api = Api::of(&rig);

    let (start, first) = (Instant::now(), Companion::start(&rig, FLAGS));
    let sets = api.watch(Kind::LISTENER_SET, "");
    while sets.recv_timeout(Duration::from_secs(5)).is_ok() {}
    until(|| claims(&first, "Served") == CERTIFICATES);
    await_quiet(&rig);
    await_idle(&first.process);
    let (seconds, peak) = (start.elapsed().as_secs(), peak_memory(&first.process));
    println!(
        "\nFrom nothing to every ListenerSet, Event and condition: {seconds} s, in {peak} MiB."
    );
    first.terminate();

    heading(&[
        "Peak memory after a restart, MiB",
        "CPU for one new Certificate, ms",
        "CPU under five status updates a second",
        "Passes for those",
    ]);
    measure(Companion::start(&rig, FLAGS), &api, CERTIFICATES);
}

/// Prints the row of a companion that finds `count` Certificates.
fn measure(companion: Companion, api: &Api, count: usize) {
    until(|| claims(&companion, "Served") == count);
    let idle = await_idle(&companion.process);
    for n in count..count + ADDED as usize {
        api.create(Kind::CERTIFICATE, estate::certificate(n, 0));
        // The API server drops the status of a new Certificate.
        until(|| claims(&companion, "NotIssued") == n + 1 - count);
        await_idle(&companion.process);
    }
    let each = (cpu_time(&companion.process).saturating_sub(idle)) / ADDED;

    let (start, before) = (Instant::now(), cpu_time(&companion.process));
    let passes = companion.count("passes_total");
    update_statuses(api, count - UPDATES - 100..count - 100);
    let share =
        cpu_time(&companion.process).saturating_sub(before).div_duration_f64(start.elapsed());
    let passes = companion.count("passes_total") - passes;
    row(&[
        peak_memory(&companion.process),
        each.as_millis().to_string(),
        format!("{:.0}% of a core", share * 100.0),
        passes.to_string(),
    ]);
    companion.terminate();
}

/// Renewals by cert-manager.
fn update_statuses(api: &Api, numbers: Range<usize>) {
    for n in numbers {
        let status = json!({ "status": { "revision": fastrand::u16(2..) } });
        api.patch(Kind::CERTIFICATE, (&estate::team(n), &format!("app-{n}/status")), &status);
        sleep(Duration::from_millis(200));
    }
}

fn claims(companion: &Companion, reason: &str) -> usize {
    let series = format!(r#"claims{{gateway="infra/edge-0",reason="{reason}"}}"#);
    companion.count(&series).try_into().unwrap()
}
