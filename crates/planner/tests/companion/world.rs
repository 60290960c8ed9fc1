//! The Gateway `infra/edge` and what surrounds it.

use std::collections::BTreeMap;

use gateway_cert_planner::{
    Cluster, Gateway, LookupError, ObjectName, Query, Stall,
    companion::{Duties, Journal, Outcome, Policy, Recipient, Report},
};
use serde_json::{Value, json};

pub struct World {
    /// `null` if there is none.
    pub gateway: Value,
    pub policy: Policy,
    pub certificates: BTreeMap<String, Value>,
    pub grants: BTreeMap<String, Value>,
    /// The kind that cannot be listed.
    pub failing: &'static str,
    /// Whether a nudge has its effect.
    pub admits: bool,
    /// Whether the Gateway has had its time to converge.
    pub overdue: bool,
    pub journal: Journal,
}

pub fn ours(annotation: &str) -> String {
    format!("gateway-cert-operator.io/{annotation}")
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
            failing: "",
            admits: true,
            overdue: false,
            journal: Journal::default(),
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

    fn stored(&self) -> Option<Gateway> {
        (!self.gateway.is_null()).then(|| Gateway::from_json(&self.gateway, "infra").unwrap())
    }

    pub fn duties(&self) -> Result<Duties, LookupError> {
        Duties::of(&ObjectName::new("infra", "edge"), self.stored().as_ref(), &self.policy, self)
    }

    /// Does the duties once.
    pub fn report(&mut self) -> Report {
        let duties = self.duties().unwrap();
        for grant in &duties.write {
            let mut json = grant.json.clone();
            json["metadata"]["resourceVersion"] = "1".into();
            self.grants.insert(grant.id.as_str().into(), json);
        }
        if let Some(listeners) = duties.nudge.as_ref().filter(|_| self.admits) {
            self.gateway["spec"]["listeners"] = json!(listeners);
        }
        for grant in &duties.delete {
            self.grants.remove(grant.id.as_str()).unwrap();
        }
        let stored = self.stored();
        let stall = duties.unmet(stored.as_ref()).filter(|_| self.overdue);
        Report::of(&duties, Outcome { stored: stored.as_ref(), failed: &[], stall: stall.as_ref() })
    }

    /// Does the duties once, and gives the Events as `recipient reason`.
    pub fn pass(&mut self) -> Vec<String> {
        let report = self.report();
        let uid = |to: &Recipient| match to {
            Recipient::Gateway => (!self.gateway.is_null()).then(|| "edge".to_owned()),
            Recipient::Certificate(id) => {
                Some(self.certificates.get(id.as_str())?["metadata"]["uid"].as_str()?.to_owned())
            }
        };
        let mut events = Vec::new();
        for (notice, uid) in self.journal.news(&report, uid) {
            assert!(notice.note.len() <= 1024 && !notice.note.contains(char::is_control));
            events.push(format!("{uid} {}", notice.reason));
            self.journal.record(notice, uid);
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
        let duties = self.duties().unwrap();
        assert!(duties.write.is_empty() && duties.nudge.is_none() && duties.delete.is_empty());
        duties.obstacle.as_ref().map(Stall::cause)
    }
}

impl Cluster for World {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        if query.kind == self.failing {
            return Err(LookupError::Failed("outage".into()));
        }
        let objects = if query.kind == "Certificate" { &self.certificates } else { &self.grants };
        for object in objects.values() {
            let label = |key: &str| object["metadata"]["labels"][key].as_str();
            if query.selector.is_none_or(|selector| selector.matches(label)) {
                visit(&object.to_string());
            }
        }
        Ok(())
    }
}
