//! The rules of one tunnel. cloudflared takes the first that matches a request.

use gateway_cert_planner::Hostname;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::config::Origin;

const NOT_FOUND: &str = "http_status:404";

/// The fields of a rule that the edge sets, or that would make one of its rules unsafe.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Rule {
    /// Empty for the last rule.
    pub hostname: String,
    service: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    path: String,
    origin_request: OriginRequest,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
struct OriginRequest {
    #[serde(skip_serializing_if = "String::is_empty")]
    origin_server_name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    ca_pool: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<TokenCheck>,
    #[serde(rename = "noTLSVerify", skip_serializing)]
    no_tls_verify: bool,
    /// It would lead a request to another hostname's route, past that one's login.
    #[serde(skip_serializing)]
    http_host_header: String,
}

/// Has cloudflared refuse a request that has not passed the login.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct TokenCheck {
    required: bool,
    team_name: String,
    aud_tag: Vec<String>,
}

/// A tunnel's configuration, as it is stored.
pub(crate) struct Rules {
    config: Value,
    /// Each as far as it can be read, and whole.
    stored: Vec<(Rule, Value)>,
}

impl TokenCheck {
    pub fn new(team_name: &str, audience: String) -> Self {
        Self { required: true, team_name: team_name.into(), aud_tag: vec![audience] }
    }
}

impl Rule {
    /// With a rule of its own, a hostname has connections of its own, and each asks for its certificate.
    pub fn new(hostname: &Hostname, origin: &Origin, access: Option<TokenCheck>) -> Self {
        let name = hostname.as_str().to_owned();
        let ca_pool = origin.ca_pool.clone().unwrap_or_default();
        let origin_request = OriginRequest {
            origin_server_name: name.clone(),
            ca_pool,
            access,
            ..OriginRequest::default()
        };
        Self {
            hostname: name,
            service: origin.service.0.clone(),
            path: String::new(),
            origin_request,
        }
    }

    fn is_catch_all(&self) -> bool {
        ["", "*"].contains(&self.hostname.as_str()) && self.path.is_empty()
    }

    /// Whether it is someone else's. An adopted tunnel keeps the rules that do not lead to the Gateway.
    fn is_foreign(&self, origin: &Origin) -> bool {
        origin.adopt.is_some() && host(&self.service) != host(&origin.service.0)
    }
}

/// That of a URL, without its port.
fn host(url: &str) -> Option<String> {
    Some(url.parse::<ureq::http::Uri>().ok()?.host()?.to_ascii_lowercase())
}

impl Rules {
    pub fn new(config: Value) -> Self {
        let rules = config.get("ingress").and_then(Value::as_array).into_iter().flatten();
        let stored =
            rules.map(|json| (Rule::deserialize(json).unwrap_or_default(), json.clone())).collect();
        Self { config, stored }
    }

    pub fn hostnames(&self) -> impl Iterator<Item = &str> {
        self.stored.iter().map(|(rule, _)| rule.hostname.as_str())
    }

    /// Whether `hostname` has a rule that makes this `check`.
    pub fn checks(&self, hostname: &Hostname, check: &TokenCheck) -> bool {
        self.stored.iter().any(|(rule, _)| {
            rule.hostname == hostname.as_str() && rule.origin_request.access.as_ref() == Some(check)
        })
    }

    /// Whether someone else's rule has exactly `hostname`.
    pub fn is_taken(&self, hostname: &Hostname, origin: &Origin) -> bool {
        self.stored
            .iter()
            .any(|(rule, _)| rule.hostname == hostname.as_str() && rule.is_foreign(origin))
    }

    /// Whether a rule that the edge would not have written leads to the Gateway.
    pub fn has_hand_written(&self, origin: &Origin) -> bool {
        let is_ours = |rule: &Rule| {
            !rule.hostname.is_empty() && rule.origin_request.origin_server_name == rule.hostname
        };
        origin.adopt.is_some()
            && self.stored.iter().any(|(rule, _)| !rule.is_foreign(origin) && !is_ours(rule))
    }

    /// The configuration with `ours`, then the foreign rules, and a 404 for the rest. `None` if it has those.
    pub fn with(&self, ours: Vec<Rule>, origin: &Origin) -> Option<Value> {
        let foreign = self.stored.iter().filter(|(rule, _)| rule.is_foreign(origin)).cloned();
        let with_json = |rule: Rule| (rule.clone(), json!(rule));
        let mut all: Vec<_> = ours.into_iter().map(with_json).chain(foreign).collect();
        if all.last().is_none_or(|(rule, _)| !rule.is_catch_all()) {
            all.push(with_json(Rule { service: NOT_FOUND.into(), ..Rule::default() }));
        }
        if all.iter().map(|(rule, _)| rule).eq(self.stored.iter().map(|(rule, _)| rule)) {
            return None;
        }
        let mut config = self.config.as_object().cloned().unwrap_or_default();
        config.insert("ingress".into(), all.into_iter().map(|(_, json)| json).collect());
        Some(config.into())
    }
}
