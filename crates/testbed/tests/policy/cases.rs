//! The golden cases through the built module, as they are and damaged.

use std::sync::Arc;

use gateway_cert_support::{
    FakeCluster,
    admission::{self, Admission},
    fuzz::{Fuzzer, corpus, each_seed},
    golden,
};
use gateway_cert_testbed::{Answer, HostCall, host, review};
use serde_json::Value;

use crate::{POLICY, packaging, validate};

fn parts(admission: &Admission) -> (Value, FakeCluster) {
    let Admission { object, old, settings, field_manager, .. } = admission;
    let mut review = review(object, old.as_ref(), settings);
    review["request"]["options"]["fieldManager"] = field_manager.as_str().into();
    (review, admission.cluster())
}

fn admit(admission: &Admission) -> (admission::Answer, Vec<HostCall>) {
    let (request, cluster) = parts(admission);
    let Answer { accepted, message, mutated_object: mutated, warnings, calls } =
        validate(request.to_string().as_bytes(), host(cluster));
    assert_eq!(accepted, message.is_none());
    (
        admission::Answer { rejection: message, mutated, warnings: warnings.unwrap_or_default() },
        calls,
    )
}

#[test]
fn each_comes_out_as_recorded() {
    let mut all = Vec::new();
    golden::play(&mut |admission| {
        let (answer, calls) = admit(&admission);
        all.extend(calls);
        answer
    });
    packaging::assert_all_used(&all);
}

/// One time in four, `bytes` are cut short or have one changed.
fn garbled(fuzzer: &mut Fuzzer, mut bytes: Vec<u8>) -> Vec<u8> {
    let at = fuzzer.0.usize(..bytes.len());
    match fuzzer.0.u8(..8) {
        0 => bytes.truncate(at),
        1 => bytes[at] = fuzzer.0.u8(..),
        _ => {}
    }
    bytes
}

#[test]
fn no_damage_to_a_request_a_list_or_the_settings_traps_the_module() {
    let (corpus, mut verdicts) = (corpus(|admission| admit(admission).0), [0, 0]);
    each_seed(1000, |fuzzer| {
        let (mut request, cluster) = parts(&fuzzer.admission(&corpus));
        if fuzzer.0.u8(..4) == 0 {
            fuzzer.json(&mut request);
        }
        let (host, seed) = (host(cluster), fuzzer.0.u64(..));
        let host = Arc::new(move |call: &HostCall| {
            Ok(garbled(&mut Fuzzer(fastrand::Rng::with_seed(seed)), host(call)?))
        });
        let payload = garbled(fuzzer, request.to_string().into());
        verdicts[usize::from(POLICY.validate(&payload, host).unwrap().accepted)] += 1;

        let settings = garbled(fuzzer, request["settings"].to_string().into());
        POLICY.fault_in_settings(&settings).unwrap();
    });
    assert!(!verdicts.contains(&0), "rejected, accepted: {verdicts:?}");
}
