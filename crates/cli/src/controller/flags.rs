//! The controller's command line. What a plan depends on is not here, but in the policy's settings.

use std::{net::SocketAddr, time::Duration};

use clap::{
    Args,
    builder::{TypedValueParser, ValueParser},
    value_parser,
};
use gateway_cert_planner::{ObjectName, reconcile::DnsTarget};

use crate::{
    api::name,
    features::{FeatureFlags, Features},
    policy::{DEFAULT_NAME, PolicySource},
};

#[derive(Args)]
pub struct Flags {
    /// The policy whose settings apply
    #[arg(long, value_name = "NAME", default_value = DEFAULT_NAME, value_parser = name)]
    policy: String,

    /// The namespace of a standalone policy server, whose ConfigMap then has the settings
    #[arg(long, value_name = "NAMESPACE", value_parser = name)]
    policy_namespace: Option<String>,

    /// Where to serve /metrics, /healthz and /readyz
    #[arg(long, value_name = "IP:PORT", default_value = "0.0.0.0:8080")]
    pub listen: SocketAddr,

    /// How long a Gateway may differ from its plan before that is reported, 1 to 3600
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds())]
    pub patience: Duration,

    /// How long a silent leader keeps the Lease, 1 to 3600
    #[arg(long, value_name = "SECONDS", default_value = "15", value_parser = seconds())]
    pub lease_duration: Duration,

    /// Where the Lease is kept [default: the Pod's namespace, or the kubeconfig's]
    #[arg(long, value_name = "NAMESPACE", value_parser = name)]
    pub lease_namespace: Option<String>,

    /// The Gateways whose hostnames get a DNS record that leads to the Gateway's addresses, with commas
    #[arg(long, value_name = "NAMESPACE/NAME", value_delimiter = ',', value_parser = gateway)]
    dns_endpoints: Vec<ObjectName>,

    /// The Gateways whose hostnames `gateway-cert edge` publishes through a tunnel, with commas
    #[arg(long, value_name = "NAMESPACE/NAME", value_delimiter = ',', value_parser = gateway)]
    tunnels: Vec<ObjectName>,

    #[command(flatten)]
    features: FeatureFlags,
}

impl Flags {
    pub fn policy(&self) -> PolicySource {
        PolicySource { name: self.policy.clone(), namespace: self.policy_namespace.clone() }
    }

    pub fn features(&self) -> Features {
        let direct = self.dns_endpoints.iter().map(|id| (id.clone(), DnsTarget::Addresses));
        // A Gateway in both lists must not get a record that leads past its logins.
        let tunneled = self.tunnels.iter().map(|id| (id.clone(), DnsTarget::Tunnel));
        Features { dns: direct.chain(tunneled).collect(), ..self.features.features() }
    }
}

fn gateway(text: &str) -> Result<ObjectName, &'static str> {
    ObjectName::parse(text.trim())
        .filter(ObjectName::is_valid)
        .ok_or("write a Gateway as NAMESPACE/NAME, such as infra/edge")
}

fn seconds() -> ValueParser {
    value_parser!(u64).range(1..=3600).map(Duration::from_secs).into()
}
