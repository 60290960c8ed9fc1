//! The objects for a shoot: those of `overlays/gardener`, with its settings and its certificate.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::{Engine, prelude::BASE64_STANDARD};
use gateway_cert_planner::ProviderConfig;
use serde_json::{Map, Value, json};

use crate::certificate::Certificate;

/// The name of the ConfigMap, and of the policy for Gateways in its file.
const POLICY: &str = "gateway-cert-policy";
const POLICIES_FILE: &str = "policies.yml";
/// The name of the policy server's Deployment, Service and Secret.
const SERVER: &str = "gateway-cert-server";

/// What every shoot gets.
pub struct Manifests {
    objects: Vec<Value>,
    /// The entries of `policies.yml`.
    policies: BTreeMap<String, Map<String, Value>>,
    namespace: String,
}

impl Manifests {
    /// Reads what kustomize makes of `overlays/gardener`.
    ///
    /// # Errors
    /// If `yaml` lacks the policy server's ConfigMap.
    pub fn parse(yaml: &str) -> Result<Self> {
        let objects: Vec<Value> = serde_saphyr::from_multiple(yaml)?;
        let config_map = objects.iter().find(|object| is(object, "ConfigMap", POLICY));
        let field = |pointer: &str| {
            let text = config_map.and_then(|it| it.pointer(pointer)?.as_str());
            text.with_context(|| format!("there is no ConfigMap {POLICY} with {pointer}"))
        };
        let policies = serde_saphyr::from_str(field(&format!("/data/{POLICIES_FILE}"))?)?;
        Ok(Self { namespace: field("/metadata/namespace")?.into(), policies, objects })
    }

    /// The name by which the shoot's API server calls the webhooks.
    pub(crate) fn hostname(&self) -> String {
        format!("{SERVER}.{}.svc", self.namespace)
    }

    /// Those that the policy for Gateways gets.
    pub(crate) fn settings(&self, config: &ProviderConfig) -> Value {
        let defaults = self.policies.get(POLICY).and_then(|policy| policy.get("settings"));
        config.over(defaults.unwrap_or(&Value::Null))
    }

    /// As one stream of JSON objects.
    pub(crate) fn render(&self, config: &ProviderConfig, tls: &Certificate) -> Result<String> {
        let mut policies = self.policies.clone();
        for policy in policies.values_mut() {
            let settings = policy.entry("settings").or_insert(Value::Null);
            *settings = config.over(settings);
        }
        let file = Value::from(serde_saphyr::to_string(&policies)?);
        let bundle = Value::from(BASE64_STANDARD.encode(&tls.trusted));

        let mut objects = self.objects.clone();
        for object in &mut objects {
            if is(object, "ConfigMap", POLICY) {
                map_at(object, "/data")?.insert(POLICIES_FILE.into(), file.clone());
            }
            // A change of either replaces the Pods.
            if is(object, "Deployment", SERVER) {
                map_at(object, "/spec/template/metadata/annotations")?.extend([
                    ("gateway-cert-operator.io/policies".into(), file.clone()),
                    ("gateway-cert-operator.io/certificate".into(), tls.pem.clone().into()),
                ]);
            }
            for webhook in
                object.get_mut("webhooks").and_then(Value::as_array_mut).into_iter().flatten()
            {
                map_at(webhook, "/clientConfig")?.insert("caBundle".into(), bundle.clone());
            }
        }
        objects.push(json!({
            "apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
            "metadata": { "name": SERVER, "namespace": self.namespace },
            "data": { "tls.crt": BASE64_STANDARD.encode(&tls.pem), "tls.key": BASE64_STANDARD.encode(&tls.key) },
        }));
        Ok(objects.iter().map(Value::to_string).collect::<Vec<_>>().join("\n"))
    }
}

fn is(object: &Value, kind: &str, name: &str) -> bool {
    let has = |pointer, text: &str| object.pointer(pointer).is_some_and(|it| it == text);
    has("/kind", kind) && has("/metadata/name", name)
}

fn map_at<'a>(object: &'a mut Value, pointer: &str) -> Result<&'a mut Map<String, Value>> {
    let map = object.pointer_mut(pointer).and_then(Value::as_object_mut);
    map.with_context(|| format!("one of the manifests has no {pointer}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_policy_gets_the_shoots_settings_as_text_over_its_own() {
        let file = include_str!("../../../overlays/standalone/policies.yml");
        let metadata = json!({ "name": POLICY, "namespace": "kube-system" });
        let config_map =
            json!({ "kind": "ConfigMap", "metadata": metadata, "data": { POLICIES_FILE: file } });
        let options = json!({ "example.com/note": "a: b\n---\n- off\u{85}" });
        let config =
            json!({ "gracePeriodSeconds": 0, "attachRoutes": null, "tlsOptions": options });
        let tls = Certificate {
            pem: String::new(),
            key: String::new(),
            trusted: String::new(),
            renewal_year: 0,
        };

        let manifests = Manifests::parse(&config_map.to_string()).unwrap();
        let rendered =
            manifests.render(&ProviderConfig::from_json(&config).unwrap(), &tls).unwrap();
        let policies = Manifests::parse(rendered.lines().next().unwrap()).unwrap().policies;
        let settings = policies.values().map(|policy| &policy["settings"]);
        let only: Value = settings.clone().map(|it| it["only"].clone()).collect();
        assert_eq!(only, json!([null, "attach", "check", "check"]));
        for it in settings {
            let chosen = json!([it["gracePeriodSeconds"], it["attachRoutes"], it["tlsOptions"]]);
            assert_eq!(chosen, json!([0, true, options]));
        }
    }
}
