//! What the account has, and what each request does to it.
//!
//! It takes a second tunnel of one name, and a second application for one domain. Cloudflare may refuse
//! those, and the edge must not depend on that.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use gateway_cert_support::objects::{items, patched, text};
use serde_json::{Value, json};

pub const ACCOUNT: &str = "0123456789abcdef0123456789abcdef";
pub const ZONE: &str = "example.com";
const ZONE_ID: &str = "fedcba9876543210fedcba9876543210";
const CREATED: &str = "2026-01-01T00:00:00Z";
const PAGE_SIZE: usize = 2;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    pub tunnels: Vec<Value>,
    /// By the tunnel's ID.
    pub configurations: BTreeMap<String, Value>,
    pub applications: Vec<Value>,
    pub policies: Vec<Value>,
    pub records: Vec<Value>,
    made: u64,
}

pub struct Call<'a> {
    pub method: &'a str,
    pub path: &'a [&'a str],
    pub query: BTreeMap<String, String>,
    pub body: &'a Value,
}

/// The status, and the fields of the envelope.
pub type Answer = (u16, Value);

pub fn refusal(status: u16, message: &str) -> Answer {
    (
        status,
        json!({ "success": false, "errors": [{ "code": 10_000, "message": message }], "messages": [], "result": null }),
    )
}

fn answer(status: u16, result: &Value) -> Answer {
    (status, json!({ "success": true, "errors": [], "messages": [], "result": result }))
}

fn page(all: &[Value], query: &BTreeMap<String, String>) -> Answer {
    let number = query.get("page").map_or(1, |it| it.parse().unwrap());
    let matching: Vec<_> =
        all.iter().filter(|it| query.get("name").is_none_or(|name| it["name"] == *name)).collect();
    let shown = matching.chunks(PAGE_SIZE).nth(number - 1).unwrap_or_default();
    let (status, mut envelope) = answer(200, &json!(shown));
    envelope["result_info"] = json!({ "page": number, "per_page": PAGE_SIZE, "count": shown.len(), "total_count": matching.len() });
    (status, envelope)
}

fn find<'a>(all: &'a [Value], id: &str) -> Option<&'a Value> {
    all.iter().find(|it| it["id"] == id)
}

fn remove(all: &mut Vec<Value>, id: &str) -> Option<Value> {
    all.extract_if(.., |it| it["id"] == id).next()
}

impl Account {
    /// Makes one as a person would in the dashboard, and gives its ID.
    pub fn add_tunnel(&mut self, name: &str, config_src: &str) -> String {
        let id = self.new_id();
        self.tunnels.push(json!({
            "id": id, "name": name, "account_tag": ACCOUNT, "created_at": CREATED, "connections": [],
            "config_src": config_src, "remote_config": config_src == "cloudflare", "status": "inactive", "tun_type": "cfd_tunnel",
        }));
        id
    }

    pub fn token(tunnel: &str) -> String {
        STANDARD
            .encode(json!({ "a": ACCOUNT, "s": STANDARD.encode([7; 32]), "t": tunnel }).to_string())
    }

    /// Those of all tunnels.
    pub fn rules(&self) -> impl Iterator<Item = &Value> {
        self.configurations.values().flat_map(|config| items(&config["ingress"]))
    }

    pub(crate) fn call(&mut self, call: &Call) -> Answer {
        let answer = match call.path {
            ["accounts", ACCOUNT, "cfd_tunnel", rest @ ..] => self.tunnel_call(call, rest),
            ["accounts", ACCOUNT, "access", "apps", rest @ ..] => self.application_call(call, rest),
            ["accounts", ACCOUNT, "access", "policies", rest @ ..] => self.policy_call(call, rest),
            ["zones"] => Some(page(&[zone()], &call.query)),
            ["zones", ZONE_ID] => Some(answer(200, &zone())),
            ["zones", ZONE_ID, "dns_records", rest @ ..] => self.record_call(call, rest),
            _ => None,
        };
        answer.unwrap_or_else(|| refusal(404, "not found"))
    }

    fn tunnel_call(
        &mut self,
        Call { method, query, body, .. }: &Call,
        path: &[&str],
    ) -> Option<Answer> {
        if let [id, ..] = path {
            find(&self.tunnels, id)?;
        }
        let result = match (*method, path) {
            ("GET", []) => return Some(page(&self.tunnels, query)),
            ("POST", []) => {
                let id = self.add_tunnel(
                    text(&body["name"]),
                    body["config_src"].as_str().unwrap_or("local"),
                );
                find(&self.tunnels, &id)?.clone()
            }
            ("GET", [id]) => find(&self.tunnels, id)?.clone(),
            ("DELETE", [id]) => {
                self.configurations.remove(*id);
                remove(&mut self.tunnels, id)?
            }
            ("GET", [id, "token"]) => Self::token(id).into(),
            ("GET" | "PUT", [id, "configurations"]) => {
                if *method == "PUT" {
                    self.configurations.insert((*id).into(), body["config"].clone());
                }
                json!({ "tunnel_id": id, "source": "cloudflare", "config": self.configurations.get(*id) })
            }
            _ => return None,
        };
        Some(answer(200, &result))
    }

    fn application_call(
        &mut self,
        Call { method, query, body, .. }: &Call,
        path: &[&str],
    ) -> Option<Answer> {
        let (status, id) = match (*method, path) {
            ("GET", []) => {
                return Some(page(
                    &self.applications.iter().map(|it| self.with_policies(it)).collect::<Vec<_>>(),
                    query,
                ));
            }
            ("DELETE", [id]) => {
                return remove(&mut self.applications, id)
                    .map(|_| answer(202, &json!({ "id": id })));
            }
            _ if items(&body["policies"])
                .iter()
                .any(|link| find(&self.policies, text(&link["id"])).is_none()) =>
            {
                return Some(refusal(400, "no such policy"));
            }
            ("POST", []) => (201, self.new_id()),
            ("PUT", [id]) => (200, remove(&mut self.applications, id).map(|_| (*id).to_owned())?),
            _ => return None,
        };
        let stored = patched(
            Value::clone(body),
            &json!({ "id": id, "aud": id.replace('-', "").repeat(2), "created_at": CREATED }),
        );
        self.applications.push(stored.clone());
        Some(answer(status, &self.with_policies(&stored)))
    }

    /// An answer has each policy whole, where a request has its ID.
    fn with_policies(&self, application: &Value) -> Value {
        let whole =
            |link: &Value| patched(find(&self.policies, text(&link["id"])).unwrap().clone(), link);
        patched(
            application.clone(),
            &json!({ "policies": items(&application["policies"]).iter().map(whole).collect::<Value>() }),
        )
    }

    fn policy_call(
        &mut self,
        Call { method, query, body, .. }: &Call,
        path: &[&str],
    ) -> Option<Answer> {
        match (*method, path) {
            ("GET", []) => Some(page(&self.policies, query)),
            ("POST", []) => {
                let own = json!({ "id": self.new_id(), "exclude": [], "reusable": true, "created_at": CREATED });
                self.policies.push(patched(own, body));
                Some(answer(201, self.policies.last()?))
            }
            ("DELETE", [id])
                if self
                    .applications
                    .iter()
                    .any(|it| find(items(&it["policies"]), id).is_some()) =>
            {
                Some(refusal(409, "the policy is in use"))
            }
            ("DELETE", [id]) => {
                remove(&mut self.policies, id).map(|_| answer(202, &json!({ "id": id })))
            }
            _ => None,
        }
    }

    fn record_call(
        &mut self,
        Call { method, query, body, .. }: &Call,
        path: &[&str],
    ) -> Option<Answer> {
        let id = match (*method, path) {
            ("GET", []) => return Some(page(&self.records, query)),
            ("DELETE", [id]) => {
                return remove(&mut self.records, id).map(|_| answer(200, &json!({ "id": id })));
            }
            ("POST", []) => self.new_id().replace('-', ""),
            ("PUT", [id]) => remove(&mut self.records, id).map(|_| (*id).to_owned())?,
            _ => return None,
        };
        let own = json!({ "id": id, "zone_id": ZONE_ID, "zone_name": ZONE, "proxiable": true, "locked": false, "meta": {}, "created_on": CREATED, "modified_on": CREATED });
        self.records.push(patched(own, body));
        Some(answer(200, self.records.last()?))
    }

    fn new_id(&mut self) -> String {
        self.made += 1;
        format!("00000000-0000-4000-8000-{:012x}", self.made)
    }
}

fn zone() -> Value {
    json!({
        "id": ZONE_ID, "name": ZONE, "status": "active", "account": { "id": ACCOUNT }, "owner": {}, "meta": {},
        "development_mode": 0, "name_servers": [], "original_name_servers": [], "original_registrar": "", "original_dnshost": "",
        "created_on": CREATED, "modified_on": CREATED, "activated_on": CREATED,
    })
}
