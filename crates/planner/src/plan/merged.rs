//! The other Gateways that share a data plane with this one.
//!
//! Under Envoy Gateway's `mergeGateways`, all Gateways of a class have one address and one set of
//! hostnames. A new listener on one of them can then take the requests of another.

use super::{
    attached_sets::ListenerSets,
    lists::list_routes,
    ownership::Ownership,
    traffic::{Routes, Traffic},
};
use crate::{
    diagnostic::{Finding, unless_forbidden},
    k8s::{
        Cluster, Dependency, Gateway, GatewayClass, Hostname, Kind, Listener, ListenerSet,
        ObjectName,
    },
};

/// What those Gateways serve over TLS on the managed port.
#[derive(Default)]
pub(crate) struct MergedGateways(Vec<ServedElsewhere>);

struct ServedElsewhere {
    gateway: ObjectName,
    /// That of a listener, or of a route on it. `None` for a listener with no hostname.
    hostname: Option<Hostname>,
    /// The listener's own, if `hostname` is a route's.
    listener_hostname: Option<Hostname>,
}

impl MergedGateways {
    /// # Errors
    /// The finding for a list that failed. One that is merely forbidden adds to `findings`.
    pub fn load(
        gateway: &Gateway,
        port: u16,
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Finding> {
        let class = GatewayClass::find(&gateway.class, cluster);
        let class = unless_forbidden(Kind::CLASS, class, findings)?;
        let is_merged = class.map_or(Ok(false), |class| class.merges_gateways(cluster));
        if !unless_forbidden(Kind::ENVOY_PROXY, is_merged, findings)? {
            return Ok(Self::default());
        }
        cluster.depends_on(Dependency::Cluster);
        let others = Gateway::list(cluster, |id| *id != gateway.id);
        let mut merged = Self::default();
        for other in unless_forbidden(Kind::GATEWAY, others, findings)? {
            if other.class == gateway.class {
                merged.add(&other, port, cluster, findings)?;
            }
        }
        Ok(merged)
    }

    /// The Gateway from which a listener for `hostname`, or for any, would take requests.
    pub fn holder(&self, hostname: Option<&Hostname>) -> Option<&ObjectName> {
        let is_taken = |it: &&ServedElsewhere| match (hostname, &it.hostname) {
            (Some(own), Some(routed)) if routed != own => {
                let closeness = |name: &Hostname| routed.specificity_of(name.as_str());
                closeness(own) > it.listener_hostname.as_ref().and_then(closeness)
            }
            (own, other) => own == other.as_ref(),
        };
        self.0.iter().find(is_taken).map(|it| &it.gateway)
    }

    fn add(
        &mut self,
        gateway: &Gateway,
        port: u16,
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<(), Finding> {
        let sets = ListenerSets::load(gateway, [], cluster, findings)?.attached;
        let sections = gateway.sections().chain(sets.iter().flat_map(ListenerSet::sections));
        let listeners = sections.map(|it| it.listener);
        let (routes, labels) = list_routes(listeners.clone(), cluster, findings)?;
        let table = Ownership::new(&gateway.id, &gateway.listeners, &sets);
        let routes = Routes::new(&gateway.id, &routes, &labels);
        let traffic = Traffic::new(&table, &routes);

        let is_on_port = |it: &Listener| it.binding().port == port && it.binding().speaks_tls();
        let mut add = |listener: &Listener, routed: Option<Hostname>| {
            let listener_hostname = listener.hostname().and_then(|it| it.parse().ok());
            let hostname = routed.or_else(|| listener_hostname.clone());
            self.0.push(ServedElsewhere {
                gateway: gateway.id.clone(),
                hostname,
                listener_hostname,
            });
        };
        listeners.filter(|it| is_on_port(it)).for_each(|listener| add(listener, None));
        for route in routes.all.iter().filter(|it| it.holds) {
            for hostname in route.route.spec.hostnames() {
                let mut receivers = traffic.receivers(Some(&hostname)).into_iter();
                if let Some(on) =
                    receivers.find(|it| is_on_port(&it.listener) && routes.attaches(it, route))
                {
                    add(&on.listener, Some(hostname));
                }
            }
        }
        Ok(())
    }
}
