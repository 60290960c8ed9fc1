//! Every lookup that a plan depends on.

use super::{accepted::Accepted, attached_sets::ListenerSets};
use crate::{
    config::{Layers, Options, Profile},
    diagnostic::{Finding, unless_forbidden},
    k8s::{
        Certificate, Cluster, Gateway, GatewayClass, Kind, LookupError, Namespaces, ROUTE_KINDS,
        ReferenceGrant, Route,
    },
};

/// All that decides the claims on one Gateway.
pub(crate) struct PlanInputs<'a> {
    pub gateway: &'a Gateway,
    /// The stored Gateway, or `gateway` if it is new.
    pub before: &'a Gateway,
    pub options: Options,
    /// Those that name the Gateway, in order of `namespace/name`.
    pub certificates: Vec<Certificate>,
    pub sets: ListenerSets,
    pub routes: Routes,
    /// Those beside the Certificates. `None` until a claim waits for one.
    pub grants: Option<Vec<ReferenceGrant>>,
}

/// Most writes change nothing that a route could notice, and do not pay for listing the routes.
pub(crate) enum Routes {
    NotListed,
    Failed,
    /// With the labels that decide whether they attach.
    Listed(Vec<Route>, Namespaces),
}

/// The lookups that only some plans depend on.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub routes: bool,
    pub grants: bool,
}

impl<'a> PlanInputs<'a> {
    /// # Errors
    /// The finding for a list that failed.
    pub fn load(
        (gateway, before): (&'a Gateway, &'a Gateway),
        layers: &Layers,
        certificates: Vec<Certificate>,
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Finding> {
        let options = load_options(layers, gateway, cluster, findings)?;
        let namespaces = certificates.iter().map(|certificate| certificate.id.namespace());
        let sets = ListenerSets::load(gateway, namespaces, cluster, findings)?;
        Ok(Self {
            gateway,
            before,
            options,
            certificates,
            sets,
            routes: Routes::NotListed,
            grants: None,
        })
    }

    /// Those of `needs` that are not looked up yet, if there are any.
    pub fn lacking(&self, needs: Needs) -> Option<Needs> {
        let routes = needs.routes && matches!(self.routes, Routes::NotListed);
        let grants = needs.grants && self.grants.is_none();
        (routes || grants).then_some(Needs { routes, grants })
    }

    /// A list that fails adds to `findings`.
    pub fn load_more(&mut self, needs: Needs, cluster: &dyn Cluster, findings: &mut Vec<Finding>) {
        if needs.routes {
            self.load_routes(cluster, findings);
        }
        if needs.grants {
            let certificates = self.certificates.iter().map(|certificate| &certificate.id);
            let grants = ReferenceGrant::beside(certificates, cluster);
            let grants = grants.map_err(|error| findings.push(Finding::GrantsUnlisted(error)));
            self.grants = Some(grants.unwrap_or_default());
        }
    }

    fn load_routes(&mut self, cluster: &dyn Cluster, findings: &mut Vec<Finding>) {
        self.routes = self.list_routes(cluster, findings).unwrap_or_else(|unlisted| {
            findings.push(match unlisted {
                Finding::Unlisted { kind, error } => Finding::RoutesUnlisted { kind, error },
                other => other,
            });
            Routes::Failed
        });
    }

    fn list_routes(
        &self,
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<Routes, Finding> {
        let mut routes = Vec::new();
        for kind in ROUTE_KINDS {
            routes.extend(unless_forbidden(kind, Route::list_kind(kind, cluster), findings)?);
        }
        let sections =
            self.gateway.sections().chain(self.before.sections()).chain(self.sets.sections());
        let scopes =
            sections.filter(|_| !routes.is_empty()).map(|it| it.listener.route_namespaces());
        let labels =
            unless_forbidden(Kind::NAMESPACE, Namespaces::list_for(scopes, cluster), findings)?;
        Ok(Routes::Listed(routes, labels))
    }
}

/// Asks `cluster` for the Gateway's class, unless a layer names the profile.
///
/// # Errors
/// The finding for a list that failed.
pub(crate) fn load_options(
    layers: &Layers,
    gateway: &Gateway,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Options, Finding> {
    if let Some(profile) = layers.profile() {
        return Ok(layers.over(profile));
    }
    let controller = GatewayClass::controller(&gateway.class, cluster);
    let controller = unless_forbidden(Kind::CLASS, controller, findings)?;
    Ok(layers.over(Profile::for_controller(controller.as_deref())))
}

/// The grants that could open the foreign Secrets of `accepted`. Most plans have none, and list none.
pub(super) fn load_grants(
    gateway: &Gateway,
    accepted: &[Accepted],
    cluster: &dyn Cluster,
) -> Result<Vec<ReferenceGrant>, LookupError> {
    let foreign = accepted.iter().filter(|claim| claim.needs_grant(&gateway.id));
    let secrets: Vec<_> = foreign.map(|claim| &claim.secret).collect();
    if secrets.is_empty() { Ok(Vec::new()) } else { ReferenceGrant::beside(secrets, cluster) }
}
