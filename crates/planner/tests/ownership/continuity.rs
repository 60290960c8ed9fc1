//! A hostname is served after every write while its Certificate is renamed, changed or recreated.

use std::collections::BTreeSet;

use gateway_cert_planner::Kind;
use gateway_cert_support::{
    FakeCluster,
    objects::{id, items, ours, patched, plain, text},
};
use serde_json::{Value, json};

use crate::{
    data_plane::{By, repeated, served, shown},
    edits::{Edit, annotate, claim},
    for_each_history,
    world::{GRACE, World},
};

pub const LAYOUTS: [&str; 3] = ["per-hostname", "shared", "listener-set"];
pub const WAIT: Edit = Edit::Wait(GRACE);

pub fn certificate(name: &str, secret: &str, issued: bool) -> Edit {
    claiming(name, secret, &["shop.io"], issued)
}

pub fn claiming(name: &str, secret: &str, hostnames: &[&str], issued: bool) -> Edit {
    let annotations = json!({ ours("gateway-name"): "infra/edge" });
    claim(id(name), &annotations, secret, &json!(hostnames), issued)
}

pub fn service(name: &str) -> Edit {
    let annotations = json!({ "httproute.controller/expose": "true", "httproute.controller/hostname": "shop.io" });
    let service =
        patched(plain("Service", name), &json!({ "metadata": { "annotations": annotations } }));
    Edit::Namespaced(Kind::SERVICE, id(name), Some(service))
}

pub fn delete(kind: Kind, name: &str) -> Edit {
    Edit::Namespaced(kind, id(name), None)
}

/// `shop/web` serves `shop.io` from the Secret `one`, and the older `blog/rival` waits for it.
pub fn contested(mut world: World, layout: &'static str) -> World {
    world.play_all(&[
        annotate(&json!({ ours("allowed-namespaces"): "*=*", ours("layout"): layout })),
        claiming("blog/rival", "rival", &["no_good"], true),
        certificate("shop/web", "one", true),
        certificate("blog/rival", "rival", true),
    ]);
    assert_eq!(shown(&world.cluster, "shop.io"), ["shop/one"]);
    world
}

/// Plays `edits`. After each write, a client must be shown some of `secrets` and no other.
#[track_caller]
pub fn assert_no_gap(world: &mut World, edits: &[Edit], secrets: &[&str]) {
    for edit in edits {
        world.play(edit, &mut |cluster| {
            let shown = shown(cluster, "shop.io");
            let is_right = !shown.is_empty() && shown.iter().all(|it| secrets.contains(&&**it));
            assert!(is_right, "{shown:?} during {edit:?}");
        });
    }
}

/// Each ListenerSet that `cluster` has, and the Secret of each grant of the companion's.
pub fn written(cluster: &FakeCluster) -> Vec<String> {
    let grants = cluster.all(Kind::GRANT).filter(|(id, _)| id.name() != "by-hand");
    let grants = grants.map(|(_, it)| text(&it["spec"]["to"][0]["name"]).to_owned());
    cluster.all(Kind::LISTENER_SET).map(|(id, _)| id.as_str().to_owned()).chain(grants).collect()
}

#[test]
fn a_new_secret_takes_over_once_it_is_issued_and_the_old_grant_goes_last() {
    for (layout, world) in
        LAYOUTS.into_iter().flat_map(|it| [(it, World::new()), (it, World::with_grace())])
    {
        let mut world = contested(world, layout);
        assert_no_gap(
            &mut world,
            &[certificate("shop/web", "two", false), WAIT, WAIT],
            &["shop/one"],
        );
        assert_no_gap(
            &mut world,
            &[certificate("shop/web", "two", true), WAIT],
            &["shop/one", "shop/two"],
        );
        assert_eq!(shown(&world.cluster, "shop.io"), ["shop/two"], "{layout}");
        assert!(!written(&world.cluster).contains(&"one".into()), "{layout}");
    }
}

#[test]
fn a_renamed_certificate_keeps_its_listener_whichever_of_the_two_writes_comes_first() {
    let (old, new) =
        (delete(Kind::CERTIFICATE, "shop/web"), certificate("shop/next", "two", false));
    for layout in LAYOUTS {
        for edits in [[old.clone(), new.clone()], [new.clone(), old.clone()]] {
            let mut world = contested(World::with_grace(), layout);
            world.play_all(&[service("shop/web")]);
            let route = world.cluster.get(Kind::HTTP_ROUTE, &id("infra/shop-web")).cloned();
            assert_no_gap(&mut world, &edits, &["shop/one"]);
            assert_no_gap(
                &mut world,
                &[WAIT, certificate("shop/next", "two", true), WAIT],
                &["shop/one", "shop/two"],
            );
            assert_eq!(shown(&world.cluster, "shop.io"), ["shop/two"], "{layout}");
            assert_eq!(
                world.cluster.get(Kind::HTTP_ROUTE, &id("infra/shop-web")),
                Some(&route.unwrap())
            );
        }
    }
}

#[test]
fn a_certificate_that_is_recreated_with_another_secret_and_no_status_yet_stays_on_the_old() {
    let Edit::Namespaced(kind, name, Some(fresh)) = certificate("shop/web", "two", false) else {
        panic!()
    };
    let fresh = Edit::Namespaced(kind, name, Some(patched(fresh, &json!({ "status": null }))));
    for layout in LAYOUTS {
        let edits = [delete(Kind::CERTIFICATE, "shop/web"), fresh.clone(), WAIT];
        assert_no_gap(&mut contested(World::with_grace(), layout), &edits, &["shop/one"]);
    }
}

#[test]
fn a_hostname_is_handed_over_with_no_gap_on_the_gateway_and_by_removal_first_with_a_listener_set() {
    let opt_in = |name: &str, layout: Option<&str>| {
        let patch = json!({ "metadata": { "annotations": { ours("layout"): layout } } });
        Edit::Namespaced(Kind::CERTIFICATE, id(name), Some(patch))
    };
    let places = [None, Some("listener-set")];
    for layout in ["per-hostname", "shared"] {
        for (from, to) in places.into_iter().flat_map(|from| places.map(|to| (from, to))) {
            let mut world = contested(World::with_grace(), from.unwrap_or(layout));
            let edits = [
                Edit::Layout(Some(layout)),
                opt_in("blog/rival", to),
                delete(Kind::CERTIFICATE, "shop/web"),
            ];
            assert_no_gap(&mut world, &edits, &["shop/one"]);
            for wait in [WAIT, WAIT] {
                world.play(&wait, &mut |cluster| {
                    assert!(repeated(cluster).is_empty());
                    assert!(from.or(to).is_some() || !shown(cluster, "shop.io").is_empty());
                });
            }
            assert_eq!(
                shown(&world.cluster, "shop.io"),
                ["blog/rival"],
                "{layout} {from:?} {to:?}"
            );
            assert_eq!(written(&world.cluster), [to.map_or("rival", |_| "blog/auto-rival-edge")]);
        }
    }
}

#[test]
fn with_no_grace_period_a_second_certificate_keeps_the_grant_of_their_secret() {
    for layout in ["per-hostname", "shared"] {
        let edits = [certificate("shop/twin", "one", true), delete(Kind::CERTIFICATE, "shop/web")];
        assert_no_gap(&mut contested(World::new(), layout), &edits, &["shop/one"]);
    }
}

#[test]
fn with_no_grace_period_a_listener_set_outlasts_the_certificate_that_a_hostname_has_left() {
    let mut world = contested(World::new(), "listener-set");
    let edits = [
        claiming("shop/web", "one", &["shop.io", "more.io"], true),
        certificate("shop/next", "two", true),
        claiming("shop/web", "one", &["more.io"], true),
        delete(Kind::CERTIFICATE, "shop/web"),
    ];
    assert_no_gap(&mut world, &edits, &["shop/one", "shop/two"]);
    assert_eq!(written(&world.cluster), ["shop/auto-web-edge"]);
}

#[test]
fn objects_that_have_owners_lose_them_in_place_once_there_is_a_grace_period() {
    for layout in LAYOUTS {
        let mut world = contested(World::new(), layout);
        world.play_all(&[service("shop/web"), certificate("shop/web", "two", false)]);
        let all = |world: &World, field: &str| -> Vec<Value> {
            let ours =
                [Kind::GRANT, Kind::LISTENER_SET].into_iter().flat_map(|it| world.cluster.all(it));
            let mut ours: Vec<_> = ours.filter(|(id, _)| id.name() != "by-hand").collect();
            ours.sort_by_key(|&(id, _)| id);
            ours.into_iter().map(|(_, it)| it["metadata"][field].clone()).collect()
        };
        let uids = all(&world, "uid");
        assert!(all(&world, "ownerReferences").iter().all(|it| items(it).len() == 1));

        world.settings = World::with_grace().settings;
        assert_no_gap(&mut world, &[WAIT, delete(Kind::CERTIFICATE, "shop/web")], &["shop/one"]);
        assert!(uids.iter().all(|it| all(&world, "uid").contains(it)), "{layout}");
        assert!(all(&world, "ownerReferences").iter().all(|it| items(it).is_empty()));
    }
}

/// Who has each hostname by a Service, or by a Certificate on one of our listeners. Those are what a
/// grace period keeps.
fn holders(world: &World) -> BTreeSet<(String, String, By)> {
    let all = served(&world.cluster)
        .into_iter()
        .filter(|it| [By::Certificate, By::Service].contains(&it.by));
    let ours = all.filter(|it| it.by == By::Service || !it.place.contains("manual"));
    ours.map(|it| (it.hostname, it.namespace, it.by)).collect()
}

#[test]
fn after_any_history_recreating_any_certificate_service_or_gateway_changes_no_holder() {
    for_each_history(|history| {
        let mut world = World::with_grace();
        world.play_all(&[&history[..], &[WAIT, WAIT]].concat());
        let before = holders(&world);
        for kind in [Kind::CERTIFICATE, Kind::SERVICE, Kind::GATEWAY] {
            for (id, _) in world.cluster.all(kind) {
                let (mut after, deletion) =
                    (world.clone(), Edit::Namespaced(kind, id.clone(), None));
                after.play_all(&[deletion, Edit::Wait(GRACE / 2), world.backup(kind, id), WAIT]);
                let after = holders(&after);
                let lost: Vec<_> = before.difference(&after).collect();
                assert!(lost.is_empty(), "{} {id:?} loses {lost:?}, for {after:?}", kind.name);
            }
        }
    });
}
