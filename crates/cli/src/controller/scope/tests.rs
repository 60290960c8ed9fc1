//! Two companions see one random history. One leaves out what is settled, and the other never does.

use std::{collections::BTreeMap, time::Duration};

use fastrand::Rng;
use futures::FutureExt;
use gateway_cert_planner::{
    Kind,
    reconcile::{Edit, Nudge, Policy},
};
use gateway_cert_support::{
    FakeCluster,
    companion::{ApiServer, WithPolicy, Worker},
    manifests::{annotation, claim, left},
    objects::{gateway, id, patched, plain},
};
use serde_json::{Value, json};

use super::*;
use crate::{
    controller::{features::Features, watch},
    policy::PolicySource,
};

const NAMESPACES: [&str; 9] = ["infra", "a", "b", "c", "d", "e", "f", "g", "h"];

struct World {
    rng: Rng,
    cluster: FakeCluster,
    cache: Cache,
    /// That of the policy.
    spec: Value,
}

/// An API server that now and then loses a request. With one seed, it loses the same ones.
struct Lossy<'a, 'b> {
    api: &'a mut WithPolicy<'b>,
    rng: Rng,
}

#[test]
fn a_pass_that_leaves_out_the_settled_namespaces_writes_and_reports_what_a_whole_one_does() {
    let cases = std::env::var("PROPTEST_CASES").map_or(12, |it| it.parse().unwrap());
    let mut narrowed = 0;
    for seed in 0..cases {
        let mut world = World::new(seed);
        let (mut whole, mut narrow) = (worker(), worker());
        let (_wakes, mut settled) = (world.cache.subscribe(), Settled::default());
        for step in 0..80 {
            if step > 1 && world.rng.bool() {
                world.change();
            }
            world.fill_cache();
            let (found, has_left_out, next, cluster) = world.pass(&mut narrow, settled);
            let (expected, ..) = world.pass(&mut whole, Settled::default());
            similar_asserts::assert_eq!(expected, found, "seed {seed}, step {step}");
            narrowed += u64::from(has_left_out);
            (settled, world.cluster) = (next, cluster);
            world.rng.u64(..);
        }
    }
    assert!(narrowed > 20 * cases, "only {narrowed} passes left anything out");
}

fn worker() -> Worker {
    Worker::new(id("infra/edge"), Features::default())
}

fn with_policy<T>(
    cluster: &mut FakeCluster,
    spec: &Value,
    act: impl FnOnce(&mut WithPolicy) -> T,
) -> T {
    act(&mut WithPolicy { cluster, spec, refuses: None, after_write: &mut |_| () })
}

impl ApiServer for Lossy<'_, '_> {
    fn cluster(&self) -> FakeCluster {
        self.api.cluster()
    }

    fn policy(&self) -> Policy {
        self.api.policy()
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), String> {
        if self.rng.u8(..8) > 0 { self.api.edit(edit) } else { Ok(()) }
    }

    fn nudge(&mut self, gateway: &ObjectName, nudge: &Nudge) {
        if self.rng.u8(..8) > 0 {
            self.api.nudge(gateway, nudge);
        }
    }
}

impl World {
    /// Gives all that a pass writes and reports, whether it left anything out, what the next can leave
    /// out, and the cluster after it.
    fn pass(
        &self,
        worker: &mut Worker,
        mut settled: Settled,
    ) -> (String, bool, Settled, FakeCluster) {
        let view = snapshot(&self.cache, &worker.id, &mut settled).now_or_never().unwrap();
        let (stored, now) = (view.gateway().unwrap(), self.cluster.now());
        let pass = worker.plan_from(&view, stored.as_ref(), &view.policy, settled, now).unwrap();
        let mut cluster = self.cluster.clone();
        let done = with_policy(&mut cluster, &self.spec, |api| {
            worker.carry_out(&pass, &mut Lossy { api, rng: self.rng.clone() })
        });
        let (steps, counts) =
            (pass.steps().collect::<Vec<_>>(), (&done.report.claims, worker.grace.counts()));
        let said = format!("{steps:?}\n{:?}\n{counts:?}\n{:?}", done.events, worker.verdicts);
        (said, !pass.plan.left_out().is_empty(), done.report.settled, cluster)
    }

    fn new(seed: u64) -> Self {
        let settings = json!({
            "layout": "listener-set", "gracePeriodSeconds": 60 * (seed % 2),
            "allowedNamespaces": (["*", "*=*"][usize::from(seed % 4 < 2)]), "allowedNamespaceSelector": "!banned",
            "profile": (["standard", "traefik", "nginx"][(seed % 3) as usize]),
        });
        let cache = Cache::new(PolicySource::in_kubewarden("policy"), &[], Features::default());
        let spec = json!({ "settings": settings });
        let policy = json!({ "metadata": { "name": "policy" }, "spec": spec });
        cache.put(Kind::POLICY, &id("/policy"), serde_json::from_value(policy).ok());
        let mut world =
            Self { rng: Rng::with_seed(seed), cluster: FakeCluster::default(), cache, spec };
        let open = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
        world.cluster.patch(Kind::GATEWAY, &id("infra/edge"), &gateway(&open));
        world.cluster.waited = Duration::from_hours(1);
        for namespace in NAMESPACES {
            let name = format!("{namespace}/web");
            world.cluster.patch(Kind::NAMESPACE, &ObjectName::new("", namespace), &json!({}));
            let certificate = claim(&name, &[&format!("web.{namespace}.test")]);
            world.cluster.patch(Kind::CERTIFICATE, &id(&name), &certificate);
        }
        world
    }

    fn pick<T, const N: usize>(&mut self, all: [T; N]) -> T {
        self.rng.choice(all).unwrap()
    }

    fn change(&mut self) {
        let (namespace, domain) = (self.pick(NAMESPACES), self.pick(NAMESPACES));
        let name = format!("{namespace}/{}", self.pick(["web", "api"]));
        let hostname =
            format!("{}.{domain}.test", self.pick(["web", "api", "*", "x.web", "*.web"]));
        let listener = left("own", &hostname, &json!({ "name": "web-tls" }));
        let ready = json!([{ "type": "Ready", "status": self.pick(["True", "False"]), "observedGeneration": 99 }]);
        let other = json!({ "protocol": self.pick(["HTTPS", "TLS", "TCP"]) });
        let (kind, name, patch) = match self.rng.u8(..16) {
            0..4 => (Kind::CERTIFICATE, &*name, claim(&name, &[&hostname])),
            4 => (Kind::CERTIFICATE, &*name, json!({ "status": { "conditions": ready } })),
            5 => (Kind::CERTIFICATE, &*name, json!({ "spec": { "secretName": domain } })),
            6 => (
                Kind::CERTIFICATE,
                &*name,
                annotation("allowed-routes", self.pick(["All", "a typo"])),
            ),
            7 => {
                let spec = json!({ "spec": { "listeners": [patched(listener, &other)] } });
                (Kind::LISTENER_SET, &*name, patched(plain("ListenerSet", &name), &spec))
            }
            8 | 9 => {
                let spec = json!({ "spec": { "hostnames": [hostname] } });
                (Kind::HTTP_ROUTE, &*name, patched(plain("HTTPRoute", &name), &spec))
            }
            10 => {
                let labels = json!({ "metadata": { "labels": { "banned": self.pick([None, Some("yes")]) } } });
                (Kind::NAMESPACE, &*format!("/{namespace}"), labels)
            }
            11 => return self.change_gateway(&hostname),
            12 => return self.cluster.waited += Duration::from_secs(45),
            _ => {
                let kind = self.pick([Kind::CERTIFICATE, Kind::LISTENER_SET, Kind::HTTP_ROUTE]);
                let victim = self
                    .rng
                    .choice(self.cluster.all(kind).collect::<Vec<_>>())
                    .map(|it| it.0.clone());
                victim.map(|it| self.cluster.delete(kind, &it));
                return;
            }
        };
        self.cluster.patch(kind, &id(name), &patch);
    }

    fn change_gateway(&mut self, hostname: &str) {
        let routes = json!({ "allowedRoutes": { "namespaces": { "from": "All" } } });
        let manual = patched(left("own", hostname, &json!({ "name": "own" })), &routes);
        let layout =
            annotation("layout", self.pick([None, None, Some("per-hostname"), Some("shared")]));
        let patch = self.pick([layout, json!({ "spec": { "listeners": [manual] } })]);
        with_policy(&mut self.cluster, &self.spec, |api| api.admit(&id("infra/edge"), &patch, ""));
    }

    fn fill_cache(&self) {
        for kind in watch::REQUIRED.into_iter().chain(watch::optional()) {
            let all: BTreeMap<_, _> = self.cluster.all(kind).collect();
            for (id, json) in &all {
                self.cache.put(kind, id, serde_json::from_value(Value::clone(json)).ok());
            }
            self.cache.retain(kind, &all.into_keys().cloned().collect());
        }
    }
}
