//! Who may log in to a hostname.
//!
//! Cloudflare lets in whoever passes *any* policy of an application. So a tenant's policy is never put
//! beside the owner's, where it would let more people in. The two are joined into policies that need both.

use std::collections::BTreeSet;

use gateway_cert_planner::Hostname;
use serde_json::{Value, json};

use crate::{
    cloudflare::PolicyBody,
    config::{Access, Id, Label, Pattern, People},
};

/// The most policies that the tenants of one hostname may name.
const MAX_ADDED: usize = 4;
/// The most that one application gets. Joining needs one for each rule of the added policy.
const MAX_POLICIES: usize = 32;

pub(crate) struct Login {
    /// Such as `staff or ci`.
    pub summary: String,
    /// Each with the names that it is made of.
    pub policies: Vec<(String, PolicyBody)>,
}

impl Login {
    /// `added` are the names that the hostname's tenants ask for. `None` if it needs no login. The error
    /// says why it cannot have the one that it needs.
    pub fn of(
        hostname: &Hostname,
        added: &BTreeSet<&str>,
        access: Option<&Access>,
    ) -> Result<Option<Self>, String> {
        if added.len() > MAX_ADDED {
            return Err(format!("it asks for more than {MAX_ADDED} Access policies. Name one."));
        }
        let mut any_of = access.map(|access| required(hostname, access)).unwrap_or_default();
        let mut all_of: Vec<_> = added.iter().copied().collect();
        any_of.iter().try_for_each(|name| people(name, access).map(drop))?;
        // Whoever passes an added policy that the owner lists has passed the owner's list.
        if !all_of.is_empty()
            && (any_of.is_empty() || any_of.iter().any(|name| added.contains(name)))
        {
            any_of = vec![all_of.remove(0)];
        }
        if any_of.is_empty() {
            return Ok(None);
        }
        let summary = summary(&any_of, &all_of);
        let also = all_of.iter().map(|name| people(name, access)).collect::<Result<Vec<_>, _>>()?;
        let combinations =
            also.iter().fold(1_usize, |count, it| count.saturating_mul(it.rules().len().max(1)));
        if !also.is_empty() && combinations.saturating_mul(any_of.len()) > MAX_POLICIES {
            return Err(format!(
                "a login for {summary} takes more than {MAX_POLICIES} policies. Ask the Gateway's owner for a policy with a group."
            ));
        }
        let mut policies = Vec::new();
        for name in any_of {
            let label = [&[name], &all_of[..]].concat().join("+");
            policies.extend(
                people(name, access)?
                    .joined_with(&also)
                    .into_iter()
                    .map(|body| (label.clone(), body)),
            );
        }
        if policies.is_empty() {
            return Err(format!(
                "nobody can pass {summary}, since one has only people and another only service tokens. Name another policy."
            ));
        }
        Ok(Some(Self { summary, policies }))
    }
}

/// The policies of the closest pattern.
fn required<'a>(hostname: &Hostname, access: &'a Access) -> Vec<&'a str> {
    let mut patterns = hostname.patterns().chain(["*".into()]);
    let names = patterns.find_map(|pattern| access.hostnames.get(&Pattern(pattern)));
    names.into_iter().flatten().map(|Label(name)| name.as_str()).collect()
}

fn people<'a>(name: &str, access: Option<&'a Access>) -> Result<&'a People, String> {
    let found = access.and_then(|access| access.policies.get(&Label(name.into())));
    found.filter(|it| !it.rules().is_empty() || !it.service_tokens.is_empty()).ok_or_else(|| {
        format!("it needs the Access policy {name:?}, which is missing or empty. Check that name with the Gateway's owner.")
    })
}

fn summary(any_of: &[&str], all_of: &[&str]) -> String {
    let first = match (any_of, all_of) {
        ([_], _) | (_, []) => any_of.join(" or "),
        _ => format!("({})", any_of.join(" or ")),
    };
    [&[first.as_str()], all_of].concat().join(" and ")
}

impl People {
    /// The policies that let in whoever is among these and among each of `others`. A service token needs
    /// one of its own, since `allow` would send it to the login page.
    pub fn joined_with(&self, others: &[&Self]) -> Vec<PolicyBody> {
        let body = |decision: &str, include: Vec<Value>, require| {
            let has_rules = !include.is_empty();
            has_rules.then(|| PolicyBody {
                decision: decision.into(),
                include: Some(include),
                require: Some(require),
                exclude: None,
            })
        };
        let mut requirements = vec![Vec::new()];
        for other in others {
            let extended = |rules: &Vec<Value>| {
                other
                    .rules()
                    .into_iter()
                    .map(|rule| [&rules[..], &[rule]].concat())
                    .collect::<Vec<_>>()
            };
            requirements = requirements.iter().flat_map(extended).collect();
        }
        let tokens = self
            .service_tokens
            .iter()
            .filter(|token| others.iter().all(|it| it.service_tokens.contains(token)));
        let tokens = tokens.map(|Id(id)| json!({ "service_token": { "token_id": id } })).collect();
        let for_people =
            requirements.into_iter().filter_map(|require| body("allow", self.rules(), require));
        body("non_identity", tokens, Vec::new()).into_iter().chain(for_people).collect()
    }

    /// Those that a person can pass.
    fn rules(&self) -> Vec<Value> {
        (self.emails.iter().map(|it| json!({ "email": { "email": it.0 } })))
            .chain(
                self.email_domains.iter().map(|it| json!({ "email_domain": { "domain": it.0 } })),
            )
            .chain(self.groups.iter().map(|it| json!({ "group": { "id": it.0 } })))
            .collect()
    }
}
