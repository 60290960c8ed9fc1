//! What one tenant can make of a Certificate, at its largest and at a tenth of that.

use std::sync::Arc;

use gateway_cert_support::{
    FakeCluster,
    objects::{certificate, claiming, gateway, patched},
};
use gateway_cert_testbed::{Host, host, review};
use serde_json::{Value, json};

use crate::{
    meter::{Case, Meter},
    samples::{heading, interleave, row},
};

/// Stands for arrays within arrays, deeper than a `Value` could be.
const NESTED: &str = "nested";

type Flood = fn(usize) -> Vec<Value>;

/// The most that the API server takes of one object's annotations is 256 KiB.
const FLOODS: [(&str, usize, Flood); 8] = [
    ("5,000 `dnsNames`, the limit", 5000, |n| vec![claiming("shop/web", n)]),
    ("100,000 `dnsNames`", 100_000, |n| vec![claiming("shop/web", n)]),
    ("10,000 rivals for one hostname", 10_000, |n| {
        let rival = |i| {
            certificate(&format!("shop-{i}/web"), &json!({ "spec": { "dnsNames": ["shop.test"] } }))
        };
        (0..n).map(rival).collect()
    }),
    ("256 KiB of `gateway-name`", 256 * 1024, |n| {
        annotated([("gateway-name".into(), format!("{},infra/edge", words(n).join(",")))])
    }),
    ("256 KiB of `allowed-routes`", 256 * 1024, |n| {
        annotated([("allowed-routes".into(), words(n).join(","))])
    }),
    ("256 KiB of `layout`", 256 * 1024, |n| annotated([("layout".into(), "x".repeat(n))])),
    ("256 KiB of unknown annotations", 256 * 1024, |n| {
        annotated(words(n / 4).into_iter().map(|name| (name, String::new())))
    }),
    ("JSON nested 100,000 deep", 100_000, |_| {
        vec![certificate("shop/web", &json!({ "spec": { "dnsNames": NESTED } }))]
    }),
];

pub fn run() {
    let policy = Meter::load("policy");
    let annotations = json!({ "gateway-cert-operator.io/allowed-namespaces": "shop*" });
    let edge = gateway(&json!({ "metadata": { "annotations": annotations } }));

    heading(&[
        "Flood",
        "Gateway write",
        "÷ a tenth of it",
        "Its own check",
        "÷ a tenth of it",
        "Says",
    ]);
    for (title, most, flood) in FLOODS {
        let cases = [most, most / 10].map(|size| {
            let (flood, bystander) = (flood(size), claiming("infra/app", 1));
            let own = review(flood.last().unwrap(), None, &Value::Null);
            let host = nesting_host([flood, vec![bystander, edge.clone()]].concat(), size);
            [Case::on(&review(&edge, None, &Value::Null), host.clone()), Case::on(&own, host)]
        });
        let [[write, check], [small_write, small_check]] = cases;
        let mut cases = [write, small_write, check, small_check];

        let answer = policy.read(&mut cases[0]).answer;
        assert!(answer.mutated_object.unwrap().to_string().contains("h0.infra.app.io"), "{title}");
        let warning = answer.warnings.unwrap_or_default().into_iter().next().unwrap_or_default();
        let [write, small_write, check, small_check] =
            interleave(20, |n| policy.read(&mut cases[n]).time);
        row(&[
            title.into(),
            format!("{:.1}", write.median()),
            write.over(&small_write),
            format!("{:.1}", check.median()),
            check.over(&small_check),
            warning.split(':').next().unwrap().into(),
        ]);
    }
}

/// Distinct ones, which take `bytes` with their commas.
fn words(bytes: usize) -> Vec<String> {
    (0..bytes / 8).map(|n| format!("w{n:06}")).collect()
}

fn annotated(annotations: impl IntoIterator<Item = (String, String)>) -> Vec<Value> {
    let ours = |(name, text)| (format!("gateway-cert-operator.io/{name}"), text);
    let annotations: Value = annotations.into_iter().map(ours).collect();
    vec![patched(claiming("shop/web", 1), &json!({ "metadata": { "annotations": annotations } }))]
}

fn nesting_host(objects: Vec<Value>, depth: usize) -> Host {
    let (host, nested) = (host(FakeCluster::of(objects)), "[".repeat(depth) + &"]".repeat(depth));
    Arc::new(move |call| {
        let list = String::from_utf8(host(call)?).unwrap();
        Ok(list.replace(&format!("{NESTED:?}"), &nested).into())
    })
}
