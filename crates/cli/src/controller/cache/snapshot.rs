//! What one Gateway's plan depends on, at one moment.

use std::sync::Arc;

use gateway_cert_planner::{
    Cluster, Finding, Gateway, Kind, LookupError, Query, companion::Policy,
};

use super::store::Object;

pub struct Snapshot {
    pub policy: Arc<Policy>,
    pub(super) gateway: Option<Arc<Object>>,
    pub(super) certificates: Vec<Arc<Object>>,
    /// Those written for this Gateway, and any other that may bear on those Certificates.
    pub(super) grants: Vec<Arc<Object>>,
}

impl Snapshot {
    pub fn gateway(&self) -> Result<Option<Gateway>, Finding> {
        let read = |object: &Arc<Object>| {
            Gateway::from_json(&serde_json::from_str(&object.json).unwrap_or_default(), "")
        };
        self.gateway.as_ref().map(read).transpose()
    }

    /// Whether the Gateway is gone, and with it all that referred to it.
    pub fn is_empty(&self) -> bool {
        self.gateway.is_none() && self.certificates.is_empty() && self.grants.is_empty()
    }
}

impl Cluster for Snapshot {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        let objects = match query.kind {
            kind if kind == Kind::CERTIFICATE.name => &self.certificates,
            kind if kind == Kind::GRANT.name => &self.grants,
            kind => return Err(LookupError::Failed(format!("the companion watches no {kind}"))),
        };
        for object in objects {
            let label = |key: &str| object.labels.get(key).map(String::as_str);
            if query.selector.is_none_or(|selector| selector.matches(label)) {
                visit(&object.json);
            }
        }
        Ok(())
    }
}
