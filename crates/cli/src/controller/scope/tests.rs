//! Two companions see one random history. One leaves out what is settled, and the other never does.

use std::{collections::BTreeMap, time::Duration};

use fastrand::Rng;
use futures::FutureExt;
use gateway_cert_planner::{
    Gateway, GatewayWrite, Kind, Release, Settings,
    reconcile::{EventHistory, GracePeriods, Outcome, Recipient, Report, Verdict, Verdicts},
};
use gateway_cert_support::{
    FakeCluster,
    manifests::{annotation, claim, left},
    objects::{gateway, id, patched, plain},
};
use serde_json::{Value, json};

use super::*;
use crate::{
    controller::{features::Features, pass::Pass, watch},
    policy::PolicySource,
};

const NAMESPACES: [&str; 9] = ["infra", "a", "b", "c", "d", "e", "f", "g", "h"];

struct World {
    rng: Rng,
    cluster: FakeCluster,
    cache: Cache,
    settings: Value,
}

/// What one companion keeps from pass to pass.
#[derive(Default)]
struct Memory {
    grace: GracePeriods,
    history: EventHistory,
    verdicts: Verdicts,
}

#[test]
fn a_pass_that_leaves_out_the_settled_namespaces_writes_and_reports_what_a_whole_one_does() {
    let cases = std::env::var("PROPTEST_CASES").map_or(12, |it| it.parse().unwrap());
    let mut narrowed = 0;
    for seed in 0..cases {
        let mut world = World::new(seed);
        let (mut whole, mut narrow) = (Memory::default(), Memory::default());
        let (_wakes, mut settled) = (world.cache.subscribe(), Settled::default());
        for step in 0..80 {
            if step > 1 && world.rng.bool() {
                world.change();
            }
            world.fill_cache();
            let (found, pass) = narrow.pass(&world, settled);
            let (expected, _) = whole.pass(&world, Settled::default());
            similar_asserts::assert_eq!(expected, found, "seed {seed}, step {step}");
            narrowed += u64::from(!pass.plan.left_out().is_empty());
            world.carry_out(&pass);
            settled = pass.settled;
        }
    }
    assert!(narrowed > 20 * cases, "only {narrowed} passes left anything out");
}

impl Memory {
    /// Gives all that the pass would write and report.
    fn pass(&mut self, world: &World, mut settled: Settled) -> (String, Pass) {
        let (edge, grace) = (id("infra/edge"), (&self.grace, world.cluster.now()));
        let snapshot = snapshot(&world.cache, &edge, &mut settled).now_or_never().unwrap();
        let pass = Pass::plan(&edge, (&snapshot, settled), &Features::default(), grace).unwrap();
        let (plan, outcome) =
            (&pass.plan, Outcome { stored: pass.stored.as_ref(), ..Outcome::default() });
        let report = Report::of(plan, outcome);
        let events = self.history.new_events(&report, |to| match to {
            Recipient::Gateway => world.cache.uid(Kind::GATEWAY, &edge),
            Recipient::Certificate(id) => world.cache.uid(Kind::CERTIFICATE, id),
        });
        for (event, uid) in events.clone() {
            self.history.record(event, uid);
        }
        self.verdicts.retain(|id, _| plan.left_out().contains(id.namespace()));
        self.verdicts.extend(Verdict::all(plan, outcome, &pass.observed));
        self.grace = pass.grace().clone();

        let edits: Vec<_> = plan.writes().chain(plan.delete.clone()).collect();
        let nudge = (json!(plan.nudge), &plan.field_manager, self.grace.counts());
        (
            format!("{edits:?}\n{nudge:?}\n{events:?}\n{:?}\n{:?}", report.claims, self.verdicts),
            pass,
        )
    }
}

impl World {
    fn new(seed: u64) -> Self {
        let settings = json!({
            "layout": "listener-set", "gracePeriodSeconds": 60 * (seed % 2),
            "allowedNamespaces": (["*", "*=*"][usize::from(seed % 4 < 2)]), "allowedNamespaceSelector": "!banned",
            "profile": (["standard", "traefik", "nginx"][(seed % 3) as usize]),
        });
        let cache = Cache::new(PolicySource::in_kubewarden("policy"), &[], Features::default());
        let policy = json!({ "metadata": { "name": "policy" }, "spec": { "settings": settings } });
        cache.put(Kind::POLICY, &id("/policy"), serde_json::from_value(policy).ok());
        let mut world =
            Self { rng: Rng::with_seed(seed), cluster: FakeCluster::default(), cache, settings };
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
        self.write_gateway(&patch, "");
    }

    fn write_gateway(&mut self, patch: &Value, field_manager: &str) {
        let edge = id("infra/edge");
        let mut json = self.cluster.patched(Kind::GATEWAY, &edge, patch);
        let [new, old] = [&json, self.cluster.get(Kind::GATEWAY, &edge).unwrap()]
            .map(|it| Gateway::from_json(it, "").unwrap());
        let (release, settings) = (
            Release::from_field_manager(field_manager),
            Settings::from_json(&self.settings).unwrap(),
        );
        let plan =
            GatewayWrite { gateway: &new, old: Some(&old), release: &release, settings: &settings }
                .plan(&self.cluster)
                .unwrap();
        json["spec"]["listeners"] = json!(plan.listeners.as_deref().unwrap_or(new.listeners()));
        self.cluster.store(Kind::GATEWAY, &edge, json);
    }

    /// Now and then a request is lost.
    fn carry_out(&mut self, Pass { plan, .. }: &Pass) {
        for edit in plan.writes().chain(plan.delete.clone()) {
            if self.rng.u8(..8) > 0 {
                self.cluster.edit(&edit).unwrap();
            }
        }
        if plan.nudge.is_some() && self.rng.u8(..8) > 0 {
            self.write_gateway(&json!({}), &plan.field_manager);
        }
    }

    fn fill_cache(&self) {
        for kind in watch::KINDS {
            let all: BTreeMap<_, _> = self.cluster.all(kind).collect();
            for (id, json) in &all {
                self.cache.put(kind, id, serde_json::from_value(Value::clone(json)).ok());
            }
            self.cache.retain(kind, &all.into_keys().cloned().collect());
        }
    }
}
