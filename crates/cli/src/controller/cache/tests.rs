use gateway_cert_planner::reconcile::Defaults;
use serde_json::json;

use super::{graph::MAX_AWAITED, *};

const WATCHED: [Kind; 4] = [Kind::POLICY, Kind::GATEWAY, Kind::CERTIFICATE, Kind::GRANT];
const NOBODY: [&str; 0] = [];

/// A synced cache with the Gateways `infra/a` and `infra/b`, and its subscriber.
struct Watched(Cache, mpsc::UnboundedReceiver<ObjectName>);

fn id(text: &str) -> ObjectName {
    ObjectName::parse(text).unwrap()
}

fn naming(gateways: &str) -> Value {
    json!({ "metadata": { "annotations": { "gateway-cert-operator.io/gateway-name": gateways } } })
}

fn ours_for(gateway: &str) -> Value {
    json!({ "metadata": {
        "labels": { "app.kubernetes.io/managed-by": "gateway-cert" },
        "annotations": { "gateway-cert-operator.io/for-gateway": gateway },
    } })
}

impl Watched {
    fn new() -> Self {
        let defaults = Defaults { gateway: id("infra/a"), section: "https".into() };
        let cache = Cache::new(
            PolicySource::in_kubewarden("policy"),
            &WATCHED,
            Features { services: Some(defaults), certificates: true, ..Features::default() },
        );
        for kind in WATCHED {
            cache.set_synced(kind, true);
        }
        let changes = cache.subscribe();
        let mut watched = Self(cache, changes);
        watched.put(Kind::GATEWAY, "infra/a", json!({}));
        watched.put(Kind::GATEWAY, "infra/b", json!({}));
        watched
    }

    /// Gives the Gateways that are woken.
    fn put(&mut self, kind: Kind, name: &str, mut object: Value) -> Vec<String> {
        object["metadata"]["namespace"] = id(name).namespace().into();
        object["metadata"]["name"] = id(name).name().into();
        self.0.put(kind, &id(name), Some(serde_json::from_value(object).unwrap()));
        self.woken()
    }

    fn woken(&mut self) -> Vec<String> {
        std::iter::from_fn(|| self.1.try_recv().ok()).map(|id| id.as_str().into()).collect()
    }

    /// How many Certificates and grants the Gateway's plan would read.
    fn reads(&self, gateway: &str) -> (usize, usize) {
        let snapshot = self.0.snapshot(&id(gateway), Scope::CLUSTER).unwrap();
        (snapshot.of_kind(Kind::CERTIFICATE).count(), snapshot.of_kind(Kind::GRANT).count())
    }
}

#[test]
fn a_certificate_wakes_the_gateways_that_it_names_or_named() {
    let mut cache = Watched::new();
    let mut put = |object| cache.put(Kind::CERTIFICATE, "shop/web", object);
    assert_eq!(put(json!({})), NOBODY);
    assert_eq!(put(naming("infra/a")), ["infra/a"]);
    assert_eq!(put(naming("infra/b")), ["infra/a", "infra/b"]);
    assert_eq!((cache.reads("infra/a"), cache.reads("infra/b")), ((0, 0), (1, 0)));
}

#[test]
fn a_grant_concerns_the_gateways_of_its_own_namespace_alone() {
    let mut cache = Watched::new();
    cache.put(Kind::CERTIFICATE, "shop/web", naming("infra/a"));
    cache.put(Kind::CERTIFICATE, "shop-2/web", naming("infra/b"));
    assert_eq!(cache.put(Kind::GRANT, "shop/any", json!({})), ["infra/a"]);
    assert_eq!((cache.reads("infra/a"), cache.reads("infra/b")), ((1, 1), (1, 0)));

    assert_eq!(cache.put(Kind::GRANT, "blog/left", ours_for("infra/gone")), ["infra/gone"]);
    assert_eq!(cache.reads("infra/gone"), (0, 1));
}

#[test]
fn our_grant_concerns_another_gateway_only_through_a_certificate_that_names_both() {
    let mut cache = Watched::new();
    cache.put(Kind::CERTIFICATE, "shop/web", naming("infra/a"));
    cache.put(Kind::CERTIFICATE, "shop/api", naming("infra/b"));
    assert_eq!(cache.put(Kind::GRANT, "shop/one", ours_for("infra/a")), ["infra/a"]);
    assert_eq!((cache.reads("infra/a"), cache.reads("infra/b")), ((1, 1), (1, 0)));

    cache.put(Kind::CERTIFICATE, "shop/api", naming("infra/a, infra/b"));
    assert_eq!(cache.put(Kind::GRANT, "shop/two", ours_for("infra/a")), ["infra/a", "infra/b"]);
    assert_eq!(cache.reads("infra/b"), (1, 2));
}

#[test]
fn a_grant_that_loses_our_label_concerns_its_whole_namespace() {
    let mut cache = Watched::new();
    cache.put(Kind::CERTIFICATE, "shop/api", naming("infra/b"));
    let mut grant = ours_for("infra/a");
    cache.put(Kind::GRANT, "shop/one", grant.clone());
    grant["metadata"]["labels"] = json!({});
    assert_eq!(cache.put(Kind::GRANT, "shop/one", grant), ["infra/a", "infra/b"]);
    assert_eq!((cache.reads("infra/a"), cache.reads("infra/b")), ((0, 0), (1, 1)));
}

#[test]
fn a_gateways_status_wakes_it_only_for_a_listener_that_is_new_or_changes_its_fault() {
    let mut cache = Watched::new();
    let mut report = |version: u32, status: &str| {
        let condition =
            json!({ "type": "Programmed", "status": status, "observedGeneration": version });
        let listener =
            json!({ "name": "https", "attachedRoutes": version, "conditions": [condition] });
        let metadata = json!({ "resourceVersion": version.to_string() });
        let reported = json!({ "metadata": metadata, "status": { "listeners": [listener] } });
        cache.put(Kind::GATEWAY, "infra/a", reported).len()
    };
    assert_eq!(
        [report(1, "True"), report(2, "True"), report(3, "False"), report(4, "False")],
        [1, 0, 1, 0]
    );
}

#[test]
fn a_new_version_alone_wakes_nobody_and_is_kept_for_the_next_edit() {
    let mut cache = Watched::new();
    for kind in [Kind::LISTENER_SET, Kind::HTTP_ROUTE, Kind::GRANT] {
        let mut report = |version: &str| {
            let mut object = ours_for("infra/a");
            let parent = json!({ "namespace": "infra", "name": "a" });
            object["spec"] =
                json!({ "parentRef": parent, "parentRefs": [parent], "listeners": [] });
            object["metadata"]["resourceVersion"] = version.into();
            object["status"] =
                json!({ "listeners": [{ "name": "https", "attachedRoutes": version }] });
            cache.put(kind, "shop/web", object).len()
        };
        assert_eq!([report("1"), report("2")], [1, 0], "{}", kind.name);
        let snapshot = cache.0.snapshot(&id("infra/a"), Scope::CLUSTER).unwrap();
        assert!(snapshot.of_kind(kind).next().unwrap().1.json.contains(r#""resourceVersion":"2""#));
    }
}

#[test]
fn a_renewal_wakes_nobody_unless_the_certificate_stops_being_ready() {
    let mut cache = Watched::new();
    let mut report = |revision: u32, ready: &str, more: &[&str]| {
        let mut certificate = naming("infra/a");
        let condition =
            |name| json!({ "type": name, "status": ready, "message": revision.to_string() });
        let conditions: Value = more.iter().chain(&["Ready"]).map(condition).collect();
        certificate["status"] = json!({ "revision": revision, "conditions": conditions });
        cache.put(Kind::CERTIFICATE, "shop/web", certificate).len()
    };
    assert_eq!(
        [
            report(1, "True", &[]),
            report(1, "True", &["Issuing"]),
            report(2, "True", &[]),
            report(2, "False", &[])
        ],
        [1, 0, 0, 1]
    );
}

#[test]
fn our_own_condition_wakes_nobody() {
    let mut cache = Watched::new();
    let mut certificate = naming("infra/a");
    certificate["status"] = json!({ "conditions": [{ "type": "Ready", "status": "True" }] });
    cache.put(Kind::CERTIFICATE, "shop/web", certificate.clone());
    certificate["metadata"]["resourceVersion"] = "2".into();
    let conditions = certificate["status"]["conditions"].as_array_mut().unwrap();
    conditions.push(json!({ "type": "Served", "status": "True" }));
    assert_eq!(cache.put(Kind::CERTIFICATE, "shop/web", certificate), NOBODY);
}

#[test]
fn any_certificate_concerns_the_gateways_of_a_route_beside_it_that_names_an_issuer() {
    let mut cache = Watched::new();
    let mut route = json!({ "spec": { "parentRefs": [{ "namespace": "infra", "name": "b" }] } });
    cache.put(Kind::GRPC_ROUTE, "shop/api", route.clone());
    assert_eq!(cache.put(Kind::CERTIFICATE, "shop/one", json!({})), NOBODY);
    assert_eq!(cache.reads("infra/b"), (0, 0));

    route["metadata"] = json!({ "annotations": { "cert-manager.io/issuer": "ca" } });
    cache.put(Kind::GRPC_ROUTE, "shop/api", route);
    assert_eq!(cache.put(Kind::CERTIFICATE, "shop/two", json!({})), ["infra/b"]);
    assert_eq!(cache.put(Kind::CERTIFICATE, "shop/two", json!({ "status": {} })), NOBODY);
    assert_eq!(cache.put(Kind::CERTIFICATE, "blog/two", json!({})), NOBODY);
    assert_eq!(cache.reads("infra/b"), (2, 0));
}

#[test]
fn the_policys_status_wakes_all() {
    let mut cache = Watched::new();
    let reported = json!({ "status": { "conditions": [] } });
    cache.put(Kind::POLICY, "/policy", json!({}));
    assert_eq!(cache.put(Kind::POLICY, "/policy", reported), ["infra/a", "infra/b"]);
}

#[test]
fn a_listener_set_wakes_its_parent_and_the_gateway_that_it_was_written_for() {
    let mut cache = Watched::new();
    let mut set = ours_for("infra/a");
    set["spec"] = json!({ "parentRef": { "name": "b", "namespace": "infra" }, "listeners": [] });
    assert_eq!(cache.put(Kind::LISTENER_SET, "shop/set", set), ["infra/a", "infra/b"]);
}

#[test]
fn a_namespace_wakes_the_gateways_that_are_named_from_it_and_a_class_wakes_all() {
    let mut cache = Watched::new();
    cache.put(Kind::CERTIFICATE, "shop/web", naming("infra/b"));
    assert_eq!(cache.put(Kind::NAMESPACE, "/blog", json!({})), NOBODY);
    assert_eq!(cache.put(Kind::NAMESPACE, "/shop", json!({})), ["infra/b"]);
    assert_eq!(cache.put(Kind::CLASS, "/main", json!({})), ["infra/a", "infra/b"]);
}

#[test]
fn a_service_that_changes_its_gateway_is_seen_by_both_with_its_route() {
    let mut cache = Watched::new();
    assert_eq!(cache.put(Kind::SERVICE, "shop/web", json!({})), NOBODY);
    let mut service =
        json!({ "metadata": { "annotations": { "httproute.controller/expose": "true" } } });
    assert_eq!(cache.put(Kind::SERVICE, "shop/web", service.clone()), ["infra/a"]);
    service["metadata"]["annotations"]["httproute.controller/gateway"] = "other/c".into();
    assert_eq!(cache.put(Kind::SERVICE, "shop/web", service), ["infra/a", "other/c"]);

    let rules = json!([{ "backendRefs": [{ "name": "web", "namespace": "shop" }] }]);
    let route = json!({ "spec": { "parentRefs": [{ "name": "a" }], "rules": rules } });
    assert_eq!(cache.put(Kind::HTTP_ROUTE, "infra/shop-web", route), ["infra/a", "other/c"]);
    for (gateway, count) in [("infra/a", 1), ("other/c", 1), ("infra/b", 0)] {
        let snapshot = cache.0.snapshot(&id(gateway), Scope::CLUSTER).unwrap();
        assert_eq!(
            [Kind::SERVICE, Kind::HTTP_ROUTE].map(|it| snapshot.of_kind(it).count()),
            [count; 2]
        );
    }
}

#[test]
fn a_route_on_a_listener_set_wakes_that_ones_gateway() {
    let mut cache = Watched::new();
    let spec = json!({ "parentRef": { "name": "b", "namespace": "infra" }, "listeners": [] });
    cache.put(Kind::LISTENER_SET, "shop/set", json!({ "spec": spec }));
    let route = json!({ "spec": { "parentRefs": [{ "kind": "ListenerSet", "name": "set" }] } });
    assert_eq!(cache.put(Kind::GRPC_ROUTE, "shop/api", route), ["infra/b"]);
}

#[test]
fn what_was_deleted_while_a_watch_was_down_is_noticed() {
    let mut cache = Watched::new();
    cache.put(Kind::CERTIFICATE, "shop/kept", naming("infra/a"));
    cache.put(Kind::CERTIFICATE, "shop/gone", naming("infra/b"));
    cache.0.retain(Kind::CERTIFICATE, &[id("shop/kept")].into());
    assert_eq!(cache.woken(), ["infra/b"]);
    assert_eq!((cache.reads("infra/a"), cache.reads("infra/b")), ((1, 0), (0, 0)));
}

#[test]
fn a_watch_that_was_down_wakes_all_even_if_its_list_is_as_before() {
    let mut cache = Watched::new();
    cache.0.set_synced(Kind::GRANT, true);
    assert_eq!(cache.woken(), NOBODY);
    cache.0.set_synced(Kind::GRANT, false);
    cache.0.set_synced(Kind::GRANT, true);
    assert_eq!(cache.woken(), ["infra/a", "infra/b"]);
}

#[test]
fn a_gateway_that_exists_counts_however_late_it_is_named() {
    let mut cache = Watched::new();
    let missing: Vec<_> = (0..1000).map(|n| format!("infra/x{n}")).collect();
    let long = naming(&format!("{},infra/b", missing.join(",")));
    let woken = cache.put(Kind::CERTIFICATE, "shop/web", long);
    assert_eq!((&*woken[0], &woken[1..]), ("infra/b", &missing[..MAX_AWAITED]));

    assert_eq!(cache.reads("infra/x999"), (0, 0));
    cache.put(Kind::GATEWAY, "infra/x999", json!({}));
    assert_eq!(cache.reads("infra/x999"), (1, 0));
}

#[test]
fn there_is_no_snapshot_until_every_watch_has_synced() {
    let (cache, gateway) = (
        Cache::new(PolicySource::in_kubewarden("policy"), &WATCHED, Features::default()),
        id("infra/a"),
    );
    for kind in WATCHED {
        assert!(cache.snapshot(&gateway, Scope::CLUSTER).is_none());
        cache.set_synced(kind, true);
    }
    assert!(cache.snapshot(&gateway, Scope::CLUSTER).is_some());
}
