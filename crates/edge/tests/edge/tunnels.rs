//! Tunnels and their rules.

use gateway_cert_cloudflare_stand_in::{Account, Visitor};
use gateway_cert_planner::DnsRecord;
use gateway_cert_support::objects::text;
use serde_json::json;

use crate::world::{EVERYONE, SERVICE, World};

const SHOP: &str = "shop.example.com";

#[test]
fn each_served_hostname_has_a_rule_with_its_own_server_name_and_the_last_is_a_404() {
    let mut world = World::new();
    world.configure(
        &json!({ "access": null, "gateways": { "infra/edge": { "caPool": "/ca.crt" } } }),
    );
    world.cloudflare.deny(Some("access"));
    world.serve(SHOP, &[]);
    world.serve("*.example.com", &[]);
    world.request("edge", "new.example.com", &json!({ "served": false, "access": [] }));
    world.request("other", "other.example.com", &json!({ "served": true, "access": [] }));
    assert_eq!(world.settle(), ["POST cfd_tunnel", "PUT cfd_tunnel/configurations"]);

    let account = world.cloudflare.account().clone();
    let rules = json!([
        { "hostname": SHOP, "service": SERVICE, "originRequest": { "originServerName": SHOP, "caPool": "/ca.crt" } },
        { "hostname": "", "service": "http_status:404", "originRequest": {} },
    ]);
    assert_eq!(json!(account.rules().collect::<Vec<_>>()), rules);
    let id = text(&account.tunnels[0]["id"]);
    assert_eq!(world.secrets.borrow()["gateway-cert-tunnel.infra.edge"], Account::token(id));
    assert_eq!(
        DnsRecord::describe(&world.endpoint(SHOP).records),
        Some(format!("CNAME {id}.cfargotunnel.com"))
    );
    assert!(world.endpoint("new.example.com").records.is_empty());
    assert!(world.obstacle("*.example.com").contains("no wildcard"));
}

#[test]
fn an_adopted_tunnel_keeps_the_rules_that_lead_elsewhere() {
    let mut world = World::new();
    let id = world.cloudflare.account().add_tunnel("by-hand", "cloudflare");
    let nas = json!({ "hostname": "nas.example.com", "service": "http://192.0.2.7", "originRequest": { "connectTimeout": 3 } });
    let config = json!({ "warp-routing": { "enabled": true }, "ingress": [nas, { "service": "http://edge.infra.svc:80" }] });
    world.cloudflare.account().configurations.insert(id.clone(), config.clone());
    world.configure(&json!({ "gateways": { "infra/edge": { "adopt": id } } }));
    assert!(world.pass().failures.first().unwrap().contains("keeps its hand-written rules"));
    assert_eq!(world.cloudflare.account().configurations[&id], config);

    world.serve(SHOP, &[]);
    world.serve("nas.example.com", &[]);
    assert_eq!(world.settle(), ["PUT cfd_tunnel/configurations"]);
    assert_eq!(world.admitted(SHOP), EVERYONE);
    assert!(world.obstacle("nas.example.com").contains("leads it elsewhere"));
    let account = world.cloudflare.account().clone();
    assert_eq!(account.visit("other.example.com", Visitor::Anonymous), [""; 0]);
    assert_eq!(
        [&account.configurations[&id]["ingress"][1], &account.configurations[&id]["warp-routing"]],
        [&nas, &config["warp-routing"]]
    );

    world.configure(&json!({ "gateways": null, "deleteTunnels": ["infra/edge"] }));
    assert_eq!(world.settle(), [""; 0]);
}

#[test]
fn a_tunnel_that_cannot_be_adopted_is_not_replaced() {
    let mut world = World::new();
    let local = world.cloudflare.account().add_tunnel("by-hand", "local");
    for (id, words) in
        [(local.as_str(), "from a file"), ("11111111-1111-4111-8111-111111111111", "has no tunnel")]
    {
        world.configure(&json!({ "access": null, "gateways": { "infra/edge": { "adopt": id } } }));
        assert!(world.pass().failures.first().unwrap().contains(words));
        assert_eq!(world.cloudflare.take_writes(), [""; 0]);
    }
}

#[test]
fn a_tunnel_and_its_logins_stay_until_the_configuration_says_to_delete_it() {
    let mut world = World::new();
    world.serve(SHOP, &["staff"]);
    world.settle();
    world.configure(&json!({ "gateways": null }));
    assert_eq!((world.settle(), world.admitted(SHOP)), (vec![], "admin clerk".into()));

    world.configure(&json!({ "deleteTunnels": ["infra/edge"] }));
    assert_eq!(world.settle(), ["DELETE cfd_tunnel", "DELETE access/apps"]);
}

#[test]
fn a_companion_that_does_not_know_of_the_tunnel_is_reported() {
    let world = World::new();
    world.request("edge", SHOP, &json!(null));
    assert!(world.pass().failures.first().unwrap().ends_with("--tunnels=infra/edge"));

    world.serve("www.example.com", &[]);
    world.settle();
    assert_eq!([SHOP, "www.example.com"].map(|it| world.admitted(it)), ["", EVERYONE]);
}
