//! No edit by one namespace and no change of layout takes a served hostname from another namespace.
//!
//! `edits` makes random histories, `world` plays them through the policy and the companion, and
//! `data_plane` says what a client would be served after each write, without the planner's code.
//! `continuity`, `grace` and `restore` play renames, recreations and restores in the same world.
//! The seed is fixed. `PROPTEST_CASES=20000` searches further.
#![cfg(test)]

mod continuity;
mod data_plane;
mod edits;
mod grace;
mod rare;
mod restore;
mod world;

use std::{cell::RefCell, collections::BTreeSet};

use gateway_cert_support::FakeCluster;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use data_plane::{Served, served};
use edits::{Edit, histories};
use world::{GRACE, World};

/// Whether `edit` may end the service of a hostname.
fn may_end(edit: &Edit, served: &Served) -> bool {
    match edit {
        Edit::Layout(_) | Edit::Wait(_) => false,
        Edit::Gateway(_) => true,
        // A namespace may change its Certificate, even while the routes of others rely on that.
        Edit::Namespaced(kind, id, _) => {
            id.namespace() == served.namespace
                || (kind.name == "Certificate" && served.certificates.contains(id))
        }
    }
}

#[track_caller]
fn assert_still_served(expected: &[Served], cluster: &FakeCluster) {
    let now = served(cluster);
    let now: BTreeSet<_> = now.iter().map(Served::key).collect();
    let lost: Vec<_> = expected.iter().filter(|it| !now.contains(&it.key())).collect();
    assert!(lost.is_empty(), "no longer served: {lost:?}");
}

/// Plays `history`, and gives all that was served before each edit and had to outlast it.
#[track_caller]
fn assert_nothing_is_taken(mut world: World, history: &[Edit]) -> Vec<Vec<Served>> {
    let play = |edit| {
        let mut before = served(&world.cluster);
        before.retain(|served| !may_end(edit, served));
        world.play(edit, &mut |cluster| assert_still_served(&before, cluster));
        before
    };
    history.iter().map(play).collect()
}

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
            met.extend((kept.len() > 64).then(|| "more than 64 hostnames".into()));
        }
    });

    // Each of the three ways on each of the four places, and the large Gateway.
    assert_eq!(met.borrow().len(), 13, "the histories reach only {met:?}");
}

#[test]
fn nor_does_any_under_a_grace_period_or_the_end_of_one() {
    for_each_history(|history| {
        let with_waits =
            history.chunks(3).flat_map(|edits| [edits, &[Edit::Wait(GRACE / 2)]].concat());
        assert_nothing_is_taken(World::with_grace(), &with_waits.collect::<Vec<_>>());
    });
}
