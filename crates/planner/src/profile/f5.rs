//! F5 BIG-IP Next for Kubernetes.

use std::net::IpAddr;

use serde::Deserialize;
use serde_json::Value;

use super::{Profile, STANDARD};
use crate::{
    cluster::Cluster,
    finding::{Finding, Remark},
    gateway::Gateway,
    kind::Kind,
    listener::Listener,
    metadata::Stored,
    options::{Choice, Layout},
    reference::Reference,
};

pub(super) const PROFILE: Profile = Profile {
    name: "f5",
    is_for: |controller| controller.starts_with("f5.com/"),
    // It supports no hostname on a listener.
    defaults: &[Choice::Layout(Layout::Shared)],
    has_selectors: false,
    kinds: &[POOLS],
    check_gateway,
    ..STANDARD
};

const POOLS: Kind =
    Kind { group: "k8s.f5net.com", version: "v1", name: "F5BnkGateway", plural: "f5-bnkgateways" };
const ROUTES: [(&str, &str); 3] = [
    (Gateway::GROUP, "HTTPRoute"),
    (Gateway::GROUP, "GRPCRoute"),
    ("gateway.k8s.f5net.com", "L4Route"),
];

fn check_gateway(gateway: &Gateway, old: Option<&Gateway>, cluster: &dyn Cluster) -> Vec<Finding> {
    let mut faults: Vec<_> = gateway.manual().flat_map(check_listener).collect();
    // Older releases of Gateway API spell the second as the third.
    for field in ["/allowedListeners", "/tls/backend", "/backendTLS"] {
        if gateway.spec.pointer(field).is_some_and(|value| !value.is_null()) {
            let template = "BIG-IP Next does not support spec{}. Remove it.";
            faults.push(Remark::finding("UnsupportedField", template, &[&field.replace('/', ".")]));
        }
    }
    if old.is_some_and(|old| addresses(old).is_empty()) && !addresses(gateway).is_empty() {
        let template = "BIG-IP Next cannot turn a dynamic address static. Delete the Gateway and create it again.";
        faults.push(Remark::finding("RecreateRequired", template, &[]));
    }
    faults.extend(check_addresses(gateway, cluster));
    faults
}

fn check_listener(listener: &Listener) -> Vec<Finding> {
    let (json, name, protocol) = (listener.json(), listener.name(), listener.binding().protocol);
    let is_other_kind =
        |reference: &Value| text(reference, "/kind").is_some_and(|it| it != "Secret");
    let is_other_route = |kind: &Value| {
        let group = text(kind, "/group").unwrap_or(Gateway::GROUP);
        !ROUTES.contains(&(group, text(kind, "/kind").unwrap_or_default()))
    };
    let unsupported = |field| {
        let template = "listener {} has {}, which BIG-IP Next does not support. Remove that.";
        Remark::finding("UnsupportedField", template, &[name, field])
    };
    let faults = [
        listener.hostname().map(|_| unsupported("a hostname")),
        (text(json, "/allowedRoutes/namespaces/from") == Some("Selector"))
            .then(|| unsupported("allowedRoutes from a Selector")),
        (items(json, "/tls/certificateRefs").iter().any(is_other_kind))
            .then(|| unsupported("a certificateRefs kind other than Secret")),
        (!matches!(protocol, "TCP" | "UDP" | "HTTP" | "HTTPS")).then(|| {
            let template = "listener {} has protocol {}. On BIG-IP Next, use TCP, UDP, HTTP or HTTPS.";
            Remark::finding("UnsupportedProtocol", template, &[name, protocol])
        }),
        items(json, "/allowedRoutes/kinds").iter().any(is_other_route).then(|| {
            let template = "listener {} allows a kind of route that BIG-IP Next lacks. \
                            Use HTTPRoute, GRPCRoute, or L4Route with the group gateway.k8s.f5net.com.";
            Remark::finding("InvalidRouteKinds", template, &[name])
        }),
    ];
    faults.into_iter().flatten().collect()
}

fn check_addresses(gateway: &Gateway, cluster: &dyn Cluster) -> Vec<Finding> {
    let parameters = gateway.spec.pointer("/infrastructure/parametersRef");
    let named = parameters.and_then(|it| Reference::deserialize(it).ok()?.to(POOLS, POOLS, ""));
    let Some(named) = named else { return Vec::new() };
    let pools = match POOLS.list::<Stored>(cluster, &["spec.ingressConfig.defaultListenerNetworks"])
    {
        Ok(pools) => pools.into_iter().filter(|pool| pool.metadata.name == named.name()),
        Err(error) => return vec![Finding::Unchecked { kind: POOLS, error }],
    };
    let nearest = |pool: &Stored| {
        (pool.metadata.namespace != gateway.namespace(), pool.metadata.namespace.clone())
    };
    let Some(pool) = pools.min_by_key(nearest) else {
        let template =
            "there is no F5BnkGateway {}. Create it, or correct spec.infrastructure.parametersRef.";
        return vec![Remark::finding("ParametersNotFound", template, &[named.name()])];
    };
    let networks = items(&pool.spec, "/ingressConfig/defaultListenerNetworks");
    let template =
        "{} is in no range of F5BnkGateway {}. Use an address from its defaultListenerNetworks.";
    (addresses(gateway).into_iter())
        .filter(|address| !networks.iter().any(|network| contains(network, address) == Some(true)))
        .map(|address| {
            Remark::finding("AddressNotUsable", template, &[address, pool.metadata.id().as_str()])
        })
        .collect()
}

/// Every IPv4 address sorts before every IPv6 one, so a range holds only its own family.
fn contains(network: &Value, address: &str) -> Option<bool> {
    let bound = |field| text(network, field)?.parse::<IpAddr>().ok();
    Some(
        (bound("/startAddress")?..=bound("/endAddress")?)
            .contains(&address.parse::<IpAddr>().ok()?),
    )
}

/// The static ones.
fn addresses(gateway: &Gateway) -> Vec<&str> {
    (items(&gateway.spec, "/addresses").iter())
        .filter(|address| text(address, "/type").is_none_or(|kind| kind == "IPAddress"))
        .filter_map(|address| text(address, "/value").filter(|value| !value.is_empty()))
        .collect()
}

fn text<'a>(json: &'a Value, pointer: &str) -> Option<&'a str> {
    json.pointer(pointer)?.as_str()
}

fn items<'a>(json: &'a Value, pointer: &str) -> &'a [Value] {
    json.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}
