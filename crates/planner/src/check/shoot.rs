//! Gardener's Shoots: the settings that they give our extension, and the purpose that the extension
//! for Envoy Gateway asks of them.

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::{
    config::Settings,
    diagnostic::{CheckFailure, Finding},
    k8s::{BadValue, Cluster, Kind, NAME, lenient},
};

pub(super) const SHOOT: Kind =
    Kind { group: "core.gardener.cloud", version: "v1beta1", name: "Shoot", plural: "shoots" };

/// Valid settings, from the `providerConfig` of our Gardener extension.
#[derive(Clone, Debug, PartialEq)]
pub struct ProviderConfig(Map<String, Value>);

#[derive(Default, Deserialize)]
struct Spec {
    purpose: Option<String>,
    extensions: Option<Vec<Extension>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Extension {
    r#type: Option<String>,
    disabled: Option<bool>,
    #[serde(default)]
    provider_config: Value,
}

impl ProviderConfig {
    /// Gardener's other extensions want an `apiVersion` and a `kind` there, so those are ignored.
    ///
    /// # Errors
    /// Names the first unknown key or bad value.
    pub fn from_json(json: &Value) -> Result<Self, Finding> {
        let mut json = json.clone();
        if let Some(fields) = json.as_object_mut() {
            fields.remove("apiVersion");
            fields.remove("kind");
        }
        if Settings::from_json(&json)?.only.is_some() {
            let written = json.get("only").unwrap_or(&json);
            let bad =
                BadValue::json(written, "no value, since the extension sets it for each policy");
            return Err(Finding::BadSetting { path: "only".into(), bad });
        }
        Ok(Self(json.as_object().cloned().unwrap_or_default()))
    }

    /// Whether `shoot` has an entry for our extension that is not disabled.
    pub fn is_in(shoot: &Value) -> bool {
        lenient::field::<Spec>(shoot, "spec").enabled(NAME).is_some()
    }

    /// The settings of a policy whose manifest has `defaults`.
    pub fn over(&self, defaults: &Value) -> Value {
        let stated = self.0.iter().filter(|(_, value)| !value.is_null());
        let all = defaults.as_object().into_iter().flatten().chain(stated);
        all.map(|(key, value)| (key.clone(), value.clone())).collect()
    }
}

impl Spec {
    fn enabled(&self, r#type: &str) -> Option<&Extension> {
        let mut extensions = self.extensions.iter().flatten();
        extensions.find(|it| it.r#type.as_deref() == Some(r#type) && it.disabled != Some(true))
    }
}

pub(super) fn check(shoot: &Value, _: &Settings, _: &dyn Cluster) -> Vec<Finding> {
    let spec: Spec = lenient::field(shoot, "spec");
    let bad_settings =
        spec.enabled(NAME).and_then(|ours| ProviderConfig::from_json(&ours.provider_config).err());
    let has_wrong_purpose =
        spec.purpose.as_deref() != Some("evaluation") && spec.enabled("envoy-gateway").is_some();
    let wrong_purpose = has_wrong_purpose.then(|| CheckFailure::PurposeNotAllowed.into());
    bad_settings.into_iter().chain(wrong_purpose).collect()
}
