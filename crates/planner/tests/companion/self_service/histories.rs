//! Seeded histories in which the routes of two tenants come and go, and ask for the same hostnames.

use std::collections::BTreeMap;

use gateway_cert_planner::Kind;
use gateway_cert_support::objects::{id, items, listeners, text};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use serde_json::json;

use super::{EDGE, Tenants, asking, with_https};

const ROUTES: [&str; 4] = ["shop/a", "shop/b", "blog/a", "blog/b"];
const HOSTNAMES: [&str; 5] =
    ["a.common.test", "b.common.test", "*.common.test", "a.shop.apps.test", "*.shop.apps.test"];

#[derive(Clone, Debug)]
enum Step {
    Apply(&'static str, Vec<&'static str>),
    Duration(&'static str, &'static str),
    Delete(&'static str),
    Issue,
    Wait(u64),
}

fn step() -> impl Strategy<Value = Step> {
    let route = || select(&ROUTES[..]);
    prop_oneof![
        4 => (route(), vec(select(&HOSTNAMES[..]), 0..3)).prop_map(|(it, names)| Step::Apply(it, names)),
        1 => (route(), select(&["48h", "96h", "typo"][..])).prop_map(|(it, text)| Step::Duration(it, text)),
        1 => route().prop_map(Step::Delete),
        3 => Just(Step::Issue),
        2 => select(&[10, 400][..]).prop_map(Step::Wait),
    ]
}

impl Tenants {
    fn play(&mut self, step: Step) {
        let exists = |route| self.cluster.get(Kind::HTTP_ROUTE, &id(route)).is_some();
        match step {
            Step::Apply(route, hostnames) => self.route(route, &hostnames),
            Step::Duration(route, text) if exists(route) => {
                self.put(Kind::HTTP_ROUTE, route, &asking("duration", text));
            }
            Step::Delete(route) if exists(route) => self.delete(Kind::HTTP_ROUTE, route),
            Step::Duration(..) | Step::Delete(_) => {}
            Step::Issue => {
                for name in self.certificates().into_iter().map(id).collect::<Vec<_>>() {
                    self.set_ready(name.as_str(), "True");
                }
            }
            Step::Wait(seconds) => self.wait(seconds),
        }
        self.settle();
    }

    /// The namespace whose Secret each hostname's listener has.
    fn holders(&self) -> BTreeMap<String, String> {
        let all = listeners(self.cluster.get(Kind::GATEWAY, &id(EDGE)).unwrap()).iter();
        all.filter_map(|it| {
            let namespace = it["tls"]["certificateRefs"][0]["namespace"].as_str()?;
            Some((text(&it["hostname"]).into(), namespace.into()))
        })
        .collect()
    }

    fn asks(&self, namespace: &str, hostname: &str) -> bool {
        self.cluster.all(Kind::HTTP_ROUTE).any(|(id, route)| {
            id.namespace() == namespace
                && items(&route["spec"]["hostnames"]).contains(&hostname.into())
        })
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7473),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_served_hostname_stays_while_a_route_asks_and_served_is_never_true_without_a_listener(
        (waits, has_catch_all, grace) in (any::<bool>(), any::<bool>(), select(&[0, 60][..])),
        steps in vec(step(), 1..12),
    ) {
        let mut tenants = Tenants::new();
        tenants.configure(&json!({ "waitForIssuance": waits, "gracePeriodSeconds": grace }));
        if has_catch_all {
            tenants.put(Kind::GATEWAY, EDGE, &with_https(None));
        }
        for step in steps {
            let mut before = tenants.holders();
            tenants.play(step);
            before.retain(|hostname, namespace| tenants.asks(namespace, hostname));
            let after = tenants.holders();
            prop_assert!(before.iter().all(|(it, holder)| after.get(it) == Some(holder)), "{before:?} {after:?}");
            for name in tenants.certificates() {
                let hostname = text(&tenants.certificate(name)["spec"]["dnsNames"][0]);
                let is_served = after.get(hostname).is_some_and(|it| it == id(name).namespace());
                prop_assert!(is_served || tenants.condition(name)["status"] == "False", "{name}");
            }
        }
        for route in ROUTES {
            tenants.play(Step::Delete(route));
        }
        tenants.wait(400);
        prop_assert_eq!(tenants.certificates(), super::NOTHING);
    }
}
