//! The modules in wasmtime, with the host's work left out.

use std::fs;

use gateway_cert_planner::NAME;
use gateway_cert_support::FakeCluster;
use gateway_cert_testbed::{host, manifest::listeners};
use serde_json::{Value, json};

use crate::{
    SIZES,
    estate::{self, PER_GATEWAY, SELECTOR},
    meter::{Case, Meter},
    module,
    samples::{Samples, heading, interleave, mebibytes, row},
};

pub fn run() {
    let [policy, floor, plain] = ["policy", "floor", "plain_port"].map(Meter::load);
    let selector = json!({ "certificateSelector": SELECTOR });
    let stored = stored(&policy);
    let mut nudge = estate::replace(Some(&stored), &json!({}));
    nudge["request"]["options"] = json!({ "fieldManager": NAME });
    let (mut memories, mut smaller) = (Vec::new(), None::<Samples>);

    heading(&[
        "Certificates",
        "Policy",
        "Floor",
        "Plain port",
        "Policy ÷ plain port",
        "÷ the row above",
        "With the selector",
        "With a grant for each",
        "A nudge with those",
        "÷ the policy",
    ]);
    for size in SIZES {
        let objects = |grants| estate::certificates(0..size).chain((0..grants).map(estate::grant));
        let [host, granted] = [PER_GATEWAY, size].map(|it| host(FakeCluster::of(objects(it))));
        let case = |settings, host: &_| {
            Case::on(&estate::replace(Some(&stored), settings), Clone::clone(host))
        };
        let mut contenders = [
            (&policy, case(&json!({}), &host)),
            (&floor, case(&json!({}), &host)),
            (&plain, case(&json!({}), &host)),
            (&policy, case(&selector, &host)),
            (&policy, case(&json!({}), &granted)),
            (&policy, Case::on(&nudge, granted.clone())),
        ];
        let first = contenders.each_mut().map(|(meter, case)| meter.read(case));
        assert_eq!(
            first[0].answer.calls[..1],
            first[1].answer.calls,
            "the floor asks for another list"
        );
        for reading in [0, 2, 3, 4, 5].map(|n| &first[n].answer) {
            assert_eq!(listeners(reading.mutated_object.as_ref().unwrap()).len(), 1 + PER_GATEWAY);
            assert_eq!(reading.warnings, None);
        }
        memories.push((size, first.map(|reading| mebibytes(reading.memory))));

        let [ours, floor, plain, selected, granted, nudged] =
            interleave(if size < 100_000 { 100 } else { 10 }, |n| {
                let (meter, case) = &mut contenders[n];
                meter.read(case).time
            });
        let growth = smaller.as_ref().map(|it| ours.over(it)).unwrap_or_default();
        let cells = [
            ours.cell(),
            floor.cell(),
            plain.cell(),
            ours.over(&plain),
            growth,
            selected.cell(),
            granted.cell(),
            nudged.cell(),
            nudged.over(&ours),
        ];
        row(&[&[size.to_string()][..], &cells].concat());
        smaller = Some(ours);
    }

    heading(&[
        "Certificates",
        "Policy",
        "Floor",
        "Plain port",
        "Policy ÷ floor",
        "With the selector",
    ]);
    for (size, [ours, floor, plain, selected, ..]) in memories {
        let [a, b, c, d] = [ours, floor, plain, selected].map(|it| format!("{it:.1}"));
        row(&[size.to_string(), a, b, c, format!("{:.2}", ours / floor), d]);
    }
    let bytes = |path| fs::metadata(path).unwrap().len();
    let (bare, annotated) =
        (bytes(gateway_cert_testbed::rig::repository("policy.wasm")), bytes(module("policy")));
    println!("\npolicy.wasm has {bare} bytes, and {annotated} with its metadata.");
}

/// The first Gateway with its listeners.
pub fn stored(policy: &Meter) -> Value {
    let objects = estate::certificates(0..PER_GATEWAY).collect();
    let mut case = Case::new(&estate::replace(None, &Value::Null), objects);
    policy.read(&mut case).answer.mutated_object.unwrap()
}
