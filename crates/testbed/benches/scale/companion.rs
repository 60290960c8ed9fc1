//! The companion, built for release, with 200 Gateways that have 50 listeners each.

use std::{
    collections::BTreeSet,
    thread::sleep,
    time::{Duration, Instant},
};

use gateway_cert_planner::{Kind, NAME};
use gateway_cert_testbed::rig::{Companion, Rig, until};
use serde_json::json;

use crate::{
    api::{Api, Changes},
    cluster::{self, await_quiet},
    estate::{self, PER_GATEWAY},
    etcd,
    samples::{Samples, heading, peak_memory, row, timed},
};

const GATEWAYS: usize = 200;
const CERTIFICATES: usize = GATEWAYS * PER_GATEWAY;

pub fn run() {
    let rig = cluster::start(
        "companion",
        (0..=GATEWAYS).map(estate::gateway),
        estate::certificates(0..CERTIFICATES),
    );
    let api = Api::of(&rig);
    let start = Instant::now();
    let companion = Companion::start(&rig, "--lease-duration=15");
    let served =
        || companion.metrics("claims").iter().filter(|it| it.ends_with(r#""Served"} 50"#)).count();
    for count in 1..=GATEWAYS {
        until(|| served() >= count);
    }
    let converged = start.elapsed();
    await_quiet(&rig);
    let reported = start.elapsed();
    let conditions = rig.audited().iter().filter(|it| it.action.ends_with("/status")).count();

    heading(&["Measure", "Result"]);
    row(&[
        "From nothing to every listener and grant".into(),
        format!("{:.0} s", converged.as_secs_f64()),
    ]);
    row(&[
        "To every Event and condition".into(),
        format!("{:.0} s, with {conditions} writes of a condition", reported.as_secs_f64()),
    ]);
    let versions = api.watch(Kind::GATEWAY, "infra");
    one_by_one(&rig, &api, &versions);
    burst(&rig, &versions);
    let peak = |it: &Companion| format!("{} MiB", peak_memory(&it.process));
    row(&["Peak resident memory through all that".into(), peak(&companion)]);

    companion.terminate();
    let (writes, next) = (rig.audited().len(), Companion::start(&rig, "--lease-duration=15"));
    until(|| next.metrics("free_slots").len() > GATEWAYS);
    await_quiet(&rig);
    row(&["Peak resident memory after a restart".into(), peak(&next)]);
    row(&["Writes after that restart".into(), (rig.audited().len() - writes).to_string()]);
}

/// Adds one Certificate to each of some Gateways, and times empty patches of another after each.
fn one_by_one(rig: &Rig, api: &Api, versions: &Changes) {
    let before = rig.audited().len();
    let [mut created, mut served, mut nudged, mut patched] = [(); 4].map(|()| Samples::default());
    let changed = 0..GATEWAYS / 4;
    for gateway in changed.clone() {
        let n = CERTIFICATES + gateway;
        created.push(timed(|| api.create(Kind::CERTIFICATE, estate::certificate(n, gateway))));
        let stored = Instant::now();
        served.push(arrivals(versions, n).last().unwrap().duration_since(stored));

        for (times, manager) in [(&mut nudged, NAME), (&mut patched, "owner")] {
            let other = format!("edge-{}?fieldManager={manager}", GATEWAYS - 1 - gateway);
            times.push(timed(|| api.patch(Kind::GATEWAY, ("infra", &other), &json!({}))));
        }
    }
    row(&["A Certificate's creation, with its check".into(), format!("{} ms", created.cell())]);
    row(&["From then to its listener".into(), format!("{} ms", served.cell())]);
    row(&["A nudge alone".into(), format!("{} ms", nudged.cell())]);
    row(&[
        "The owner's empty patch, which reads the grants too".into(),
        format!("{} ms", patched.cell()),
    ]);

    let nudged = nudges(rig, before);
    let own: BTreeSet<_> = changed.map(|gateway| format!("edge-{gateway}")).collect();
    let others = nudged.iter().filter(|it| !own.contains(*it)).count();
    let cell = format!("{} of their own Gateways, {others} of others", nudged.len() - others);
    row(&[format!("Nudges for those {} Certificates", own.len()), cell]);
}

/// 60 Certificates in three seconds, for the one Gateway that has none.
fn burst(rig: &Rig, versions: &Changes) {
    let (before, numbers) = (rig.audited().len(), 2 * CERTIFICATES..2 * CERTIFICATES + 60);
    let start = Instant::now();
    for n in numbers.clone() {
        etcd::fill(rig, [estate::certificate(n, GATEWAYS)].into_iter());
        sleep(Duration::from_millis(50));
    }
    let writes = arrivals(versions, numbers.end - 1);
    let seconds = writes.last().unwrap().duration_since(start).as_secs_f64();
    let closest = writes.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap().as_secs_f64();
    await_quiet(rig);
    let count = nudges(rig, before).len();
    let cell = format!("{count} nudges in {seconds:.1} s, at least {closest:.2} s apart");
    row(&["A burst of 60 Certificates".into(), cell]);
}

/// When each new version of a Gateway came, up to the one that serves the Certificate `n`.
fn arrivals(versions: &Changes, n: usize) -> Vec<Instant> {
    let mut times = Vec::new();
    loop {
        let (time, version) = versions.recv_timeout(Duration::from_mins(2)).unwrap();
        times.push(time);
        if version.contains(&estate::hostname(n)) {
            return times;
        }
    }
}

/// The Gateway of each nudge since the companion's write number `start`.
fn nudges(rig: &Rig, start: usize) -> Vec<String> {
    let nudges =
        rig.audited().split_off(start).into_iter().filter(|it| it.action == "patch gateways");
    nudges.map(|it| it.uri.split('?').next().unwrap().rsplit('/').next().unwrap().into()).collect()
}
