//! Damaged admissions get an answer, and a sound one.

use std::collections::BTreeSet;

use gateway_cert_planner::{ObjectName, named_gateways};
use serde_json::json;

use gateway_cert_support::{
    admission::Admission,
    fuzz::{corpus, each_seed},
    objects::{claiming, gateway, patched},
};

#[test]
fn a_damaged_admission_gets_lines_that_fit_and_a_result_that_stays() {
    let (corpus, mut met) = (corpus(Admission::answer), BTreeSet::new());
    each_seed(5000, |fuzzer| {
        let admission = fuzzer.admission(&corpus);
        let answer = admission.answer();
        assert!(answer.warnings.concat().len() <= 4096);
        for line in answer.warnings.iter().chain(&answer.rejection) {
            let limit = if line.starts_with("InvalidSettings") { 512 } else { 256 };
            assert!(line.len() <= limit && !line.contains(char::is_control), "{line:?}");
        }
        met.extend(answer.reasons().into_iter().map(String::from));
        if let Some(stored) = answer.mutated {
            let again =
                Admission { object: stored.clone(), old: Some(stored), ..admission.clone() };
            assert_eq!(again.answer().mutated, None, "{admission:#?}");
        }
    });
    assert!(met.len() > 20, "the damage ends admission early: {met:?}");
}

/// The policy only glances at a Certificate, and the companion reads it whole.
#[test]
fn the_policy_and_the_companion_agree_on_whether_a_certificate_names_a_gateway() {
    let mut met = BTreeSet::new();
    each_seed(5000, |fuzzer| {
        let mut damaged = |texts: &[&str]| match (*fuzzer.pick(texts), fuzzer.0.bool()) {
            (text, true) => fuzzer.text(text),
            (text, false) => text.to_owned(),
        };
        let annotations = json!({
            "gateway-cert-operator.io/gateway-name": damaged(&["edge", "Infra / EDGE", "a/b, edge"]),
            "gateway-cert-operator.io/gateway-namespace": damaged(&["", " INFRA", "shop"]),
        });
        let certificate = claiming(["infra/web", "shop/web"][fuzzer.0.usize(..2)], 1);
        let certificate =
            patched(certificate, &json!({ "metadata": { "annotations": annotations } }));

        let named =
            named_gateways(&certificate.to_string()).contains(&ObjectName::new("infra", "edge"));
        let answer = Admission::of(&gateway(&json!({})), None, vec![certificate]).answer();
        assert_eq!(answer.mutated.is_some() || !answer.warnings.is_empty(), named, "{annotations}");
        met.insert(named);
    });
    assert_eq!(met.len(), 2);
}
