//! The Gateway `infra/edge` and what surrounds it.

use std::collections::BTreeMap;

use gateway_cert_planner::{
    Gateway, Kind, LookupError, NotConvergedReason, ObjectName,
    reconcile::{Edit, EventHistory, Outcome, Policy, Recipient, ReconcilePlan, Report},
};
use gateway_cert_support::{FakeCluster, objects::ours};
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
    /// Whether the Gateway has had its time to converge.
    pub overdue: bool,
    pub history: EventHistory,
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
            overdue: false,
            history: EventHistory::default(),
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
        cluster
    }

    pub fn stored(&self) -> Option<Gateway> {
        (!self.gateway.is_null()).then(|| Gateway::from_json(&self.gateway, "infra").unwrap())
    }

    pub fn reconcile_plan(&self) -> Result<ReconcilePlan, LookupError> {
        ReconcilePlan::of(
            &ObjectName::new("infra", "edge"),
            self.stored().as_ref(),
            &self.policy,
            &self.cluster(),
        )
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
        let reconcile_plan = self.reconcile_plan().unwrap();
        reconcile_plan.write.is_empty()
            && reconcile_plan.nudge.is_none()
            && reconcile_plan.delete.is_empty()
    }

    /// Reconciles until nothing is left to do, and gives the Events.
    #[track_caller]
    pub fn settle(&mut self) -> Vec<String> {
        let mut events = Vec::new();
        for _ in 0..8 {
            let was_at_rest = self.is_at_rest();
            events.extend(self.pass());
            if was_at_rest {
                return events;
            }
        }
        panic!("it never comes to rest: {:#?}", self.reconcile_plan());
    }

    /// Reconciles once.
    pub fn report(&mut self) -> Report {
        let reconcile_plan = self.reconcile_plan().unwrap();
        self.make(&reconcile_plan.write);
        if let Some(listeners) = reconcile_plan.nudge.as_ref().filter(|_| self.admits) {
            self.gateway["spec"]["listeners"] = json!(listeners);
        }
        self.make(&reconcile_plan.delete);
        let stored = self.stored();
        let not_converged = reconcile_plan.unmet(stored.as_ref()).filter(|_| self.overdue);
        Report::of(
            &reconcile_plan,
            Outcome { stored: stored.as_ref(), failed: &[], not_converged: not_converged.as_ref() },
        )
    }

    /// Reconciles once, and gives the Events as `recipient reason`.
    pub fn pass(&mut self) -> Vec<String> {
        let report = self.report();
        let uid = |to: &Recipient| match to {
            Recipient::Gateway => (!self.gateway.is_null()).then(|| "edge".to_owned()),
            Recipient::Certificate(id) => {
                Some(self.certificates.get(id.as_str())?["metadata"]["uid"].as_str()?.to_owned())
            }
        };
        let mut events = Vec::new();
        for (event, uid) in self.history.new_events(&report, uid) {
            assert!(event.note.len() <= 1024 && !event.note.contains(char::is_control));
            events.push(format!("{uid} {}", event.reason));
            self.history.record(event, uid);
        }
        events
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
        self.reconcile_plan().unwrap().obstacle.as_ref().map(NotConvergedReason::cause)
    }
}
