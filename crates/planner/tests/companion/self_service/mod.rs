//! Tenants that write a route and nothing else, and wait for `Served`.

mod agreement;
mod certificates;
mod histories;
mod ingresses;
mod own_secrets;
mod served;

use std::{collections::BTreeMap, time::Duration};

use gateway_cert_planner::{
    Kind, ObjectName,
    reconcile::{CertificateStatus, Defaults, Event, Features, ObjectRef},
};
use gateway_cert_support::{
    FakeCluster,
    companion::{WithPolicy, Worker},
    objects::{id, items, listeners, patched, plain, text},
};
use serde_json::{Value, json};

const EDGE: &str = "infra/edge";
const WWW: &str = "www.shop.apps.test";
/// The Certificate that shop gets for it.
const GENERATED: &str = "shop/www.shop.apps.test";
const NOTHING: [&str; 0] = [];

/// A cluster, and a companion with a worker for each of two Gateways.
struct Tenants {
    cluster: FakeCluster,
    /// The policy's.
    spec: Value,
    workers: BTreeMap<ObjectName, Worker>,
    /// The API server refuses each edit of this kind.
    refuses: Option<Kind>,
    /// The Events on routes and Services, as `namespace/name Reason`, each with its note.
    events: Vec<(String, String)>,
    /// Every Event so far, and the latest metrics of `infra/edge`.
    all_events: Vec<Event<ObjectRef>>,
    claims: BTreeMap<&'static str, usize>,
}

impl Tenants {
    /// `infra/edge` exists, and `infra/inner` does not.
    fn new() -> Self {
        let settings = json!({
            "allowedNamespaces": "*=*.{namespace}.apps.test, *=*.common.test",
            "allowedIssuers": "ClusterIssuer/ca, Issuer/*",
        });
        let services = Some(Defaults { gateway: id(EDGE), section: "https".into() });
        let worker = |name| {
            let mut worker = Worker::new(
                id(name),
                Features { services: services.clone(), certificates: true, ..Features::default() },
            );
            worker.is_overdue = true;
            worker
        };
        let mut tenants = Self {
            cluster: FakeCluster::default(),
            spec: json!({ "settings": settings }),
            workers: [EDGE, "infra/inner"].map(|it| (id(it), worker(it))).into(),
            refuses: None,
            events: Vec::new(),
            all_events: Vec::new(),
            claims: BTreeMap::new(),
        };
        tenants.put(Kind::GATEWAY, EDGE, &json!({}));
        tenants
    }

    /// The same, at rest, with the route `shop/web` for [`WWW`] and its Certificate issued.
    fn serving() -> Self {
        let mut tenants = Self::new();
        tenants.route("shop/web", &[WWW]);
        tenants.settle();
        tenants.set_ready(GENERATED, "True");
        tenants.settle();
        tenants
    }

    /// Merges `patch` into the stored object, or else into the plainest one.
    fn put(&mut self, kind: Kind, name: &str, patch: &Value) {
        if self.cluster.get(kind, &id(name)).is_none() {
            let new = json!({ "metadata": { "generation": null, "creationTimestamp": null } });
            self.cluster.waited += Duration::from_secs(1);
            let new = patched(patched(plain(kind.name, name), &new), patch);
            self.cluster.patch(kind, &id(name), &new);
        }
        self.cluster.patch(kind, &id(name), patch);
    }

    fn delete(&mut self, kind: Kind, name: &str) {
        assert!(self.cluster.delete(kind, &id(name)));
    }

    /// An HTTPRoute on `infra/edge` that names the ClusterIssuer `ca`.
    fn route(&mut self, name: &str, hostnames: &[&str]) {
        let route = json!({ "spec": { "hostnames": hostnames } });
        self.put(Kind::HTTP_ROUTE, name, &patched(route, &asking("cluster-issuer", "ca")));
    }

    /// A Certificate that someone writes by hand, and that names `infra/edge`.
    fn claim(&mut self, name: &str, hostnames: &[&str]) {
        self.put(Kind::CERTIFICATE, name, &json!({ "spec": { "dnsNames": hostnames } }));
    }

    fn configure(&mut self, settings: &Value) {
        json_patch::merge(&mut self.spec["settings"], settings);
    }

    fn certificate(&self, name: &str) -> &Value {
        self.cluster.get(Kind::CERTIFICATE, &id(name)).unwrap()
    }

    fn certificates(&self) -> Vec<&str> {
        let mut all: Vec<_> = self.cluster.all(Kind::CERTIFICATE).map(|it| it.0.as_str()).collect();
        all.sort_unstable();
        all
    }

    /// The hostnames of the listeners of `infra/edge`.
    fn served(&self) -> Vec<&str> {
        let gateway = self.cluster.get(Kind::GATEWAY, &id(EDGE)).unwrap();
        listeners(gateway).iter().filter_map(|it| it["hostname"].as_str()).collect()
    }

    fn set_ready(&mut self, name: &str, status: &str) {
        let generation = &self.certificate(name)["metadata"]["generation"];
        let ready = json!({ "type": "Ready", "status": status, "observedGeneration": generation });
        self.set_conditions(&id(name), "Ready", &[ready]);
    }

    /// As a server-side apply of the conditions of one `type` would.
    fn set_conditions(&mut self, certificate: &ObjectName, r#type: &str, own: &[Value]) {
        let stored = items(&self.certificate(certificate.as_str())["status"]["conditions"]);
        let all: Vec<_> = stored.iter().filter(|it| it["type"] != r#type).chain(own).collect();
        let status = json!({ "status": { "conditions": all } });
        self.cluster.patch(Kind::CERTIFICATE, certificate, &status);
    }

    /// Reconciles until nothing is written, and gives the Events since the last time.
    #[track_caller]
    fn settle(&mut self) -> Vec<String> {
        self.events.clear();
        for _ in 0..12 {
            let before = self.cluster.revision;
            for gateway in [EDGE, "infra/inner"] {
                self.pass(&id(gateway));
            }
            self.write_conditions();
            if self.cluster.revision == before {
                return self.events.iter().map(|(event, _)| event.clone()).collect();
            }
        }
        panic!("it never comes to rest: {:#?}", self.cluster);
    }

    fn wait(&mut self, seconds: u64) {
        self.settle();
        self.cluster.waited += Duration::from_secs(seconds);
        self.settle();
    }

    fn pass(&mut self, gateway: &ObjectName) {
        let Self { cluster, spec, workers, refuses, events, all_events, claims } = self;
        let api = &mut WithPolicy { cluster, spec, refuses: *refuses, after_write: &mut |_| () };
        let done = workers.get_mut(gateway).unwrap().pass(api);
        if gateway.as_str() == EDGE {
            *claims = done.report.claims.totals();
        }
        for (event, _) in done.events {
            all_events.push(event.clone());
            let is_about_claim = [Kind::GATEWAY, Kind::CERTIFICATE].contains(&event.to.0);
            if !is_about_claim && !event.reason.starts_with("HTTPRoute") {
                events.push((format!("{} {}", event.to.1.as_str(), event.reason), event.note));
            }
        }
    }

    fn write_conditions(&mut self) {
        for name in self.certificates().into_iter().map(id).collect::<Vec<_>>() {
            let mut stored = self.certificate(name.as_str()).clone();
            let verdict = |it: &ObjectName| self.workers[it].verdicts.get(&name).cloned();
            let is_ignored = |it: &ObjectName| !self.workers.contains_key(it);
            let status = CertificateStatus::take(&mut stored);
            let now = self.cluster.now();
            if let Some(patch) = status.and_then(|it| it.apply(&name, is_ignored, verdict, now)) {
                assert_eq!(
                    patch["metadata"]["resourceVersion"],
                    stored["metadata"]["resourceVersion"]
                );
                self.set_conditions(&name, "Served", items(&patch["status"]["conditions"]));
            }
        }
    }

    /// The condition `Served` of a Certificate, or `null`.
    fn condition(&self, name: &str) -> &Value {
        let mut all = items(&self.certificate(name)["status"]["conditions"]).iter();
        all.find(|it| it["type"] == "Served").unwrap_or(&Value::Null)
    }

    /// Comes to rest, and gives the status and the reason of that condition.
    #[track_caller]
    fn verdict(&mut self, name: &str) -> String {
        self.settle();
        let condition = self.condition(name);
        format!("{} {}", text(&condition["status"]), text(&condition["reason"])).trim().into()
    }
}

/// A merge patch for one of cert-manager's annotations.
fn asking(name: &str, value: impl Into<Value>) -> Value {
    json!({ "metadata": { "annotations": { format!("cert-manager.io/{name}"): value.into() } } })
}

/// A merge patch that has a route name these Gateways of `infra`.
fn on(gateways: &[&str]) -> Value {
    let parents = gateways.iter().map(|name| json!({ "namespace": "infra", "name": name }));
    json!({ "spec": { "parentRefs": parents.collect::<Vec<_>>() } })
}

/// A merge patch that gives the Gateway the manual listener `https`, which admits all.
fn with_https(hostname: Option<&str>) -> Value {
    let https = json!({
        "name": "https", "port": 443, "protocol": "HTTPS", "hostname": hostname,
        "tls": { "certificateRefs": [{ "name": "default" }] },
        "allowedRoutes": { "namespaces": { "from": "All" } },
    });
    json!({ "spec": { "listeners": [patched(json!({}), &https)] } })
}
