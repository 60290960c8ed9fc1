//! Random histories of one Gateway, `infra/edge`. The pools are small, so that claims collide.

use std::collections::BTreeMap;

use gateway_cert_planner::{Finding, Gateway, GatewayWrite, Kind, Release, Settings};
use proptest::{collection::vec, option, prelude::*, sample::select};
use serde_json::{Value, json};

use crate::{
    FakeCluster,
    objects::{is_managed, listeners, ours},
};

pub const NAMESPACES: &[&str] = &["infra", "shop", "blog", "team-a"];
const HOSTNAMES: &[&str] = &[
    "a.example.com",
    "A.Example.com.",
    "a.b.example.com",
    "a-b.example.com",
    "*.example.com",
    "*.b.example.com",
    "wildcard.example.com",
    "shop.io",
    "10.0.0.1",
    "bad\n\u{1b}name",
];
const OPTIONS: &[(&str, &[&str])] = &[
    ("allowed-namespaces", &["", "*", "shop,blog", "*=*", "shop=shop.io, team-*=*.example.com"]),
    ("allowed-namespaces", &["*"]),
    ("allowed-routes", &["All", "shop"]),
    ("max-listeners-per-namespace", &["0", "2"]),
    ("max-name-length", &["15", "26"]),
    ("port", &["443", "8443"]),
    ("wait-for-issuance", &["true"]),
];

#[derive(Clone, Debug)]
pub struct Cert {
    pub namespace: &'static str,
    pub name: &'static str,
    pub secret: &'static str,
    pub dns_names: Vec<&'static str>,
    pub gateway: &'static str,
    routes: Option<&'static str>,
    year: u16,
    ready: bool,
    pub terminating: bool,
}

#[derive(Clone, Debug)]
enum Edit {
    Apply(Cert),
    Delete(&'static str),
    Manual(Vec<Value>),
    Annotate(&'static str, Option<&'static str>),
}

/// Some edits, and then a write of the Gateway.
#[derive(Clone, Debug)]
pub struct Step {
    edits: Vec<Edit>,
    /// The manifest lacks the stored managed listeners, as one from Git does.
    replace: bool,
    /// The manifest has a managed listener that someone wrote by hand.
    forged: Option<Value>,
    outage: bool,
}

/// All that one admission depends on.
#[derive(Clone, Debug)]
pub struct Write {
    pub object: Value,
    pub old: Option<Value>,
    pub certificates: Vec<Cert>,
    pub outage: bool,
}

/// What an accepted write comes to.
#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub stored: Value,
    pub mutated: bool,
    pub findings: Vec<Finding>,
}

pub fn steps() -> impl Strategy<Value = Vec<Step>> {
    let edit = prop_oneof![
        6 => certificate().prop_map(Edit::Apply),
        1 => select(NAMESPACES).prop_map(Edit::Delete),
        2 => manual().prop_map(Edit::Manual),
        4 => select(OPTIONS).prop_flat_map(|(key, values)| {
            option::weighted(0.8, select(values)).prop_map(move |value| Edit::Annotate(key, value))
        }),
    ];
    let forged = (select(NAMESPACES), select(&["a.example.com", "shop.io"]))
        .prop_map(|(namespace, hostname)| tls("auto-forged", "HTTPS", Some(hostname), namespace));
    let step = (vec(edit, 0..5), any::<bool>(), option::weighted(0.15, forged), 0..10).prop_map(
        |(edits, replace, forged, die)| Step { edits, replace, forged, outage: die == 0 },
    );
    vec(step, 1..10)
}

fn certificate() -> impl Strategy<Value = Cert> {
    let id = (select(NAMESPACES), select(&["web", "web-a", "web.a"]));
    let spec = (select(&["one", "one", "two", "two", ""]), vec(select(HOSTNAMES), 0..5));
    let gateway = select(&["infra/edge", "infra/edge", "infra/edge", "infra/other"]);
    let routes = option::weighted(0.3, select(&["All", "blog", "a typo"]));
    (id, spec, gateway, routes, 2020..2023_u16, any::<bool>(), 0..12).prop_map(
        |((namespace, name), (secret, dns_names), gateway, routes, year, ready, die)| {
            let terminating = die == 0;
            Cert { namespace, name, secret, dns_names, gateway, routes, year, ready, terminating }
        },
    )
}

/// Up to three listeners that matter, and sometimes enough others to come near the limit.
fn manual() -> impl Strategy<Value = Vec<Value>> {
    let pool = vec![
        json!({ "name": "http", "port": 80, "protocol": "HTTP", "future": [1, 2.5, null] }),
        json!({ "name": "raw", "port": 8443, "protocol": "TCP" }),
        json!({ "name": "quic", "port": 443, "protocol": "UDP" }),
        tls("any", "HTTPS", None, "infra"),
        tls("wild", "HTTPS", Some("*.example.com"), "infra"),
        tls("mine", "HTTPS", Some("a.b.example.com"), "infra"),
        tls("pass", "TLS", Some("shop.io"), "infra"),
    ];
    let chosen = proptest::sample::subsequence(pool, 0..=3).prop_shuffle();
    (chosen, select(&[0, 0, 0, 59, 61])).prop_map(|(chosen, fillers)| {
        let filler = |i| json!({ "name": format!("tcp-{i}"), "port": 9000 + i, "protocol": "TCP" });
        chosen.into_iter().chain((0..fillers).map(filler)).collect()
    })
}

fn tls(name: &str, protocol: &str, hostname: Option<&str>, namespace: &str) -> Value {
    let tls = json!({ "certificateRefs": [{ "name": "one", "namespace": namespace }] });
    json!({ "name": name, "port": 443, "protocol": protocol, "hostname": hostname, "tls": tls })
}

/// Plays `steps` as an API server would, and gives each write that they make.
pub fn writes(steps: Vec<Step>) -> Vec<Write> {
    let (mut certificates, mut annotations) = (BTreeMap::new(), BTreeMap::new());
    let (mut manual, mut stored) = (Vec::new(), None::<Value>);
    let play = |step: Step| {
        for edit in step.edits {
            match edit {
                Edit::Apply(c) => drop(certificates.insert((c.namespace, c.name), c)),
                Edit::Delete(namespace) => certificates.retain(|id, _| id.0 != namespace),
                Edit::Manual(listeners) => manual = listeners,
                Edit::Annotate(key, Some(value)) => drop(annotations.insert(ours(key), value)),
                Edit::Annotate(key, None) => drop(annotations.remove(&ours(key))),
            }
        }
        let kept = stored.iter().filter(|_| !step.replace).flat_map(managed);
        let listeners: Vec<_> = kept.chain(&manual).chain(&step.forged).collect();
        let object = json!({
            "metadata": { "name": "edge", "namespace": "infra", "annotations": annotations },
            "spec": { "gatewayClassName": "main", "listeners": listeners },
        });
        let certificates = certificates.values().cloned().collect();
        let write = Write { object, old: stored.clone(), certificates, outage: step.outage };
        let accepted = write.admit().ok().map(|outcome| outcome.stored);
        stored = accepted
            .filter(|gateway| !crate::objects::listeners(gateway).is_empty())
            .or(stored.take());
        write
    };
    steps.into_iter().map(play).collect()
}

impl Write {
    pub fn cluster(&self) -> FakeCluster {
        let failing = Kind::plan_inputs().filter(|_| self.outage).map(|kind| (kind.name, "outage"));
        FakeCluster::of(self.certificates.iter().map(Cert::json)).failing(failing)
    }

    pub fn admit(&self) -> Result<Outcome, Finding> {
        let read = |json| Gateway::from_json(json, "default").unwrap();
        let old = self.old.as_ref().map(read);
        let plan = GatewayWrite {
            gateway: &read(&self.object),
            old: old.as_ref(),
            release: &Release::default(),
            settings: &Settings::default().confirming_all(),
        }
        .plan(&self.cluster())?;
        let mut stored = self.object.clone();
        if let Some(listeners) = &plan.listeners {
            stored["spec"]["listeners"] = json!(listeners);
        }
        Ok(Outcome { stored, mutated: plan.listeners.is_some(), findings: plan.findings })
    }
}

impl Cert {
    pub fn json(&self) -> Value {
        let mut annotations = BTreeMap::from([(ours("gateway-name"), self.gateway)]);
        annotations.extend(self.routes.map(|routes| (ours("allowed-routes"), routes)));
        let ready = if self.ready { "True" } else { "False" };
        json!({
            "apiVersion": "cert-manager.io/v1", "kind": "Certificate",
            "metadata": {
                "name": self.name, "namespace": self.namespace, "annotations": annotations,
                "generation": 1,
                "creationTimestamp": format!("{}-01-01T00:00:00Z", self.year),
                "deletionTimestamp": self.terminating.then_some("2026-01-01T00:00:00Z"),
            },
            "spec": { "secretName": self.secret, "dnsNames": self.dns_names },
            "status": { "conditions": [{ "type": "Ready", "status": ready, "observedGeneration": 1 }] },
        })
    }
}

pub fn option<'a>(gateway: &'a Value, annotation: &str) -> Option<&'a str> {
    gateway["metadata"]["annotations"][ours(annotation)].as_str()
}

pub fn managed(gateway: &Value) -> Vec<&Value> {
    listeners(gateway).iter().filter(|listener| is_managed(listener)).collect()
}

pub fn manual_of(gateway: &Value) -> Vec<&Value> {
    listeners(gateway).iter().filter(|listener| !is_managed(listener)).collect()
}
