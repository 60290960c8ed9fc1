//! The ReferenceGrants that let a Gateway read the Secrets of its tenants.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{Edit, GATEWAY_ANNOTATION, NAME, OWNER_LABEL};
use crate::{
    certificate::Certificate,
    cluster::{Cluster, LookupError},
    gateway::Gateway,
    grant::{self, ReferenceGrant},
    kind::Kind,
    metadata::Stored,
    name::ObjectName,
    naming,
    plan::Plan,
};

/// The stored grants, as one Gateway sees them.
pub(super) struct Grants<'a> {
    gateway: &'a ObjectName,
    ours: BTreeMap<ObjectName, Stored>,
    /// The names of all the others.
    taken: BTreeSet<ObjectName>,
}

impl<'a> Grants<'a> {
    pub fn list(cluster: &impl Cluster, gateway: &'a ObjectName) -> Result<Self, LookupError> {
        let mut grants = Self { gateway, ours: BTreeMap::new(), taken: BTreeSet::new() };
        for stored in ReferenceGrant::list::<Stored>(cluster)? {
            let id = stored.metadata.id();
            if stored.metadata.written_for(GATEWAY_ANNOTATION).as_ref() == Some(gateway) {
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
    ) -> (Vec<Edit>, Vec<Edit>) {
        let mut needed = self.secrets_in_use(stored, plan);
        let mut write = Vec::new();
        for (certificate, secret) in grant::entitled(self.gateway, certificates, plan) {
            let grant = self.wanted(certificate, secret);
            self.taken.insert(grant.id.clone());
            if self
                .ours
                .remove(&grant.id)
                .is_some_and(|found| grant.is_done_in(&found.metadata, &found.spec))
            {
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
        let spare = self.ours.into_iter().filter(is_spare);
        let delete = spare.map(|(_, spare)| Edit::deletion(Kind::GRANT, &spare.metadata));
        (write, delete.collect())
    }

    /// Those of the accepted claims, and of the listeners that are still waiting for a change.
    fn secrets_in_use(&self, stored: Option<&Gateway>, plan: &Plan) -> BTreeSet<ObjectName> {
        let waiting = stored.filter(|_| plan.listeners.is_some()).into_iter();
        let waiting = waiting.flat_map(Gateway::managed);
        let on_gateway = plan.accepted.iter().filter(|claim| claim.set.is_none());
        (waiting.flat_map(|listener| listener.secrets(self.gateway.namespace())))
            .chain(on_gateway.map(|claim| claim.secret.clone()))
            .collect()
    }

    fn wanted(&self, certificate: &Certificate, secret: &ObjectName) -> Edit {
        let id = |name: &str| ObjectName::new(secret.namespace(), name);
        let is_taken = |name: &str| self.taken.contains(&id(name));
        let name = naming::grant_name(&certificate.id, secret, self.gateway, is_taken);
        let json = json!({
            "metadata": {
                "labels": { OWNER_LABEL: NAME },
                "annotations": { GATEWAY_ANNOTATION: self.gateway.as_str() },
            },
            "spec": ReferenceGrant::spec(self.gateway, secret),
        });
        let stored = self.ours.get(&id(&name)).map(|ours| &ours.metadata);
        Edit::new(Kind::GRANT, id(&name), stored, json).owned_by(
            Kind::CERTIFICATE,
            &certificate.id,
            certificate.uid.as_deref(),
        )
    }
}
