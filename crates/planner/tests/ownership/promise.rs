//! A served hostname keeps its traffic, its certificate and its guards until its own namespace or the
//! Gateway's owner gives them up on purpose.

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::ours;

use crate::{
    data_plane::{By, Served, claimant, listeners_of, reachable, repeated, served},
    edits::{BY_NAME, Edit},
    world::World,
};

const TENANTS: [&str; 3] = ["shop", "blog", "wiki"];

/// Plays `history`, and gives all that was served before each edit and had to outlast it.
#[track_caller]
pub fn assert_nothing_is_taken(mut world: World, history: &[Edit]) -> Vec<Vec<Served>> {
    history.iter().map(|edit| play(&mut world, edit)).collect()
}

fn play(world: &mut World, edit: &Edit) -> Vec<Served> {
    // A write that the checks reject is made all the same, since a cluster may have stored it earlier.
    if is_the_owners(edit) || world.is_refused(edit) {
        world.play(edit, &mut |_| ());
        return Vec::new();
    }
    let (before, repeats) = (served(&world.cluster), repeated(&world.cluster));
    let ways = reachable(&world.cluster);
    let counts = TENANTS.map(|tenant| listeners_of(&world.cluster, tenant));
    let is_by_name = world.annotation("allowed-namespaces") == BY_NAME;
    world.play(edit, &mut |cluster| {
        let now = served(cluster);
        for was in before.iter().filter(|it| !gives_up(edit, it)) {
            assert!(
                now.iter().any(|it| continues(was, it, is_by_name)),
                "no longer served: {was:?}"
            );
        }
        for is in now.iter().filter(|it| it.by != By::Certificate) {
            assert!(keeps_guards(edit, &ways, is), "{edit:?} loses a guard: {is:?}");
        }
        assert!(repeated(cluster).is_subset(&repeats), "repeated: {:?}", repeated(cluster));
    });
    let limit = world.annotation("max-listeners-per-namespace").parse().unwrap_or(usize::MAX);
    for (tenant, had) in TENANTS.into_iter().zip(counts) {
        assert!(
            listeners_of(&world.cluster, tenant) <= limit.max(had),
            "{tenant} is past its limit"
        );
    }
    before.into_iter().filter(|it| !gives_up(edit, it)).collect()
}

/// Whether the owner changes what is served on purpose. A change of layout, a Certificate and a
/// Service only ask for something.
fn is_the_owners(edit: &Edit) -> bool {
    match edit {
        Edit::Layout(_) | Edit::Wait(_) => false,
        Edit::Gateway(_) => true,
        Edit::Namespaced(kind, id, _) => {
            id.namespace() == "infra" && ![Kind::CERTIFICATE, Kind::SERVICE].contains(kind)
        }
    }
}

/// A namespace may change its own objects, even while the routes of others rely on its certificate.
fn gives_up(edit: &Edit, served: &Served) -> bool {
    let Edit::Namespaced(kind, id, _) = edit else { return false };
    id.namespace() == served.namespace || served.certificates.contains(&claimant(*kind, id))
}

/// Whether the client of `was` is still answered by whom it should be.
fn continues(was: &Served, is: &Served, is_by_name: bool) -> bool {
    let rank = |served: &Served| {
        TENANTS.iter().position(|&it| it == served.namespace).filter(|_| is_by_name)
    };
    let is_same_request = (&was.hostname, was.port, was.by == By::Certificate)
        == (&is.hostname, is.port, is.by == By::Certificate);
    is_same_request
        && match was.by {
            _ if is.namespace == was.namespace => true,
            By::Certificate => false,
            By::Route | By::Service => is.namespace == "infra" && is.by <= By::Service,
            By::Wildcard => is.namespace == "infra" || rank(is) > rank(was),
            By::Fallback => true,
        }
}

/// Whether the request `is` passes all guards of some way that led to its namespace `before`. A tenant
/// can attach its route elsewhere, or give up its listener. Its claim never takes it past the owner's guard.
fn keeps_guards(edit: &Edit, before: &[Served], is: &Served) -> bool {
    let is_claim = matches!(edit, Edit::Namespaced(Kind::CERTIFICATE, _, Some(patch)) if patch["metadata"]["annotations"][ours("gateway-name")].is_string());
    let ways = before
        .iter()
        .filter(|was| (&was.hostname, &was.namespace) == (&is.hostname, &is.namespace));
    let is_binding = |was: &Served| {
        !gives_up(edit, was)
            || (is_claim && was.place == "a manual listener" && is.place != was.place)
    };
    // With no way of its own on this port, a name is one of the many that a wildcard route had there.
    let is_above = |was: &Served| {
        (&was.namespace, was.port, &was.guards) == (&is.namespace, is.port, &is.guards)
            && was.hostname.strip_prefix('*').is_some_and(|domain| is.hostname.ends_with(domain))
    };
    ways.clone().next().is_none()
        || (ways.clone().all(|was| was.port != is.port) && before.iter().any(is_above))
        || ways.clone().any(|was| !is_binding(was) || was.guards.is_subset(&is.guards))
}
