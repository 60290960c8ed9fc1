//! The command on the teams' manifests.

use gateway_cert_testbed::rig::{Ran, Rig, binary, list};

use super::{Column, Size, teams};
use crate::samples::{interleave, timed};

const FLAGS: &str = "-f manifests.json --settings settings.json --certificates-for-routes";

pub fn measure(rig: &Rig, size: Size) -> Column {
    let manifests = (0..size.teams).flat_map(|team| teams::manifests(team, size));
    let manifests: Vec<_> = manifests.chain([teams::gateway()]).collect();
    rig.write("manifests.json", list(&manifests).to_string());
    rig.write("settings.json", r#"{"attachRoutes": true}"#);
    let [plan, list] = interleave(if size.hostnames > 1 { 1 } else { 3 }, |n| {
        let (program, name) = (binary(), ["plan --assume-issued", "list"][n]);
        let mut command = rig.command(&format!("{} {name} {FLAGS}", program.display()));
        timed(|| {
            let ran = Ran::of(&mut command);
            assert!(ran.stdout.contains(&teams::name(size.teams - 1)), "{ran:?}");
        })
    });
    vec![
        ("`plan -f`, ms", plan.median()),
        ("`list -f`, ms", list.median()),
        ("`plan -f` ÷ `list -f`", plan.median() / list.median()),
    ]
}
