//! The ReferenceGrants that let a Gateway read the Secrets of its tenants.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::{edit::Edit, grace::GracePeriods, release::Goal, target::Target};
use crate::{
    k8s::{
        Certificate, Cluster, GATEWAY_ANNOTATION, Gateway, GrantSpec, Kind, LookupError, NAME,
        OWNER_LABEL, ObjectName, PROTECTS_SECRET_LABEL, ReferenceGrant, SECRET, Stored,
    },
    plan::{Accepted, Plan, naming},
};

/// The stored grants, as one Gateway sees them.
pub(super) struct StoredGrants<'a> {
    gateway: &'a ObjectName,
    ours: BTreeMap<ObjectName, Stored>,
    /// The names of all the others.
    taken: BTreeSet<ObjectName>,
}

impl<'a> StoredGrants<'a> {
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
    pub fn changes(mut self, target: Target, grace: &mut GracePeriods) -> (Vec<Edit>, Vec<Edit>) {
        let Goal { plan, later, .. } = target.goal;
        let mut needed = self.secrets_in_use(target.gateway(), plan);
        let entitled: BTreeSet<_> = ([plan].into_iter().chain(later))
            .flat_map(|plan| entitled_to_grants(self.gateway, target.certificates, plan))
            .map(|(claimant, secret)| (secret, claimant.is_route.then_some(&claimant.id)))
            .collect();
        let mut write = Vec::new();
        // Each Certificate with such a Secret gets its own, which outlasts the others. A route
        // gets one only for claims of its own.
        for certificate in target.certificates {
            let route = certificate.is_route.then_some(&certificate.id);
            let Some(secret) = certificate.secret().filter(|&it| entitled.contains(&(it, route)))
            else {
                continue;
            };
            // Its team writes a route's own Secret, unless the shared listener still has that from a Certificate.
            let is_protected = plan.protects_secrets && (route.is_none() || target.shares(secret));
            let grant = self.wanted(certificate, secret, is_protected, grace);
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

        let claimed: BTreeSet<_> = plan
            .accepted
            .iter()
            .filter(|it| it.place.set().is_none())
            .map(|it| &it.secret)
            .collect();
        let mut delete = Vec::new();
        for (id, spare) in self.ours.into_iter().filter(|(_, it)| !it.metadata.is_terminating()) {
            let spec: GrantSpec = spare.typed_spec();
            let secret = ObjectName::new(id.namespace(), spec.target(SECRET).unwrap_or_default());
            // A claim may stay on an earlier Secret for long, and the period starts only after that.
            let is_in_grace = grace.is_set()
                && !claimed.contains(&secret)
                && !is_withdrawn(&secret, target)
                && grace.keeps_object(Kind::GRANT, id);
            if !is_in_grace && !needed.contains(&secret) {
                delete.push(Edit::deletion(Kind::GRANT, &spare.metadata));
            } else if grace.is_set() {
                write.extend(Edit::disowning(Kind::GRANT, &spare.metadata));
            }
        }
        (write, delete)
    }

    /// Those of the accepted claims, and of the listeners that are retained or still await a change.
    fn secrets_in_use(&self, stored: Option<&Gateway>, plan: &Plan) -> BTreeSet<ObjectName> {
        let waiting = stored.filter(|_| plan.listeners.is_some()).into_iter();
        let waiting = waiting.flat_map(Gateway::managed);
        let on_gateway = plan.accepted.iter().filter(|claim| claim.place.set().is_none());
        let retained = plan.retained.iter().filter(|it| it.is_on_gateway());
        (waiting.flat_map(|listener| listener.secrets(self.gateway.namespace())))
            .chain(on_gateway.map(|claim| claim.secret.clone()))
            .chain(retained.map(|it| it.secret.clone()))
            .chain(plan.awaiting_grants(self.gateway).map(|(_, secret)| secret.clone()))
            .collect()
    }

    fn wanted(
        &self,
        certificate: &Certificate,
        secret: &ObjectName,
        is_protected: bool,
        grace: &GracePeriods,
    ) -> Edit {
        let id = |name: &str| ObjectName::new(secret.namespace(), name);
        let is_taken = |name: &str| self.taken.contains(&id(name));
        let name = naming::grant_name(&certificate.id, secret, self.gateway, is_taken);
        let json = json!({
            "metadata": {
                "labels": { OWNER_LABEL: NAME, PROTECTS_SECRET_LABEL: is_protected.then_some("true") },
                "annotations": { GATEWAY_ANNOTATION: self.gateway.as_str() },
            },
            "spec": ReferenceGrant::spec(self.gateway, secret),
        });
        let stored = self.ours.get(&id(&name)).map(|ours| &ours.metadata);
        let owner = (&certificate.id, certificate.uid.as_deref());
        Edit::new(Kind::GRANT, id(&name), stored, json).owned_by_claimants(&[owner], grace)
    }
}

/// Whether the namespace of `secret` has no consent at all, or none for its Certificate's hostnames.
fn is_withdrawn(secret: &ObjectName, Target { stored, certificates, .. }: Target) -> bool {
    let Some((gateway, options)) = stored else { return false };
    let namespace = secret.namespace();
    let has_consent = |certificate: &Certificate| {
        certificate
            .hostnames()
            .iter()
            .any(|it| options.consent_to_keep(gateway, namespace, it).is_given())
    };
    options.is_stranger(gateway, namespace)
        || certificates.iter().any(|it| it.secret() == Some(secret) && !has_consent(it))
}

/// Each foreign Certificate with a claim that has consent, and its own Secret. Never the Secret of
/// a stored listener: a Gateway's creator can write any name there, and would get to read it.
pub(crate) fn entitled_to_grants<'a>(
    gateway: &ObjectName,
    certificates: &'a [Certificate],
    plan: &Plan,
) -> Vec<(&'a Certificate, &'a ObjectName)> {
    let claims = plan.accepted.iter().filter(|claim| claim.needs_grant(gateway) && !claim.adopted);
    // A route that stays on an earlier Secret may not be allowed the one that it names now.
    let has_own_secret = |claim: &&Accepted| {
        Certificate::find(certificates, &claim.certificate)
            .is_some_and(|it| !it.is_route || it.secret() == Some(&claim.secret))
    };
    let entitled: BTreeSet<_> = claims
        .filter(has_own_secret)
        .map(|claim| &claim.certificate)
        .chain(plan.awaiting_grants(gateway).map(|(it, _)| it))
        .collect();
    (certificates.iter().filter(|certificate| entitled.contains(&certificate.id)))
        .filter_map(|certificate| Some((certificate, certificate.secret()?)))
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
