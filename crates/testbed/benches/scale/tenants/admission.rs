//! The teams' writes, through the API server and policy-server.

use std::{
    fs, iter,
    sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed},
    thread,
};

use gateway_cert_planner::Kind;
use gateway_cert_support::{
    manifests::{EDGE, annotation},
    objects::patched,
};
use gateway_cert_testbed::rig::Rig;
use serde_json::json;

use super::{Column, Size, teams};
use crate::{
    api::Api,
    estate,
    samples::{Samples, await_idle, cpu_time, interleave, milliseconds, peak_memory, timed},
};

const WRITERS: usize = 48;
/// As the chart has them, and as a node with 16 CPUs would.
const WORKERS: [u8; 2] = [4, 16];

pub fn measure(rig: &mut Rig, api: &Api, size: Size) -> Column {
    rig.restart_policy_server(WORKERS[0]);
    let mut column = vec![
        ("policy-server, one route write, ms", cpu_for(rig, 100, |team| sync(api, team))),
        ("policy-server, one Certificate write, ms", cpu_for(rig, 100, |team| renew(api, team))),
    ];
    column.extend(webhook_calls(rig, api));

    rig.patch(EDGE, &annotation("allowed-namespaces", estate::OVERLAPPING));
    column.extend([
        ("Overlapping consent: one route write, ms", cpu_for(rig, 10, |team| sync(api, team))),
        (
            "Overlapping consent: one Certificate write, ms",
            cpu_for(rig, 10, |team| renew(api, team)),
        ),
    ]);
    rig.restart_policy_server(WORKERS[0]);
    column.push(("Overlapping consent: 48 writes at once, rejected", sync_all(api, WRITERS).0));
    column.push(("Overlapping consent: peak memory, MiB", memory(rig)));
    // The server may still be working on those that timed out.
    rig.restart_policy_server(WORKERS[0]);
    rig.patch(EDGE, &annotation("allowed-namespaces", estate::BY_NAMESPACE));

    for workers in WORKERS {
        rig.restart_policy_server(workers);
        let [(first, _), (second, busy)] = [(); 2].map(|()| sync_all(api, size.teams));
        let [idle] = interleave(5, |_| timed(|| assert!(write_gateway(api))));
        column.extend([
            ("Workers", workers.into()),
            ("48 writers on a new server, rejected", first),
            ("The same again, rejected", second),
            ("A Gateway write beside those, ms", busy.median()),
            ("That ÷ its idle time", busy.median() / idle.median()),
            ("Peak memory, MiB", memory(rig)),
        ]);
    }
    let files = fs::read_dir(format!("/proc/{}/fd", rig.policy_server().unwrap().id())).unwrap();
    column.push(("Open files", files.map(|_| 1.0).sum()));
    column
}

fn memory(rig: &Rig) -> f64 {
    peak_memory(rig.policy_server().unwrap()).parse().unwrap()
}

fn write_gateway(api: &Api) -> bool {
    api.is_patched(Kind::GATEWAY, ("infra", "edge"), &json!({}))
}

/// Writes a team's route as Git has it, with a new weight.
fn sync(api: &Api, team: usize) -> bool {
    let spec = teams::route(team, 0, fastrand::usize(1..1_000_000))["spec"].take();
    api.is_patched(Kind::HTTP_ROUTE, (&teams::name(team), "web-0"), &json!({ "spec": spec }))
}

/// A change to a Certificate's `spec`. It is not stored, since the Certificate would no longer be Ready.
fn renew(api: &Api, team: usize) -> bool {
    let patch = json!({ "spec": { "renewBefore": "100h" } });
    api.is_patched(Kind::CERTIFICATE, (&teams::name(team), "web?dryRun=All"), &patch)
}

/// The mean CPU time of policy-server for `write`, which five teams have each made before.
fn cpu_for(rig: &Rig, count: u32, write: impl Fn(usize) -> bool) -> f64 {
    let server = rig.policy_server().unwrap();
    let write_all = |count| (0..count).for_each(|n| assert!(write(n as usize % 5)));
    write_all(5);
    let before = await_idle(server);
    write_all(count);
    milliseconds(cpu_time(server).saturating_sub(before) / count)
}

fn webhook_calls(rig: &Rig, api: &Api) -> Column {
    let label = json!({ "metadata": { "labels": { "version": fastrand::u32(..).to_string() } } });
    let service = json!({ "group": "", "kind": "Service", "name": "web-0" });
    let on_mesh = patched(teams::route(0, 100, 1), &json!({ "spec": { "parentRefs": [service] } }));
    let calls = |write: &dyn Fn()| {
        let before = api.webhook_calls();
        write();
        f64::from(api.webhook_calls() - before)
    };
    vec![
        ("Webhook calls for a route write", calls(&|| assert!(sync(api, 0)))),
        (
            "For a label edit",
            calls(&|| api.patch(Kind::HTTP_ROUTE, (&teams::name(0), "web-0"), &label)),
        ),
        (
            "For a route on no Gateway",
            calls(&|| drop(rig.send("create --dry-run=server", &on_mesh))),
        ),
    ]
}

/// Syncs one route each of so many `teams`, while the owner keeps writing the Gateway. Gives how many
/// writes were rejected, and the times of the owner's.
fn sync_all(api: &Api, teams: usize) -> (f64, Samples) {
    let (next, rejected) = (AtomicUsize::new(0), AtomicU32::new(0));
    let count = |is_stored: bool| _ = rejected.fetch_add((!is_stored).into(), Relaxed);
    let next_team = || Some(next.fetch_add(1, Relaxed)).filter(|team| *team < teams);
    let mut owners = Samples::default();
    thread::scope(|scope| {
        for _ in 0..WRITERS {
            scope.spawn(|| iter::from_fn(next_team).for_each(|team| count(sync(api, team))));
        }
        while next.load(Relaxed) < teams {
            owners.push(timed(|| count(write_gateway(api))));
        }
    });
    (rejected.into_inner().into(), owners)
}
