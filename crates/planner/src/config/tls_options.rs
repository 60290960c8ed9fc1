//! `tlsOptions`: the `tls.options` of the managed listeners.

use std::sync::Arc;

use serde_json::Value;

use crate::k8s::BadValue;

/// The most that the CRDs take.
const MAX_KEYS: usize = 16;
/// Each of 64 listeners gets a copy. With more, a tenant's next Certificate could grow the Gateway
/// past what etcd stores, and so fail every write.
const MAX_BYTES: usize = 4096;

/// `None` if there are no options.
pub(super) fn parse(value: &Value) -> Result<Option<Arc<Value>>, BadValue> {
    let map = match value {
        Value::String(text) if text.trim().is_empty() => return Ok(None),
        Value::String(text) => serde_json::from_str(text).unwrap_or_default(),
        other => other.clone(),
    };
    let Some(options) = map.as_object() else {
        return Err(BadValue::json(value, r#"a JSON object such as {"example.com/key": "value"}"#));
    };
    // YAML reads 1.10 as the number 1.1, so a number is not turned back into text.
    if let Some(other) = options.values().find(|it| !it.is_string()) {
        return Err(BadValue::json(other, "a string for each value: put it in quotes"));
    }
    if options.len() > MAX_KEYS || map.to_string().len() > MAX_BYTES {
        return Err(BadValue::json(
            value,
            format!("at most {MAX_KEYS} keys and {MAX_BYTES} bytes"),
        ));
    }
    Ok((!options.is_empty()).then(|| map.into()))
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, json};

    use super::*;

    #[test]
    fn a_map_and_its_json_are_the_same_and_an_empty_one_is_none() {
        let map = json!({ "example.com/alpn": "h2,HTTP/1.1" });
        for written in [map.clone(), format!(" {map}\n").into()] {
            assert_eq!(parse(&written), Ok(Some(map.clone().into())));
        }
        for empty in [json!({}), json!("{}"), json!(" ")] {
            assert_eq!(parse(&empty), Ok(None));
        }
    }

    #[test]
    fn what_the_api_server_or_etcd_would_refuse_is_refused() {
        let keys = |count| (0..count).map(|i| (format!("k{i}"), json!(""))).collect::<Map<_, _>>();
        let bytes = |count: usize| json!({ "k": "x".repeat(count - r#"{"k":""}"#.len()) });
        assert!(parse(&keys(16).into()).is_ok() && parse(&bytes(4096)).is_ok());
        for bad in [keys(17).into(), bytes(4097), json!({ "k": 1.3 }), json!("k=v"), json!(["k"])] {
            assert!(parse(&bad).is_err(), "{bad}");
        }
    }
}
