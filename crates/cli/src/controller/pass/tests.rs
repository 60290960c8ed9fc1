//! Two companions see one random history. One plans only what has changed, and the other the whole cluster.

use std::collections::BTreeMap;

use fastrand::Rng;
use futures::FutureExt;
use gateway_cert_planner::{
    Kind, RouteId,
    reconcile::{Edit, Nudge, Policy, Tally},
};
use gateway_cert_support::{
    FakeCluster,
    companion::{ApiServer, WithPolicy, Worker},
    objects::id,
    tenants::{NAMESPACES, Tenants},
};
use serde_json::{Value, json};

use super::*;
use crate::{controller::watch, policy::PolicySource};

/// An API server that now and then loses a request. With one seed, it loses the same ones.
struct Lossy<'a> {
    api: WithPolicy<'a>,
    rng: Rng,
}

#[test]
fn a_pass_over_what_has_changed_writes_and_reports_what_a_whole_one_does() {
    let cases = std::env::var("PROPTEST_CASES").map_or(24, |it| it.parse().unwrap());
    let mut narrowed = 0;
    for seed in 0..cases {
        let mut tenants = Tenants::new(seed, &["*", "*=*", "*=*.{namespace}.test"]);
        let cache = cache_of(&tenants);
        let mut workers = [(); 2].map(|()| Worker::new(id("infra/edge"), tenants.features.clone()));
        let (_wakes, mut due) = (cache.subscribe(), Scope::default());
        for step in 0..60 {
            if step > 3 && tenants.rng.bool() {
                tenants.change();
            }
            fill(&cache, &tenants);
            cache
                .take_affected(&id("infra/edge"))
                .now_or_never()
                .unwrap()
                .inspect(|it| due.add(it));
            let (found, pass, cluster) = make_pass(&tenants, &cache, &mut workers[0], &due);
            let (expected, ..) = make_pass(&tenants, &cache, &mut workers[1], Scope::CLUSTER);
            similar_asserts::assert_eq!(
                expected,
                found,
                "seed {seed}, step {step}, {:?}",
                pass.scope
            );
            narrowed += u64::from(!NAMESPACES.iter().all(|it| pass.scope.contains(it)));
            (due, tenants.cluster) = (pass.unfinished(), cluster);
            tenants.rng.u64(..);
        }
    }
    assert!(narrowed > 20 * cases, "only {narrowed} passes left anything out");
}

/// Gives all that the pass writes and reports, the pass, and the cluster after it.
fn make_pass(
    tenants: &Tenants,
    cache: &Cache,
    worker: &mut Worker,
    due: &Scope,
) -> (String, Pass, FakeCluster) {
    let mut cluster = tenants.cluster.clone();
    let Planned { pass, .. } = plan(&worker.id, cache, due, &worker.grace, cluster.now()).unwrap();
    let api = WithPolicy {
        cluster: &mut cluster,
        spec: &tenants.spec,
        refuses: None,
        after_write: &mut |_| (),
    };
    let done = worker.carry_out(&pass, &mut Lossy { api, rng: tenants.rng.clone() });
    let counts = (worker.counts.each_ref().map(Tally::totals), worker.grace.counts());
    let steps = pass.steps().map(|step| format!("{step:?}"));
    let said = steps.chain(done.events.iter().map(|event| format!("{event:?}")));
    let said = said.chain(worker.verdicts.iter().map(|verdict| format!("{verdict:?}")));
    (said.chain([format!("{counts:?}")]).collect::<Vec<_>>().join("\n"), pass, cluster)
}

fn cache_of(tenants: &Tenants) -> Cache {
    let cache = Cache::new(PolicySource::in_kubewarden("policy"), &[], tenants.features.clone());
    let policy = json!({ "metadata": { "name": "policy" }, "spec": tenants.spec });
    cache.put(Kind::POLICY, &id("/policy"), serde_json::from_value(policy).ok());
    cache
}

fn fill(cache: &Cache, tenants: &Tenants) {
    for kind in watch::REQUIRED
        .into_iter()
        .chain(watch::optional())
        .chain([Kind::SERVICE, Kind::DNS_ENDPOINT])
    {
        let all: BTreeMap<_, _> = tenants.cluster.all(kind).collect();
        for (id, json) in &all {
            cache.put(kind, id, serde_json::from_value(Value::clone(json)).ok());
        }
        cache.retain(kind, &all.into_keys().cloned().collect());
    }
}

impl Lossy<'_> {
    fn arrives(&mut self) -> bool {
        self.rng.u8(..8) > 0
    }
}

impl ApiServer for Lossy<'_> {
    fn cluster(&self) -> FakeCluster {
        self.api.cluster()
    }

    fn policy(&self) -> Policy {
        self.api.policy()
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), String> {
        if self.arrives() { self.api.edit(edit) } else { Ok(()) }
    }

    fn nudge(&mut self, gateway: &ObjectName, nudge: &Nudge) {
        self.arrives().then(|| self.api.nudge(gateway, nudge));
    }

    fn nudge_route(&mut self, route: &RouteId) {
        self.arrives().then(|| self.api.nudge_route(route));
    }
}
