//! What owners and tenants do. The pools are small, so that claims collide.

use std::time::Duration;

use gateway_cert_planner::{Kind, ObjectName, RouteId};
use gateway_cert_support::objects::{id, ours, patched};
use serde_json::{Value, json};

use super::{Simulation, Step, rules};

pub const GATEWAYS: [&str; 2] = ["infra/edge", "shop/own"];
const NAMESPACES: [&str; 4] = ["infra", "shop", "blog", "team-a"];
const HOSTNAMES: [&str; 8] = [
    "a.test",
    "A.test.",
    "b.test",
    "*.test",
    "www.shop.test",
    "*.shop.test",
    "blog.test",
    "no_good",
];
const CONSENTS: [&str; 8] = [
    "",
    "shop",
    "shop,blog",
    "*=*",
    "*=*",
    "*",
    "*",
    "shop=*.shop.test,blog=blog.test,team-*=*.test",
];
pub const GRACE: Duration = Duration::from_mins(10);
const LAYOUTS: [&str; 3] = ["per-hostname", "shared", "listener-set"];

pub const EDITS: [Step; 22] = [
    Simulation::apply_certificate,
    Simulation::apply_certificate,
    Simulation::apply_certificate,
    Simulation::change_secret,
    Simulation::change_secret,
    Simulation::rename_certificate,
    Simulation::hand_over,
    Simulation::back_up_and_delete,
    Simulation::back_up_and_delete,
    Simulation::set_quota,
    Simulation::set_quota,
    Simulation::replace_gateway,
    Simulation::annotate_gateway,
    Simulation::annotate_gateway,
    Simulation::configure,
    Simulation::expose_service,
    Simulation::apply_route,
    Simulation::write_listener_set,
    Simulation::tamper,
    Simulation::delete_a_source,
    Simulation::delete_what_was_written,
    Simulation::delete_what_was_written,
];

impl Simulation {
    pub(super) fn install(&mut self) {
        let settings = json!({ "gracePeriodSeconds": (!self.seed.is_multiple_of(3)).then_some(GRACE.as_secs()), "attachRoutes": !self.seed.is_multiple_of(4) });
        self.server.patch(
            Kind::POLICY,
            &id("/policy"),
            &json!({ "spec": { "settings": settings } }),
        );
        for namespace in NAMESPACES {
            self.server.patch(Kind::NAMESPACE, &ObjectName::new("", namespace), &json!({}));
        }
        for _ in 0..4 {
            self.replace_gateway();
            self.apply_certificate();
            self.apply_certificate();
        }
    }

    fn apply_certificate(&mut self) {
        let names: Vec<_> = (0..self.rng.u8(1..4)).map(|_| self.pick(&HOSTNAMES)).collect();
        let gateways = [GATEWAYS[0], "infra/edge, shop/own", "infra/edge, own"];
        let annotations = json!({
            ours("gateway-name"): self.mostly(&gateways),
            ours("layout"): self.seldom(&["listener-set"]),
            ours("allowed-routes"): self.seldom(&["All", "a typo"]),
        });
        let patch = json!({
            "metadata": { "annotations": annotations, "labels": { "hidden": self.seldom(&["yes"]) } },
            "spec": { "secretName": self.pick(&["one", "two"]), "dnsNames": names },
        });
        let id = self.any_id();
        self.patch(Kind::CERTIFICATE, &id, &patch);
    }

    pub(super) fn issue(&mut self) {
        let Some((id, certificate)) = self.any_stored(Kind::CERTIFICATE) else { return };
        let generation = &certificate["metadata"]["generation"];
        let ready = json!({ "type": "Ready", "status": "True", "observedGeneration": generation });
        self.patch(Kind::CERTIFICATE, &id, &json!({ "status": { "conditions": [ready] } }));
    }

    fn change_secret(&mut self) {
        let Some((id, _)) = self.any_stored(Kind::CERTIFICATE) else { return };
        let patch = json!({ "spec": { "secretName": self.pick(&["one", "two", "three"]) } });
        self.patch(Kind::CERTIFICATE, &id, &patch);
    }

    fn rename_certificate(&mut self) {
        self.replace_certificate(|id, _| {
            ObjectName::new(id.namespace(), if id.name() == "web" { "api" } else { "web" })
        });
    }

    fn hand_over(&mut self) {
        self.replace_certificate(|_, any| any);
    }

    /// Gives a Certificate's hostnames to a `successor` that is not issued, and deletes it.
    fn replace_certificate(&mut self, successor: fn(&ObjectName, ObjectName) -> ObjectName) {
        let Some((id, old)) = self.any_stored(Kind::CERTIFICATE) else { return };
        let unready = json!({ "conditions": [{ "type": "Ready", "status": "False" }] });
        let new = json!({
            "metadata": { "annotations": old["metadata"]["annotations"] },
            "spec": { "secretName": self.pick(&["one", "three"]), "dnsNames": old["spec"]["dnsNames"] },
            "status": unready,
        });
        let successor = successor(&id, self.any_id());
        self.patch(Kind::CERTIFICATE, &successor, &new);
        self.delete_named(Kind::CERTIFICATE, &id);
    }

    /// The first half of `kubectl replace --force`, or of a restore.
    fn back_up_and_delete(&mut self) {
        let kind = self.pick(&[Kind::CERTIFICATE, Kind::CERTIFICATE, Kind::SERVICE, Kind::GATEWAY]);
        let Some((id, object)) = self.any_stored(kind) else { return };
        let [annotations, labels] = ["annotations", "labels"].map(|it| &object["metadata"][it]);
        let metadata = json!({ "annotations": annotations, "labels": labels });
        let manifest = patched(json!({}), &json!({ "metadata": metadata, "spec": object["spec"] }));
        self.backup.push((kind, id.clone(), manifest));
        self.delete_named(kind, &id);
    }

    /// The second half, in any order.
    pub(super) fn restore(&mut self) {
        self.rng.shuffle(&mut self.backup);
        let Some((kind, id, manifest)) = self.backup.pop() else { return };
        if self.server.objects.get(kind, &id).is_none() {
            self.meet("an object that is recreated");
            self.patch(kind, &id, &manifest);
        }
    }

    fn set_quota(&mut self) {
        self.out_of_quota = self.mostly(&NAMESPACES);
        self.trace.push(format!("No grant may be created in {:?}", self.out_of_quota));
    }

    pub(super) fn wait(&mut self) {
        let time = GRACE * self.rng.u32(1..6) / 8;
        self.trace.push(format!("{time:?} pass"));
        self.server.objects.waited += time;
    }

    /// As from Git, without the managed listeners.
    fn replace_gateway(&mut self) {
        let tcp =
            |n: u16| json!({ "name": format!("tcp-{n}"), "port": 9000 + n, "protocol": "TCP" });
        let https = |name, it| {
            json!({
            "name": name, "port": 443, "protocol": "HTTPS", "hostname": it,
            "allowedRoutes": { "namespaces": { "from": "All" } },
            })
        };
        let manual = match self.rng.u8(..16) {
            0 => (0..self.rng.u16(61..=64)).map(tcp).collect(),
            1..4 => vec![],
            4..6 => vec![https("https", "*.test")],
            6 => vec![https("mine", "a.test"), tcp(0)],
            _ => vec![tcp(0)],
        };
        let selector = json!({ "matchLabels": { "sets": "yes" } });
        let from = self.seldom(&["Selector", "None"]).unwrap_or("All");
        let patch = json!({
            "metadata": { "annotations": { ours("allowed-namespaces"): self.mostly(&CONSENTS) } },
            "spec": {
                "gatewayClassName": "main", "listeners": manual,
                "allowedListeners": { "namespaces": { "from": from, "selector": selector } },
            },
        });
        let id = id(self.pick(&[GATEWAYS[0], GATEWAYS[0], GATEWAYS[1]]));
        self.patch(Kind::GATEWAY, &id, &patch);
    }

    fn annotate_gateway(&mut self) {
        let (name, values) = self.pick::<(_, &[_])>(&[
            ("allowed-namespaces", &CONSENTS),
            ("allowed-namespaces", &CONSENTS),
            ("layout", &LAYOUTS),
            ("layout", &LAYOUTS),
            ("port", &["443", "8443", "a typo"]),
            ("wait-for-issuance", &["true", "false"]),
            ("max-listeners-per-namespace", &["1", "3"]),
        ]);
        let patch = json!({ "metadata": { "annotations": { ours(name): self.mostly(values) } } });
        if let Some((id, _)) = self.any_stored(Kind::GATEWAY) {
            self.patch(Kind::GATEWAY, &id, &patch);
        }
    }

    fn configure(&mut self) {
        let settings = json!({
            "allowedNamespaces": self.seldom(&CONSENTS),
            "layout": self.seldom(&LAYOUTS),
            "certificateSelector": self.seldom(&["!hidden"]),
        });
        let controller =
            self.pick(&["istio.io/gateway-controller", "traefik.io/gateway-controller"]);
        let labels = json!({ "sets": self.mostly(&["yes"]) });
        let namespace = ObjectName::new("", self.pick(&NAMESPACES));
        let (kind, id, patch) = self.pick(&[
            (Kind::POLICY, id("/policy"), json!({ "spec": { "settings": settings } })),
            (Kind::CLASS, id("/main"), json!({ "spec": { "controllerName": controller } })),
            (Kind::NAMESPACE, namespace, json!({ "metadata": { "labels": labels } })),
        ]);
        self.patch(kind, &id, &patch);
    }

    fn expose_service(&mut self) {
        let annotations = json!({
            "httproute.controller/expose": self.mostly(&["true"]),
            "httproute.controller/hostname": self.pick(&HOSTNAMES),
            "httproute.controller/gateway": self.seldom(&GATEWAYS),
        });
        let patch = json!({ "metadata": { "annotations": annotations }, "spec": { "ports": [{ "port": 80 }] } });
        let id = self.any_id();
        self.patch(Kind::SERVICE, &id, &patch);
    }

    fn apply_route(&mut self) {
        let section = self.seldom(&["https", "auto-https"]);
        let spec = json!({
            "parentRefs": [{ "namespace": "infra", "name": "edge", "sectionName": section }],
            "hostnames": [self.pick(&["a.test", "b.test", "www.shop.test"])],
            "rules": [{ "backendRefs": [{ "name": "app", "port": 80 }] }],
        });
        let (kind, id) = (self.pick(&[Kind::HTTP_ROUTE, Kind::GRPC_ROUTE]), self.any_id());
        self.patch(kind, &id, &json!({ "spec": spec }));
    }

    fn write_listener_set(&mut self) {
        let listener = json!({
            "name": "own", "port": 443, "protocol": "HTTPS",
            "hostname": self.pick(&["a.test", "*.shop.test"]),
            "tls": { "certificateRefs": [{ "name": "one" }] },
        });
        let parent = json!({ "namespace": "infra", "name": "edge" });
        let id = self.any_id();
        self.patch(
            Kind::LISTENER_SET,
            &id,
            &json!({ "spec": { "parentRef": parent, "listeners": [listener] } }),
        );
    }

    /// A tenant may change what the companion wrote in its namespace.
    fn tamper(&mut self) {
        let (kind, patch) = self.pick(&[
            (
                Kind::GRANT,
                json!({ "spec": { "to": [{ "group": "", "kind": "Secret", "name": "other" }] } }),
            ),
            (Kind::LISTENER_SET, json!({ "spec": { "parentRef": { "name": "elsewhere" } } })),
        ]);
        if let Some((id, _)) =
            self.any_stored(kind).filter(|(_, it)| rules::written_for(it).is_some())
        {
            self.patch(kind, &id, &patch);
        }
    }

    fn delete_a_source(&mut self) {
        let kind = self.pick(&[Kind::CERTIFICATE, Kind::CERTIFICATE, Kind::SERVICE]);
        let kind = if self.rng.u8(..16) == 0 { Kind::GATEWAY } else { kind };
        self.delete(kind);
    }

    fn delete_what_was_written(&mut self) {
        let kind = self.pick(&[Kind::GRANT, Kind::LISTENER_SET, Kind::HTTP_ROUTE]);
        self.delete(kind);
    }

    fn delete(&mut self, kind: Kind) {
        if let Some((id, _)) = self.any_stored(kind) {
            self.delete_named(kind, &id);
        }
    }

    fn delete_named(&mut self, kind: Kind, id: &ObjectName) {
        self.trace.push(format!("Someone deletes {} {}", kind.name, id.as_str()));
        self.server.delete(kind, id);
    }

    fn patch(&mut self, kind: Kind, id: &ObjectName, patch: &Value) {
        self.trace.push(format!("Someone patches {} {}: {patch}", kind.name, id.as_str()));
        if kind == Kind::GATEWAY {
            self.write_gateway(id, patch, ("kubectl", None));
        } else if [Kind::HTTP_ROUTE, Kind::GRPC_ROUTE].contains(&kind) {
            self.write_route(&RouteId { kind, id: id.clone() }, patch);
        } else {
            self.server.patch(kind, id, patch);
        }
    }

    fn any_id(&mut self) -> ObjectName {
        ObjectName::new(self.pick(&NAMESPACES), self.pick(&["web", "api"]))
    }

    fn any_stored(&mut self, kind: Kind) -> Option<(ObjectName, Value)> {
        let all: Vec<_> = self.server.objects.all(kind).collect();
        self.rng.choice(all).map(|(id, object)| (id.clone(), object.clone()))
    }

    fn mostly(&mut self, all: &[&'static str]) -> Option<&'static str> {
        (self.rng.u8(..5) > 0).then(|| self.pick(all))
    }

    fn seldom(&mut self, all: &[&'static str]) -> Option<&'static str> {
        (self.rng.u8(..5) == 0).then(|| self.pick(all))
    }
}
