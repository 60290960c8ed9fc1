//! Where the policy's settings are: in a ClusterAdmissionPolicy or, with no Kubewarden installed, in
//! the ConfigMap of a standalone policy server.

use std::fmt;

use anyhow::{Context, Result};
use gateway_cert_manifests::{File, is, text};
use gateway_cert_planner::{Kind, ObjectName, reconcile::Policy};
use kube::{Api, Client};
use serde_json::{Value, json};

use crate::api::{self, CONFIG_MAPS, Resource};

/// What `deploy/` and the chart call the policy.
pub const DEFAULT_NAME: &str = "gateway-cert-policy";
/// Its name on a PolicyServer of its own. A policy cannot change its server, so two exist during a move.
const DEDICATED_NAME: &str = "gateway-cert-dedicated";
/// The key of the ConfigMap that has the policy server's policies, by name.
const POLICIES_FILE: &str = "policies.yml";

#[derive(Clone)]
pub struct PolicySource {
    pub name: String,
    /// That of the standalone policy server, if there is one.
    pub namespace: Option<String>,
}

impl PolicySource {
    #[cfg(test)]
    pub fn in_kubewarden(name: &str) -> Self {
        Self { name: name.into(), namespace: None }
    }

    pub fn kind(&self) -> Kind {
        if self.namespace.is_some() { CONFIG_MAPS } else { Kind::POLICY }
    }

    pub fn api<D>(&self, client: &Client) -> Api<Resource<D>> {
        match &self.namespace {
            Some(namespace) => api::within(CONFIG_MAPS, client, namespace),
            None => api::everywhere(Kind::POLICY, client),
        }
    }

    /// What the companion goes by while this is the stored `object`.
    pub fn read(&self, object: Option<&Value>) -> Policy {
        let Some(namespace) = &self.namespace else {
            return object.map_or_else(|| Policy::not_found(&self.name), Policy::from_json);
        };
        match object.context("it does not exist").and_then(|it| from_config_map(it, &self.name)) {
            Ok(policy) => Policy::from_json(&policy),
            Err(error) => {
                Policy::unusable(ObjectName::new(namespace, &self.name), error.to_string())
            }
        }
    }
}

impl fmt::Display for PolicySource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let namespace = self.namespace.as_ref().map(|it| format!("{it}/")).unwrap_or_default();
        write!(f, "{} {namespace}{}", self.kind().name, self.name)
    }
}

/// The names of the ClusterAdmissionPolicy that `--policy` may mean.
pub fn names(name: &str) -> impl Iterator<Item = &str> {
    [name].into_iter().chain((name == DEFAULT_NAME).then_some(DEDICATED_NAME))
}

/// Whether `object` has the settings of the policy `name`.
pub fn is_source(object: &Value, name: &str) -> bool {
    let own = text(object, "/metadata/name");
    if is_config_map(object) {
        return own == name && policies_file(object).is_some();
    }
    is(object, Kind::POLICY.group, Kind::POLICY.name) && names(name).any(|it| it == own)
}

pub fn is_config_map(object: &Value) -> bool {
    is(object, CONFIG_MAPS.group, CONFIG_MAPS.name)
}

/// The policy `name` of a standalone policy server, in the shape of a ClusterAdmissionPolicy.
pub fn from_config_map(config_map: &Value, name: &str) -> Result<Value> {
    let file = policies_file(config_map).with_context(|| format!("it has no {POLICIES_FILE}"))?;
    let documents = File::new(POLICIES_FILE.into(), file.as_bytes()).documents()?;
    let entry = documents.first().and_then(|policies| policies.get(name));
    let entry = entry.with_context(|| format!("{POLICIES_FILE} has no policy {name}"))?;
    Ok(json!({ "spec": { "mode": entry.get("policyMode"), "settings": entry.get("settings") } }))
}

fn policies_file(config_map: &Value) -> Option<&str> {
    config_map.get("data")?.get(POLICIES_FILE)?.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str) -> Result<Value, String> {
        from_config_map(&json!({ "data": { POLICIES_FILE: file } }), "ours")
            .map_err(|it| it.to_string())
    }

    #[test]
    fn the_policies_file_may_be_yaml_with_aliases_or_json() {
        let expected = json!({ "spec": { "mode": "monitor", "settings": { "port": 1 } } });
        for file in [
            "other: {settings: &all {port: 1}}\r\nours: {policyMode: monitor, settings: *all}",
            r#"{"ours": {"policyMode": "monitor", "settings": {"port": 1}}}"#,
        ] {
            assert_eq!(read(file).unwrap(), expected);
        }
    }

    #[test]
    fn a_file_without_the_policy_is_never_taken_for_default_settings() {
        for file in ["", "other: {}", "[ours]"] {
            assert_eq!(read(file).unwrap_err(), "policies.yml has no policy ours");
        }
        assert!(read("ours: [").unwrap_err().starts_with("policies.yml: line 1: it is not valid"));
    }
}
