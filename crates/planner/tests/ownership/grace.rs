//! When a grace period ends, and what gets none.

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::{id, ours};
use serde_json::json;

use crate::{
    continuity::{
        LAYOUTS, WAIT, assert_no_gap, certificate, claiming, contested, delete, service, written,
    },
    data_plane::shown,
    edits::{Edit, annotate},
    world::{GRACE, World},
};

const NOTHING: [&str; 0] = [];

fn routes(world: &World) -> Vec<&str> {
    world.cluster.all(Kind::HTTP_ROUTE).map(|(id, _)| id.as_str()).collect()
}

#[test]
fn each_hostname_gets_its_whole_period_and_no_more_however_often_others_go() {
    for layout in LAYOUTS {
        let mut world = contested(World::with_grace(), layout);
        let name = |n: usize| (format!("shop/c{n}"), format!("s{n}"), format!("h{n}.io"));
        for (id, secret, hostname) in (0..8).map(name) {
            world.play_all(&[claiming(&id, &secret, &[&hostname], true)]);
        }
        for gone in 0..8 {
            world.play_all(&[delete(Kind::CERTIFICATE, &name(gone).0), Edit::Wait(GRACE * 2 / 5)]);
            let served = (0..8).filter(|&n| !shown(&world.cluster, &name(n).2).is_empty());
            assert_eq!(
                served.collect::<Vec<_>>(),
                (gone.saturating_sub(1)..8).collect::<Vec<_>>(),
                "{layout}"
            );
        }
    }
}

#[test]
fn more_hostnames_than_one_nudge_can_name_are_all_released() {
    let hostnames: Vec<_> = (0..60).map(|n| format!("h{n}.io")).collect();
    let hostnames: Vec<_> = hostnames.iter().map(String::as_str).collect();
    let mut world = contested(World::with_grace(), "per-hostname");
    world.play_all(&[
        claiming("shop/many", "many", &hostnames, true),
        delete(Kind::CERTIFICATE, "shop/many"),
    ]);
    assert_eq!(json!(world.worker.grace.counts()), json!({ "Listener": 60, "ReferenceGrant": 1 }));
    assert_no_gap(&mut world, &[WAIT], &["shop/one"]);
    assert!(hostnames.iter().all(|it| shown(&world.cluster, it).is_empty()));
    assert_eq!(
        (json!(world.worker.grace.counts()), world.worker.grace.next_end()),
        (json!({ "Listener": 0 }), None)
    );
}

#[test]
fn a_certificate_that_comes_back_starts_the_next_period_anew() {
    let mut world = contested(World::with_grace(), "per-hostname");
    let (gone, most) = (delete(Kind::CERTIFICATE, "shop/web"), Edit::Wait(GRACE * 3 / 4));
    let edits = [gone.clone(), most.clone(), certificate("shop/web", "one", true), gone, most];
    assert_no_gap(&mut world, &edits, &["shop/one"]);
}

#[test]
fn withdrawn_consent_takes_the_listener_the_grant_and_the_route_at_once() {
    let gone = [delete(Kind::CERTIFICATE, "shop/web"), delete(Kind::SERVICE, "shop/web")];
    for (layout, gone) in LAYOUTS.into_iter().flat_map(|it| [(it, &[][..]), (it, &gone)]) {
        let mut world = contested(World::with_grace(), layout);
        world.play_all(&[&[service("shop/web")], gone].concat());
        world.play_all(&[annotate(&json!({ ours("allowed-namespaces"): "wiki" }))]);
        assert_eq!(shown(&world.cluster, "shop.io"), NOTHING, "{layout}");
        assert_eq!((written(&world.cluster).len(), routes(&world).len()), (0, 0), "{layout}");
    }
}

#[test]
fn all_that_was_written_for_a_gateway_outlasts_it_by_one_period() {
    for layout in LAYOUTS {
        let mut world = contested(World::with_grace(), layout);
        world.play_all(&[service("shop/web")]);
        let before = written(&world.cluster);
        world.play_all(&[delete(Kind::GATEWAY, "infra/edge"), Edit::Wait(GRACE / 2)]);
        assert_eq!((written(&world.cluster), routes(&world)), (before, vec!["infra/shop-web"]));
        world.play_all(&[Edit::Wait(GRACE / 2)]);
        assert_eq!((written(&world.cluster).len(), routes(&world).len()), (0, 0), "{layout}");
    }
}

/// The Gateway's namespace serves `shop.io`, shop's Service has the route, and blog's waits for it.
pub fn routed() -> World {
    let mut world = World::with_grace();
    let https = crate::edits::manual(None, "infra/wild", "All");
    world.play_all(&[
        annotate(&json!({ ours("allowed-namespaces"): "*=*" })),
        Edit::Gateway(json!({ "spec": { "listeners": [https] } })),
        service("shop/web"),
        service("blog/web"),
    ]);
    assert_eq!(routes(&world), ["infra/shop-web"]);
    world
}

#[test]
fn a_deleted_service_goes_at_once_and_its_route_holds_the_hostname_for_one_period() {
    let mut world = routed();
    world.play_all(&[delete(Kind::SERVICE, "shop/web"), Edit::Wait(GRACE / 2)]);
    assert_eq!(world.cluster.get(Kind::SERVICE, &id("shop/web")), None);
    assert_eq!(routes(&world), ["infra/shop-web"]);
    world.play_all(&[Edit::Wait(GRACE / 2)]);
    assert_eq!(
        (routes(&world), written(&world.cluster)),
        (vec!["infra/blog-web"], vec!["web".into()])
    );
}

#[test]
fn a_renamed_service_takes_over_at_once() {
    let mut world = routed();
    world.play_all(&[delete(Kind::SERVICE, "shop/web"), service("shop/next")]);
    assert_eq!(routes(&world), ["infra/shop-next"]);
}

#[test]
fn a_service_that_is_no_longer_exposed_loses_its_route_at_once() {
    let private =
        json!({ "metadata": { "annotations": { "httproute.controller/expose": "false" } } });
    let mut world = routed();
    world.play_all(&[Edit::Namespaced(Kind::SERVICE, id("shop/web"), Some(private))]);
    assert_eq!(routes(&world), ["infra/blog-web"]);
}

#[test]
fn a_rival_gets_no_listener_set_behind_a_gateways_only_listener_until_that_can_go() {
    let listeners = |it| Edit::Gateway(json!({ "spec": { "listeners": it } }));
    let mut world = contested(World::with_grace(), "per-hostname");
    world.play_all(&[
        listeners(json!([])),
        Edit::Layout(Some("listener-set")),
        delete(Kind::CERTIFICATE, "shop/web"),
        WAIT,
    ]);
    assert_eq!(world.cluster.all(Kind::LISTENER_SET).count(), 0);

    world.play_all(&[listeners(json!([{ "name": "http", "port": 80, "protocol": "HTTP" }]))]);
    assert_eq!(shown(&world.cluster, "shop.io"), ["blog/rival"]);
}
