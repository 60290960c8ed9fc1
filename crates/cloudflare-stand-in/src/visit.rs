//! What a visitor gets, by Cloudflare's documented rules. It shares no code with the edge.

use gateway_cert_support::objects::{items, text};
use serde_json::Value;

use crate::Account;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Visitor {
    Anonymous,
    /// An email address, and the IDs of its groups.
    Person(&'static str, &'static [&'static str]),
    ServiceToken(&'static str),
}

impl Account {
    /// The services that a request for `hostname` reaches, one for each tunnel that it could arrive by. DNS
    /// is left out, since a resolver may have any record cached.
    pub fn visit(&self, hostname: &str, visitor: Visitor) -> Vec<&str> {
        let application = self.applications.iter().find(|it| it["domain"] == hostname);
        let has_policy = |application: &Value, policy: &Value| {
            items(&application["policies"]).iter().any(|it| it["id"] == policy["id"])
        };
        if application.is_some_and(|it| {
            !self.policies.iter().any(|policy| has_policy(it, policy) && visitor.passes(policy))
        }) {
            return Vec::new();
        }
        let matches = |rule: &&Value| match text(&rule["hostname"]).strip_prefix('*') {
            Some(suffix) => hostname.ends_with(suffix),
            None => ["", hostname].contains(&text(&rule["hostname"])),
        };
        let takes_token = |rule: &&Value| {
            let check = &rule["originRequest"]["access"];
            check["required"] != true
                || application.is_some_and(|it| items(&check["audTag"]).contains(&it["aud"]))
        };
        let rules = self
            .configurations
            .values()
            .filter_map(|config| items(&config["ingress"]).iter().find(matches));
        rules
            .filter(takes_token)
            .map(|rule| text(&rule["service"]))
            .filter(|it| !it.starts_with("http_status:"))
            .collect()
    }
}

impl Visitor {
    fn passes(self, policy: &Value) -> bool {
        let decision = if matches!(self, Self::Person(..)) { "allow" } else { "non_identity" };
        let matches = |rule: &Value| self.matches(rule);
        [decision, "bypass"].contains(&text(&policy["decision"]))
            && items(&policy["include"]).iter().any(matches)
            && items(&policy["require"]).iter().all(matches)
            && !items(&policy["exclude"]).iter().any(matches)
    }

    fn matches(self, rule: &Value) -> bool {
        rule["everyone"].is_object()
            || match self {
                Self::Anonymous => false,
                Self::Person(email, groups) => {
                    rule["email"]["email"] == email
                        || rule["email_domain"]["domain"] == email.split_once('@').unwrap().1
                        || groups.contains(&text(&rule["group"]["id"]))
                }
                Self::ServiceToken(id) => rule["service_token"]["token_id"] == id,
            }
    }
}
