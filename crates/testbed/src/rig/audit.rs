//! What the companion asked of the API server, from the API server's own record.

use std::fs;

use serde_json::{Value, json};

use super::ControlPlane;
use crate::manifest::text;

pub fn policy() -> Value {
    let companion =
        format!("system:serviceaccount:{}", super::companion::ACCOUNT.replace('/', ":"));
    json!({
        "apiVersion": "audit.k8s.io/v1", "kind": "Policy", "omitStages": ["RequestReceived"],
        "rules": [{
            "level": "Request",
            "users": [companion],
            "verbs": ["create", "update", "patch", "delete", "deletecollection"],
        }],
    })
}

/// One request to change something, whether or not it succeeded.
#[derive(Debug)]
pub struct Write {
    /// Such as `patch gateways`.
    pub action: String,
    pub uri: String,
    pub body: Value,
}

impl ControlPlane {
    /// The companion's writes so far, but for its Lease and its questions about permissions.
    pub fn audited(&self) -> Vec<Write> {
        let log = fs::read_to_string(self.folder.join("audit.log")).unwrap_or_default();
        // The last line may be half written.
        let entries = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        let write = |entry: Value| {
            let resource = text(&entry, "/objectRef/resource");
            let part = entry["objectRef"]["subresource"].as_str().map(|it| format!("/{it}"));
            (!matches!(resource, "leases" | "selfsubjectaccessreviews")).then(|| Write {
                action: format!("{} {resource}{}", text(&entry, "/verb"), part.unwrap_or_default()),
                uri: text(&entry, "/requestURI").to_owned(),
                body: entry["requestObject"].clone(),
            })
        };
        entries.filter_map(write).collect()
    }
}
