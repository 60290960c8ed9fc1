//! The external-dns `DNSEndpoint` that the companion keeps for one hostname of one Gateway.
//!
//! It is in the Gateway's namespace, where no tenant can write. On a Gateway with a tunnel it is also all
//! that the companion and `gateway-cert edge` say to each other: the first writes the [`TunnelRequest`],
//! and the second the [`TunnelStatus`] and the record. So no record exists before its login and its rule.

use std::{collections::BTreeSet, net::IpAddr};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    annotation::{FOR_HOSTNAME, PREFIX},
    cluster::{Cluster, LookupError},
    hostname::Hostname,
    kind::Kind,
    labels::{GATEWAY_ANNOTATION, NAME, OWNER_LABEL},
    lenient,
    metadata::{Metadata, Stored},
    name::ObjectName,
};

const FOR_NAMESPACE: &str = "for-namespace";
const TUNNEL_REQUEST: &str = "tunnel-request";
const TUNNEL_STATUS: &str = "tunnel-status";
/// external-dns changed its prefix in 0.22, and reads only one of the two.
pub(crate) const EXTERNAL_DNS_PREFIXES: [&str; 2] =
    ["external-dns.kubernetes.io/", "external-dns.alpha.kubernetes.io/"];

/// One that is stored, and has the companion's label.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "the names say it")]
pub struct DnsEndpoint {
    pub id: ObjectName,
    pub gateway: ObjectName,
    pub hostname: Hostname,
    /// The namespace that has the hostname.
    pub holder: String,
    pub records: Vec<DnsRecord>,
    /// `None` unless the Gateway has a tunnel.
    pub request: Option<TunnelRequest>,
    /// `None` until the edge has answered.
    pub status: Option<TunnelStatus>,
    pub(crate) metadata: Metadata,
}

/// One entry of `spec.endpoints`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
#[expect(missing_docs, reason = "they are those of external-dns")]
pub struct DnsRecord {
    pub dns_name: String,
    pub record_type: String,
    pub targets: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    provider_specific: Vec<ProviderSetting>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
struct ProviderSetting {
    name: String,
    value: String,
}

/// What the companion asks of the edge for one hostname.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
pub struct TunnelRequest {
    /// Whether it is to have a rule: its listener has worked, and had a route.
    pub served: bool,
    /// The Access policies that its tenant asks for. A visitor must pass each.
    pub access: BTreeSet<String>,
}

/// What the edge has done for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum TunnelStatus {
    /// It has its rule.
    Published {
        /// The tunnel's ID.
        tunnel: String,
        /// Where the rule leads.
        service: String,
        /// Who may log in, such as `staff or ci`. `None` if it needs no login.
        login: Option<String>,
    },
    /// It has none, for this cause.
    Unpublished(String),
}

impl DnsEndpoint {
    /// `None` if `json` is not one of the companion's.
    pub fn from_json(json: &Value) -> Option<Self> {
        Self::read(Stored::deserialize(json).ok()?)
    }

    pub(crate) fn from_text(json: &str) -> Option<Self> {
        Self::read(serde_json::from_str(json).ok()?)
    }

    /// Those of all Gateways.
    pub(crate) fn list(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        Ok(Kind::DNS_ENDPOINT
            .list(cluster, &["spec"])?
            .into_iter()
            .filter_map(Self::read)
            .collect())
    }

    /// The `metadata` that the companion gives one.
    pub(crate) fn metadata_for(
        gateway: &ObjectName,
        hostname: &Hostname,
        holder: &str,
        request: Option<&TunnelRequest>,
    ) -> Value {
        let mut annotations = serde_json::Map::from_iter([
            (GATEWAY_ANNOTATION.into(), gateway.as_str().into()),
            (ours(FOR_HOSTNAME), hostname.as_str().into()),
            (ours(FOR_NAMESPACE), holder.into()),
            (ours(TUNNEL_REQUEST), request.map(|it| json!(it).to_string()).into()),
        ]);
        annotations.extend(request.is_none().then(|| (ours(TUNNEL_STATUS), Value::Null)));
        json!({ "labels": { OWNER_LABEL: NAME }, "annotations": annotations })
    }

    /// The merge patch that gives it `status`, and the record that goes with that. `None` if it has both.
    /// It fails if the request has changed meanwhile.
    pub fn answer(&self, status: Option<&TunnelStatus>) -> Option<Value> {
        let records = match status {
            Some(TunnelStatus::Published { tunnel, .. }) => {
                vec![DnsRecord::to_tunnel(&self.hostname, tunnel)]
            }
            _ => Vec::new(),
        };
        let annotations = json!({ ours(TUNNEL_STATUS): status.map(|it| json!(it).to_string()) });
        let metadata = json!({ "resourceVersion": self.metadata.resource_version, "annotations": annotations });
        (self.records != records || self.status.as_ref() != status)
            .then(|| json!({ "metadata": metadata, "spec": { "endpoints": records } }))
    }

    fn read(Stored { metadata, spec }: Stored) -> Option<Self> {
        let gateway = metadata.written_for(GATEWAY_ANNOTATION)?;
        let annotation = |name| metadata.annotations.ours(name);
        // A request that cannot be read may have asked for a login, so it counts as not served.
        let request =
            annotation(TUNNEL_REQUEST).map(|text| serde_json::from_str(text).unwrap_or_default());
        (gateway.namespace() == metadata.namespace).then_some(Self {
            id: metadata.id(),
            hostname: annotation(FOR_HOSTNAME)?.parse().ok()?,
            holder: annotation(FOR_NAMESPACE)?.into(),
            records: lenient::field(&spec, "endpoints"),
            status: annotation(TUNNEL_STATUS).and_then(|text| serde_json::from_str(text).ok()),
            gateway,
            request,
            metadata,
        })
    }
}

impl DnsRecord {
    /// Those that lead `hostname` to `addresses`. A name counts only if there is no IP address, and then
    /// only the first, since a CNAME record stands alone.
    pub(crate) fn to_addresses(hostname: &Hostname, addresses: &[String]) -> Vec<Self> {
        let ips: BTreeSet<IpAddr> = addresses.iter().filter_map(|it| it.parse().ok()).collect();
        if ips.is_empty() {
            return Vec::from_iter(
                addresses.iter().min().map(|name| Self::new(hostname, "CNAME", vec![name.clone()])),
            );
        }
        let of_family = |(record_type, is_v4)| {
            let targets: Vec<_> =
                ips.iter().filter(|ip| ip.is_ipv4() == is_v4).map(ToString::to_string).collect();
            (!targets.is_empty()).then(|| Self::new(hostname, record_type, targets))
        };
        [("A", true), ("AAAA", false)].into_iter().filter_map(of_family).collect()
    }

    /// A tunnel can be reached only through Cloudflare's proxy.
    fn to_tunnel(hostname: &Hostname, tunnel: &str) -> Self {
        let proxied = |prefix| ProviderSetting {
            name: format!("{prefix}cloudflare-proxied"),
            value: "true".into(),
        };
        Self {
            provider_specific: EXTERNAL_DNS_PREFIXES.map(proxied).into(),
            ..Self::new(hostname, "CNAME", vec![format!("{tunnel}.cfargotunnel.com")])
        }
    }

    fn new(hostname: &Hostname, record_type: &str, targets: Vec<String>) -> Self {
        Self {
            dns_name: hostname.as_str().into(),
            record_type: record_type.into(),
            targets,
            provider_specific: Vec::new(),
        }
    }

    /// Such as `A 192.0.2.1,192.0.2.2; AAAA 2001:db8::1`. `None` if there are none.
    pub fn describe(all: &[Self]) -> Option<String> {
        let each: Vec<_> =
            all.iter().map(|it| format!("{} {}", it.record_type, it.targets.join(","))).collect();
        (!each.is_empty()).then(|| each.join("; "))
    }
}

fn ours(name: &str) -> String {
    [PREFIX, name].concat()
}
