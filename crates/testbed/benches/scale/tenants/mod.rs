//! What one team's write costs as the number of teams on a Gateway grows.

mod admission;
mod companion;
mod files;
mod teams;

use std::env;

use gateway_cert_testbed::rig::{Engine, Rig};
use serde_json::json;

use self::teams::Size;
use crate::{
    api::Api,
    crds, folder,
    samples::{heading, row},
};

const SIZES: [Size; 3] = [
    Size { teams: 250, hostnames: 1 },
    Size { teams: 2500, hostnames: 1 },
    Size { teams: 2500, hostnames: 4 },
];

/// One size's figures, each with the name of its row.
type Column = Vec<(&'static str, f64)>;

/// `MAX_ROUTES` leaves out the larger sizes.
pub fn run() {
    let mut rig = Rig::start(&folder("tenants"), crds(), Engine::PolicyServer);
    rig.deploy_certificates();
    rig.configure(&json!({ "gracePeriodSeconds": 60 }));
    rig.apply(&[teams::gateway()]);
    rig.give_addresses();
    let api = Api::of(&rig);

    let most = env::var("MAX_ROUTES").map_or(usize::MAX, |it| it.parse().unwrap());
    let (mut titles, mut columns) = (Vec::new(), Vec::new());
    for size in SIZES.into_iter().filter(|size| size.routes() <= most) {
        teams::fill(&rig, size);
        let mut column = admission::measure(&mut rig, &api, size);
        column.extend(companion::measure(&rig, &api, size));
        column.extend(files::measure(&rig, size));
        titles.push(format!("{} routes", size.routes()));
        columns.push(column);
    }

    let titles = titles.iter().map(String::as_str);
    heading(&["Work"].into_iter().chain(titles).chain(["Second ÷ first"]).collect::<Vec<_>>());
    for (n, (name, first)) in columns[0].iter().enumerate() {
        let figures = columns.iter().map(|column| format!("{:.1}", column[n].1));
        let growth = columns.get(1).filter(|_| *first > 0.0).map(|it| it[n].1 / first);
        let growth = growth.map(|it| format!("{it:.2}")).unwrap_or_default();
        row(&[(*name).into()].into_iter().chain(figures).chain([growth]).collect::<Vec<_>>());
    }
}
