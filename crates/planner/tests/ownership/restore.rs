//! A backup gives the same holders, in whichever order its objects are restored.

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::{id, ours};
use serde_json::json;

use crate::{
    continuity::{LAYOUTS, WAIT, certificate, contested, delete, service},
    data_plane::{served, shown},
    edits::{Edit, annotate},
    grace::routed,
    world::World,
};

const KINDS: [Kind; 6] = [
    Kind::GATEWAY,
    Kind::CERTIFICATE,
    Kind::SERVICE,
    Kind::LISTENER_SET,
    Kind::HTTP_ROUTE,
    Kind::GRANT,
];

/// Restores `backup` in every order. `check` looks after each write, and is told of the last.
fn restore(world: &World, backup: &[Edit], check: &impl Fn(&World, bool)) {
    for (index, edit) in backup.iter().enumerate() {
        let (mut next, mut rest) = (world.clone(), backup.to_vec());
        rest.remove(index);
        next.play_all(std::slice::from_ref(edit));
        check(&next, false);
        restore(&next, &rest, check);
    }
    if backup.is_empty() {
        let mut last = world.clone();
        last.play_all(&[WAIT, WAIT]);
        check(&last, true);
    }
}

/// An edit for each object of `world`, and a world that has only its Secrets and hand-written grants.
fn back_up(mut world: World) -> (Vec<Edit>, World) {
    let all = KINDS
        .into_iter()
        .flat_map(|kind| world.cluster.all(kind).map(move |(id, _)| (kind, id.clone())));
    let all: Vec<_> = all.filter(|(_, id)| id.name() != "by-hand").collect();
    let backup = all.iter().map(|(kind, id)| world.backup(*kind, id)).collect();
    for (kind, id) in all {
        world.cluster.put(kind, &id, None);
    }
    (backup, world)
}

#[test]
fn a_certificate_keeps_its_hostname_and_the_rival_is_never_served() {
    for layout in LAYOUTS {
        let (backup, empty) = back_up(contested(World::with_grace(), layout));
        assert_eq!(backup.len(), 4);
        restore(&empty, &backup, &|world, is_last| {
            let shown = shown(&world.cluster, "shop.io");
            assert!(shown == ["shop/one"] || (shown.is_empty() && !is_last), "{layout}: {shown:?}");
        });
    }
}

#[test]
fn a_service_keeps_its_hostname_and_the_rival_never_gets_a_route() {
    let (backup, empty) = back_up(routed());
    assert_eq!(backup.len(), 5);
    restore(&empty, &backup, &|world, is_last| {
        assert_eq!(world.cluster.get(Kind::HTTP_ROUTE, &id("infra/blog-web")), None);
        assert!(!is_last || served(&world.cluster).iter().any(|it| it.namespace == "shop"));
    });
}

#[test]
fn a_new_gateway_has_its_listener_sets_after_one_period_or_with_no_tenant_at_once() {
    for (entries, at_first) in [("*=*", 0), ("shop=other.io", 1)] {
        let mut world = World::with_grace();
        let options =
            json!({ ours("allowed-namespaces"): entries, ours("layout"): "listener-set" });
        world.play_all(&[annotate(&options)]);
        let recreated = world.backup(Kind::GATEWAY, &id("infra/edge"));
        world.play_all(&[delete(Kind::GATEWAY, "infra/edge"), recreated]);
        world.play_all(&[certificate("infra/web", "one", true), service("infra/web")]);
        assert_eq!(shown(&world.cluster, "shop.io").len(), at_first);
        world.play_all(&[WAIT]);
        assert_eq!(served(&world.cluster).len(), 2);
    }
}
