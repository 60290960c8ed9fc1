use gateway_cert_planner::reconcile::Policy;
use gateway_cert_support::objects::ours;
use serde_json::{Value, json};

use crate::world::{World, policy};

/// Clusters store this name, so it must never change.
const NAME: &str = "shop/auto-web-3b4aafbd";

#[test]
fn a_grant_opens_one_secret_to_one_namespace_and_belongs_to_the_certificate() {
    let world = World::serving();
    let expected = json!({
        "apiVersion": "gateway.networking.k8s.io/v1beta1",
        "kind": "ReferenceGrant",
        "metadata": {
            "name": NAME.split_once('/').unwrap().1, "namespace": "shop", "resourceVersion": "1",
            "labels": { "app.kubernetes.io/managed-by": "gateway-cert" },
            "annotations": { "gateway-cert-operator.io/for-gateway": "infra/edge" },
            "ownerReferences": [{
                "apiVersion": "cert-manager.io/v1", "kind": "Certificate",
                "name": "web", "uid": "shop/web", "controller": true,
            }],
        },
        "spec": {
            "from": [{ "group": "gateway.networking.k8s.io", "kind": "Gateway", "namespace": "infra" }],
            "to": [{ "group": "", "kind": "Secret", "name": "one" }],
        },
    });
    assert_eq!(json!(world.grants), json!({ NAME: expected }));
    assert_eq!(world.obstacle(), None);
}

#[test]
fn a_grant_protects_its_secret_while_the_data_plane_reads_what_that_holds() {
    let mut world = World::serving();
    world.gateway["spec"]["gatewayClassName"] = "main".into();
    for (controller, layout, label) in [
        ("traefik.io/gateway-controller", "per-hostname", json!("true")),
        ("istio.io/gateway-controller", "per-hostname", Value::Null),
        ("istio.io/gateway-controller", "shared", json!("true")),
    ] {
        let class =
            json!({ "metadata": { "name": "main" }, "spec": { "controllerName": controller } });
        world.others.insert("GatewayClass main".into(), class);
        world.gateway["metadata"]["annotations"][ours("layout")] = layout.into();
        world.pass();
        assert_eq!(world.grants[NAME]["metadata"]["labels"][ours("protects-secret")], label);
    }
}

#[test]
fn the_longest_certificate_name_gives_a_valid_grant_name() {
    let mut world = World::new();
    world.claim(&format!("blog/{}.{}", "a".repeat(238), "b".repeat(14)), "two", &["blog.test"]);
    let name = world.writes()[0].id.name().to_owned();
    let (start, hash) = name.rsplit_once('-').unwrap();
    assert_eq!((start, hash.len()), (&*format!("auto-{}", "a".repeat(238)), 8));
}

#[test]
fn a_listener_that_a_gateways_owner_made_up_opens_no_secret() {
    let forged = json!({
        "name": "auto-forged", "hostname": "shop.test", "port": 443, "protocol": "HTTPS",
        "tls": { "certificateRefs": [{ "name": "bank-key", "namespace": "shop" }] },
    });
    // Each way in which a stored listener keeps the Secret that it has.
    for (settings, routes, granted) in [
        (json!({ "allowedNamespaces": "shop", "waitForIssuance": true }), "All", &["one"][..]),
        (json!({ "allowedNamespaces": "shop" }), "a typo", &["one"]),
        (json!({}), "All", &[]),
    ] {
        let mut world = World::new();
        world.policy = policy(&json!({ "settings": settings }));
        world.web()["status"].take();
        world.web()["metadata"]["annotations"][ours("allowed-routes")] = routes.into();
        world.gateway["spec"]["listeners"].as_array_mut().unwrap().push(forged.clone());
        world.pass();
        assert_eq!(
            world.gateway["spec"]["listeners"][1]["tls"]["certificateRefs"][0]["name"],
            "bank-key"
        );
        assert_eq!(world.granted(), granted);
    }
}

#[test]
fn a_listener_that_is_kept_as_it_is_keeps_its_grant() {
    for settings in [json!({}), json!({ "allowedNamespaces": "shop", "waitForIssuance": true })] {
        let mut world = World::serving();
        world.policy = policy(&json!({ "settings": settings }));
        world.web()["status"].take();
        world.web()["spec"]["secretName"] = "two".into();
        world.pass();
        world.pass();
        assert_eq!((world.obstacle(), world.granted()[0]), (None, "one"));
    }
}

#[test]
fn a_withdrawn_grant_waits_for_its_listener_to_go() {
    let mut world = World::serving();
    world.certificates.clear();
    world.admits = false;
    world.pass();
    assert_eq!(world.granted(), ["one"]);
    world.admits = true;
    world.pass();
    world.pass();
    assert!(world.grants.is_empty());
}

#[test]
fn a_secret_passes_to_another_certificate_with_no_gap() {
    let mut world = World::serving();
    world.certificates.clear();
    world.claim("shop/heir", "one", &["shop.test"]);
    world.pass();
    assert_eq!(world.granted(), ["one", "one"]);
    world.pass();
    assert_eq!((world.granted(), world.grants.contains_key(NAME)), (vec!["one"], false));
}

#[test]
fn a_change_to_our_grant_names_the_version_that_was_seen() {
    let mut world = World::serving();
    world.web()["metadata"]["uid"] = "made again".into();
    let fix = world.writes().remove(0);
    assert_eq!((fix.id.as_str(), fix.version.as_deref()), (NAME, Some("1")));
    assert_eq!(fix.json["metadata"]["resourceVersion"], "1");

    world.gateway = Value::Null;
    let delete = world.plan().unwrap().plan.delete.remove(0);
    assert_eq!((delete.id.as_str(), delete.version.as_deref()), (NAME, Some("1")));
    world.grants.get_mut(NAME).unwrap()["metadata"]["deletionTimestamp"] = "now".into();
    assert_eq!(world.obstacle(), None);
}

#[test]
fn a_grant_of_someone_else_or_for_another_gateway_is_stepped_around() {
    for (field, key) in
        [("labels", "app.kubernetes.io/managed-by"), ("annotations", &ours("for-gateway"))]
    {
        let mut world = World::serving();
        world.grants.get_mut(NAME).unwrap()["metadata"][field][key] = "other/one".into();
        let theirs = world.grants[NAME].clone();
        world.pass();
        assert_eq!(world.granted(), ["one", "one"]);
        world.gateway = Value::Null;
        world.pass();
        assert_eq!(json!(world.grants), json!({ NAME: theirs }));
    }
}

#[test]
fn nothing_is_written_unless_the_policy_would_act() {
    let changed = |change: &dyn Fn(&mut World)| {
        let mut world = World::serving();
        world.claim("shop/web", "two", &["www.shop.test"]);
        change(&mut world);
        world.obstacle()
    };
    let under = |policy: Policy| changed(&|world| world.policy = policy.clone());
    assert_eq!(under(Policy::not_found("it")), Some("PolicyNotFound"));
    assert_eq!(under(policy(&json!({ "mode": "monitor" }))), Some("MonitorMode"));
    assert_eq!(under(policy(&json!({ "settings": { "port": 0 } }))), Some("InvalidSettings"));

    let with =
        |key: &str, value: Value| changed(&|world| world.gateway["metadata"][key] = value.clone());
    assert_eq!(with("annotations", json!({ ours("port"): "x" })), Some("InvalidAnnotation"));
    assert_eq!(with("deletionTimestamp", json!("now")), None);
}

#[test]
fn a_gateway_that_has_nothing_to_do_with_us_is_never_reported() {
    let mut world = World::new();
    world.certificates.clear();
    world.policy = Policy::not_found("it");
    assert_eq!(world.obstacle(), None);
}

#[test]
fn a_failed_list_gives_no_plan() {
    for failing in ["Certificate", "ReferenceGrant"] {
        assert!(World { failing, ..World::serving() }.plan().is_err());
    }
}
