//! What one implementation of Gateway API needs: its defaults, and checks of its own rules.
//!
//! To add one, write a file that sets what differs from [`STANDARD`], and list it in [`ALL`].

mod cfgate;
mod duration;
mod f5;
mod gke;
mod istio;
mod traefik;

use serde::Deserialize;
use serde_json::Value;

use crate::{
    cluster::Cluster,
    finding::Finding,
    gateway::Gateway,
    kind::Kind,
    metadata::Metadata,
    options::{BadValue, Choice, word},
    route::Route,
};

const ALL: [&Profile; 6] =
    [&STANDARD, &istio::PROFILE, &traefik::PROFILE, &gke::PROFILE, &f5::PROFILE, &cfgate::PROFILE];

#[derive(Debug)]
pub(crate) struct Profile {
    name: &'static str,
    /// Whether it is for a GatewayClass with this `controllerName`.
    is_for: fn(&str) -> bool,
    /// The lowest layer of the options.
    pub defaults: &'static [Choice],
    /// Without this, a listener's certificate is never served.
    pub terminates_tls: bool,
    /// Without this, `allowedRoutes` is `Same` where it would be a Selector.
    pub has_selectors: bool,
    /// What its checks list. The policy needs leave for each.
    kinds: &'static [Kind],
    /// Gets a Gateway and the one that it replaces. It judges only what the writer wrote, since no
    /// Certificate may get a Gateway rejected.
    pub check_gateway: fn(&Gateway, Option<&Gateway>, &dyn Cluster) -> Vec<Finding>,
    pub check_route: fn(&Route, &dyn Cluster) -> Vec<Finding>,
}

pub(crate) const STANDARD: Profile = Profile {
    name: "standard",
    is_for: |_| false,
    defaults: &[],
    terminates_tls: true,
    has_selectors: true,
    kinds: &[],
    check_gateway: |_, _, _| Vec::new(),
    check_route: |_, _| Vec::new(),
};

#[derive(Deserialize)]
struct Class {
    metadata: Metadata,
    spec: ClassSpec,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClassSpec {
    controller_name: String,
}

/// The kinds that the profiles' checks of a Gateway or a route may list.
pub(crate) fn kinds() -> impl Iterator<Item = Kind> {
    ALL.into_iter().flat_map(|profile| profile.kinds).copied()
}

impl Profile {
    pub fn parse(value: &Value) -> Result<&'static Self, BadValue> {
        word(value, &ALL.map(|profile| (profile.name, profile)))
    }

    /// # Errors
    /// The finding for a list that failed.
    pub fn of_class(
        name: &str,
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<&'static Self, Finding> {
        let classes =
            Kind::CLASS.list::<Class>(cluster, &["spec.controllerName"]).or_else(|error| {
                Finding::unless_forbidden(Kind::CLASS, error, findings).map(|()| Vec::new())
            })?;
        let class = classes.iter().find(|class| class.metadata.name == name);
        let is_meant =
            |it: &&Self| class.is_some_and(|class| (it.is_for)(&class.spec.controller_name));
        Ok(ALL.into_iter().find(is_meant).unwrap_or(&STANDARD))
    }
}
