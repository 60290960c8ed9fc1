//! Reads parts of an object that the API server has not validated yet.
//!
//! Mutating admission runs before the schema is checked. The API server describes a malformed field
//! better than we could, so here such a field counts as left out.

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) fn field<T: DeserializeOwned + Default>(object: &Value, key: &str) -> T {
    object.get(key).map(parse).unwrap_or_default()
}

pub(crate) fn parse<T: DeserializeOwned + Default>(json: &Value) -> T {
    T::deserialize(json).unwrap_or_default()
}
