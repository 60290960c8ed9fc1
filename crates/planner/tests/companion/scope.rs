//! Admission by one namespace's objects gives the answer that the whole cluster does.

use std::cell::Cell;

use gateway_cert_planner::{Check, Cluster, Kind, LookupError, Query, Settings, Within};
use gateway_cert_support::{
    FakeCluster,
    companion::Worker,
    objects::{id, id_of, patched},
    tenants::Tenants,
};
use serde_json::{Value, json};

struct Watched<'a> {
    cluster: &'a FakeCluster,
    has_listed_all: Cell<bool>,
}

impl Cluster for Watched<'_> {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let grows = [
            Kind::CERTIFICATE,
            Kind::LISTENER_SET,
            Kind::HTTP_ROUTE,
            Kind::NAMESPACE,
            Kind::SERVICE,
        ];
        if query.within == Within::Cluster
            && query.selector.is_none()
            && grows.iter().any(|it| it.name == query.kind)
        {
            self.has_listed_all.set(true);
        }
        self.cluster.list(query, visit)
    }
}

/// The answer as text, and whether it took a list that grows with the cluster.
fn admit(tenants: &Tenants, kind: Kind, object: &Value, by_namespace: bool) -> (String, bool) {
    let cluster = Watched { cluster: &tenants.cluster, has_listed_all: false.into() };
    let own = json!({ "listByNamespace": by_namespace });
    let settings = Settings::from_json(&patched(tenants.spec["settings"].clone(), &own)).unwrap();
    let check = Check::of(kind.group, kind.name, "UPDATE").unwrap();
    let answer = check.run(object, tenants.cluster.get(kind, &id_of(object)), &settings, &cluster);
    let answer = answer.map(|plan| (plan.warnings(), plan.mutate(&object.to_string()).unwrap()));
    (format!("{answer:#?}"), cluster.has_listed_all.get())
}

#[test]
fn a_route_or_certificate_gets_the_same_answer_from_its_own_namespace_as_from_the_whole_cluster() {
    let cases = std::env::var("PROPTEST_CASES").map_or(24, |it| it.parse().unwrap());
    let consents =
        ["*=*.{namespace}.test", "*=*.{namespace}.test, *={namespace}.test, c=api.d.test"];
    let mut narrowed = 0;
    for seed in 0..cases {
        let mut tenants = Tenants::new(seed, &consents);
        let mut worker = Worker::new(id("infra/edge"), tenants.features.clone());
        for step in 0..30 {
            tenants.with_policy(|api| worker.settle(api));
            let stored =
                tenants.rng.choice(tenants.cluster.all(Kind::HTTP_ROUTE).collect::<Vec<_>>());
            let routes =
                [stored.map(|(_, it)| it.clone()), Some(tenants.route())].into_iter().flatten();
            let objects = routes
                .map(|it| (Kind::HTTP_ROUTE, it))
                .chain([(Kind::CERTIFICATE, tenants.certificate())]);
            for (kind, object) in objects {
                let (found, has_listed_all) = admit(&tenants, kind, &object, true);
                let (expected, _) = admit(&tenants, kind, &object, false);
                similar_asserts::assert_eq!(expected, found, "seed {seed}, step {step}: {object}");
                narrowed += u64::from(!has_listed_all);
            }
            tenants.change();
        }
    }
    assert!(narrowed > 25 * cases, "only {narrowed} answers came from one namespace");
}
