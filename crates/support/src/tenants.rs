//! Random edits by nine namespaces that share `infra/edge`. Most keep to their own domains, so that a
//! plan over one namespace is often enough.

use std::time::Duration;

use fastrand::Rng;
use gateway_cert_planner::{
    Kind, ObjectName, RouteId,
    reconcile::{Defaults, DnsTarget, Features},
};
use serde_json::{Value, json};

use crate::{
    FakeCluster,
    companion::WithPolicy,
    data_plane::report_secrets,
    manifests::{annotation, claim, left},
    objects::{gateway, id, id_of, ours, patched, plain},
};

pub const NAMESPACES: [&str; 9] = ["infra", "a", "a-b", "c", "d", "e", "f", "g", "h"];

pub struct Tenants {
    pub rng: Rng,
    pub cluster: FakeCluster,
    /// That of the policy.
    pub spec: Value,
    pub features: Features,
    /// The Gateway's manual listeners that only use up room.
    fillers: u16,
}

impl Tenants {
    /// Each namespace starts with one Certificate and its route.
    pub fn new(seed: u64, consents: &[&str]) -> Self {
        let mut rng = Rng::with_seed(seed);
        let settings = json!({
            "layout": rng.choice(["listener-set", "per-hostname"]),
            "gracePeriodSeconds": 60 * (seed % 2),
            "allowedNamespaces": rng.choice(consents),
            "allowedNamespaceSelector": "!banned",
            "allowedIssuers": "ClusterIssuer/ca, Secret/bought, Secret/web-tls",
            "attachRoutes": !seed.is_multiple_of(4),
            "profile": rng.choice(["standard", "traefik", "envoy-gateway"]),
        });
        let services =
            rng.bool().then(|| Defaults { gateway: id("infra/edge"), section: "https".into() });
        let target = [DnsTarget::Addresses, DnsTarget::Tunnel].get(usize::from(rng.u8(..3)));
        let dns = target.map(|&target| (id("infra/edge"), target)).into_iter().collect();
        let (features, fillers) =
            (Features { services, certificates: rng.bool(), dns }, rng.u16(50..58));
        let (spec, cluster) = (json!({ "settings": settings }), FakeCluster::default());
        let mut tenants = Self { rng, cluster, spec, features, fillers };
        let open = json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
        let gateway = patched(gateway(&open), &tenants.listeners(None));
        tenants.cluster.patch(Kind::GATEWAY, &id("infra/edge"), &gateway);
        tenants.cluster.waited = Duration::from_hours(1);
        for namespace in NAMESPACES {
            let (name, hostname) = (format!("{namespace}/web"), format!("web.{namespace}.test"));
            let cluster = &mut tenants.cluster;
            cluster.patch(Kind::NAMESPACE, &ObjectName::new("", namespace), &json!({}));
            cluster.patch(
                Kind::CERTIFICATE,
                &id(&name),
                &patched(claim(&name, &[&hostname]), &ready("True")),
            );
            let spec = json!({ "spec": { "hostnames": [hostname] } });
            cluster.patch(Kind::HTTP_ROUTE, &id(&name), &patched(plain("HTTPRoute", &name), &spec));
        }
        tenants
    }

    pub fn with_policy<T>(&mut self, act: impl FnOnce(&mut WithPolicy) -> T) -> T {
        let (cluster, spec) = (&mut self.cluster, &self.spec);
        act(&mut WithPolicy { cluster, spec, refuses: None, after_write: &mut |_| () })
    }

    pub fn pick<T, const N: usize>(&mut self, all: [T; N]) -> T {
        self.rng.choice(all).unwrap()
    }

    /// The name of an object, and a hostname for it.
    fn subject(&mut self) -> (String, String) {
        let (namespace, other) = (self.pick(NAMESPACES), self.pick(NAMESPACES));
        let domain = self.pick([namespace, namespace, other]);
        let hostname = match self.pick(["web", "web", "api", "api", "*", "x.web", "*.web", ""]) {
            "" if namespace == "infra" => "*.test".into(),
            "" => format!("{domain}.test"),
            host => format!("{host}.{domain}.test"),
        };
        (format!("{namespace}/{}", self.pick(["web", "api", "b-web"])), hostname)
    }

    pub fn certificate(&mut self) -> Value {
        let (name, hostname) = self.subject();
        patched(claim(&name, &[&hostname]), &ready(self.pick(["True", "True", "False"])))
    }

    pub fn route(&mut self) -> Value {
        let (name, hostname) = self.subject();
        let section = self.pick([None, None, None, Some("https"), Some("http")]);
        let on_gateway = json!({ "namespace": "infra", "name": "edge", "sectionName": section });
        let on_set = json!({ "kind": "ListenerSet", "namespace": self.pick(NAMESPACES), "name": "auto-web-edge" });
        let parent = if self.rng.u8(..10) > 0 { on_gateway } else { on_set };
        let patch = json!({
            "metadata": {
                "annotations": { "cert-manager.io/cluster-issuer": self.pick([None, Some("ca")]), ours("access"): self.pick([None, None, Some("staff")]) },
                "labels": { ours("secret"): self.pick(["bought", "bought", "web-tls", "other"].map(Some)).filter(|_| self.rng.u8(..4) == 0) },
            },
            "spec": { "parentRefs": [parent], "hostnames": (self.rng.u8(..16) > 0).then_some([hostname]) },
        });
        patched(plain("HTTPRoute", &name), &patch)
    }

    /// Makes one edit, which no check sees.
    pub fn change(&mut self) {
        let (name, hostname) = self.subject();
        let namespace = id(&name).namespace().to_owned();
        let (kind, patch) = match self.rng.u8(..23) {
            0..4 => (Kind::CERTIFICATE, self.certificate()),
            4 => (Kind::CERTIFICATE, ready(self.pick(["True", "False"]))),
            5 => {
                (Kind::CERTIFICATE, json!({ "spec": { "secretName": self.pick(["one", "two"]) } }))
            }
            6 => (
                Kind::CERTIFICATE,
                annotation("allowed-routes", self.pick(["All", "All", "a typo"])),
            ),
            7 => {
                let protocol = json!({ "protocol": self.pick(["HTTPS", "TLS", "TCP"]) });
                let listener =
                    patched(left("own", &hostname, &json!({ "name": "web-tls" })), &protocol);
                (
                    Kind::LISTENER_SET,
                    patched(
                        plain("ListenerSet", &name),
                        &json!({ "spec": { "listeners": [listener] } }),
                    ),
                )
            }
            8..12 => {
                let route = self.route();
                let id = RouteId { kind: Kind::HTTP_ROUTE, id: id_of(&route) };
                return self.with_policy(|api| api.attach(&id, &route));
            }
            12 | 13 => {
                let annotations = json!({ "httproute.controller/expose": "true", "httproute.controller/hostname": hostname });
                (
                    Kind::SERVICE,
                    patched(
                        plain("Service", &name),
                        &json!({ "metadata": { "annotations": annotations } }),
                    ),
                )
            }
            14 => {
                let labels = json!({ "metadata": { "labels": { "banned": self.pick([None, Some("yes")]) } } });
                self.cluster.patch(Kind::NAMESPACE, &ObjectName::new("", &namespace), &labels);
                return;
            }
            15 => return self.change_gateway(&hostname),
            22 => {
                return report_secrets(&mut self.cluster, &|secret| {
                    secret.namespace() != namespace
                });
            }
            16 | 17 => return self.cluster.waited += Duration::from_secs(100),
            _ => return self.delete_any(),
        };
        let id = if patch["metadata"]["name"].is_string() { id_of(&patch) } else { id(&name) };
        self.cluster.patch(kind, &id, &patch);
    }

    fn delete_any(&mut self) {
        let kind =
            self.pick([Kind::CERTIFICATE, Kind::LISTENER_SET, Kind::HTTP_ROUTE, Kind::SERVICE]);
        let victim =
            self.rng.choice(self.cluster.all(kind).collect::<Vec<_>>()).map(|it| it.0.clone());
        victim.map(|it| self.cluster.delete(kind, &it));
    }

    fn change_gateway(&mut self, hostname: &str) {
        let layout =
            self.pick([None, None, Some("per-hostname"), Some("listener-set"), Some("shared")]);
        let [moves, only] = [(); 2].map(|()| self.pick([None, Some("true")]));
        let patches = [
            patched(annotation("layout", layout), &annotation("detach-routes", moves)),
            annotation("https-only", only),
            self.listeners(Some(hostname)),
            self.listeners(None),
        ];
        let patch = self.pick(patches);
        self.with_policy(|api| api.admit(&id("infra/edge"), &patch, ""));
    }

    /// With the manual listener `https`, if it has a hostname.
    fn listeners(&mut self, hostname: Option<&str>) -> Value {
        let routes = json!({ "allowedRoutes": { "namespaces": { "from": self.pick(["All", "All", "Same"]) } } });
        let http = json!({ "name": "http", "port": 80, "protocol": "HTTP" });
        let https = hostname.map(|it| left("https", it, &json!({ "name": "own" })));
        let filler = |n| json!({ "name": format!("tcp-{n}"), "port": 9000 + n, "protocol": "TCP" });
        let open = [http].into_iter().chain(https).map(|it| patched(it, &routes));
        json!({ "spec": { "listeners": open.chain((0..self.fillers).map(filler)).collect::<Vec<_>>() } })
    }
}

fn ready(status: &str) -> Value {
    json!({ "status": { "conditions": [{ "type": "Ready", "status": status, "observedGeneration": 99 }] } })
}
