//! `plan` and `explain` on a live cluster, beside fetching the lists that they read.

use gateway_cert_planner::Kind;
use gateway_cert_testbed::rig::{Ran, binary};
use serde_json::json;

use crate::{
    api::Api,
    cluster,
    estate::{self, PER_GATEWAY},
    samples::{heading, interleave, row, timed},
};

const CERTIFICATES: usize = 3000;
const GATEWAYS: usize = CERTIFICATES / PER_GATEWAY;
const LISTS: [Kind; 9] = [
    Kind::GATEWAY,
    Kind::CLASS,
    Kind::CERTIFICATE,
    Kind::GRANT,
    Kind::LISTENER_SET,
    Kind::NAMESPACE,
    Kind::HTTP_ROUTE,
    Kind::GRPC_ROUTE,
    Kind::TLS_ROUTE,
];

pub fn run() {
    let objects = estate::certificates(0..CERTIFICATES).chain((0..CERTIFICATES).map(estate::grant));
    let rig = cluster::start("commands", (0..GATEWAYS).map(estate::gateway), objects);
    let api = Api::of(&rig);
    for n in 0..GATEWAYS {
        api.patch(Kind::GATEWAY, ("infra", &format!("edge-{n}")), &json!({}));
    }
    let run = |arguments: &str, expected: &str| {
        let ran = Ran::of(&mut rig.command(&format!("{} {arguments}", binary().display())));
        assert!(ran.stdout.contains(expected), "{ran:?}");
    };
    let [fetched, plan, explain] = interleave(10, |n| {
        timed(|| match n {
            0 => LISTS.into_iter().for_each(|kind| api.fetch(kind)),
            1 => run("plan", "infra/edge-59"),
            _ => run(&format!("explain {}", estate::hostname(7)), "auto-app-7-"),
        })
    });
    heading(&["With 3,000 Certificates and their grants", "ms", "÷ fetching the lists"]);
    for (name, times) in
        [("`plan`", &plan), ("`explain`", &explain), ("Fetching the lists", &fetched)]
    {
        row(&[name.into(), times.cell(), times.over(&fetched)]);
    }
}
