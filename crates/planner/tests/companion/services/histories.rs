//! Seeded random histories of Services, beside those of the layouts.

use std::{cell::Cell, collections::BTreeMap};

use proptest::{
    collection::vec,
    option,
    sample::select,
    test_runner::{Config, RngSeed, TestRunner},
};

use super::Routed;
use crate::layouts::{HOSTNAMES, edit};

#[test]
fn it_comes_to_rest_with_each_hostname_routed_by_one_namespace_on_one_listener() {
    let service = (
        select(&["infra/web", "shop/web", "shop/api", "blog/web"]),
        option::weighted(0.8, select(HOSTNAMES)),
    );
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let checked = Cell::new(0);
    let result = TestRunner::new(config).run(&vec((edit(), service), 1..10), |steps| {
        let mut routed = Routed::new();
        routed.world.lay_out("per-hostname");
        for (edit, (id, hostname)) in steps {
            routed.world.apply(edit);
            match hostname {
                Some(hostname) => routed.expose(id, hostname),
                None => routed.annotate(id, "expose", "false"),
            }
            routed.settle();

            let mut holders = BTreeMap::new();
            for (_, route) in routed.world.all("HTTPRoute") {
                let [hostname, namespace] = ["/hostnames/0", "/rules/0/backendRefs/0/namespace"]
                    .map(|pointer| route["spec"].pointer(pointer).unwrap().as_str().unwrap());
                assert_eq!(*holders.entry(hostname).or_insert(namespace), namespace);
                assert_eq!(route["spec"]["parentRefs"].as_array().unwrap().len(), 1);
                checked.set(checked.get() + 1);
            }
        }
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
    assert!(checked.get() > 0);
}
