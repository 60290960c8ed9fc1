//! The companion, built for release, on a real API server with the policy in policy-server.

use std::{
    collections::BTreeSet,
    io::{BufRead, BufReader},
    sync::mpsc::{self, Receiver},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use gateway_cert_testbed::{
    manifest::text,
    rig::{
        Companion, Engine, Rig, list,
        process::{Process, free_port, http_get},
        until,
    },
};
use serde_json::{Value, json};

use crate::{
    crds,
    estate::{self, PER_GATEWAY, TEAMS},
    etcd, folder,
    samples::{Samples, heading, peak_memory, row},
};

const GATEWAYS: usize = 200;
const CERTIFICATES: usize = GATEWAYS * PER_GATEWAY;
const GATEWAYS_PATH: &str = "apis/gateway.networking.k8s.io/v1/namespaces/infra/gateways";

/// The API server through `kubectl proxy`, so that no process starts while a clock runs.
struct Api {
    _proxy: Process,
    port: u16,
    client: ureq::Agent,
}

pub fn run() {
    let rig = populated();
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
    let versions = api.watch();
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

fn populated() -> Rig {
    let mut rig = Rig::start(&folder("companion"), crds(), Engine::PolicyServer);
    let team = |n| json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": estate::team(n) } });
    rig.send("create", &list(&(0..TEAMS).map(team).collect::<Vec<_>>()));
    rig.send("create", &list(&(0..=GATEWAYS).map(estate::gateway).collect::<Vec<_>>()));
    etcd::fill(&rig, estate::certificates(0..CERTIFICATES));
    rig.deploy();
    rig.roll_out();
    rig.await_policy_cache();
    rig
}

/// Adds one Certificate to each Gateway, and times a bare patch of another after each.
fn one_by_one(rig: &Rig, api: &Api, versions: &Receiver<(Instant, String)>) {
    let before = rig.audited().len();
    let [mut created, mut served, mut patched] = [(); 3].map(|()| Samples::default());
    let changed = 0..GATEWAYS / 2;
    for gateway in changed.clone() {
        let n = CERTIFICATES + gateway;
        let mut certificate = estate::certificate(n, gateway);
        certificate["metadata"]["resourceVersion"] = Value::Null;
        let path = format!("apis/cert-manager.io/v1/namespaces/{}/certificates", estate::team(n));
        let start = Instant::now();
        api.client
            .post(api.url(&path))
            .content_type("application/json")
            .send(certificate.to_string())
            .unwrap();
        let stored = Instant::now();
        created.push(stored - start);
        served.push(arrivals(versions, n).last().unwrap().duration_since(stored));

        let bare =
            api.client.patch(api.url(&format!("{GATEWAYS_PATH}/edge-{}", GATEWAYS - 1 - gateway)));
        let start = Instant::now();
        bare.content_type("application/merge-patch+json").send("{}").unwrap();
        patched.push(start.elapsed());
    }
    row(&["A Certificate's creation, with its check".into(), format!("{} ms", created.cell())]);
    row(&["From then to its listener".into(), format!("{} ms", served.cell())]);
    row(&["A bare patch of a Gateway".into(), format!("{} ms", patched.cell())]);
    let tails = served.percentile(99) / patched.percentile(99);
    row(&[
        "The listener ÷ the bare patch".into(),
        format!("{} / {tails:.2}", served.over(&patched)),
    ]);

    let nudged = nudges(rig, before);
    let own: BTreeSet<_> = changed.map(|gateway| format!("edge-{gateway}")).collect();
    let others = nudged.iter().filter(|it| !own.contains(*it)).count();
    let cell = format!("{} of their own Gateways, {others} of others", nudged.len() - others);
    row(&[format!("Nudges for those {} Certificates", own.len()), cell]);
}

/// 60 Certificates in three seconds, for the one Gateway that has none.
fn burst(rig: &Rig, versions: &Receiver<(Instant, String)>) {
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
fn arrivals(versions: &Receiver<(Instant, String)>, n: usize) -> Vec<Instant> {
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

fn await_quiet(rig: &Rig) {
    let written = || {
        let log = std::fs::read_to_string(rig.folder.join("audit.log")).unwrap();
        log.matches("/events").count() + log.matches("/status").count()
    };
    let mut before = 0;
    while std::mem::replace(&mut before, written()) != before {
        sleep(Duration::from_secs(5));
    }
}

impl Api {
    fn of(rig: &Rig) -> Self {
        let port = free_port();
        let mut proxy = rig.spawn(&format!("kubectl proxy --address=127.0.0.1 --port={port}"));
        proxy.until(|| http_get(port, "/readyz").is_some());
        Self { _proxy: proxy, port, client: etcd::client() }
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }

    /// Each version of a Gateway from now on, with the time when it came.
    fn watch(&self) -> Receiver<(Instant, String)> {
        let (_, one) = http_get(self.port, &format!("/{GATEWAYS_PATH}?limit=1")).unwrap();
        let one = serde_json::from_str(&one).unwrap();
        let now = text(&one, "/metadata/resourceVersion");
        let url = self.url(&format!("{GATEWAYS_PATH}?watch=1&resourceVersion={now}"));
        let events = BufReader::new(self.client.get(url).call().unwrap().into_body().into_reader());
        let (sender, versions) = mpsc::channel();
        let mut events = events.lines().map_while(Result::ok);
        thread::spawn(move || events.try_for_each(|event| sender.send((Instant::now(), event))));
        versions
    }
}
