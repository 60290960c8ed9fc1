//! Seeded random histories in which the layout changes under the claims.

use std::{cell::RefCell, collections::BTreeSet};

use gateway_cert_support::objects::ours;
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{select, subsequence},
    test_runner::{Config, RngSeed, TestRunner},
};
use serde_json::{Value, json};

use crate::world::World;

pub const HOSTNAMES: &[&str] = &["a.shop.io", "b.shop.io", "*.shop.io", "blog.io", "infra.io"];
const CERTIFICATES: &[&str] = &["infra/a", "shop/a", "shop/b", "blog/a"];
const SHOP_ALONE: &str = "shop=*.shop.io";

#[derive(Clone, Debug)]
pub enum Edit {
    Claim { id: &'static str, secret: &'static str, hostnames: Vec<&'static str>, ready: bool },
    Delete(&'static str),
    Annotate(&'static str, &'static str, Option<&'static str>),
    Option(&'static str, Option<&'static str>),
    AllowListeners(&'static str),
    Manual(Vec<Value>),
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let id = || select(CERTIFICATES);
    let claim = (id(), select(&["one", "two"]), subsequence(HOSTNAMES, 1..=2), 0..4);
    let manual = vec![
        json!({ "name": "http", "port": 80, "protocol": "HTTP" }),
        json!({ "name": "wild", "port": 443, "protocol": "HTTPS", "hostname": "*.shop.io" }),
    ];
    let values = |name, values: &'static [_]| {
        option::of(select(values)).prop_map(move |it| Edit::Option(name, it))
    };
    prop_oneof![
        6 => claim.prop_map(|(id, secret, hostnames, die)| Edit::Claim { id, secret, hostnames, ready: die > 0 }),
        1 => id().prop_map(Edit::Delete),
        2 => (id(), option::of(select(&["listener-set", "listener-set", "typo"])))
            .prop_map(|(id, value)| Edit::Annotate(id, "layout", value)),
        4 => values("layout", &["shared", "listener-set"]),
        1 => values("allowed-namespaces", &["*=*", SHOP_ALONE]),
        1 => values("wait-for-issuance", &["true"]),
        1 => select(&["All", "All", "Same"]).prop_map(Edit::AllowListeners),
        1 => subsequence(manual, 0..=2).prop_map(Edit::Manual),
    ]
}

impl World {
    pub fn apply(&mut self, edit: Edit) {
        let annotate = |object: &mut Value, name, value: Option<&str>| {
            json_patch::merge(
                object,
                &json!({ "metadata": { "annotations": { ours(name): value } } }),
            );
        };
        match edit {
            Edit::Claim { id, secret, hostnames, ready } => {
                let old = self.certificates.remove(id);
                self.claim(id, secret, &hostnames);
                let new = self.certificates.get_mut(id).unwrap();
                new["metadata"] = old.unwrap_or(new.clone())["metadata"].take();
                let status = if ready { "True" } else { "False" };
                new["status"] = json!({ "conditions": [{ "type": "Ready", "status": status }] });
            }
            Edit::Delete(id) => drop(self.certificates.remove(id)),
            Edit::Annotate(id, name, value) => {
                self.certificates.get_mut(id).into_iter().for_each(|it| annotate(it, name, value));
            }
            Edit::Option(name, value) => annotate(&mut self.gateway, name, value),
            Edit::AllowListeners(from) => {
                self.gateway["spec"]["allowedListeners"]["namespaces"]["from"] = from.into();
            }
            Edit::Manual(manual) => {
                let listeners = self.gateway["spec"]["listeners"].as_array_mut().unwrap();
                listeners.retain(is_managed);
                listeners.splice(0..0, manual);
            }
        }
    }

    /// Each hostname that a client could get, with the namespace that answers and the place where.
    pub fn served(&self) -> Vec<(String, String, &'static str)> {
        let on_gateway = listeners(&self.gateway).map(|it| ("infra", it, "Gateway"));
        let in_sets = self.all("ListenerSet").flat_map(|(id, set)| {
            listeners(set).map(move |it| (id.split_once('/').unwrap().0, it, "ListenerSet"))
        });
        let mut served = Vec::new();
        for (home, listener, place) in on_gateway.chain(in_sets).filter(|(_, it, _)| is_managed(it))
        {
            for secret in listener["tls"]["certificateRefs"].as_array().unwrap() {
                let namespace = secret["namespace"].as_str().unwrap_or(home);
                let has_it = |it: &&Value| {
                    it["metadata"]["namespace"] == namespace
                        && it["spec"]["secretName"] == secret["name"]
                };
                let contents = self.certificates.values().filter(has_it);
                let contents = contents.flat_map(|it| it["spec"]["dnsNames"].as_array().unwrap());
                let (hostnames, place): (BTreeSet<_>, _) = match listener["hostname"].as_str() {
                    Some(hostname) => ([hostname].into(), place),
                    None => (contents.filter_map(Value::as_str).collect(), "shared"),
                };
                served.extend(hostnames.into_iter().map(|it| (it.into(), namespace.into(), place)));
            }
        }
        served
    }

    pub fn has_manual(&self) -> bool {
        !listeners(&self.gateway).all(is_managed)
    }
}

fn listeners(object: &Value) -> impl Iterator<Item = &Value> {
    object["spec"]["listeners"].as_array().unwrap().iter()
}

fn is_managed(listener: &Value) -> bool {
    listener["name"].as_str().unwrap().starts_with("auto-")
}

/// Calls `check` on a world at rest after each step.
fn for_each_rest(check: impl Fn(&mut World)) {
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let result = TestRunner::new(config).run(&vec(vec(edit(), 1..4), 1..10), |steps| {
        let mut world = World::new();
        world.certificates.clear();
        world.lay_out("per-hostname");
        for step in steps {
            for edit in step {
                world.apply(edit);
            }
            world.settle();
            check(&mut world);
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

#[test]
fn at_rest_no_hostname_has_two_listeners_of_its_own_or_lacks_consent() {
    let seen = RefCell::new(BTreeSet::new());
    for_each_rest(|world| {
        // With no manual listener, the last one stays whatever it serves.
        let served = if world.has_manual() { world.served() } else { Vec::new() };
        let is_strict =
            world.gateway["metadata"]["annotations"][ours("allowed-namespaces")] == SHOP_ALONE;
        for (hostname, namespace, place) in &served {
            let alike = served.iter().filter(|(other, ..)| other == hostname);
            // Any Secret of the shared listener can come to list a name that is served already.
            assert!(alike.filter(|(.., place)| *place != "shared").count() <= 1, "{served:?}");
            let is_allowed =
                namespace == "infra" || (namespace == "shop" && hostname.ends_with(".shop.io"));
            assert!(is_allowed || !is_strict, "{served:?}");
            seen.borrow_mut().insert(*place);
        }
    });
    assert_eq!(seen.into_inner(), ["Gateway", "ListenerSet", "shared"].into());
}

#[test]
fn the_shared_listener_is_split_only_once_each_of_its_hostnames_fits() {
    let mut world = World::new();
    world.lay_out("shared");
    world.claim_many("shop/web", 1..=64);
    world.settle();
    let before = world.gateway.clone();
    world.lay_out("per-hostname");
    assert!(world.settle().contains(&"shop/web ListenerLimit".to_owned()));
    assert_eq!(world.gateway, before);

    world.claim_many("shop/web", 1..=63);
    world.settle();
    assert_eq!(listeners(&world.gateway).count(), 64);
}
