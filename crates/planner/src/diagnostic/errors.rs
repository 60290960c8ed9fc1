//! The errors of reading an object or the settings, as findings.

use serde_json::Value;

use super::{claim::CertificateError, finding::Finding};
use crate::{
    config::{BadAnnotation, Settings, SettingsError},
    k8s::{Gateway, Kind, LookupError, SpecError},
};

impl Gateway {
    /// Reads a Gateway, which is in `default_namespace` unless it names another.
    ///
    /// # Errors
    /// If `json` is not shaped like a Gateway.
    pub fn from_json(json: &Value, default_namespace: &str) -> Result<Self, Finding> {
        Self::from_text(&json.to_string(), default_namespace)
    }

    /// The same, for JSON that is not decoded yet.
    ///
    /// # Errors
    /// As for [`Self::from_json`].
    pub fn from_text(json: &str, default_namespace: &str) -> Result<Self, Finding> {
        Self::parse(json, default_namespace).map_err(|error| {
            // Nobody has seen this text, so a position in it would only mislead.
            let position = format!(" at line {} column {}", error.line(), error.column());
            Finding::InvalidRequest { cause: error.to_string().replace(&position, "") }
        })
    }
}

impl Settings {
    /// Reads the `settings` of a ClusterAdmissionPolicy. A `null` counts as left out.
    ///
    /// # Errors
    /// Names the first unknown key or bad value.
    pub fn from_json(json: &Value) -> Result<Self, Finding> {
        Self::parse(json).map_err(|error| match error {
            SettingsError::UnknownKey { path, known } => Finding::UnknownSetting { path, known },
            SettingsError::BadValue { path, bad } => Finding::BadSetting { path, bad },
        })
    }
}

impl From<BadAnnotation> for Finding {
    fn from(BadAnnotation { annotation, bad }: BadAnnotation) -> Self {
        Self::BadAnnotation { annotation, bad }
    }
}

impl From<SpecError> for CertificateError {
    fn from(error: SpecError) -> Self {
        match error {
            SpecError::Unreadable => Self::UnreadableSpec,
            SpecError::BadName => Self::BadName,
            SpecError::BadSecretName(name) => Self::BadSecretName(name),
            SpecError::NoDnsNames => Self::NoDnsNames,
        }
    }
}

/// For the list of a `kind` that decides listeners. An installation that was never permitted to list
/// the kind goes on as if there were none, and gets a warning.
///
/// # Errors
/// The finding for any other failure.
pub(crate) fn unless_forbidden<T: Default>(
    kind: Kind,
    listed: Result<T, LookupError>,
    findings: &mut Vec<Finding>,
) -> Result<T, Finding> {
    listed.or_else(|error| {
        let LookupError::Forbidden(_) = error else {
            return Err(Finding::Unlisted { kind, error });
        };
        findings.push(Finding::Forbidden { kind, error });
        Ok(T::default())
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_error_names_the_key_and_the_value() {
        for (settings, start) in [
            (json!([1]), r#"settings has "[1]""#),
            (json!({ "prot": null }), r#""prot" is not a setting"#),
            (json!({ "port": 0 }), r#"port has "0""#),
            (json!({ "port": 44.3 }), r#"port has "44.3""#),
            (json!({ "maxNameLength": 14 }), r#"maxNameLength has "14""#),
            (json!({ "maxNameLength": 254 }), r#"maxNameLength has "254""#),
            (json!({ "maxListenersPerNamespace": -1 }), r#"maxListenersPerNamespace has "-1""#),
            (json!({ "waitForIssuance": 1 }), r#"waitForIssuance has "1""#),
            (json!({ "allowedNamespaces": ["a", 7] }), r#"allowedNamespaces has "7""#),
            (json!({ "certificateSelector": "a=b,c: d" }), r#"certificateSelector has "c: d""#),
            (json!({ "certificateSelector": {} }), r#"certificateSelector has "{}""#),
            (json!({ "layout": "sets" }), r#"layout has "sets". Use one of per-hostname, shared"#),
            (json!({ "profile": "envoy" }), r#"profile has "envoy". Use one of standard, "#),
            (json!({ "checks": true }), r#"checks has "true". Use one of warn, deny, off, quick"#),
            (json!({ "classes": { "My Class": {} } }), r#"classes has "My Class""#),
            (json!({ "classes": { "eg": { "port": "x" } } }), r#"classes.eg.port has "x""#),
            (json!({ "classes": { "eg": { "classes": {} } } }), r#""classes.eg.classes" is not"#),
        ] {
            let message = Settings::from_json(&settings).unwrap_err().to_string();
            assert!(message.starts_with(&format!("InvalidSettings: {start}")), "{message}");
        }
    }
}
