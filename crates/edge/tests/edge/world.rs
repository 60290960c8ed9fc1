//! An account, and the `DNSEndpoint`s that the companion has written.

use std::{cell::RefCell, collections::BTreeMap};

use gateway_cert_cloudflare_stand_in::{ACCOUNT, Fault, StandIn, TOKEN, Visitor};
use gateway_cert_edge::{Config, Kubernetes, Outcome, pass};
use gateway_cert_planner::{
    DnsEndpoint, GATEWAY_ANNOTATION, NAME, OWNER_LABEL, ObjectName, TunnelStatus,
};
use gateway_cert_support::objects::{ours, patched, text};
use serde_json::{Value, json};

pub const SERVICE: &str = "https://edge.infra.svc";
pub const ADMINS: &str = "aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa";
pub const CI: &str = "cccccccc-cccc-4ccc-8ccc-cccccccccccc";
pub const VISITORS: [(&str, Visitor); 5] = [
    ("anyone", Visitor::Anonymous),
    ("admin", Visitor::Person("admin@example.com", &[ADMINS])),
    ("clerk", Visitor::Person("clerk@example.com", &[])),
    ("guest", Visitor::Person("guest@partner.test", &[])),
    ("ci", Visitor::ServiceToken(CI)),
];
pub const EVERYONE: &str = "anyone admin clerk guest ci";

pub struct World {
    pub cloudflare: StandIn,
    pub config: Value,
    /// By `namespace/name`.
    pub endpoints: RefCell<BTreeMap<String, Value>>,
    pub secrets: RefCell<BTreeMap<String, String>>,
}

impl World {
    /// Each name below `internal.example.com` needs the policy `staff`.
    pub fn new() -> Self {
        let cloudflare = StandIn::start();
        let policies = json!({
            "staff": { "emailDomains": ["example.com"] },
            "team": { "groups": [ADMINS], "emails": ["guest@partner.test"] },
            "robots": { "serviceTokens": [CI] },
        });
        let config = json!({
            "accountId": ACCOUNT, "owner": "prod", "apiUrl": cloudflare.url,
            "gateways": { "infra/edge": { "service": SERVICE } },
            "access": { "teamName": "acme", "policies": policies, "hostnames": { "*.internal.example.com": ["staff"] } },
        });
        Self { cloudflare, config, endpoints: RefCell::default(), secrets: RefCell::default() }
    }

    pub fn configure(&mut self, patch: &Value) {
        self.config = patched(self.config.take(), patch);
    }

    /// `hostname` is served on `infra/edge`, and its tenant asks for the policies in `access`.
    pub fn serve(&self, hostname: &str, access: &[&str]) {
        self.request("edge", hostname, &json!({ "served": true, "access": access }));
    }

    pub fn request(&self, gateway: &str, hostname: &str, request: &Value) {
        let name = format!("{gateway}.{hostname}");
        let annotations = json!({
            GATEWAY_ANNOTATION: format!("infra/{gateway}"), ours("for-hostname"): hostname, ours("for-namespace"): "shop",
            ours("tunnel-request"): request.as_object().map(|_| request.to_string()),
        });
        let metadata = json!({ "namespace": "infra", "name": name, "labels": { OWNER_LABEL: NAME }, "annotations": annotations });
        let mut all = self.endpoints.borrow_mut();
        let stored = all.entry(format!("infra/{name}")).or_default();
        *stored = patched(stored.take(), &json!({ "metadata": metadata }));
    }

    pub fn remove(&self, gateway: &str, hostname: &str) {
        self.endpoints.borrow_mut().remove(&format!("infra/{gateway}.{hostname}"));
    }

    pub fn pass(&self) -> Outcome {
        pass(&Config::from_json(&self.config).unwrap(), TOKEN, self)
    }

    /// Makes a pass that finishes, and gives its writes. A second one must have nothing to write.
    #[track_caller]
    pub fn settle(&self) -> Vec<String> {
        self.cloudflare.fail([]);
        self.cloudflare.take_requests();
        assert_eq!(self.pass().failures, [].into());
        let (writes, endpoints) = (self.cloudflare.take_writes(), self.endpoints.borrow().clone());
        assert_eq!(self.pass().failures, [].into());
        assert_eq!(
            (self.cloudflare.take_writes(), &*self.endpoints.borrow()),
            (vec![], &endpoints)
        );
        writes
    }

    /// Who reaches the Gateway with a request for `hostname`.
    pub fn admitted(&self, hostname: &str) -> String {
        let account = self.cloudflare.account();
        let reaching = VISITORS
            .iter()
            .filter(|(_, visitor)| account.visit(hostname, *visitor).contains(&SERVICE));
        reaching.map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
    }

    pub fn endpoint(&self, hostname: &str) -> DnsEndpoint {
        DnsEndpoint::from_json(&self.endpoints.borrow()[&format!("infra/edge.{hostname}")]).unwrap()
    }

    /// Why `hostname` has neither a record nor a rule.
    #[track_caller]
    pub fn obstacle(&self, hostname: &str) -> String {
        let DnsEndpoint { records, status: Some(TunnelStatus::Unpublished(cause)), .. } =
            self.endpoint(hostname)
        else {
            panic!("{:?}", self.endpoint(hostname));
        };
        assert_eq!((records, self.admitted(hostname)), (vec![], String::new()));
        cause
    }

    /// Makes a request to the API server, under the next of the stand-in's faults.
    fn call<T>(&self, effect: impl FnOnce() -> T) -> Result<T, String> {
        match self.cloudflare.next_fault() {
            None | Some(Fault::ShortList) => Ok(effect()),
            Some(Fault::AnswerLost) => Some(effect()).filter(|_| false).ok_or("no answer".into()),
            Some(_) => Err("the API server is down".into()),
        }
    }
}

impl Kubernetes for World {
    fn endpoints(&self, _: &str) -> Result<Vec<Value>, String> {
        self.call(|| self.endpoints.borrow().values().cloned().collect())
    }

    /// No record may come before its rule, nor before the application that the rule checks for.
    fn patch_endpoint(&self, id: &ObjectName, patch: &Value) -> Result<(), String> {
        self.call(|| {
            if let Some(record) = patch.pointer("/spec/endpoints/0") {
                let (account, tunnel) = (
                    self.cloudflare.account(),
                    text(&record["targets"][0]).replace(".cfargotunnel.com", ""),
                );
                let rules = account.configurations[&tunnel]["ingress"].as_array().unwrap();
                let rule = rules.iter().find(|rule| rule["hostname"] == record["dnsName"]).unwrap();
                let audience = rule.pointer("/originRequest/access/audTag/0");
                assert!(audience.is_none_or(|it| {
                    account.applications.iter().any(|application| application["aud"] == *it)
                }));
            }
            let mut all = self.endpoints.borrow_mut();
            let stored = all.get_mut(id.as_str()).unwrap();
            *stored = patched(stored.take(), patch);
        })
    }

    fn store_token(&self, name: &str, token: &str) -> Result<(), String> {
        self.call(|| drop(self.secrets.borrow_mut().insert(name.into(), token.into())))
    }
}
