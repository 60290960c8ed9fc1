//! The modules in Kubewarden's policy-server, which watches a real API server.

use std::{
    thread,
    time::{Duration, Instant},
};

use gateway_cert_testbed::{
    manifest::text,
    rig::{
        ControlPlane,
        process::{Process, free_port, http_get},
        repository, until,
    },
};
use serde_json::{Value, json};

use crate::{
    SIZES, crds,
    estate::{self, PER_GATEWAY, SELECTOR},
    etcd, folder, guest,
    meter::Meter,
    module,
    samples::{Samples, heading, interleave, peak_memory, row},
};

const CONTENDERS: [&str; 4] = ["policy", "floor", "plain_port", "selected"];
/// As many as the companion nudges at once.
const AT_ONCE: usize = 8;

struct Server {
    process: Process,
    port: u16,
    client: ureq::Agent,
}

pub fn run() {
    let (plane, crds) = (ControlPlane::start(&folder("server")), crds());
    for set in [&crds.gateway_api, "cert-manager"] {
        plane.install(&crds.folder.join(set));
    }
    etcd::fill(&plane, (0..PER_GATEWAY).map(estate::grant));
    let stored = guest::stored(&Meter::load("policy"));
    let request = estate::replace(Some(&stored), &Value::Null)["request"].take();
    let review = json!({ "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request });
    let review = review.to_string();

    let (mut filled, mut sizings, mut smaller) = (0, Vec::new(), None::<Samples>);
    heading(&[
        "Certificates",
        "Policy",
        "Floor",
        "Plain port",
        "Policy ÷ plain port",
        "Policy ÷ floor",
        "÷ the row above",
        "With the selector",
    ]);
    for size in SIZES {
        etcd::fill(&plane, estate::certificates(filled..size));
        filled = size;
        // This answers from the API server's cache, once that has them.
        let last = format!("namespaces/{}/certificates/app-{}", estate::team(size - 1), size - 1);
        until(|| {
            plane
                .try_kubectl(
                    &format!("get --raw /apis/cert-manager.io/v1/{last}?resourceVersion=0"),
                    "",
                )
                .ok
        });
        sizings.push(sizing(&plane, size, &review));

        let server = Server::start(&plane, &CONTENDERS);
        let rounds = if size < 100_000 { 100 } else { 10 };
        let [ours, floor, plain, selected] =
            interleave(rounds, |n| server.time(CONTENDERS[n], &review));
        let growth = smaller.as_ref().map(|it| ours.over(it)).unwrap_or_default();
        row(&[
            size.to_string(),
            ours.cell(),
            floor.cell(),
            plain.cell(),
            ours.over(&plain),
            ours.over(&floor),
            growth,
            selected.cell(),
        ]);
        smaller = Some(ours);
    }
    heading(&["Certificates", "First write, s", "Slowest of 8 at once, s", "Peak memory, MiB"]);
    for cells in sizings {
        row(&cells);
    }
}

/// What a new server that has only the policy needs.
fn sizing(plane: &ControlPlane, size: usize, review: &str) -> [String; 4] {
    let server = Server::start(plane, &["policy"]);
    let write = || server.time("policy", review);
    let first = write();
    let slowest = thread::scope(|scope| {
        [(); AT_ONCE].map(|()| scope.spawn(write)).map(|it| it.join().unwrap()).into_iter().max()
    });
    let [first, slowest] = [first, slowest.unwrap()].map(|it| format!("{:.1}", it.as_secs_f64()));
    [size.to_string(), first, slowest, peak_memory(&server.process)]
}

impl Server {
    fn start(plane: &ControlPlane, names: &[&str]) -> Self {
        let metadata: Value =
            serde_saphyr::from_slice(&std::fs::read(repository("metadata.yml")).unwrap()).unwrap();
        let policy = |&name: &&str| {
            let (file, settings) = match name {
                "selected" => ("policy", json!({ "certificateSelector": SELECTOR })),
                _ => (name, json!({})),
            };
            let policy = json!({
                "module": format!("file://{}", module(file).display()),
                "settings": settings,
                "allowedToMutate": true,
                "timeoutEvalSeconds": 600,
                "contextAwareResources": metadata["contextAwareResources"],
                "hostCapabilities": metadata["hostCapabilities"],
            });
            (name.to_owned(), policy)
        };
        plane.write("policies.yml", names.iter().map(policy).collect::<Value>().to_string());
        plane.write("sigstore.json", plane.authority.sigstore_trust().to_string());
        let (port, readiness) = (free_port(), free_port());
        let mut process = plane.spawn(&format!(
            "policy-server --addr=127.0.0.1 --port={port} --readiness-probe-port={readiness} \
             --policies=policies.yml --sigstore-trust-config=sigstore.json --log-level=warn"
        ));
        process.until(|| matches!(http_get(readiness, "/readiness"), Some((200, _))));
        Self { process, port, client: etcd::client() }
    }

    fn time(&self, policy: &str, review: &str) -> Duration {
        let request = self.client.post(format!("http://127.0.0.1:{}/validate/{policy}", self.port));
        let start = Instant::now();
        let mut response = request.content_type("application/json").send(review).unwrap();
        let body = response.body_mut().read_to_string().unwrap();
        let time = start.elapsed();

        let answer = serde_json::from_str::<Value>(&body).unwrap()["response"].take();
        assert!(answer["allowed"] == true && answer["warnings"].is_null(), "{policy}: {answer}");
        assert_eq!(text(&answer, "/patch").is_empty(), policy == "floor");
        time
    }
}
