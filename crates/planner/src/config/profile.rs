//! What each implementation of Gateway API needs, as data. To add one, list it in [`ALL`].

use serde_json::Value;

use super::{layout::Layout, value};
use crate::k8s::{BadValue, Kind, MAX_LABEL, MAX_SECRETS, MAX_SUBDOMAIN};

#[derive(Debug)]
#[expect(clippy::struct_excessive_bools, reason = "they are independent facts")]
pub(crate) struct Profile {
    name: &'static str,
    /// Each `controllerName` that its GatewayClasses can have. One that ends in a slash is a prefix.
    controllers: &'static [&'static str],
    /// The defaults of the options with these names.
    pub layout: Layout,
    pub wait_for_issuance: bool,
    pub max_name_length: usize,
    pub tls: TlsHandling,
    /// The most Secrets that it serves from one listener.
    pub max_secrets: usize,
    /// The most Secrets that it serves on one port, from all listeners together.
    pub max_secrets_on_port: Option<usize>,
    /// Whether a listener works only on a port that the data plane was started with. The default
    /// `port` is then one that the Gateway uses for HTTPS already.
    pub has_fixed_ports: bool,
    /// An annotation with which a Gateway gets its certificates elsewhere, and may have no `tls`.
    pub certificate_annotation: Option<&'static str>,
    /// Whether a class's EnvoyProxy can put all its Gateways on one set of hostnames.
    pub can_merge_gateways: bool,
    /// Whether an HTTPS and a TLS listener on one port both work if their hostnames overlap.
    pub allows_tls_overlap: bool,
    /// Whether the first of two listeners with one hostname still gets its routes.
    pub serves_repeated_hostnames: bool,
    /// Goes for a class that does not list its `supportedFeatures`.
    pub has_listener_sets: bool,
    /// Without this, `allowedRoutes` is `Same` where it would be a Selector.
    pub has_selectors: bool,
    /// Whether a listener can be added that takes no route, and harms no other if its Secret is missing.
    /// Without that, a route's own Secret cannot be checked.
    pub has_check_listeners: bool,
    /// The kinds of policy that can name one listener in a `sectionName`.
    pub policy_kinds: &'static [Kind],
    pub vendor: Option<Vendor>,
}

/// How a data plane picks the certificate for a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TlsHandling {
    /// From the Secrets of the listener that matches the hostname.
    ByListener,
    /// The same, but a Secret that repeats a name of an earlier one in its listener is left out whole.
    ByListenerWithoutRepeats,
    /// From all Secrets of the Gateway, by the names inside them.
    ByContents,
    /// It serves none, since TLS ends before traffic reaches it.
    EndsAtEdge,
    /// From AWS Certificate Manager, by the hostname. It reads no Secret.
    FromAcm,
}

impl TlsHandling {
    /// Whether the names inside a Secret matter beyond its own listener. Envoy Gateway turns HTTP/2 off
    /// on two listeners whose certificates have a name in common.
    pub fn reads_contents(self) -> bool {
        matches!(self, Self::ByContents | Self::ByListenerWithoutRepeats)
    }
}

/// An implementation whose own rules are checked.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Vendor {
    F5,
    Cfgate,
}

pub(super) const STANDARD: Profile = Profile {
    name: "standard",
    controllers: &[],
    layout: Layout::PerHostname,
    wait_for_issuance: false,
    max_name_length: MAX_SUBDOMAIN,
    tls: TlsHandling::ByListener,
    max_secrets: MAX_SECRETS,
    max_secrets_on_port: None,
    has_fixed_ports: false,
    certificate_annotation: None,
    can_merge_gateways: false,
    allows_tls_overlap: true,
    serves_repeated_hostnames: true,
    has_listener_sets: true,
    has_selectors: true,
    has_check_listeners: true,
    policy_kinds: &[],
    vendor: None,
};

const ALL: [&Profile; 15] = [
    &STANDARD,
    &Profile {
        name: "istio",
        controllers: &[
            "istio.io/gateway-controller",
            "openshift.io/gateway-controller/v1",
            "istio.aks.azure.com/gateway-controller",
        ],
        // A listener's name becomes that of a Service's port.
        max_name_length: MAX_LABEL,
        // A third makes the listener invalid.
        max_secrets: 2,
        ..STANDARD
    },
    &Profile {
        name: "agentgateway",
        controllers: &["istio.io/agentgateway-controller"],
        // Istio writes its Service.
        max_name_length: MAX_LABEL,
        max_secrets: 1,
        ..STANDARD
    },
    &Profile {
        name: "traefik",
        controllers: &["traefik.io/gateway-controller"],
        // One missing Secret marks the whole Gateway as not accepted.
        wait_for_issuance: true,
        tls: TlsHandling::ByContents,
        // Its entry points. In its Helm chart, that for HTTPS is on 8443.
        has_fixed_ports: true,
        ..STANDARD
    },
    &Profile {
        name: "gke",
        controllers: &["networking.gke.io/gateway"],
        // One missing Secret breaks the whole Gateway.
        wait_for_issuance: true,
        has_check_listeners: false,
        // A port is one target proxy of the load balancer, which has one list of certificates.
        tls: TlsHandling::ByContents,
        max_secrets_on_port: Some(15),
        certificate_annotation: Some("networking.gke.io/certmap"),
        ..STANDARD
    },
    &Profile {
        name: "f5",
        controllers: &["f5.com/"],
        // BIG-IP Next supports no hostname on a listener.
        layout: Layout::Shared,
        has_selectors: false,
        has_check_listeners: false,
        vendor: Some(Vendor::F5),
        ..STANDARD
    },
    &Profile {
        name: "cfgate",
        controllers: &["cfgate.io/cloudflare-tunnel-controller"],
        tls: TlsHandling::EndsAtEdge,
        vendor: Some(Vendor::Cfgate),
        ..STANDARD
    },
    &Profile {
        name: "envoy-gateway",
        controllers: &["gateway.envoyproxy.io/gatewayclass-controller"],
        tls: TlsHandling::ByListenerWithoutRepeats,
        serves_repeated_hostnames: false,
        can_merge_gateways: true,
        policy_kinds: &[
            envoy_policy("SecurityPolicy", "securitypolicies"),
            envoy_policy("ClientTrafficPolicy", "clienttrafficpolicies"),
            envoy_policy("BackendTrafficPolicy", "backendtrafficpolicies"),
            envoy_policy("EnvoyExtensionPolicy", "envoyextensionpolicies"),
        ],
        ..STANDARD
    },
    &Profile {
        name: "kgateway",
        controllers: &["kgateway.dev/kgateway"],
        // A listener is one filter chain of Envoy's, which chooses by the type of key.
        max_secrets: 1,
        policy_kinds: &[Kind {
            group: "gateway.kgateway.dev",
            version: "v1alpha1",
            name: "TrafficPolicy",
            plural: "trafficpolicies",
        }],
        ..STANDARD
    },
    &Profile {
        name: "nginx",
        controllers: &["gateway.nginx.org/nginx-gateway-controller"],
        // It takes more, but chooses among them by the type of their keys, and not by name.
        max_secrets: 1,
        allows_tls_overlap: false,
        ..STANDARD
    },
    &Profile {
        name: "cilium",
        controllers: &["io.cilium/gateway-controller"],
        // Each gets a filter chain with the same match, which Envoy refuses.
        max_secrets: 1,
        allows_tls_overlap: false,
        ..STANDARD
    },
    &Profile {
        name: "contour",
        controllers: &["projectcontour.io/gateway-controller"],
        // A second makes the listener invalid.
        max_secrets: 1,
        has_listener_sets: false,
        ..STANDARD
    },
    &Profile {
        name: "kong",
        controllers: &["konghq.com/kic-gateway-controller"],
        // With a second, it serves none of the listener's.
        max_secrets: 1,
        has_listener_sets: false,
        ..STANDARD
    },
    &Profile {
        name: "kong-operator",
        controllers: &["konghq.com/gateway-operator"],
        // A listener's name becomes that of a Service's port.
        max_name_length: MAX_LABEL,
        max_secrets: 1,
        has_listener_sets: false,
        ..STANDARD
    },
    &Profile {
        name: "aws",
        controllers: &["gateway.k8s.aws/"],
        tls: TlsHandling::FromAcm,
        ..STANDARD
    },
];

const fn envoy_policy(name: &'static str, plural: &'static str) -> Kind {
    Kind { name, plural, ..Kind::ENVOY_PROXY }
}

impl Kind {
    /// Each profile's kinds of policy that can guard one listener.
    pub fn listener_policies() -> impl Iterator<Item = Self> {
        ALL.into_iter().flat_map(|profile| profile.policy_kinds).copied()
    }
}

impl Profile {
    pub fn parse(value: &Value) -> Result<&'static Self, BadValue> {
        value::word(value, &ALL.map(|profile| (profile.name, profile)))
    }

    /// For a GatewayClass with this `controllerName`, or for one that does not exist.
    pub fn for_controller(name: Option<&str>) -> &'static Self {
        let name = name.unwrap_or_default();
        let matches = |own: &&str| name == *own || (own.ends_with('/') && name.starts_with(own));
        ALL.into_iter().find(|it| it.controllers.iter().any(matches)).unwrap_or(&STANDARD)
    }
}
