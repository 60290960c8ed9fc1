//! The kinds of object that the planner reads or has written. A profile may bring more.

use serde::de::DeserializeOwned;

use super::{
    cluster::{Cluster, LookupError, Query, Within},
    selector::LabelSelector,
};

/// A kind, at the version that is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "they are those of Kubernetes")]
pub struct Kind {
    pub group: &'static str,
    pub version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
}

#[expect(missing_docs, reason = "the names say it")]
impl Kind {
    pub const GATEWAY: Self = Self {
        group: "gateway.networking.k8s.io",
        version: "v1",
        name: "Gateway",
        plural: "gateways",
    };
    pub const CLASS: Self =
        Self { name: "GatewayClass", plural: "gatewayclasses", ..Self::GATEWAY };
    pub const LISTENER_SET: Self =
        Self { name: "ListenerSet", plural: "listenersets", ..Self::GATEWAY };
    pub const HTTP_ROUTE: Self = Self { name: "HTTPRoute", plural: "httproutes", ..Self::GATEWAY };
    pub const GRPC_ROUTE: Self = Self { name: "GRPCRoute", plural: "grpcroutes", ..Self::GATEWAY };
    pub const TLS_ROUTE: Self = Self { name: "TLSRoute", plural: "tlsroutes", ..Self::GATEWAY };
    /// Older releases of Gateway API serve no `v1` of this kind.
    pub const GRANT: Self = Self {
        version: "v1beta1",
        name: "ReferenceGrant",
        plural: "referencegrants",
        ..Self::GATEWAY
    };
    pub const CERTIFICATE: Self = Self {
        group: "cert-manager.io",
        version: "v1",
        name: "Certificate",
        plural: "certificates",
    };
    pub const ENVOY_PROXY: Self = Self {
        group: "gateway.envoyproxy.io",
        version: "v1alpha1",
        name: "EnvoyProxy",
        plural: "envoyproxies",
    };
    pub const DNS_ENDPOINT: Self = Self {
        group: "externaldns.k8s.io",
        version: "v1alpha1",
        name: "DNSEndpoint",
        plural: "dnsendpoints",
    };
    pub const INGRESS: Self =
        Self { group: "networking.k8s.io", version: "v1", name: "Ingress", plural: "ingresses" };
    pub const SERVICE: Self =
        Self { group: "", version: "v1", name: "Service", plural: "services" };
    pub const EVENT: Self = Self { name: "Event", plural: "events", ..Self::SERVICE };
    pub const NAMESPACE: Self = Self { name: "Namespace", plural: "namespaces", ..Self::SERVICE };
}

impl Kind {
    /// As a manifest spells it.
    pub fn api_version(&self) -> String {
        match self.group {
            "" => self.version.to_owned(),
            group => format!("{group}/{}", self.version),
        }
    }

    /// The version to ask for if a cluster does not serve this one. Before Gateway API 1.5, TLSRoute
    /// was experimental.
    pub fn earlier_version(&self) -> Option<Self> {
        (*self == Self::TLS_ROUTE).then_some(Self { version: "v1alpha2", ..*self })
    }

    /// What `read` makes of each object. One that it makes nothing of costs only itself.
    pub(crate) fn select<T>(
        &self,
        cluster: &dyn Cluster,
        (within, selector): (Within, Option<&LabelSelector>),
        fields: &[&str],
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<T>, LookupError> {
        let api_version = &self.api_version();
        let query = Query { api_version, kind: self.name, within, selector, fields };
        let mut items = Vec::new();
        cluster.list(&query, &mut |json| items.extend(read(json)))?;
        Ok(items)
    }

    /// The objects that can be read as a `T`. A cluster that lacks the kind has none.
    pub(crate) fn list<T: DeserializeOwned>(
        &self,
        cluster: &dyn Cluster,
        fields: &[&str],
    ) -> Result<Vec<T>, LookupError> {
        self.list_where(cluster, fields, &|_| true)
    }

    /// The same for those that are `within` a namespace or have a name, and match `selector`.
    pub(crate) fn find<T: DeserializeOwned>(
        &self,
        cluster: &dyn Cluster,
        (within, selector): (Within, Option<&LabelSelector>),
        fields: &[&str],
    ) -> Result<Vec<T>, LookupError> {
        match self.select(cluster, (within, selector), fields, |it| serde_json::from_str(it).ok()) {
            Err(LookupError::NotInstalled) => Ok(Vec::new()),
            listed => listed,
        }
    }

    /// The same as [`Self::list`], with no more decoded than those whose JSON `is_wanted`.
    pub(crate) fn list_where<T: DeserializeOwned>(
        &self,
        cluster: &dyn Cluster,
        fields: &[&str],
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<T>, LookupError> {
        let read = |json: &str| is_wanted(json).then(|| serde_json::from_str(json).ok())?;
        match self.select(cluster, (Within::Cluster, None), fields, read) {
            Err(LookupError::NotInstalled) => (self.earlier_version())
                .map_or(Ok(Vec::new()), |earlier| earlier.list_where(cluster, fields, is_wanted)),
            listed => listed,
        }
    }
}
