//! The ReferenceGrants that let a Gateway read the Secrets of its tenants.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::edit::Edit;
use crate::{
    k8s::{
        Certificate, Cluster, GATEWAY_ANNOTATION, Gateway, GrantSpec, Kind, LookupError, NAME,
        OWNER_LABEL, ObjectName, ReferenceGrant, SECRET, Stored,
    },
    plan::{Plan, naming},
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
        for (certificate, secret) in entitled_to_grants(self.gateway, certificates, plan) {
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
            let spec: GrantSpec = spare.typed_spec();
            !spare.metadata.is_terminating()
                && !spec
                    .target(SECRET)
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
        let on_gateway = plan.accepted.iter().filter(|claim| claim.place.set().is_none());
        (waiting.flat_map(|listener| listener.secrets(self.gateway.namespace())))
            .chain(on_gateway.map(|claim| claim.secret.clone()))
            .chain(plan.awaiting_grants().map(|(_, secret)| secret.clone()))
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

/// Each foreign Certificate with a claim that has consent, and its own Secret. Never the Secret of
/// a stored listener: a Gateway's creator can write any name there, and would get to read it.
pub(crate) fn entitled_to_grants<'a>(
    gateway: &ObjectName,
    certificates: &'a [Certificate],
    plan: &Plan,
) -> Vec<(&'a Certificate, &'a ObjectName)> {
    let claims = plan.accepted.iter().filter(|claim| claim.needs_grant(gateway) && !claim.adopted);
    let entitled: BTreeSet<_> = claims
        .map(|claim| &claim.certificate)
        .chain(plan.awaiting_grants().map(|(it, _)| it))
        .collect();
    (certificates.iter().filter(|certificate| entitled.contains(&certificate.id)))
        .filter_map(|certificate| Some((certificate, &certificate.request.as_ref().ok()?.secret)))
        .collect()
}

/// A grant for a person to apply. It lacks the companion's label, and so stays theirs.
pub(crate) fn grant_manifest(
    gateway: &ObjectName,
    certificate: &ObjectName,
    secret: &ObjectName,
) -> Value {
    let name = naming::grant_name(certificate, secret, gateway, |_| false);
    json!({
        "apiVersion": Kind::GRANT.api_version(),
        "kind": Kind::GRANT.name,
        "metadata": { "name": name, "namespace": secret.namespace() },
        "spec": ReferenceGrant::spec(gateway, secret),
    })
}
