//! `checks`: what a failed check does.

use serde_json::Value;

use super::value;
use crate::k8s::BadValue;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CheckMode {
    #[default]
    Warn,
    /// As `Warn`, but a Certificate that its stored Gateways have room for is compared with no other.
    Quick,
    Deny,
    Off,
}

impl CheckMode {
    pub fn parse(value: &Value) -> Result<Self, BadValue> {
        match value {
            Value::Null => Ok(Self::default()),
            // YAML 1.1, which kubectl and Helm read, takes an unquoted `off` for this.
            Value::Bool(false) => Ok(Self::Off),
            _ => value::word(
                value,
                &[
                    ("warn", Self::Warn),
                    ("deny", Self::Deny),
                    ("off", Self::Off),
                    ("quick", Self::Quick),
                ],
            ),
        }
    }
}
