//! Routes that claim their hostnames with a Secret of their own, such as a bought certificate.
//!
//! A plan sees each as a [`Certificate`] that no cluster has, so no rule of consent, ownership or grace
//! needs a case for it. Its id is `namespace/Kind/name`, which no real Certificate can have.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    annotation::{ALLOWED_ROUTES, Annotations, DETACH_ROUTES, GATEWAY_NAME, LAYOUT},
    certificate::{Certificate, Request},
    cluster::{Cluster, LookupError},
    gateway_ref,
    kind::Kind,
    labels::SECRET_LABEL,
    listener_set::StoredSet,
    metadata::Named,
    name::{ObjectName, cut},
    route::{ROUTE_KINDS, Route, RouteId},
};

/// The annotations of a Certificate that mean the same on such a route.
const OPTIONS: [&str; 3] = [ALLOWED_ROUTES, DETACH_ROUTES, LAYOUT];

impl RouteId {
    /// The id under which the route claims.
    pub(crate) fn claimant(&self) -> ObjectName {
        ObjectName::new(self.id.namespace(), &[self.kind.name, "/", self.id.name()].concat())
    }

    /// The route that claims under the id `claimant`. `None` if that is a Certificate's.
    pub(crate) fn of_claimant(claimant: &ObjectName) -> Option<Self> {
        let (kind, name) = claimant.name().split_once('/')?;
        let kind = ROUTE_KINDS.into_iter().find(|it| it.name == kind)?;
        Some(Self { kind, id: ObjectName::new(claimant.namespace(), name) })
    }
}

/// The kind and the name of the Certificate or the route that claims under the id `claimant`.
pub fn claiming_object(claimant: &ObjectName) -> (Kind, ObjectName) {
    RouteId::of_claimant(claimant)
        .map_or_else(|| (Kind::CERTIFICATE, claimant.clone()), |route| (route.kind, route.id))
}

/// Such as `Certificate shop/web` or `HTTPRoute shop/web`.
pub(crate) fn describe_claimant(claimant: &ObjectName) -> String {
    let (kind, id) = claiming_object(claimant);
    format!("{} {}", kind.name, id.as_str())
}

/// `claimant`, unless that is a route.
pub fn as_certificate(claimant: &ObjectName) -> Option<&ObjectName> {
    RouteId::of_claimant(claimant).is_none().then_some(claimant)
}

/// Whether the route in `json` names a Secret of its own.
pub fn names_secret(json: &str) -> bool {
    json.contains(SECRET_LABEL)
        && serde_json::from_str(json)
            .is_ok_and(|Named { metadata }| metadata.label(SECRET_LABEL).is_some())
}

impl Certificate {
    /// The claims of `route` on `gateways`. `None` if it names no Secret.
    pub fn of_route(route: &Route, gateways: &BTreeSet<ObjectName>) -> Option<Self> {
        let metadata = &route.metadata;
        let secret =
            ObjectName::new(&metadata.namespace, &cut(route.own_secret()?).to_ascii_lowercase());
        let mut annotations = Annotations::default();
        annotations.set_ours(GATEWAY_NAME, Some(&gateway_ref::text(gateways)));
        for name in OPTIONS {
            annotations.set_ours(name, metadata.annotations.ours(name));
        }
        Some(Self {
            id: route.typed_id().claimant(),
            uid: metadata.uid.clone(),
            generation: None,
            annotations,
            created: metadata.creation_timestamp.clone(),
            issued: false,
            written_for: None,
            is_from_ingress: false,
            has_status: true,
            has_ip_addresses: false,
            is_route: true,
            request: Ok(Request { secret, dns_names: route.spec.written_hostnames().to_vec() }),
        })
    }

    /// Those of all routes of one `kind`, each on the Gateways that it names, itself or through a ListenerSet.
    pub fn of_routes(kind: Kind, cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        let routes = Route::list_with_own_secret(kind, cluster)?;
        let mut gateway_of = BTreeMap::new();
        if routes.iter().any(Route::has_written_set) {
            let sets = match StoredSet::list(cluster) {
                Err(LookupError::Forbidden(_)) => Vec::new(),
                listed => listed?,
            };
            gateway_of
                .extend(sets.iter().filter_map(|set| Some((set.metadata.id(), set.gateway()?))));
        }
        let claimant = |route: &Route| {
            let mut gateways = route.parent_refs().gateways();
            let sets = route.parents_of(Kind::LISTENER_SET).filter(|_| route.has_written_set());
            gateways.extend(sets.filter_map(|(_, set)| gateway_of.get(&set).cloned()));
            Self::of_route(route, &gateways)
        };
        Ok(routes.iter().filter_map(claimant).collect())
    }

    /// The Certificates and the routes that claim hostnames on `gateway`, whatever its options are, in
    /// order of id. Routes that may not be listed are left out.
    pub fn claimants(
        cluster: &dyn Cluster,
        gateway: &ObjectName,
    ) -> Result<Vec<Self>, LookupError> {
        let mut all = Self::list(cluster, gateway, None)?;
        all.extend(Self::of_all_routes(cluster).filter(|it| it.gateways().contains(gateway)));
        all.sort_by_cached_key(|claimant| claimant.id.clone());
        Ok(all)
    }

    /// All Certificates, and the routes that claim on any Gateway, in order of id.
    pub fn all_with_routes(cluster: &dyn Cluster) -> Result<Vec<Self>, LookupError> {
        let mut all = Self::all(cluster)?;
        all.extend(Self::of_all_routes(cluster).filter(|it| !it.gateways().is_empty()));
        all.sort_by_cached_key(|claimant| claimant.id.clone());
        Ok(all)
    }

    /// Those of the routes of any kind that can be listed.
    pub fn of_all_routes(cluster: &dyn Cluster) -> impl Iterator<Item = Self> {
        ROUTE_KINDS.into_iter().flat_map(|kind| Self::of_routes(kind, cluster).unwrap_or_default())
    }
}
