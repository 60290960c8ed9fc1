//! What is stored that decides no listener, and still decides whether one works.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    diagnostic::Finding,
    k8s::{
        Cluster, GatewayStatus, Kind, LookupError, Metadata, ObjectName, ReferenceGrant,
        first_fault, lenient,
    },
    plan::Accepted,
};

/// The grants and the data plane's reports, as a pass finds them before its writes.
pub(crate) struct Observed {
    pub gateway: ObjectName,
    /// The foreign Secrets of the Gateway's own listeners that no grant opens.
    ungranted: BTreeSet<ObjectName>,
    /// Of the Gateway and the ListenerSets.
    statuses: BTreeMap<(Kind, ObjectName), GatewayStatus>,
}

#[derive(Deserialize)]
struct Reported {
    metadata: Metadata,
    status: GatewayStatus,
}

/// The `status` of a Gateway or a ListenerSet, with no more than a claim's status reads. The rest changes
/// with each route.
pub fn trim_status(status: &Value) -> Value {
    json!(lenient::parse::<GatewayStatus>(status).only_faults())
}

impl Observed {
    /// For the `accepted` claims on `gateway`.
    ///
    /// # Errors
    /// If `cluster` cannot list something.
    pub fn list(
        gateway: &ObjectName,
        accepted: &[Accepted],
        cluster: &dyn Cluster,
    ) -> Result<Self, LookupError> {
        let (gateway, on_gateway) =
            (gateway.clone(), accepted.iter().filter(|claim| claim.place.set().is_none()));
        let mut ungranted: BTreeSet<_> = on_gateway.map(|claim| claim.secret.clone()).collect();
        ungranted.retain(|secret| secret.namespace() != gateway.namespace());
        let grants = ReferenceGrant::beside(&ungranted, cluster)?;
        ungranted.retain(|secret| !grants.iter().any(|grant| grant.covers(&gateway, secret)));

        let mut statuses = BTreeMap::new();
        for kind in [Kind::GATEWAY, Kind::LISTENER_SET] {
            let listed = kind.list::<Reported>(cluster, &["status"])?.into_iter();
            statuses.extend(listed.map(|it| ((kind, it.metadata.id()), it.status)));
        }
        Ok(Self { gateway, ungranted, statuses })
    }

    pub fn lacks_grant(&self, claim: &Accepted) -> bool {
        claim.place.set().is_none() && self.ungranted.contains(&claim.secret)
    }

    /// What the data plane has against the listener of `claim`. A report of an earlier generation
    /// counts, or each write of the Gateway would have every condition written twice.
    ///
    /// A fault of the whole object counts only for a listener that is not reported on, since another
    /// tenant's listener may be its cause.
    pub fn fault(&self, claim: &Accepted) -> Option<Finding> {
        let section = claim.place.section(&self.gateway, &claim.listener);
        let status = |kind, id: &ObjectName| self.statuses.get(&(kind, id.clone()));
        let parent = status(section.kind, section.parent);
        let fault = if let Some(own) = parent.and_then(|it| it.of_listener(claim.listener.name())) {
            Some(first_fault(&Vec::from_iter(own))?)
        } else {
            let whole = parent.iter().flat_map(|it| &it.conditions);
            let fault = first_fault(&whole.filter(|it| it.status != "Unknown").collect::<Vec<_>>());
            let has_controller =
                status(Kind::GATEWAY, &self.gateway).is_some_and(GatewayStatus::has_listeners);
            (fault.is_some() || has_controller).then_some(fault)?
        };
        let (hostname, listener) = (claim.hostname.clone(), section.id().into());
        Some(Finding::DataPlane { hostname, listener, fault: fault.map(ToString::to_string) })
    }
}
