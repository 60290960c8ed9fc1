//! Random changes of hostnames and of the configuration, with requests that fail and passes that are killed.
//!
//! A change takes a pass to have its effect, so a visitor may stay in for a while. But no request may
//! let a visitor in whom the current configuration keeps out, and one pass that finishes settles all.

use std::{collections::BTreeSet, env, iter};

use fastrand::Rng;
use gateway_cert_cloudflare_stand_in::{Account, Fault, Visitor};
use gateway_cert_planner::DnsEndpoint;
use gateway_cert_support::objects::{items, text};
use serde_json::{Value, json};

use crate::world::{ADMINS, CI, VISITORS, World};

const HOSTNAMES: [&str; 4] =
    ["a.internal.example.com", "b.internal.example.com", "shop.example.com", "*.example.com"];
const POLICIES: [&str; 3] = ["staff", "team", "robots"];

/// Each hostname with each visitor that reaches a Gateway there.
type Visits = BTreeSet<(&'static str, Visitor)>;

fn visits(is_let_in: impl Fn(&str, Visitor) -> bool) -> Visits {
    let all =
        HOSTNAMES.into_iter().flat_map(|hostname| VISITORS.map(|(_, visitor)| (hostname, visitor)));
    all.filter(|&(hostname, visitor)| is_let_in(hostname, visitor)).collect()
}

fn reached(account: &Account) -> Visits {
    visits(|hostname, visitor| !account.visit(hostname, visitor).is_empty())
}

/// What the manual promises, from the configuration and the requests alone.
fn allowed(world: &World) -> Visits {
    let access = &world.config["access"];
    let passes = |name: &str, visitor| {
        let has = |field: &str, value: &str| {
            items(&access["policies"][name][field]).contains(&value.into())
        };
        match visitor {
            Visitor::Anonymous => false,
            Visitor::Person(email, groups) => {
                has("emails", email)
                    || has("emailDomains", email.split_once('@').unwrap().1)
                    || groups.iter().any(|it| has("groups", it))
            }
            Visitor::ServiceToken(id) => has("serviceTokens", id),
        }
    };
    let endpoints: Vec<_> =
        world.endpoints.borrow().values().filter_map(DnsEndpoint::from_json).collect();
    visits(|hostname, visitor| {
        let requests: Vec<_> = endpoints
            .iter()
            .filter(|it| it.hostname.as_str() == hostname)
            .flat_map(|it| &it.request)
            .collect();
        let patterns = [hostname, &format!("*.{}", hostname.split_once('.').unwrap().1), "*"]
            .map(|it| &access["hostnames"][it]);
        let required =
            patterns.into_iter().find_map(Value::as_array).map_or(&[][..], Vec::as_slice);
        !hostname.starts_with('*')
            && requests.iter().any(|it| it.served)
            && required.iter().all(|name| access["policies"][text(name)].is_object())
            && (required.is_empty() || required.iter().any(|name| passes(text(name), visitor)))
            && requests.iter().flat_map(|it| &it.access).all(|name| passes(name, visitor))
    })
}

fn change(world: &mut World, rng: &mut Rng) {
    let (gateway, hostname) =
        (rng.choice(["edge", "edge", "second"]).unwrap(), rng.choice(HOSTNAMES).unwrap());
    let names: Vec<_> = POLICIES.into_iter().filter(|_| rng.u8(..4) == 0).collect();
    match rng.u8(..10) {
        0..5 => {
            world.request(
                gateway,
                hostname,
                &json!({ "served": rng.u8(..5) > 0, "access": names }),
            );
        }
        5 | 6 => world.remove(gateway, hostname),
        7 => {
            let pattern =
                rng.choice(["*", "*.internal.example.com", HOSTNAMES[0], HOSTNAMES[2]]).unwrap();
            world.configure(
                &json!({ "access": { "hostnames": { pattern: rng.bool().then_some(names) } } }),
            );
        }
        _ => {
            let mut maybe = |value: &str| json!(rng.bool().then_some([value]));
            let people = json!({
                "emails": ["nobody@example.org"], "emailDomains": maybe("example.com"), "groups": maybe(ADMINS), "serviceTokens": maybe(CI),
            });
            world.configure(&json!({ "access": { "policies": { rng.choice(POLICIES).unwrap(): (rng.u8(..6) > 0).then_some(people) } } }));
        }
    }
}

fn fault(rng: &mut Rng) -> Option<Fault> {
    let faults = [
        Fault::Status(500),
        Fault::Status(400),
        Fault::AnswerLost,
        Fault::AnswerLost,
        Fault::ShortList,
        Fault::RateLimited(1),
        Fault::Killed,
    ];
    rng.choice(faults).filter(|_| rng.u8(..8) == 0)
}

fn has_duplicates(all: &[Value], field: &str) -> bool {
    all.iter().map(|it| text(&it[field])).collect::<BTreeSet<_>>().len() < all.len()
}

#[test]
fn no_request_publishes_a_hostname_without_its_login() {
    let (cases, mut logins, mut unfinished) =
        (env::var("PROPTEST_CASES").map_or(24, |it| it.parse().unwrap()), 0, 0);
    for seed in 0..cases {
        let (mut world, mut rng, mut before) = (World::new(), Rng::with_seed(seed), Visits::new());
        world.configure(
            &json!({ "gateways": { "infra/second": { "service": "https://second.infra.svc" } } }),
        );
        for step in 0..30 {
            (0..rng.u8(..3)).for_each(|_| change(&mut world, &mut rng));
            world.cloudflare.fail(
                iter::repeat_n(None, rng.usize(..12))
                    .chain(iter::repeat_with(|| fault(&mut rng)).take(40)),
            );
            let (outcome, allowed) = (world.pass(), allowed(&world));
            for account in world.cloudflare.take_history() {
                let now = reached(&account);
                assert_eq!(&(&now - &before) - &allowed, Visits::new(), "seed {seed}, step {step}");
                assert!(
                    !has_duplicates(&account.tunnels, "name")
                        && !has_duplicates(&account.applications, "domain")
                );
                (before, logins) = (now, logins + account.applications.len());
            }
            assert!(
                !outcome.failures.is_empty() || before == allowed,
                "seed {seed}, step {step}: {before:?} {allowed:?}"
            );
            unfinished += u64::from(!outcome.failures.is_empty());
        }
        world.settle();
        assert_eq!(reached(&world.cloudflare.account()), allowed(&world), "seed {seed}");
    }
    assert!(logins > 0 && (5 * cases..25 * cases).contains(&unfinished), "{logins} {unfinished}");
}
