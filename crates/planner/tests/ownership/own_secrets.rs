//! The same histories, with routes that name Secrets of their own.

use std::cell::Cell;

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::{ours, patched};
use serde_json::{Value, json};

use crate::{
    data_plane::{By, served, shown},
    edits::Edit,
    for_each_history,
    promise::assert_nothing_is_taken,
    world::{GRACE, World},
};

const ROUTES: [Kind; 2] = [Kind::HTTP_ROUTE, Kind::GRPC_ROUTE];

fn naming(secret: Option<&str>) -> Value {
    json!({ "metadata": { "labels": { ours("secret"): secret } } })
}

/// Each edit of a route names the next of `secrets`.
fn with_labels(history: Vec<Edit>, secrets: &[Option<&str>]) -> Vec<Edit> {
    let mut secrets = secrets.iter().cycle();
    let label = |edit| match edit {
        Edit::Namespaced(kind, id, Some(patch)) if ROUTES.contains(&kind) => {
            Edit::Namespaced(kind, id, Some(patched(patch, &naming(*secrets.next().unwrap()))))
        }
        other => other,
    };
    history.into_iter().map(label).collect()
}

fn world_for(history: &[Edit]) -> World {
    let world = if history.len().is_multiple_of(2) { World::new() } else { World::with_grace() };
    if history.len().is_multiple_of(3) { world } else { world.attaching() }.with_own_secrets()
}

#[test]
fn no_route_takes_a_served_hostname_from_another_namespace_with_its_secret() {
    let met = Cell::new(0);
    for_each_history(|history| {
        let mut history =
            with_labels(history, &[Some("bought"), Some("missing"), Some("bought"), None]);
        history.push(Edit::Wait(GRACE));
        let kept = assert_nothing_is_taken(world_for(&history), &history).into_iter().flatten();
        met.set(
            met.get()
                + kept
                    .filter(|it| it.certificates.iter().any(|id| id.name().contains("Route ")))
                    .count(),
        );
    });
    assert!(met.get() > 100, "only {} hostnames were served with such a Secret", met.get());
}

#[test]
fn a_secret_that_is_missing_takes_no_request_even_from_its_own_namespace() {
    let met = Cell::new(0);
    for_each_history(|history| {
        let history = with_labels(history, &[Some("bought"), None]);
        let mut world = world_for(&history);
        world.play_all(&history);
        let routes = ROUTES
            .iter()
            .flat_map(|&kind| world.cluster.all(kind).map(move |(id, _)| (kind, id.clone())));
        let edits: Vec<_> = routes
            .map(|(kind, id)| Edit::Namespaced(kind, id, Some(naming(Some("missing")))))
            .collect();
        let mut before = served(&world.cluster);
        before.retain(|it| {
            it.by != By::Certificate && it.port == 443 && it.place != "a passthrough listener"
        });
        met.set(met.get() + before.len());
        for edit in &edits {
            world.play(edit, &mut |cluster| {
                for was in &before {
                    assert!(!shown(cluster, &was.hostname).is_empty(), "{edit:?} ends {was:?}");
                }
            });
        }
    });
    assert!(met.get() > 100, "only {} requests were answered", met.get());
}
