//! No edit by one namespace and no change of layout takes a served hostname from another namespace.
//!
//! `edits` makes random histories, `world` plays them through the policy and the companion, and
//! `data_plane` says who answers a request after each write, without the planner's code. `promise` judges that.
//!
//! `continuity`, `grace` and `restore` play renames, recreations and restores in the same world.
//! The seed is fixed. `PROPTEST_CASES=20000` searches further.
#![cfg(test)]

mod continuity;
mod data_plane;
mod edits;
mod grace;
mod own_secrets;
mod promise;
mod rare;
mod restore;
mod world;

use std::{cell::RefCell, collections::BTreeSet};

use gateway_cert_support::objects::ours;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use data_plane::{By, repeated, served};
use edits::{Edit, annotate, histories};
use promise::assert_nothing_is_taken;
use world::{GRACE, World};

#[track_caller]
fn for_each_history(check: impl Fn(Vec<Edit>)) {
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&histories(), |history| {
        check(history);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn no_namespaces_edit_and_no_change_of_layout_takes_a_served_hostname_from_another() {
    let met = RefCell::new(BTreeSet::new());
    for_each_history(|history| {
        for kept in assert_nothing_is_taken(World::new(), &history) {
            let mut met = met.borrow_mut();
            met.extend(kept.iter().map(|it| format!("{:?} on {}", it.by, it.place)));
            met.extend(kept.iter().flat_map(|it| &it.guards).cloned());
            met.extend((kept.len() > 64).then(|| "more than 64 hostnames".into()));
        }
    });

    let places =
        ["a manual listener", "a managed listener", "the shared listener", "a ListenerSet"];
    let ways = [By::Certificate, By::Route, By::Service]
        .map(|by| places.map(|it| format!("{by:?} on {it}")));
    let others = [
        "Certificate on a hand-written ListenerSet",
        "Fallback on a managed listener",
        "Fallback on a manual listener",
        "Route on a passthrough listener",
        "Wildcard on a manual listener",
        "client certificates",
        "example.com/mode",
        "infra/guard",
        "more than 64 hostnames",
    ];
    let wanted: BTreeSet<_> = ways.into_iter().flatten().chain(others.map(String::from)).collect();
    assert_eq!(&wanted - &met.borrow(), BTreeSet::new(), "the histories do not reach these");
}

#[test]
fn nor_does_any_under_a_grace_period_or_the_end_of_one() {
    for_each_history(|history| {
        let with_waits =
            history.chunks(3).flat_map(|edits| [edits, &[Edit::Wait(GRACE / 2)]].concat());
        assert_nothing_is_taken(World::with_grace(), &with_waits.collect::<Vec<_>>());
    });
}

#[test]
fn nor_does_any_while_routes_follow_their_hostnames() {
    for_each_history(|history| {
        let world = if history.len() % 2 == 0 { World::new() } else { World::with_grace() };
        let with_waits =
            history.chunks(4).flat_map(|edits| [edits, &[Edit::Wait(GRACE / 2)]].concat());
        assert_nothing_is_taken(world.attaching(), &with_waits.collect::<Vec<_>>());
    });
}

#[test]
fn a_move_under_detach_routes_repeats_no_hostname_and_each_comes_back_for_its_holder() {
    let holders = |world: &World| -> BTreeSet<_> {
        let all = served(&world.cluster).into_iter().filter(|it| it.by == By::Certificate);
        all.map(|it| (it.hostname, it.namespace)).collect()
    };
    for_each_history(|history| {
        let mut world = World::new();
        // A ListenerSet that the checks reject may have requests that are not its own to keep.
        for edit in &history {
            if !world.is_refused(edit) {
                world.play(edit, &mut |_| ());
            }
        }
        for layout in ["listener-set", "per-hostname", "listener-set", "shared"] {
            let (before, repeats) = (holders(&world), repeated(&world.cluster));
            let edit = annotate(&json!({ ours("layout"): layout, ours("detach-routes"): "true" }));
            world.play(&edit, &mut |cluster| assert!(repeated(cluster).is_subset(&repeats)));
            assert_eq!(&before - &holders(&world), BTreeSet::new(), "{layout}");
        }
    });
}
