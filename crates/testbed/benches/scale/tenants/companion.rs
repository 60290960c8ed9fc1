//! The companion, with both flags for Services and Certificates.

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::{patched, text};
use gateway_cert_testbed::rig::{Companion, Rig, until};
use serde_json::json;

use super::{Column, Size, teams};
use crate::{
    api::Api,
    cluster::await_quiet,
    samples::{await_idle, milliseconds, peak_memory},
};

const ADDED: u32 = 20;

pub fn measure(rig: &Rig, api: &Api, size: Size) -> Column {
    let companion = Companion::start(rig, teams::FLAGS);
    let served = || companion.count(r#"claims{gateway="infra/edge",reason="Served"}"#);
    until(|| served() >= (size.teams * size.hostnames) as u64);
    await_quiet(rig);

    let before = await_idle(&companion.process);
    (1..=ADDED).for_each(|team| add_hostname(rig, api, team as usize, size.routes()));
    let each = await_idle(&companion.process).saturating_sub(before) / ADDED;

    let passes = companion.count("passes_total");
    for edit in [
        json!({ "op": "add", "path": "/metadata/labels/edited", "value": "true" }),
        json!({ "op": "add", "path": "/spec/rules/0/matches/0/path/value", "value": "/edited" }),
        json!({ "op": "add", "path": "/spec/rules/0/backendRefs/0/weight", "value": 7 }),
    ] {
        api.patch(Kind::HTTP_ROUTE, (&teams::name(1), "web-1"), &json!([edit]));
    }
    await_idle(&companion.process);
    let passes = u32::try_from(companion.count("passes_total") - passes).unwrap();
    let column = vec![
        ("Companion, one new hostname, ms", milliseconds(each)),
        ("Its passes for edits to labels, paths and weights", passes.into()),
        ("Its peak memory, MiB", peak_memory(&companion.process).parse().unwrap()),
    ];
    companion.terminate();
    column
}

/// From a route that names only the Gateway and an issuer.
fn add_hostname(rig: &Rig, api: &Api, team: usize, number: usize) {
    let issuer =
        json!({ "metadata": { "annotations": { "cert-manager.io/cluster-issuer": "ca" } } });
    let route = patched(teams::route(team, number, 1), &issuer);
    let certificate =
        format!("certificate {} -n {}", text(&route["spec"]["hostnames"][0]), teams::name(team));
    api.create(Kind::HTTP_ROUTE, route);
    until(|| rig.find(&certificate).is_some());
    rig.set_ready(&certificate, "True");
    until(|| rig.verdict(&certificate) == "True Served");
}
