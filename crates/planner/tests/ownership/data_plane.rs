//! Who answers a request, by the rules of Gateway API and Envoy Gateway, and with none of the planner's code.

use std::{cmp::Reverse, collections::BTreeSet};

use gateway_cert_planner::{Kind, ObjectName};
use gateway_cert_support::{
    FakeCluster,
    objects::{id, is_managed, items, listeners, ours, text},
};
use serde_json::Value;

use crate::edits::{HOSTNAMES, SECURITY_POLICY};

/// Here a Secret is only the `names` that it was issued for.
pub const SECRET: Kind = Kind { name: "Secret", ..Kind::SERVICE };
const PORTS: [u64; 2] = [443, 8443];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum By {
    /// A handshake shows the namespace's Secret.
    Certificate,
    /// The namespace's route lists the hostname, and answers a request.
    Route,
    /// The same, for the route of one of its Services.
    Service,
    /// A tenant's route for a wildcard above the hostname answers.
    Wildcard,
    /// A route with no hostname answers, or the owner's wildcard route.
    Fallback,
}

/// One hostname or wildcard that is served for one namespace, on one port.
#[derive(Debug)]
pub struct Served {
    pub hostname: String,
    pub port: u64,
    pub namespace: String,
    pub by: By,
    pub place: &'static str,
    /// Those that claim it on its listener.
    pub certificates: Vec<ObjectName>,
    /// What the request had to pass.
    pub guards: BTreeSet<String>,
}

struct Listener<'a> {
    kind: &'static str,
    parent: &'a ObjectName,
    json: &'a Value,
    /// Empty if it takes any.
    hostname: &'a str,
}

struct Route<'a> {
    kind: Kind,
    id: &'a ObjectName,
    json: &'a Value,
}

struct DataPlane<'a> {
    cluster: &'a FakeCluster,
    /// The HTTPS and TLS listeners, in the order of their precedence.
    listeners: Vec<Listener<'a>>,
    /// The oldest first, and then by `namespace/name`.
    routes: Vec<Route<'a>>,
    /// Whether the client insists on a certificate for its hostname.
    verifies: bool,
}

/// What a client gets for each hostname that the histories use, and each that a Certificate or a route lists.
pub fn served(cluster: &FakeCluster) -> Vec<Served> {
    let plane = DataPlane::new(cluster);
    let mut all = Vec::new();
    for (id, certificate) in cluster.all(Kind::CERTIFICATE) {
        for name in items(&certificate["spec"]["dnsNames"]).iter().map(text) {
            // A managed wildcard listener serves the claim on that wildcard, and no claim below it.
            let is_its_own = |listener: &&Listener| {
                (!listener.has_one_claim() || listener.hostname == name)
                    && plane
                        .claimants(listener, name, &plane.usable_secrets(listener, name))
                        .contains(id)
            };
            let listener = plane.listener(name, 443).filter(is_its_own);
            all.extend(listener.map(|it| plane.served(it, name, id.namespace(), By::Certificate)));
        }
    }
    all.extend(plane.requests());
    all
}

/// The same for a client that accepts any certificate, as one would that wants to get around a guard.
pub fn reachable(cluster: &FakeCluster) -> Vec<Served> {
    DataPlane { verifies: false, ..DataPlane::new(cluster) }.requests()
}

/// The Secrets that a handshake for `hostname` may show, whoever claims it.
pub fn shown(cluster: &FakeCluster, hostname: &str) -> Vec<String> {
    let plane = DataPlane::new(cluster);
    let secrets = plane.listener(hostname, 443).map(|it| plane.usable_secrets(it, hostname));
    secrets.iter().flatten().map(|it| it.as_str().to_owned()).collect()
}

/// How [`Served::certificates`] names a Certificate, or a route with its own Secret.
pub fn claimant(kind: Kind, id: &ObjectName) -> ObjectName {
    if kind == Kind::CERTIFICATE {
        id.clone()
    } else {
        ObjectName::new(id.namespace(), &format!("{} {}", kind.name, id.name()))
    }
}

/// The hostnames that are on two listeners of a port.
pub fn repeated(cluster: &FakeCluster) -> BTreeSet<String> {
    let mut seen = BTreeSet::new();
    let listeners = DataPlane::new(cluster).listeners.into_iter();
    listeners
        .filter(|it| !seen.insert((it.hostname, it.port())))
        .map(|it| it.hostname.into())
        .collect()
}

/// How many listeners, and Secrets of the shared listener, are a tenant's and can get a request.
pub fn listeners_of(cluster: &FakeCluster, tenant: &str) -> usize {
    let listeners = DataPlane::new(cluster)
        .listeners
        .into_iter()
        .filter(|it| !it.hostname.ends_with(".invalid"));
    let counted = listeners.filter(|it| it.kind == "ListenerSet" || is_managed(it.json));
    counted.flat_map(|it| it.secrets()).filter(|secret| secret.namespace() == tenant).count()
}

impl<'a> DataPlane<'a> {
    fn new(cluster: &'a FakeCluster) -> Self {
        let Some(gateway) = cluster.all(Kind::GATEWAY).next() else {
            return Self { cluster, listeners: Vec::new(), routes: Vec::new(), verifies: true };
        };
        let age = |id: &'a ObjectName, object: &'a Value| {
            (text(&object["metadata"]["creationTimestamp"]), id)
        };
        let admits_all = gateway.1["spec"]["allowedListeners"]["namespaces"]["from"] == "All";
        let mut sets: Vec<_> = cluster.all(Kind::LISTENER_SET).collect();
        sets.retain(|(id, _)| admits_all || id.namespace() == "infra");
        sets.sort_by_key(|&(id, set)| age(id, set));
        let parents = [("Gateway", gateway)]
            .into_iter()
            .chain(sets.into_iter().map(|it| ("ListenerSet", it)));
        let listeners = parents.flat_map(|(kind, (parent, object))| {
            let tls = listeners(object).iter().filter(|it| it["protocol"] != "HTTP");
            tls.map(move |json| Listener { kind, parent, json, hostname: text(&json["hostname"]) })
        });
        let kinds = [Kind::GRPC_ROUTE, Kind::HTTP_ROUTE, Kind::TLS_ROUTE].into_iter();
        let routes = kinds
            .flat_map(|kind| cluster.all(kind).map(move |(id, json)| Route { kind, id, json }));
        let mut routes: Vec<_> = routes.collect();
        routes.sort_by_key(|route| age(route.id, route.json));
        Self { cluster, listeners: listeners.collect(), routes, verifies: true }
    }

    /// The one for `hostname` or, if that is a wildcard, for a name below it that nobody lists. Envoy
    /// Gateway takes a hostname that two listeners of a port have from the routes of both.
    fn listener(&self, hostname: &str, port: u64) -> Option<&Listener<'a>> {
        let matching =
            self.listeners.iter().filter(|it| it.port() == port && matches(it.hostname, hostname));
        let closest = matching
            .clone()
            .min_by_key(|it| (it.hostname != hostname, Reverse(it.hostname.len())))?;
        (matching.filter(|it| it.hostname == closest.hostname).count() == 1).then_some(closest)
    }

    fn requests(&self) -> Vec<Served> {
        let listed = self.routes.iter().flat_map(Route::hostnames);
        let names: BTreeSet<_> = listed.chain(HOSTNAMES.iter().copied()).collect();
        names
            .into_iter()
            .flat_map(|name| PORTS.map(|port| self.request(name, port)))
            .flatten()
            .collect()
    }

    /// The route with the closest hostname answers, and of two the older.
    fn request(&self, hostname: &str, port: u64) -> Option<Served> {
        let listener =
            self.listener(hostname, port).filter(|it| self.shakes_hands(it, hostname))?;
        let attached = self.routes.iter().filter(|route| listener.takes(route));
        let matching = attached.filter_map(|route| Some((route, route.closest(hostname)?)));
        let (route, pattern) =
            matching.min_by_key(|&(_, it)| (it != hostname, Reverse(it.len())))?;
        let service = route.json["metadata"]["annotations"][ours("for-service")].as_str();
        // A route that outlasts its Service for a grace period has no backend.
        if service.is_some_and(|it| self.cluster.get(Kind::SERVICE, &id(it)).is_none()) {
            return None;
        }
        let namespace =
            service.and_then(|it| it.split_once('/')).map_or(route.id.namespace(), |it| it.0);
        let by = match pattern {
            _ if pattern == hostname && service.is_some() => By::Service,
            _ if pattern == hostname => By::Route,
            _ if pattern.is_empty() || namespace == "infra" => By::Fallback,
            _ => By::Wildcard,
        };
        Some(self.served(listener, hostname, namespace, by))
    }

    fn served(&self, listener: &Listener, hostname: &str, namespace: &str, by: By) -> Served {
        Served {
            hostname: hostname.into(),
            port: listener.port(),
            namespace: namespace.into(),
            by,
            place: listener.place(),
            certificates: self.claimants(listener, hostname, &listener.secrets()),
            guards: self.guards(listener),
        }
    }

    fn guards(&self, listener: &Listener) -> BTreeSet<String> {
        let options = listener.json["tls"]["options"].as_object().into_iter().flatten();
        let gateways = self.cluster.all(Kind::GATEWAY);
        let per_port =
            gateways.flat_map(|(_, it)| items(&it["spec"]["tls"]["frontend"]["perPort"]));
        let validation = per_port
            .filter(|it| it["port"] == listener.port())
            .map(|_| "client certificates".into());
        let applies = |target: &Value| {
            target["sectionName"].is_null()
                || (listener.kind == "Gateway" && target["sectionName"] == listener.json["name"])
        };
        // Another data plane knows no such kind.
        let is_envoy = self
            .cluster
            .all(Kind::GATEWAY)
            .any(|(_, it)| it["metadata"]["annotations"][ours("profile")] == "envoy-gateway");
        let policies = self
            .cluster
            .all(SECURITY_POLICY)
            .filter(|_| is_envoy)
            .filter(|(_, it)| items(&it["spec"]["targetRefs"]).iter().any(applies));
        let policies = policies.map(|(id, _)| id.as_str().to_owned());
        options.map(|(key, _)| key.clone()).chain(validation).chain(policies).collect()
    }

    /// A managed listener does not count once no Certificate claims the hostname there.
    fn shakes_hands(&self, listener: &Listener, hostname: &str) -> bool {
        let secrets = self.usable_secrets(listener, hostname);
        if is_managed(listener.json) {
            !self.claimants(listener, hostname, &secrets).is_empty()
        } else {
            listener.json["protocol"] == "TLS" || !self.verifies || !secrets.is_empty()
        }
    }

    /// The Certificates and routes for which `listener` serves `hostname` from one of `secrets`.
    fn claimants(
        &self,
        listener: &Listener,
        hostname: &str,
        secrets: &[ObjectName],
    ) -> Vec<ObjectName> {
        let claims = |(id, secret, names): &(ObjectName, &Value, &Value)| {
            let mut names = items(names).iter().map(text);
            let mut own = secrets.iter().filter(|it| it.namespace() == id.namespace());
            let has_secret = if listener.has_one_claim() {
                // It may still be on an earlier Secret of the Certificate's.
                own.next().is_some() && names.clone().any(|name| name == listener.hostname)
            } else {
                own.any(|it| *secret == it.name())
            };
            has_secret && names.any(|name| covers(name, hostname))
        };
        let certificates = (self.cluster.all(Kind::CERTIFICATE))
            .map(|(id, it)| (id.clone(), &it["spec"]["secretName"], &it["spec"]["dnsNames"]));
        let routes = self.routes.iter().map(|it| {
            (
                claimant(it.kind, it.id),
                &it.json["metadata"]["labels"][ours("secret")],
                &it.json["spec"]["hostnames"],
            )
        });
        certificates
            .chain(routes.filter(|(_, secret, _)| secret.is_string()))
            .filter(claims)
            .map(|(id, ..)| id)
            .collect()
    }

    /// Those of `listener` that it may read, and that were issued for `hostname`.
    fn usable_secrets(&self, listener: &Listener, hostname: &str) -> Vec<ObjectName> {
        let home = listener.parent.namespace();
        let is_granted = |secret: &ObjectName| {
            self.cluster.all(Kind::GRANT).any(|(id, grant)| {
                let to = &grant["spec"]["to"][0];
                (id.namespace(), text(&to["kind"])) == (secret.namespace(), "Secret")
                    && to["name"].as_str().is_none_or(|name| name == secret.name())
            })
        };
        let is_issued = |secret: &ObjectName| {
            let names = self.cluster.get(SECRET, secret).map(|it| items(&it["names"]));
            names.unwrap_or_default().iter().any(|name| covers(text(name), hostname))
        };
        let secrets = listener.secrets().into_iter();
        secrets.filter(|it| is_issued(it) && (it.namespace() == home || is_granted(it))).collect()
    }
}

impl Listener<'_> {
    fn secrets(&self) -> Vec<ObjectName> {
        let references = items(&self.json["tls"]["certificateRefs"]).iter();
        references.map(|it| referenced(it, self.parent.namespace())).collect()
    }

    fn port(&self) -> u64 {
        self.json["port"].as_u64().unwrap()
    }

    fn has_one_claim(&self) -> bool {
        is_managed(self.json) && !self.hostname.is_empty()
    }

    fn place(&self) -> &'static str {
        match (self.kind, is_managed(self.json), self.hostname) {
            ("ListenerSet", false, _) => "a hand-written ListenerSet",
            ("ListenerSet", ..) => "a ListenerSet",
            _ if self.json["protocol"] == "TLS" => "a passthrough listener",
            (_, false, _) => "a manual listener",
            (_, true, "") => "the shared listener",
            (_, true, _) => "a managed listener",
        }
    }

    fn takes(&self, &Route { kind, id: route, json }: &Route) -> bool {
        let is_named = items(&json["spec"]["parentRefs"]).iter().any(|parent| {
            parent["kind"].as_str().unwrap_or("Gateway") == self.kind
                && referenced(parent, route.namespace()) == *self.parent
                && parent["sectionName"].as_str().is_none_or(|name| self.json["name"] == name)
        });
        let scope = &self.json["allowedRoutes"]["namespaces"];
        let selected = items(&scope["selector"]["matchExpressions"][0]["values"]);
        is_named
            && (kind == Kind::TLS_ROUTE) == (self.json["protocol"] == "TLS")
            && match text(&scope["from"]) {
                "All" => true,
                "Selector" => selected.iter().any(|it| it == route.namespace()),
                _ => route.namespace() == self.parent.namespace(),
            }
    }
}

impl<'a> Route<'a> {
    fn hostnames(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        items(&self.json["spec"]["hostnames"]).iter().map(text)
    }

    /// Its most specific hostname that matches, which is empty if it lists none.
    fn closest(&self, hostname: &str) -> Option<&'a str> {
        let all = self.hostnames().chain(self.hostnames().next().is_none().then_some(""));
        all.filter(|it| matches(it, hostname)).max_by_key(|&it| (it == hostname, it.len()))
    }
}

fn referenced(reference: &Value, home: &str) -> ObjectName {
    let namespace = reference["namespace"].as_str().unwrap_or(home);
    id(&format!("{namespace}/{}", text(&reference["name"])))
}

/// A listener's wildcard matches any number of labels.
fn matches(pattern: &str, hostname: &str) -> bool {
    pattern.is_empty()
        || pattern == hostname
        || pattern.strip_prefix('*').is_some_and(|suffix| hostname.ends_with(suffix))
}

/// A certificate's wildcard matches one.
fn covers(name: &str, hostname: &str) -> bool {
    name == hostname || name.strip_prefix("*.") == hostname.split_once('.').map(|(_, rest)| rest)
}
