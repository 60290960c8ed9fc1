//! A cluster as it will be once the companion has written its grants.

use serde_json::Value;

use crate::k8s::{Cluster, Kind, LookupError, Query};

pub(super) struct WithGrants<'a> {
    pub cluster: &'a dyn Cluster,
    pub grants: Vec<Value>,
}

impl Cluster for WithGrants<'_> {
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError> {
        if query.kind == Kind::GRANT.name {
            self.grants.iter().for_each(|grant| visit(&grant.to_string()));
        }
        self.cluster.list(query, visit)
    }
}
