//! The ReferenceGrants that let a Gateway read the Secrets of its tenants.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{GATEWAY_ANNOTATION, NAME, OWNER_LABEL};
use crate::{
    certificate::Certificate,
    cluster::{Cluster, LookupError},
    gateway::Gateway,
    grant::{self, ReferenceGrant},
    kind::Kind,
    metadata::Metadata,
    name::ObjectName,
    naming,
    plan::Plan,
};

/// One ReferenceGrant to write or delete.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Grant {
    /// Its own name.
    pub id: ObjectName,
    /// The `resourceVersion` at which it was seen to be ours, or `None` if it is to be created. A
    /// request must be conditional on that, since the object may have changed hands.
    pub version: Option<String>,
    /// What to create, or to merge into the stored object.
    pub json: Value,
    /// The Certificate that it is written for.
    owner: Option<ObjectName>,
}

impl Grant {
    /// The Gateway that the ReferenceGrant in `json` was written for, if it is the companion's.
    pub fn written_for(json: &str) -> Option<ObjectName> {
        serde_json::from_str::<Stored>(json).ok()?.written_for()
    }

    pub(super) fn is_for(&self, certificate: &ObjectName) -> bool {
        self.owner.as_ref() == Some(certificate)
    }
}

/// The stored grants, as one Gateway sees them.
pub(super) struct Grants<'a> {
    gateway: &'a ObjectName,
    ours: BTreeMap<ObjectName, Stored>,
    /// The names of all the others.
    taken: BTreeSet<ObjectName>,
}

#[derive(Deserialize)]
struct Stored {
    metadata: Metadata,
    #[serde(default)]
    spec: Value,
}

impl<'a> Grants<'a> {
    pub fn list(cluster: &impl Cluster, gateway: &'a ObjectName) -> Result<Self, LookupError> {
        let mut grants = Self { gateway, ours: BTreeMap::new(), taken: BTreeSet::new() };
        for stored in ReferenceGrant::list::<Stored>(cluster)? {
            let id = stored.metadata.id();
            if stored.written_for().as_ref() == Some(gateway) {
                grants.ours.insert(id, stored);
            } else {
                grants.taken.insert(id);
            }
        }
        Ok(grants)
    }

    /// The grants to write and those to delete. None is deleted while a claimed listener needs it,
    /// so a Secret changes hands or is replaced without a gap.
    pub fn changes(
        mut self,
        certificates: &[Certificate],
        stored: Option<&Gateway>,
        plan: &Plan,
    ) -> (Vec<Grant>, Vec<Grant>) {
        let mut needed = self.secrets_in_use(stored, plan);
        let mut write = Vec::new();
        for (certificate, secret) in grant::entitled(self.gateway, certificates, plan) {
            let grant = self.wanted(certificate, secret);
            self.taken.insert(grant.id.clone());
            if self.ours.remove(&grant.id).is_some_and(|found| found.is(&grant)) {
                needed.remove(secret);
            } else {
                write.push(grant);
            }
        }
        let is_spare = |(id, spare): &(ObjectName, Stored)| {
            let secret = spare.spec.pointer("/to/0/name").and_then(Value::as_str);
            !spare.metadata.is_terminating()
                && !secret
                    .is_some_and(|name| needed.contains(&ObjectName::new(id.namespace(), name)))
        };
        let delete = self.ours.into_iter().filter(is_spare).map(|(id, spare)| Grant {
            id,
            version: spare.metadata.resource_version,
            json: Value::Null,
            owner: None,
        });
        (write, delete.collect())
    }

    /// Those of the accepted claims, and of the listeners that are still waiting for a change.
    fn secrets_in_use(&self, stored: Option<&Gateway>, plan: &Plan) -> BTreeSet<ObjectName> {
        let waiting = stored.filter(|_| plan.listeners.is_some()).into_iter();
        let waiting = waiting.flat_map(Gateway::managed);
        (waiting.filter_map(|listener| listener.secret(self.gateway.namespace())))
            .chain(plan.accepted.iter().map(|claim| claim.secret.clone()))
            .collect()
    }

    fn wanted(&self, certificate: &Certificate, secret: &ObjectName) -> Grant {
        let id = |name: &str| ObjectName::new(secret.namespace(), name);
        let is_taken = |name: &str| self.taken.contains(&id(name));
        let name = naming::grant_name(&certificate.id, secret, self.gateway, is_taken);
        let version =
            self.ours.get(&id(&name)).and_then(|ours| ours.metadata.resource_version.clone());
        let json = json!({
            "apiVersion": Kind::GRANT.api_version(),
            "kind": Kind::GRANT.name,
            "metadata": {
                "name": name,
                "namespace": secret.namespace(),
                "resourceVersion": version,
                "labels": { OWNER_LABEL: NAME },
                "annotations": { GATEWAY_ANNOTATION: self.gateway.as_str() },
                "ownerReferences": [{
                    "apiVersion": Kind::CERTIFICATE.api_version(),
                    "kind": Kind::CERTIFICATE.name,
                    "name": certificate.id.name(),
                    "uid": certificate.uid,
                    "controller": true,
                }],
            },
            "spec": ReferenceGrant::spec(self.gateway, secret),
        });
        Grant { id: id(&name), version, json, owner: Some(certificate.id.clone()) }
    }
}

impl Stored {
    fn written_for(&self) -> Option<ObjectName> {
        self.metadata.written_for(GATEWAY_ANNOTATION)
    }

    fn is(&self, wanted: &Grant) -> bool {
        wanted.json.get("spec") == Some(&self.spec)
            && wanted.json.pointer("/metadata/ownerReferences")
                == Some(&self.metadata.owner_references)
    }
}
