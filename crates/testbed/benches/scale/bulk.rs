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
        // Or this write would give the Gateways their listeners.
        etcd::empty(&rig, Kind::CERTIFICATE);
        rig.await_policy_cache();
        let patch = annotation("allowed-namespaces", entry);
        (0..GATEWAYS)
            .for_each(|n| api.patch(Kind::GATEWAY, ("infra", &format!("edge-{n}")), &patch));
    };

    set_consent(estate::BY_NAMESPACE);
    let mut times = vec![("Consent by namespace, on a new server", load(&rig, &api, &annotated))];
    times.push(("The same again", load(&rig, &api, &annotated)));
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

    heading(&["3,000 Certificates from 8 writers", "Seconds", "÷ the last row", "Rejected once"]);
    for (name, (time, rejected)) in times {
        let (seconds, ratio) = (time.as_secs_f64(), time.div_duration_f64(without.0));
        row(&[name.into(), format!("{seconds:.1}"), format!("{ratio:.2}"), rejected.to_string()]);
    }
}

/// Into a cluster that has none. Also gives the number of writes that took a second try.
fn load(rig: &Rig, api: &Api, patch: &Value) -> (Duration, usize) {
    etcd::empty(rig, Kind::CERTIFICATE);
    rig.await_policy_cache();
    let (next, rejected) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let write = || {
        while let n @ ..CERTIFICATES = next.fetch_add(1, Ordering::Relaxed) {
            let certificate = patched(estate::certificate(n, n / PER_GATEWAY), patch);
            if !api.is_created(Kind::CERTIFICATE, certificate.clone()) {
                rejected.fetch_add(1, Ordering::Relaxed);
                api.create(Kind::CERTIFICATE, certificate);
            }
        }
    };
    let time = timed(|| thread::scope(|scope| drop([(); WRITERS].map(|()| scope.spawn(write)))));
    (time, rejected.into_inner())
}
