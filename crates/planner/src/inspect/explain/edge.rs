//! How clients reach a hostname: the Gateway's addresses, and what its DNSEndpoint says.

use std::collections::BTreeMap;

use crate::{
    k8s::{Cluster, DnsEndpoint, DnsRecord, Hostname, ObjectName, TunnelStatus},
    reconcile::Observed,
};

/// Each is empty where it does not apply, or cannot be seen.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edge {
    /// The Gateway's usable ones.
    pub addresses: Vec<String>,
    /// Such as `A 192.0.2.1`.
    pub record: Option<String>,
    /// Where its rule in the tunnel leads.
    pub rule: Option<String>,
    /// Who may log in.
    pub login: Option<String>,
    /// Why it has a DNSEndpoint and no record.
    pub unpublished: Option<String>,
}

/// The companion's DNSEndpoints. There are none if they may not be listed.
pub(super) struct Endpoints(BTreeMap<(ObjectName, Hostname), DnsEndpoint>);

impl Endpoints {
    pub fn list(cluster: &dyn Cluster) -> Self {
        let all = DnsEndpoint::list(cluster).into_iter().flatten();
        Self(all.map(|it| ((it.gateway.clone(), it.hostname.clone()), it)).collect())
    }

    pub fn edge(
        &self,
        gateway: &ObjectName,
        hostname: Option<Hostname>,
        observed: &Observed,
    ) -> Edge {
        let mut edge = Edge { addresses: observed.addresses(gateway), ..Edge::default() };
        let Some(endpoint) = hostname.and_then(|it| self.0.get(&(gateway.clone(), it))) else {
            return edge;
        };
        edge.record = DnsRecord::describe(&endpoint.records);
        let cause = match (&endpoint.status, &endpoint.request) {
            (Some(TunnelStatus::Published { service, login, .. }), _) => {
                return Edge { rule: Some(service.clone()), login: login.clone(), ..edge };
            }
            (Some(TunnelStatus::Unpublished(cause)), _) => cause,
            (None, Some(request)) if request.served => {
                "gateway-cert edge has not answered. Check that it runs, and its log."
            }
            (None, Some(_)) => "it gets its rule once it is served and has a route.",
            (None, None) => {
                "the Gateway has no usable address, or a route asks for a login and there is no tunnel."
            }
        };
        Edge { unpublished: edge.record.is_none().then(|| cause.into()), ..edge }
    }
}
