//! No edit by one namespace and no change of layout takes a served hostname from another namespace.
//!
//! `edits` makes random histories, `world` plays them through the policy and the companion, and
//! `data_plane` says what a client would be served after each write, without the planner's code.
//! The seed is fixed. `PROPTEST_CASES=20000` searches further.
#![cfg(test)]

mod data_plane;
mod edits;
mod rare;
mod world;

use std::{cell::RefCell, collections::BTreeSet};

use gateway_cert_support::FakeCluster;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use data_plane::{Served, served};
use edits::{Edit, histories};
use world::World;

/// Whether `edit` may end the service of a hostname.
fn may_end(edit: &Edit, served: &Served) -> bool {
    match edit {
        Edit::Layout(_) => false,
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
fn assert_nothing_is_taken(history: &[Edit]) -> Vec<Vec<Served>> {
    let mut world = World::new();
    let play = |edit| {
        let mut before = served(&world.cluster);
        before.retain(|served| !may_end(edit, served));
        world.play(edit, &mut |cluster| assert_still_served(&before, cluster));
        before
    };
    history.iter().map(play).collect()
}

#[test]
fn no_namespaces_edit_and_no_change_of_layout_takes_a_served_hostname_from_another() {
    let met = RefCell::new(BTreeSet::new());
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&histories(), |history| {
        for kept in assert_nothing_is_taken(&history) {
            let mut met = met.borrow_mut();
            met.extend(kept.iter().map(|it| format!("{:?} on {}", it.by, it.place)));
            met.extend((kept.len() > 64).then(|| "more than 64 hostnames".into()));
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));

    // Each of the three ways on each of the four places, and the large Gateway.
    assert_eq!(met.borrow().len(), 13, "the histories reach only {met:?}");
}
