//! The Gateway `infra/edge` and what surrounds it.

use std::collections::BTreeMap;

use gateway_cert_planner::{
    Gateway, Kind, LookupError, NotConvergedReason, ObjectName,
    reconcile::{Edit, Features, Nudge, Pass, Policy, Report},
};
use gateway_cert_support::{
    FakeCluster,
    companion::{ApiServer, Done, Worker},
    objects::{id, ours, patched},
};
use serde_json::{Value, json};

pub struct World {
    /// `null` if there is none.
    pub gateway: Value,
    pub policy: Policy,
    pub certificates: BTreeMap<String, Value>,
    pub grants: BTreeMap<String, Value>,
    /// Those of every other kind, by `Kind namespace/name`.
    pub others: BTreeMap<String, Value>,
    /// The kind that cannot be listed.
    pub failing: &'static str,
    /// Whether a nudge has its effect.
    pub admits: bool,
    pub worker: Worker,
    pub clock: u32,
}

pub fn policy(spec: &Value) -> Policy {
    Policy::from_json(&json!({ "spec": spec }))
}

impl World {
    /// `shop/web` claims `shop.test` with the Secret `one`, has consent, and is not served yet.
    pub fn new() -> Self {
        let http = json!({ "name": "http", "port": 80, "protocol": "HTTP" });
        let mut world = Self {
            gateway: json!({ "metadata": { "name": "edge" }, "spec": { "listeners": [http] } }),
            policy: policy(&json!({ "settings": { "allowedNamespaces": ["shop", "blog"] } })),
            certificates: BTreeMap::new(),
            grants: BTreeMap::new(),
            others: BTreeMap::new(),
            failing: "",
            admits: true,
            worker: Worker::new(id("infra/edge"), Features::default()),
            clock: 0,
        };
        world.claim("shop/web", "one", &["shop.test"]);
        world
    }

    /// The same, at rest.
    pub fn serving() -> Self {
        let mut world = Self::new();
        world.pass();
        world
    }

    pub fn claim(&mut self, id: &str, secret: &str, hostnames: &[&str]) {
        let (namespace, name) = id.split_once('/').unwrap();
        let annotations = json!({ ours("gateway-name"): "infra/edge" });
        let certificate = json!({
            "metadata": { "name": name, "namespace": namespace, "uid": id, "annotations": annotations },
            "spec": { "secretName": secret, "dnsNames": hostnames },
            "status": { "conditions": [{ "type": "Ready", "status": "True" }] },
        });
        self.certificates.insert(id.into(), certificate);
    }

    pub fn web(&mut self) -> &mut Value {
        self.certificates.get_mut("shop/web").unwrap()
    }

    pub fn cluster(&self) -> FakeCluster {
        let mut cluster = FakeCluster::default().failing([(self.failing, "outage")]);
        let others = self.others.iter().map(|(key, it)| (key.split_once(' ').unwrap().0, it));
        let certificates = self.certificates.values().map(|it| (Kind::CERTIFICATE.name, it));
        let grants = self.grants.values().map(|it| (Kind::GRANT.name, it));
        for (kind, object) in certificates.chain(grants).chain(others) {
            cluster.add(kind, object.clone());
        }
        if !self.gateway.is_null() {
            let stored = json!({ "metadata": { "namespace": "infra", "uid": "edge" } });
            cluster.add(Kind::GATEWAY.name, patched(self.gateway.clone(), &stored));
        }
        cluster
    }

    pub fn stored(&self) -> Option<Gateway> {
        (!self.gateway.is_null()).then(|| Gateway::from_json(&self.gateway, "infra").unwrap())
    }

    /// The next pass, which is not carried out.
    pub fn plan(&self) -> Result<Pass, LookupError> {
        self.worker.plan(self)
    }

    /// The grants and ListenerSets that it would write.
    pub fn writes(&self) -> Vec<Edit> {
        self.plan().unwrap().plan.writes().collect()
    }

    /// As the API server would, which refuses an edit of an object that is not as it was seen.
    pub fn make(&mut self, edits: &[Edit]) {
        for edit in edits {
            let (objects, key) = match edit.kind {
                Kind::GRANT => (&mut self.grants, edit.id.as_str().to_owned()),
                kind => (&mut self.others, format!("{} {}", kind.name, edit.id.as_str())),
            };
            let stored = objects.remove(&key);
            assert_eq!(stored.is_some(), edit.version.is_some(), "{key}");
            if !edit.is_deletion() {
                self.clock += 1;
                let created = json!({ "metadata": { "creationTimestamp": format!("2026-{:06}", self.clock) } });
                let mut object =
                    stored.or((edit.kind != Kind::GRANT).then_some(created)).unwrap_or_default();
                json_patch::merge(&mut object, &edit.json);
                object["metadata"]["resourceVersion"] = "1".into();
                objects.insert(key, object);
            }
        }
    }

    /// Stores an object of another kind, or merges `patch` into it.
    pub fn put(&mut self, key: &str, patch: &Value) {
        let (namespace, name) = key.split_once(' ').unwrap().1.split_once('/').unwrap();
        let metadata =
            json!({ "name": name, "namespace": namespace, "uid": key, "resourceVersion": "1" });
        json_patch::merge(
            self.others.entry(key.into()).or_insert(json!({ "metadata": metadata })),
            patch,
        );
    }

    pub fn all(&self, kind: &str) -> impl Iterator<Item = (&str, &Value)> {
        let all = self.others.iter();
        all.filter_map(move |(key, object)| {
            Some((key.strip_prefix(kind)?.strip_prefix(' ')?, object))
        })
    }

    /// Whether nothing is left to write.
    pub fn is_at_rest(&self) -> bool {
        self.plan().unwrap().steps().next().is_none()
    }

    /// Has the worker do something to this world.
    pub fn work(&mut self, work: impl FnOnce(&mut Worker, &mut Self) -> Done) -> Done {
        let mut worker = self.worker.clone();
        let done = work(&mut worker, self);
        self.worker = worker;
        done
    }

    /// Reconciles until nothing is left to do, and gives the Events.
    pub fn settle(&mut self) -> Vec<String> {
        events(self.work(Worker::settle))
    }

    /// Reconciles once, and sends no Event.
    pub fn report(&mut self) -> Report {
        self.worker.clone().pass(self).report
    }

    /// Reconciles once, and gives the Events.
    pub fn pass(&mut self) -> Vec<String> {
        events(self.work(Worker::pass))
    }

    /// The Secret of each grant.
    pub fn granted(&self) -> Vec<&str> {
        let secrets = self.grants.values().map(|grant| grant["spec"]["to"][0]["name"].as_str());
        let mut secrets: Vec<_> = secrets.flatten().collect();
        secrets.sort_unstable();
        secrets
    }

    /// Why nothing is written.
    #[track_caller]
    pub fn obstacle(&self) -> Option<&'static str> {
        assert!(self.is_at_rest());
        self.plan().unwrap().plan.obstacle.as_ref().map(NotConvergedReason::cause)
    }
}

/// Those about claims, as `recipient reason`.
fn events(done: Done) -> Vec<String> {
    let about_claims = done.events.into_iter().filter(|(event, _)| event.to.0 != Kind::SERVICE);
    about_claims.map(|(event, uid)| format!("{uid} {}", event.reason)).collect()
}

impl ApiServer for World {
    fn cluster(&self) -> FakeCluster {
        self.cluster()
    }

    fn policy(&self) -> Policy {
        self.policy.clone()
    }

    fn edit(&mut self, edit: &Edit) -> Result<(), String> {
        if edit.is_deletion() {
            let stored = self.cluster().get(edit.kind, &edit.id).cloned().unwrap();
            assert_eq!(
                stored["metadata"]["labels"]["app.kubernetes.io/managed-by"],
                "gateway-cert"
            );
        }
        self.make(std::slice::from_ref(edit));
        Ok(())
    }

    fn nudge(&mut self, _: &ObjectName, nudge: &Nudge) {
        if self.admits {
            self.gateway["spec"]["listeners"] = json!(nudge.listeners);
        }
    }

    fn nudge_route(&mut self, route: &gateway_cert_planner::RouteId) {
        panic!("{route:?} is nudged, though these settings have no attachRoutes");
    }
}
