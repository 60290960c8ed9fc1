//! Routes that bring a Secret of their own.

use gateway_cert_planner::{Check, Finding, Gateway, GatewayWrite, Kind, Release, Settings};
use gateway_cert_support::{
    data_plane::report_secrets,
    objects::{id, listeners, ours, patched, text},
};
use serde_json::{Value, json};

use super::{EDGE, GENERATED, NOTHING, Tenants, WWW, asking, with_https};

const LABEL: &str = "gateway-cert-operator.io/secret";

fn naming(secret: impl Into<Value>) -> Value {
    json!({ "metadata": { "labels": { LABEL: secret.into() } } })
}

impl Tenants {
    fn allowing_secrets() -> Self {
        let mut tenants = Self::new();
        tenants.configure(
            &json!({ "allowedIssuers": "ClusterIssuer/ca, Secret/*", "attachRoutes": true }),
        );
        tenants
    }

    fn bring(&mut self, route: &str, hostname: &str, secret: &str) {
        let spec = json!({ "spec": { "hostnames": [hostname] } });
        self.put(Kind::HTTP_ROUTE, route, &patched(spec, &naming(secret)));
    }

    /// The Secret of the listener that has `hostname`, on the Gateway or in a ListenerSet.
    fn secret_of(&self, hostname: &str) -> Option<&str> {
        let parents = self.cluster.all(Kind::GATEWAY).chain(self.cluster.all(Kind::LISTENER_SET));
        let mut all = parents.flat_map(|(_, parent)| listeners(parent));
        all.find(|it| it["hostname"] == hostname)
            .map(|it| text(&it["tls"]["certificateRefs"][0]["name"]))
    }

    fn checks(&self) -> Vec<&Value> {
        let all = listeners(self.cluster.get(Kind::GATEWAY, &id(EDGE)).unwrap()).iter();
        all.filter(|it| text(&it["hostname"]).ends_with(".invalid")).collect()
    }

    /// Comes to rest beside a data plane that finds only these Secrets.
    fn settle_with(&mut self, secrets: &[&str]) {
        for _ in 0..3 {
            self.settle();
            report_secrets(&mut self.cluster, &|it| {
                it.name() == "default" || secrets.contains(&it.name())
            });
        }
        self.settle();
    }

    /// The reason of the latest Event on `route`.
    fn told(&self, route: &str) -> &str {
        let to = (Kind::HTTP_ROUTE, id(route));
        self.all_events.iter().rfind(|event| event.to == to).map_or("", |event| &event.reason)
    }

    fn grants(&self) -> Vec<&Value> {
        self.cluster.all(Kind::GRANT).map(|(_, grant)| grant).collect()
    }

    fn settings(&self) -> Settings {
        Settings::from_json(&self.spec["settings"]).unwrap()
    }

    /// The answer to a patch of `route`.
    fn check(&self, route: &str, patch: &Value) -> Result<Vec<Finding>, Finding> {
        let (kind, id) = (Kind::HTTP_ROUTE, id(route));
        let (written, old) = (self.cluster.patched(kind, &id, patch), self.cluster.get(kind, &id));
        let check = Check::of(kind.group, kind.name, "UPDATE").unwrap();
        let mut findings = check.run(&written, old, &self.settings(), &self.cluster)?.findings;
        findings.retain(|finding| finding.reason() != "BackendNotFound");
        Ok(findings)
    }
}

#[test]
fn a_route_gets_a_listener_and_a_grant_that_leaves_the_secret_to_its_team() {
    let mut tenants = Tenants::allowing_secrets();
    tenants.configure(&json!({ "profile": "envoy-gateway" }));
    tenants.bring("shop/web", WWW, "Bought");
    tenants.settle_with(&["bought"]);
    assert_eq!((tenants.served(), tenants.secret_of(WWW)), (vec![WWW], Some("bought")));
    assert_eq!((tenants.told("shop/web"), tenants.certificates()), ("Served", NOTHING.into()));

    let [grant] = tenants.grants()[..] else { panic!("{:?}", tenants.grants()) };
    assert_eq!(grant["spec"]["to"][0]["name"], "bought");
    assert_eq!(grant["metadata"]["labels"][ours("protects-secret")], Value::Null);
    assert_eq!(grant["metadata"]["ownerReferences"][0]["kind"], "HTTPRoute");
}

#[test]
fn it_needs_what_a_certificate_needs_and_an_entry_for_its_secret() {
    for (settings, hostname, reason) in [
        (json!({ "allowedIssuers": "ClusterIssuer/ca" }), WWW, "IssuerNotAllowed"),
        (json!({ "allowedIssuers": "Secret/other" }), WWW, "IssuerNotAllowed"),
        (json!({}), "www.blog.apps.test", "HostnameNotAllowed"),
        (json!({ "profile": "traefik" }), WWW, "UnsupportedFeature"),
        (json!({ "profile": "gke" }), WWW, "UnsupportedFeature"),
        (json!({ "layout": "shared" }), WWW, "UnsupportedFeature"),
    ] {
        let mut tenants = Tenants::allowing_secrets();
        tenants.configure(&settings);
        tenants.bring("shop/web", hostname, "bought");
        tenants.settle_with(&["bought"]);
        assert_eq!(tenants.told("shop/web"), reason, "{settings}");
        assert!(tenants.served().is_empty() && tenants.grants().is_empty(), "{settings}");
        let warnings = tenants.check("shop/web", &json!({})).unwrap();
        assert!(warnings.iter().any(|it| it.reason() == reason), "{settings}: {warnings:?}");
    }
}

#[test]
fn a_neighbour_takes_the_hostname_neither_with_a_certificate_nor_with_a_secret() {
    let (mut tenants, hostname) = (Tenants::allowing_secrets(), "a.common.test");
    tenants.bring("shop/web", hostname, "bought");
    tenants.settle();
    tenants.claim("blog/a", &[hostname]);
    tenants.bring("wiki/a", hostname, "other");
    tenants.settle_with(&["bought", "other"]);
    assert_eq!(tenants.secret_of(hostname), Some("bought"));
    assert_eq!(tenants.verdict("blog/a"), "False HostnameTaken");
    assert_eq!(tenants.told("wiki/a"), "HostnameTaken");
}

#[test]
fn a_secret_takes_traffic_from_a_wildcard_only_once_the_data_plane_has_found_it() {
    for layout in ["per-hostname", "listener-set"] {
        let mut tenants = Tenants::allowing_secrets();
        tenants.configure(&json!({ "layout": layout }));
        let admits_sets =
            json!({ "spec": { "allowedListeners": { "namespaces": { "from": "All" } } } });
        tenants.put(
            Kind::GATEWAY,
            EDGE,
            &patched(with_https(Some("*.shop.apps.test")), &admits_sets),
        );
        tenants.bring("shop/web", WWW, "bought");
        tenants.settle();
        assert_eq!((tenants.secret_of(WWW), tenants.told("shop/web")), (None, "Pending"));

        tenants.settle_with(&[]);
        assert_eq!((tenants.secret_of(WWW), tenants.told("shop/web")), (None, "SecretNotUsable"));
        assert_eq!((tenants.checks().len(), tenants.grants().len()), (1, 1));

        tenants.settle_with(&["bought"]);
        assert_eq!(
            (tenants.secret_of(WWW), tenants.checks().len()),
            (Some("bought"), 0),
            "{layout}"
        );
    }
}

#[test]
fn a_served_hostname_stays_on_its_secret_while_the_label_names_one_that_cannot_serve() {
    let mut tenants = Tenants::allowing_secrets();
    tenants.configure(
        &json!({ "allowedIssuers": "Secret/old, Secret/new", "gracePeriodSeconds": 60 }),
    );
    tenants.bring("shop/web", WWW, "old");
    tenants.settle_with(&["old"]);
    for (secret, reason) in [
        ("new", "SecretNotUsable"),
        ("typo", "IssuerNotAllowed"),
        ("no_name", "InvalidAnnotation"),
        ("", "InvalidAnnotation"),
    ] {
        tenants.bring("shop/web", WWW, secret);
        tenants.settle_with(&["old", "typo"]);
        tenants.wait(600);
        assert_eq!((tenants.secret_of(WWW), tenants.told("shop/web")), (Some("old"), reason));
        let opens =
            |name: &str| tenants.grants().iter().any(|it| it["spec"]["to"][0]["name"] == name);
        assert!(opens("old") && !opens("typo"));
    }
    tenants.bring("shop/web", WWW, "new");
    tenants.settle_with(&["old", "new"]);
    assert_eq!((tenants.served(), tenants.secret_of(WWW)), (vec![WWW], Some("new")));
}

#[test]
fn a_route_changes_from_an_issuer_to_its_own_secret_and_back_on_one_listener() {
    let mut tenants = Tenants::serving();
    tenants.configure(
        &json!({ "allowedIssuers": "ClusterIssuer/ca, Secret/*", "gracePeriodSeconds": 60 }),
    );
    let name = |tenants: &Tenants| {
        listeners(tenants.cluster.get(Kind::GATEWAY, &id(EDGE)).unwrap())[1]["name"].clone()
    };
    let (listener, issued) = (name(&tenants), tenants.secret_of(WWW).unwrap().to_owned());

    tenants.put(Kind::HTTP_ROUTE, "shop/web", &patched(naming("bought"), &json!({})));
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &json!({ "metadata": { "annotations": null } }));
    tenants.wait(60);
    assert_eq!(tenants.secret_of(WWW), Some(&*issued));
    tenants.settle_with(&["bought"]);
    assert_eq!(tenants.secret_of(WWW), Some("bought"));

    tenants.put(Kind::HTTP_ROUTE, "shop/web", &json!({ "metadata": { "labels": null } }));
    tenants.put(Kind::HTTP_ROUTE, "shop/web", &asking("cluster-issuer", "ca"));
    tenants.settle();
    assert_eq!(tenants.secret_of(WWW), Some("bought"));
    tenants.set_ready(GENERATED, "True");
    tenants.settle();
    assert_eq!((tenants.secret_of(WWW), name(&tenants)), (Some(&*issued), listener));
}

#[test]
fn routes_share_a_secret_and_its_listener_goes_a_grace_period_after_the_last() {
    let mut tenants = Tenants::allowing_secrets();
    tenants.configure(&json!({ "gracePeriodSeconds": 60 }));
    for (route, hostname) in
        [("shop/web", WWW), ("shop/api", WWW), ("shop/eu", "eu.shop.apps.test")]
    {
        tenants.bring(route, hostname, "bought");
    }
    tenants.settle_with(&["bought"]);
    assert_eq!(tenants.served().len(), 2);
    assert!(tenants.all_events.iter().all(|event| event.reason != "HostnameTaken"));

    tenants.delete(Kind::HTTP_ROUTE, "shop/web");
    tenants.wait(600);
    tenants.delete(Kind::HTTP_ROUTE, "shop/api");
    tenants.wait(55);
    assert_eq!(tenants.secret_of(WWW), Some("bought"));
    tenants.wait(5);
    assert_eq!(tenants.served(), ["eu.shop.apps.test"]);
}

#[test]
fn the_owner_must_confirm_taking_a_served_secret_out_of_allowed_issuers() {
    let mut tenants = Tenants::allowing_secrets();
    tenants.configure(&json!({ "gracePeriodSeconds": 60 }));
    tenants.bring("shop/web", WWW, "bought");
    tenants.settle();
    let patch = json!({ "metadata": { "annotations": { ours("allowed-issuers"): "Issuer/*" } } });
    let written = tenants.cluster.patched(Kind::GATEWAY, &id(EDGE), &patch);
    let (gateway, old) =
        (&Gateway::from_json(&written, "").unwrap(), tenants.cluster.gateway(&id(EDGE)));
    let write = GatewayWrite {
        gateway,
        old: old.as_ref(),
        release: &Release::default(),
        settings: &tenants.settings(),
    };
    assert_eq!(write.plan(&tenants.cluster).unwrap_err().reason(), "RoutesWouldDetach");
}

#[test]
fn check_listeners_get_only_spare_slots_and_each_namespace_its_turn() {
    let mut tenants = Tenants::allowing_secrets();
    let mut gateway = with_https(Some("*.apps.test"));
    let tcp = (1..=61)
        .map(|port| json!({ "name": format!("tcp-{port}"), "port": port, "protocol": "TCP" }));
    gateway["spec"]["listeners"].as_array_mut().unwrap().extend(tcp);
    tenants.put(Kind::GATEWAY, EDGE, &gateway);
    for (namespace, name) in [("blog", "a"), ("blog", "b"), ("blog", "c"), ("shop", "a")] {
        tenants.bring(
            &format!("{namespace}/{name}"),
            &format!("{name}.{namespace}.apps.test"),
            name,
        );
    }
    tenants.settle_with(&[]);
    let owners = |tenants: &Tenants| -> Vec<_> {
        tenants
            .checks()
            .iter()
            .map(|it| text(&it["tls"]["certificateRefs"][0]["namespace"]).to_owned())
            .collect()
    };
    assert_eq!(owners(&tenants), ["blog", "shop"]);

    tenants.claim("shop/new", &["new.common.test"]);
    tenants.settle();
    assert!(tenants.served().contains(&"new.common.test"));
    assert_eq!(owners(&tenants), ["blog"]);
}

#[test]
fn the_label_as_an_annotation_is_rejected_with_the_way_out() {
    let mut tenants = Tenants::allowing_secrets();
    tenants.bring("shop/web", WWW, "bought");
    tenants.settle();
    assert_eq!(tenants.check("shop/web", &json!({})), Ok(Vec::new()));
    for (name, way_out) in [
        ("bought".to_owned(), "Move it to metadata.labels"),
        ("a".repeat(64), "copy the Secret to a shorter name"),
    ] {
        let moved = json!({ "metadata": { "labels": null, "annotations": { LABEL: name } } });
        let rejection = tenants.check("shop/web", &moved).unwrap_err().to_string();
        assert!(
            rejection.starts_with("InvalidAnnotation") && rejection.contains(way_out),
            "{rejection}"
        );
    }
}
