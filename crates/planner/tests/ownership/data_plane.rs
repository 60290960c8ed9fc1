//! What a data plane serves, by the rules of Gateway API and with none of the planner's code.

use std::cmp::Reverse;

use gateway_cert_planner::{Kind, ObjectName};
use gateway_cert_support::{
    FakeCluster,
    objects::{id, is_managed, items, listeners, ours, text},
};
use serde_json::Value;

/// Here a Secret is only the `names` that it was issued for.
pub const SECRET: Kind = Kind { name: "Secret", ..Kind::SERVICE };

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum By {
    /// A handshake shows the namespace's Secret.
    Certificate,
    /// A handshake succeeds, on a listener that the namespace's route is attached to.
    Route,
    /// The same, for the route of one of its Services.
    Service,
}

/// One hostname or wildcard that is served for one namespace.
#[derive(Debug)]
pub struct Served {
    pub hostname: String,
    pub namespace: String,
    pub by: By,
    pub place: &'static str,
    /// Those that claim it on its listener.
    pub certificates: Vec<ObjectName>,
}

struct Listener<'a> {
    kind: &'static str,
    parent: &'a ObjectName,
    json: &'a Value,
    /// Empty if it takes any.
    hostname: &'a str,
}

struct DataPlane<'a> {
    cluster: &'a FakeCluster,
    /// The HTTPS listeners, in the order of their precedence.
    listeners: Vec<Listener<'a>>,
}

/// Each name that a Certificate or a route lists, and that reaches its namespace.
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
            let listener = plane.listener(name).filter(is_its_own);
            all.extend(listener.map(|it| plane.served(it, name, id.namespace(), By::Certificate)));
        }
    }
    for (id, route) in cluster.all(Kind::HTTP_ROUTE).chain(cluster.all(Kind::GRPC_ROUTE)) {
        let service = route["metadata"]["annotations"][ours("for-service")].as_str();
        let (namespace, by) = match service.and_then(|it| it.split_once('/')) {
            Some((namespace, _)) => (namespace, By::Service),
            None => (id.namespace(), By::Route),
        };
        for name in items(&route["spec"]["hostnames"]).iter().map(text) {
            let listener = plane
                .listener(name)
                .filter(|it| it.takes(id, route) && plane.shakes_hands(it, name));
            all.extend(listener.map(|it| plane.served(it, name, namespace, by)));
        }
    }
    all
}

/// The Secrets that a handshake for `hostname` may show, whoever claims it.
pub fn shown(cluster: &FakeCluster, hostname: &str) -> Vec<String> {
    let plane = DataPlane::new(cluster);
    let secrets = plane.listener(hostname).map(|it| plane.usable_secrets(it, hostname));
    secrets.iter().flatten().map(|it| it.as_str().to_owned()).collect()
}

impl Served {
    pub fn key(&self) -> (&str, &str, By) {
        (&self.hostname, &self.namespace, self.by)
    }
}

impl<'a> DataPlane<'a> {
    fn new(cluster: &'a FakeCluster) -> Self {
        let Some(gateway) = cluster.all(Kind::GATEWAY).next() else {
            return Self { cluster, listeners: Vec::new() };
        };
        let admits_all = gateway.1["spec"]["allowedListeners"]["namespaces"]["from"] == "All";
        let mut sets: Vec<_> = cluster.all(Kind::LISTENER_SET).collect();
        sets.retain(|(id, _)| admits_all || id.namespace() == "infra");
        sets.sort_by_key(|&(id, set)| (text(&set["metadata"]["creationTimestamp"]), id));
        let parents = [("Gateway", gateway)]
            .into_iter()
            .chain(sets.into_iter().map(|it| ("ListenerSet", it)));
        let listeners = parents.flat_map(|(kind, (parent, object))| {
            let https = listeners(object).iter().filter(|it| it["protocol"] == "HTTPS");
            https.map(move |json| Listener {
                kind,
                parent,
                json,
                hostname: text(&json["hostname"]),
            })
        });
        Self { cluster, listeners: listeners.collect() }
    }

    /// The one for `hostname` or, if that is a wildcard, for a name below it that nobody lists.
    fn listener(&self, hostname: &str) -> Option<&Listener<'a>> {
        let matching = self.listeners.iter().filter(|it| matches(it.hostname, hostname));
        matching.min_by_key(|it| (it.hostname != hostname, Reverse(it.hostname.len())))
    }

    fn served(&self, listener: &Listener, hostname: &str, namespace: &str, by: By) -> Served {
        let certificates = self.claimants(listener, hostname, &listener.secrets());
        let (hostname, namespace, place) = (hostname.into(), namespace.into(), listener.place());
        Served { hostname, namespace, by, place, certificates }
    }

    /// A managed listener does not count once no Certificate claims the hostname there.
    fn shakes_hands(&self, listener: &Listener, hostname: &str) -> bool {
        let secrets = self.usable_secrets(listener, hostname);
        if is_managed(listener.json) {
            !self.claimants(listener, hostname, &secrets).is_empty()
        } else {
            !secrets.is_empty()
        }
    }

    /// The Certificates for which `listener` serves `hostname` from one of `secrets`.
    fn claimants(
        &self,
        listener: &Listener,
        hostname: &str,
        secrets: &[ObjectName],
    ) -> Vec<ObjectName> {
        let claims = |(id, certificate): &(&ObjectName, &Value)| {
            let spec = &certificate["spec"];
            let mut names = items(&spec["dnsNames"]).iter().map(text);
            let mut own = secrets.iter().filter(|it| it.namespace() == id.namespace());
            let has_secret = if listener.has_one_claim() {
                // It may still be on an earlier Secret of the Certificate's.
                own.next().is_some() && names.clone().any(|name| name == listener.hostname)
            } else {
                own.any(|it| spec["secretName"] == it.name())
            };
            has_secret && names.any(|name| covers(name, hostname))
        };
        self.cluster.all(Kind::CERTIFICATE).filter(claims).map(|(id, _)| id.clone()).collect()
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

    fn has_one_claim(&self) -> bool {
        is_managed(self.json) && !self.hostname.is_empty()
    }

    fn place(&self) -> &'static str {
        match (self.kind, is_managed(self.json), self.hostname) {
            ("ListenerSet", ..) => "a ListenerSet",
            (_, false, _) => "a manual listener",
            (_, true, "") => "the shared listener",
            (_, true, _) => "a managed listener",
        }
    }

    fn takes(&self, route: &ObjectName, json: &Value) -> bool {
        let is_named = items(&json["spec"]["parentRefs"]).iter().any(|parent| {
            parent["kind"].as_str().unwrap_or("Gateway") == self.kind
                && referenced(parent, route.namespace()) == *self.parent
                && parent["sectionName"].as_str().is_none_or(|name| self.json["name"] == name)
        });
        let scope = &self.json["allowedRoutes"]["namespaces"];
        let selected = items(&scope["selector"]["matchExpressions"][0]["values"]);
        is_named
            && match text(&scope["from"]) {
                "All" => true,
                "Selector" => selected.iter().any(|it| it == route.namespace()),
                _ => route.namespace() == self.parent.namespace(),
            }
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
