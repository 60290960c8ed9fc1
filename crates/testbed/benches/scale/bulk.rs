//! A bulk load of Certificates, with and without the checks.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::Duration,
};

use gateway_cert_planner::Kind;
use gateway_cert_support::{manifests::annotation, objects::patched};
use gateway_cert_testbed::rig::Rig;
use serde_json::{Value, json};

use crate::{
    api::Api,
    cluster,
    estate::{self, PER_GATEWAY},
    etcd,
    samples::{heading, row, timed},
};

const CERTIFICATES: usize = 3000;
const GATEWAYS: usize = CERTIFICATES / PER_GATEWAY;
const WRITERS: usize = 8;

pub fn run() {
    let gateways = (0..GATEWAYS).map(estate::gateway);
    let mut rig = cluster::start("bulk", gateways, [].into_iter());
    let (api, annotated) = (Api::of(&rig), json!({}));
    let unannotated = json!({ "metadata": { "annotations": null } });
    let set_consent = |entry: &str| {
        let patch = annotation("allowed-namespaces", entry);
        (0..GATEWAYS)
            .for_each(|n| api.patch(Kind::GATEWAY, ("infra", &format!("edge-{n}")), &patch));
    };

    set_consent(estate::BY_NAMESPACE);
    let mut times = vec![("Consent by namespace", load(&rig, &api, &annotated))];
    set_consent(estate::OVERLAPPING);
    times.push(("Overlapping consent", load(&rig, &api, &annotated)));
    times.push(("With no `gateway-name`", load(&rig, &api, &unannotated)));
    rig.configure(&json!({ "checks": "quick" }));
    times.push(("Overlapping consent, `checks: quick`", load(&rig, &api, &annotated)));
    rig.configure(&json!({ "checks": "off" }));
    times.push(("Overlapping consent, `checks: off`", load(&rig, &api, &annotated)));
    rig.remove_checks();
    let without = load(&rig, &api, &annotated);
    times.push(("With no checks installed", without));

    heading(&["3,000 Certificates from 8 writers", "Seconds", "÷ the last row"]);
    for (name, time) in times {
        let (seconds, ratio) = (time.as_secs_f64(), time.div_duration_f64(without));
        row(&[name.into(), format!("{seconds:.1}"), format!("{ratio:.2}")]);
    }
}

/// Into a cluster that has none.
fn load(rig: &Rig, api: &Api, patch: &Value) -> Duration {
    etcd::empty(rig, Kind::CERTIFICATE);
    rig.await_policy_cache();
    let next = AtomicUsize::new(0);
    let write = || {
        while let n @ ..CERTIFICATES = next.fetch_add(1, Ordering::Relaxed) {
            api.create(Kind::CERTIFICATE, patched(estate::certificate(n, n / PER_GATEWAY), patch));
        }
    };
    timed(|| thread::scope(|scope| drop([(); WRITERS].map(|()| scope.spawn(write)))))
}
