//! Which hostnames get a DNSEndpoint, and what it says.

use std::time::Duration;

use gateway_cert_planner::{
    DnsEndpoint, DnsRecord, Kind, TunnelRequest, TunnelStatus,
    reconcile::{Defaults, DnsTarget, Features},
};
use gateway_cert_support::{
    FakeCluster,
    companion::{WithPolicy, Worker},
    manifests::{NONE, annotation, claim, left},
    objects::{gateway, id, id_of, patched, plain},
};
use serde_json::{Value, json};

const WWW: &str = "www.shop.test";

struct World {
    cluster: FakeCluster,
    worker: Worker,
    spec: Value,
}

fn route(id: &str, hostname: &str) -> Value {
    patched(plain("HTTPRoute", id), &json!({ "spec": { "hostnames": [hostname] } }))
}

fn addresses(all: &[&str]) -> Value {
    json!({ "status": { "addresses": all.iter().map(|it| json!({ "value": it })).collect::<Value>() } })
}

impl World {
    /// The owner's listener for `*.test` admits every route. Each tenant has the names below its own.
    fn new(target: DnsTarget) -> Self {
        let services = Some(Defaults { gateway: id("infra/edge"), section: "https".into() });
        let features =
            Features { services, certificates: true, dns: [(id("infra/edge"), target)].into() };
        let settings =
            json!({ "gracePeriodSeconds": 60, "allowedNamespaces": "*=*.{namespace}.test" });
        let (cluster, worker) = (FakeCluster::default(), Worker::new(id("infra/edge"), features));
        let mut world = Self { cluster, worker, spec: json!({ "settings": settings }) };
        let open = json!({ "allowedRoutes": { "namespaces": { "from": "All" } } });
        let https = patched(left("https", "*.test", &json!({ "name": "wildcard" })), &open);
        world.edit_gateway(&patched(
            gateway(&json!({ "spec": { "listeners": [https] } })),
            &addresses(&["192.0.2.1"]),
        ));
        world
    }

    /// Each of these gives the Events about records, as `object: note`.
    fn settle(&mut self) -> Vec<String> {
        let mut api = WithPolicy {
            cluster: &mut self.cluster,
            spec: &self.spec,
            refuses: None,
            after_write: &mut |_| (),
        };
        let events = self
            .worker
            .settle(&mut api)
            .events
            .into_iter()
            .filter(|(it, _)| it.reason.ends_with("Published"));
        events
            .map(|(it, _)| {
                format!(
                    "{} {}: {}",
                    it.to.0.name,
                    it.to.1.as_str(),
                    it.note.replace("Gateway infra/edge: ", "")
                )
            })
            .collect()
    }

    fn put(&mut self, kind: Kind, object: &Value) -> Vec<String> {
        self.cluster.patch(kind, &id_of(object), object);
        self.settle()
    }

    fn edit_gateway(&mut self, patch: &Value) -> Vec<String> {
        self.cluster.patch(Kind::GATEWAY, &id("infra/edge"), patch);
        self.settle()
    }

    fn delete(&mut self, kind: Kind, name: &str) {
        assert!(self.cluster.delete(kind, &id(name)));
        self.settle();
    }

    fn wait(&mut self, seconds: u64) {
        self.cluster.waited += Duration::from_secs(seconds);
        self.settle();
    }

    fn endpoints(&self) -> Vec<DnsEndpoint> {
        self.cluster
            .all(Kind::DNS_ENDPOINT)
            .filter_map(|(_, json)| DnsEndpoint::from_json(json))
            .collect()
    }

    fn records(&self) -> Vec<String> {
        let record = |it: DnsEndpoint| {
            Some(format!("{} {}", it.hostname.as_str(), DnsRecord::describe(&it.records)?))
        };
        self.endpoints().into_iter().filter_map(record).collect()
    }

    /// Whether the only hostname is served, and the policies that it asks for.
    fn request(&self) -> (bool, String) {
        let [DnsEndpoint { request: Some(TunnelRequest { served, access }), .. }] =
            &self.endpoints()[..]
        else {
            panic!("{:?}", self.endpoints())
        };
        (*served, access.iter().cloned().collect::<Vec<_>>().join(" "))
    }
}

#[test]
fn a_route_gets_a_record_only_for_a_name_of_its_own() {
    let mut world = World::new(DnsTarget::Addresses);
    for hostname in [WWW, "nobodys.test", "*.test"] {
        let told = world.put(Kind::HTTP_ROUTE, &route("blog/web", hostname));
        assert!(
            told[0].starts_with(&format!(
                "HTTPRoute blog/web: {hostname} is not published: blog has no consent"
            )),
            "{told:?}"
        );
        assert_eq!(world.records(), NONE);
    }
    world.delete(Kind::HTTP_ROUTE, "blog/web");
    assert_eq!(
        world.put(Kind::HTTP_ROUTE, &route("shop/web", WWW)),
        ["HTTPRoute shop/web: www.shop.test has the record A 192.0.2.1."]
    );
    assert_eq!(world.endpoints()[0].id.namespace(), "infra");
}

#[test]
fn a_certificate_has_its_records_before_it_is_issued_but_none_for_a_wildcard_or_a_refused_name() {
    let mut world = World::new(DnsTarget::Addresses);
    world.edit_gateway(&annotation("wait-for-issuance", "true"));
    world.put(Kind::CERTIFICATE, &claim("shop/web", &[WWW, "*.shop.test", "www.blog.test"]));
    assert_eq!(world.records(), ["www.shop.test A 192.0.2.1"]);
}

#[test]
fn a_name_that_the_owner_spells_out_in_a_listener_needs_a_route_and_no_consent() {
    let open = json!({ "allowedRoutes": { "namespaces": { "from": "All" } } });
    let listeners = [("pay", "pay.example.com"), ("rest", "*.example.com")]
        .map(|(name, hostname)| patched(left(name, hostname, &json!({ "name": name })), &open));
    for hostnames in [json!(["pay.example.com"]), Value::Null] {
        let mut world = World::new(DnsTarget::Addresses);
        world.edit_gateway(&json!({ "spec": { "listeners": listeners } }));
        assert_eq!(world.records(), NONE);
        world.put(
            Kind::HTTP_ROUTE,
            &patched(
                plain("HTTPRoute", "shop/web"),
                &json!({ "spec": { "hostnames": hostnames } }),
            ),
        );
        assert_eq!(world.records(), ["pay.example.com A 192.0.2.1"]);
    }
}

#[test]
fn a_gateway_that_is_not_named_gets_no_record() {
    let mut world = World::new(DnsTarget::Addresses);
    world.worker.features.dns = [(id("infra/other"), DnsTarget::Addresses)].into();
    world.put(Kind::HTTP_ROUTE, &route("infra/web", WWW));
    assert!(world.endpoints().is_empty());
}

#[test]
fn a_record_lasts_through_the_recreation_of_its_route_or_its_gateway_and_goes_a_period_after_either()
 {
    for (kind, name) in [(Kind::HTTP_ROUTE, "shop/web"), (Kind::GATEWAY, "infra/edge")] {
        let mut world = World::new(DnsTarget::Addresses);
        world.put(Kind::HTTP_ROUTE, &route("shop/web", WWW));
        let stored = |world: &World| {
            world.cluster.all(Kind::DNS_ENDPOINT).map(|(_, it)| it.clone()).collect::<Vec<_>>()
        };
        let (before, object) =
            (stored(&world), world.cluster.get(kind, &id(name)).unwrap().clone());
        world.delete(kind, name);
        world.wait(50);
        world.put(kind, &patched(object, &json!({ "status": null })));
        assert_eq!(stored(&world), before);

        world.delete(kind, name);
        world.wait(50);
        assert_eq!(stored(&world), before);
        world.wait(10);
        assert!(world.endpoints().is_empty());
    }
}

#[test]
fn a_record_follows_the_usable_addresses() {
    let unusable = |reason: &str| {
        let conditions = json!([{ "type": "Programmed", "status": "False", "reason": reason }]);
        patched(addresses(&["192.0.2.1"]), &json!({ "status": { "conditions": conditions } }))
    };
    let target = json!({ "metadata": { "annotations": { "external-dns.kubernetes.io/target": "198.51.100.7" } } });
    for (patch, expected) in [
        (
            addresses(&["2001:db8::1", "192.0.2.9", "lb.test", "192.0.2.2"]),
            Some("A 192.0.2.2,192.0.2.9; AAAA 2001:db8::1"),
        ),
        (addresses(&["LB.example.net."]), Some("CNAME lb.example.net")),
        (target, Some("A 198.51.100.7")),
        (addresses(&[]), None),
        (addresses(&["0.0.0.0"]), None),
        (unusable("AddressNotAssigned"), None),
        (unusable("AddressNotUsable"), None),
    ] {
        let mut world = World::new(DnsTarget::Addresses);
        world.put(Kind::HTTP_ROUTE, &route("shop/web", WWW));
        let told = world.edit_gateway(&patch);
        assert_eq!(told[0].contains("has no usable address"), expected.is_none());
        world.wait(60);
        assert_eq!(world.records(), Vec::from_iter(expected.map(|it| format!("{WWW} {it}"))));
    }
}

#[test]
fn nothing_is_deleted_after_a_list_has_failed_or_in_a_trial() {
    let mut world = World::new(DnsTarget::Addresses);
    world.put(Kind::HTTP_ROUTE, &route("shop/web", WWW));
    for kind in [Kind::HTTP_ROUTE, Kind::CERTIFICATE, Kind::DNS_ENDPOINT] {
        let cluster = &mut world.cluster.clone().failing([(kind.name, "outage")]);
        let api =
            WithPolicy { cluster, spec: &world.spec, refuses: None, after_write: &mut |_| () };
        assert!(world.worker.plan(&api).is_err(), "{}", kind.name);
    }
    world.spec["mode"] = "monitor".into();
    world.delete(Kind::HTTP_ROUTE, "shop/web");
    world.wait(600);
    assert_eq!(world.records().len(), 1);
}

#[test]
fn a_hostname_that_asks_for_a_login_gets_no_record_that_leads_past_it() {
    let asking = patched(route("shop/web", WWW), &annotation("access", "staff"));
    let mut direct = World::new(DnsTarget::Addresses);
    assert!(direct.put(Kind::HTTP_ROUTE, &asking)[0].contains("since it has no tunnel"));
    let mut tunneled = World::new(DnsTarget::Tunnel);
    tunneled.put(Kind::HTTP_ROUTE, &asking);
    assert_eq!([direct.records(), tunneled.records()], [NONE; 2]);
}

#[test]
fn a_rule_waits_for_a_route_and_a_certificate_but_not_for_an_address_and_then_stays() {
    let mut world = World::new(DnsTarget::Tunnel);
    let ready = |status: &str| {
        let conditions = json!([{ "type": "Ready", "status": status, "observedGeneration": 99 }]);
        patched(claim("shop/web", &[WWW]), &json!({ "status": { "conditions": conditions } }))
    };
    world.edit_gateway(&addresses(&[]));
    world.put(Kind::CERTIFICATE, &ready("True"));
    assert_eq!(world.request(), (false, String::new()));
    world.put(Kind::CERTIFICATE, &ready("False"));
    world.put(Kind::HTTP_ROUTE, &route("shop/web", WWW));
    assert_eq!(world.request(), (false, String::new()));
    for status in ["True", "False"] {
        world.put(Kind::CERTIFICATE, &ready(status));
        assert_eq!(world.request(), (true, String::new()));
    }
}

#[test]
fn a_login_stays_while_there_is_no_route_and_for_a_period_after_one_is_back_without_it() {
    let mut world = World::new(DnsTarget::Tunnel);
    world.put(Kind::HTTP_ROUTE, &patched(route("shop/web", WWW), &annotation("access", " Staff,")));
    world.put(Kind::CERTIFICATE, &claim("shop/web", &[WWW]));
    world.delete(Kind::HTTP_ROUTE, "shop/web");
    world.wait(600);
    world.put(Kind::HTTP_ROUTE, &route("shop/web", WWW));
    world.wait(50);
    assert_eq!(world.request(), (true, "staff".into()));
    world.wait(10);
    assert_eq!(world.request(), (true, String::new()));
}

#[test]
fn a_service_a_certificate_and_a_wildcard_route_can_each_ask_for_a_login() {
    let expose =
        json!({ "httproute.controller/expose": "true", "httproute.controller/hostname": WWW });
    let service =
        patched(plain("Service", "shop/web"), &json!({ "metadata": { "annotations": expose } }));
    let ready = json!({ "status": { "conditions": [{ "type": "Ready", "status": "True", "observedGeneration": 99 }] } });
    for (kind, object) in [
        (Kind::SERVICE, service.clone()),
        (Kind::CERTIFICATE, patched(claim("shop/web", &[WWW]), &ready)),
        (
            Kind::HTTP_ROUTE,
            patched(
                plain("HTTPRoute", "infra/fallback"),
                &json!({ "spec": { "hostnames": null } }),
            ),
        ),
    ] {
        let mut world = World::new(DnsTarget::Tunnel);
        world.put(Kind::SERVICE, &service);
        world.put(kind, &patched(object, &annotation("access", "staff")));
        assert_eq!(world.request(), (true, "staff".into()), "{}", kind.name);
    }
}

#[test]
fn the_tenant_is_told_what_the_edge_has_answered_and_that_stays_text() {
    let mut world = World::new(DnsTarget::Tunnel);
    assert_eq!(world.put(Kind::HTTP_ROUTE, &route("shop/web", WWW)), NONE);
    let published = TunnelStatus::Published {
        tunnel: "t".into(),
        service: "https://edge".into(),
        login: Some("staff".into()),
    };
    for (status, start) in [
        (
            published,
            "has the record CNAME t.cfargotunnel.com, a rule in that tunnel, and a login for staff.",
        ),
        (TunnelStatus::Unpublished("a\nb".repeat(999)), "is not published: a ba b"),
    ] {
        let endpoint = world.endpoints().remove(0);
        world.cluster.patch(
            Kind::DNS_ENDPOINT,
            &endpoint.id,
            &endpoint.answer(Some(&status)).unwrap(),
        );
        assert!(world.settle()[0].starts_with(&format!("HTTPRoute shop/web: {WWW} {start}")));
    }
}
