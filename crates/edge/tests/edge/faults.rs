//! When Cloudflare fails or refuses.

use std::{iter, time::Duration};

use gateway_cert_cloudflare_stand_in::{Fault, TOKEN};
use serde_json::json;

use crate::world::{EVERYONE, World};

/// Five hostnames with logins, which is more than a page.
fn serving() -> World {
    let world = World::new();
    for n in 0..5 {
        world.serve(&format!("{n}.internal.example.com"), &[]);
    }
    world
}

fn after(count: usize, faults: &[Fault]) -> impl Iterator<Item = Option<Fault>> {
    iter::repeat_n(None, count).chain(faults.iter().copied().map(Some))
}

#[test]
fn a_kill_at_any_request_leaves_no_second_tunnel_application_or_policy() {
    for count in 0.. {
        let world = serving();
        world.cloudflare.fail(after(count, &[Fault::AnswerLost, Fault::Killed]));
        let has_finished = world.pass().failures.is_empty();
        world.settle();
        let account = world.cloudflare.account();
        assert_eq!(
            [&account.tunnels, &account.applications, &account.policies].map(Vec::len),
            [1, 5, 3],
            "{count}"
        );
        if has_finished {
            assert!(count > 20);
            break;
        }
    }
}

#[test]
fn a_list_that_fails_or_lacks_an_object_changes_nothing() {
    let world = serving();
    world.settle();
    world.remove("edge", "0.internal.example.com");
    // A page of tunnels, three of applications, two of policies, and the DNSEndpoints.
    let faults =
        (0..7).map(|n| (n, Fault::Status(500))).chain((0..6).map(|n| (n, Fault::ShortList)));
    for (count, fault) in faults {
        world.cloudflare.fail(after(count, &[fault]));
        assert_eq!(
            (world.pass().failures.len(), world.cloudflare.take_writes()),
            (1, vec![]),
            "{count} {fault:?}"
        );
    }
    assert_eq!(world.settle().len(), 2);
}

#[test]
fn after_a_429_nothing_is_sent_for_as_long_as_it_says() {
    let world = serving();
    world.cloudflare.fail(after(5, &[Fault::RateLimited(17)]));
    let outcome = world.pass();
    assert_eq!((outcome.pause, outcome.failures.len()), (Some(Duration::from_secs(17)), 1));
    assert_eq!(world.cloudflare.take_requests().len(), 5);
}

#[test]
fn a_missing_permission_is_one_line_that_names_it_and_holds_up_no_public_hostname() {
    for (denied, permission, public) in [
        ("cfd_tunnel", "Cloudflare Tunnel: Edit", ""),
        ("GET access", "Access: Apps and Policies: Edit", ""),
        ("POST access", "Access: Apps and Policies: Edit", EVERYONE),
    ] {
        let world = serving();
        world.serve("shop.example.com", &[]);
        world.cloudflare.deny(Some(denied));
        let failures = Vec::from_iter(world.pass().failures);
        assert!(matches!(&failures[..], [line] if line.contains(permission)), "{failures:?}");
        assert_eq!(
            ["shop.example.com", "0.internal.example.com"].map(|it| world.admitted(it)),
            [public, ""]
        );
    }
}

#[test]
fn a_hostname_whose_new_login_cannot_be_made_loses_its_rule_and_one_with_a_login_keeps_that() {
    let mut world = serving();
    world.serve("shop.example.com", &[]);
    world.settle();
    world.configure(&json!({ "access": { "hostnames": { "*": ["staff"] }, "policies": { "staff": { "emails": ["guest@partner.test"] } } } }));
    world.cloudflare.deny(Some("POST access"));
    world.pass();
    assert!(world.obstacle("shop.example.com").starts_with("its login could not be written"));
    assert_eq!(world.admitted("0.internal.example.com"), "admin clerk");
}

#[test]
fn an_error_that_quotes_the_token_reaches_neither_the_log_nor_a_tenant() {
    let world = serving();
    world.cloudflare.fail(after(7, &[Fault::Status(400)]));
    let said = format!("{:?} {}", world.pass().failures, world.obstacle("0.internal.example.com"));
    assert!(
        said.matches("cannot serve Bearer TOKEN").count() == 2 && !said.contains(TOKEN),
        "{said}"
    );
}

#[test]
fn the_token_goes_to_no_https_url_that_fails_its_handshake() {
    let mut world = serving();
    world.configure(&json!({ "apiUrl": world.cloudflare.url.replace("http:", "https:") }));
    assert!(world.pass().failures.first().unwrap().starts_with("GET cfd_tunnel failed"));
    assert_eq!(world.cloudflare.take_requests(), [""; 0]);
}
