//! Services and their routes.

mod adoption;
mod consent;
mod histories;
mod objects;
mod preview;
mod reports;

use gateway_cert_planner::{
    Kind, ObjectName,
    reconcile::{Defaults, Routing},
};
use gateway_cert_support::companion::{Done, Worker};
use serde_json::{Value, json};

use crate::world::{World, policy};

const ROUTE: &str = "HTTPRoute infra/shop-web";
const WEB: &str = "Service shop/web";
const GROUP: &str = "gateway.networking.k8s.io";
const FINALIZER: &str = "httproute.controller/httproute-finalizer";
const NOTHING: [&str; 0] = [];

/// A world in which Services are routed.
struct Routed {
    world: World,
}

impl Routed {
    /// The Gateway has the manual listener `https` for `*.example.com`, which anyone may use.
    fn new() -> Self {
        let mut world = World::new();
        let https = json!({ "name": "https", "port": 443, "protocol": "HTTPS", "hostname": "*.example.com" });
        world.gateway["spec"]["listeners"].as_array_mut().unwrap().push(https);
        world.policy = policy(&json!({ "settings": { "allowedNamespaces": "*=*" } }));
        world.worker.features.services =
            Some(Defaults { gateway: ObjectName::new("infra", "edge"), section: "https".into() });
        Self { world }
    }

    /// The same, at rest, with `shop/web` exposed as `hostname`.
    fn serving(hostname: &str) -> Self {
        let mut routed = Self::new();
        routed.expose("shop/web", hostname);
        routed.settle();
        routed
    }

    fn expose(&mut self, id: &str, hostname: &str) {
        let ports = json!([{ "port": 80 }, { "name": "admin", "port": 9000 }]);
        self.world.put(&format!("Service {id}"), &json!({ "spec": { "ports": ports } }));
        self.annotate(id, "expose", "true");
        self.annotate(id, "hostname", hostname);
    }

    fn annotate(&mut self, id: &str, name: &str, value: impl Into<Value>) {
        let annotations = json!({ format!("httproute.controller/{name}"): value.into() });
        self.world
            .put(&format!("Service {id}"), &json!({ "metadata": { "annotations": annotations } }));
    }

    fn allow(&mut self, entries: impl Into<Value>) {
        self.world.policy = policy(&json!({ "settings": { "allowedNamespaces": entries.into() } }));
    }

    /// As httproute-controller leaves them, for `shop/web`.
    fn leave(&mut self, hostname: &str) {
        self.expose("shop/web", hostname);
        self.world.put(WEB, &json!({ "metadata": { "finalizers": [FINALIZER] } }));
        self.world.put(ROUTE, &json!({ "spec": spec(hostname, "https") }));
        let owner = json!({ "kind": "Service", "name": "web", "blockOwnerDeletion": true });
        let metadata = json!({ "name": "web-backend", "namespace": "shop", "resourceVersion": "1", "ownerReferences": [owner] });
        self.world.grants.insert(
            "shop/web-backend".into(),
            json!({ "metadata": metadata, "spec": grant_spec() }),
        );
    }

    fn routing(&self) -> Routing {
        self.world.plan().unwrap().routing.unwrap()
    }

    /// One pass of a worker. Gives whether it was at rest, and the Events of Services.
    fn pass(&mut self) -> (bool, Vec<String>) {
        let done = self.world.work(Worker::pass);
        (done.was_at_rest, Self::events(done))
    }

    fn settle(&mut self) -> Vec<String> {
        Self::events(self.world.work(Worker::settle))
    }

    /// As `recipient reason`, with the cause of a failure in place of its reason.
    fn events(done: Done) -> Vec<String> {
        let mut events = Vec::new();
        for (event, uid) in done.events.into_iter().filter(|(it, _)| it.to.0 == Kind::SERVICE) {
            let is_good_news =
                ["HTTPRouteReconciled", "HTTPRouteDeleted"].contains(&&*event.reason);
            assert_eq!(event.is_warning, !is_good_news);
            assert_eq!(uid, format!("Service {}", event.to.1.as_str()));
            let cause = event.note.split(": ").nth(1).filter(|_| event.reason == "HTTPRouteFailed");
            events.push(format!("{} {}", event.to.1.as_str(), cause.unwrap_or(&event.reason)));
        }
        events
    }

    /// The names of the listeners that the route of `shop/web` has as its parents.
    fn sections(&self) -> Vec<String> {
        let name = |parent: &Value| {
            format!("{} {}", parent["kind"], parent["sectionName"]).replace('"', "")
        };
        self.world.others[ROUTE]["spec"]["parentRefs"]
            .as_array()
            .unwrap()
            .iter()
            .map(name)
            .collect()
    }

    fn routes(&self) -> Vec<&str> {
        self.world.all("HTTPRoute").map(|(id, _)| id).collect()
    }

    fn has_nothing(&self) -> bool {
        let finalizers = self.world.others[WEB]["metadata"]["finalizers"].as_array();
        self.routes().is_empty()
            && !self.world.grants.contains_key("shop/web-backend")
            && finalizers.is_none_or(|all| !all.contains(&FINALIZER.into()))
    }
}

fn spec(hostname: &str, section: &str) -> Value {
    json!({
        "parentRefs": [{ "group": GROUP, "kind": "Gateway", "namespace": "infra", "name": "edge", "sectionName": section }],
        "hostnames": [hostname],
        "rules": [{
            "matches": [{ "path": { "type": "PathPrefix", "value": "/" } }],
            "backendRefs": [{ "group": "", "kind": "Service", "namespace": "shop", "name": "web", "port": 80, "weight": 1 }],
        }],
    })
}

fn grant_spec() -> Value {
    json!({
        "from": [{ "group": GROUP, "kind": "HTTPRoute", "namespace": "infra" }],
        "to": [{ "group": "", "kind": "Service", "name": "web" }],
    })
}
