//! The kinds that admission may list.

use super::vendor::{cfgate, f5};
use crate::k8s::{Kind, ROUTE_KINDS};

impl Kind {
    /// Gateways, and each kind that the plan for one, or a vendor's check, may list.
    pub fn plan_inputs() -> impl Iterator<Item = Self> {
        let core = [
            Self::GATEWAY,
            Self::CERTIFICATE,
            Self::GRANT,
            Self::CLASS,
            Self::LISTENER_SET,
            Self::NAMESPACE,
            Self::ENVOY_PROXY,
        ];
        let routes = ROUTE_KINDS.into_iter().chain([Self::TLS_ROUTE]);
        core.into_iter().chain(routes).chain(Self::listener_policies()).chain([
            f5::PARAMETERS,
            cfgate::TUNNELS,
            cfgate::ACCESS_POLICIES,
        ])
    }
}
