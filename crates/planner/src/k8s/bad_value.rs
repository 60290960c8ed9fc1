//! The error of each parser of users' text.

use serde_json::Value;

/// A value, or one entry of a list, that an option does not take.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BadValue {
    pub(crate) found: String,
    pub(crate) expected: String,
}

impl BadValue {
    pub(crate) fn new(found: &str, expected: impl Into<String>) -> Self {
        Self { found: found.to_owned(), expected: expected.into() }
    }

    pub(crate) fn json(found: &Value, expected: impl Into<String>) -> Self {
        Self::new(&found.as_str().map_or_else(|| found.to_string(), str::to_owned), expected)
    }
}
