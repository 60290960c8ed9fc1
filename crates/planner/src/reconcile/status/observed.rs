//! What is stored that decides no listener, and still decides whether one works.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    diagnostic::{DataPlaneFault, Finding},
    k8s::{
        Cluster, GatewayStatus, Hostname, Kind, LookupError, Metadata, ObjectName, ReferenceGrant,
        Route, Section, first_fault, lenient,
    },
    plan::Accepted,
};

/// The grants and the data planes' reports. What cannot be listed counts as no fault.
pub(crate) struct Observed {
    /// By namespace.
    grants: Result<HashMap<String, Vec<ReferenceGrant>>, LookupError>,
    /// Of the Gateways and the ListenerSets.
    statuses: BTreeMap<(Kind, ObjectName), GatewayStatus>,
    /// Empty unless a data plane has refused one.
    routes: Vec<Route>,
    /// The indexes of those that list each hostname.
    by_hostname: HashMap<Hostname, Vec<usize>>,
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
    pub fn list(cluster: &dyn Cluster) -> Self {
        let grants = ReferenceGrant::list(cluster).map(|all: Vec<ReferenceGrant>| {
            let mut grants = HashMap::<_, Vec<_>>::new();
            for grant in all {
                grants.entry(grant.namespace().into()).or_default().push(grant);
            }
            grants
        });
        let mut statuses = BTreeMap::new();
        for kind in [Kind::GATEWAY, Kind::LISTENER_SET] {
            let listed = kind.list::<Reported>(cluster, &["status"]).into_iter().flatten();
            statuses.extend(listed.map(|it| ((kind, it.metadata.id()), it.status)));
        }
        let mut routes = Route::list_if_any_refused(cluster).unwrap_or_default();
        routes.retain(|route| route.holds_hostnames() && !route.is_acme_challenge());
        let mut by_hostname = HashMap::<_, Vec<_>>::new();
        for (index, route) in routes.iter().enumerate() {
            route.spec.hostnames().for_each(|it| by_hostname.entry(it).or_default().push(index));
        }
        Self { grants, statuses, routes, by_hostname }
    }

    /// Whether a ReferenceGrant opens `secret` to `gateway`.
    pub fn is_granted(
        &self,
        gateway: &ObjectName,
        secret: &ObjectName,
    ) -> Result<bool, &LookupError> {
        let mut beside = self.grants.as_ref()?.get(secret.namespace()).into_iter().flatten();
        Ok(beside.any(|grant| grant.covers(gateway, secret)))
    }

    pub fn lacks_grant(&self, gateway: &ObjectName, claim: &Accepted) -> bool {
        claim.place.set().is_none()
            && claim.secret.namespace() != gateway.namespace()
            && self.is_granted(gateway, &claim.secret) == Ok(false)
    }

    /// Whether the Gateway or the ListenerSet has a status. In a cluster each has.
    pub fn has_status(&self, section: Section) -> bool {
        self.status(section.kind, section.parent).is_some()
    }

    /// Those of `gateway` that a client can use.
    pub fn addresses(&self, gateway: &ObjectName) -> Vec<String> {
        self.status(Kind::GATEWAY, gateway).map(GatewayStatus::usable_addresses).unwrap_or_default()
    }

    /// What the data plane has against a listener of `gateway`. A report of an earlier generation
    /// counts, or each write of the Gateway would have every condition written twice.
    ///
    /// A fault of the whole object counts only for a listener that is not reported on, since another
    /// tenant's listener may be its cause.
    pub fn fault(&self, gateway: &ObjectName, section: Section) -> Option<DataPlaneFault> {
        let (parent, whole) =
            (self.status(section.kind, section.parent), self.status(Kind::GATEWAY, gateway));
        let own = parent.and_then(|it| it.of_listener(section.listener.name()));
        let of_parent =
            parent.iter().flat_map(|it| &it.conditions).filter(|it| it.status != "Unknown");
        let conditions: Vec<_> = own.map_or_else(|| of_parent.collect(), Vec::from_iter);
        if let Some(fault) = first_fault(&conditions) {
            Some(DataPlaneFault::Reported { condition: fault.to_string(), is_whole: own.is_none() })
        } else if own.is_none() && whole?.has_listeners() {
            Some(DataPlaneFault::Unreported)
        } else {
            (!whole?.has_address()).then_some(DataPlaneFault::NoAddress)
        }
    }

    /// The finding if the data plane has refused every route that lists `hostname`, and no other may
    /// serve it. Of the routes that do not name the listener's parent, only those of `namespace` count.
    pub fn refused_routes(
        &self,
        gateway: &ObjectName,
        section: Section,
        hostname: &Hostname,
        namespace: &str,
    ) -> Option<Finding> {
        let names = |route: &Route, kind, id: &ObjectName| {
            route.parents_of(kind).any(|(_, named)| named == *id)
        };
        let listing =
            self.by_hostname.get(hostname)?.iter().filter_map(|&index| self.routes.get(index));
        let listing = listing.filter(|route| {
            names(route, section.kind, section.parent)
                || (route.metadata.namespace == namespace && names(route, Kind::GATEWAY, gateway))
        });
        let refusals: Option<Vec<_>> =
            listing.map(|it| Some((it, it.refusal(gateway, section)?))).collect();
        let &(route, condition) = refusals?.first()?;
        let may_serve = |route: &Route| {
            route.inherits(Some(hostname))
                && route.names(section)
                && route.refusal(gateway, section).is_none()
        };
        (!self.routes.iter().any(may_serve)).then(|| Finding::RoutesRefused {
            hostname: hostname.clone(),
            route: route.typed_id().into(),
            condition: condition.to_string(),
        })
    }

    fn status(&self, kind: Kind, id: &ObjectName) -> Option<&GatewayStatus> {
        self.statuses.get(&(kind, id.clone()))
    }
}
