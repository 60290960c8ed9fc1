//! What each object refers to, so that a change wakes only the Gateways that it concerns.

use serde::de::DeserializeOwned;

use super::{edit::ObjectRef, services::Defaults};
use crate::k8s::{
    AttachedPolicy, DnsEndpoint, GATEWAY_ANNOTATION, GrantSpec, Kind, Metadata, Named, ObjectName,
    Route, SERVICE_ANNOTATION, Stored, StoredSet, VIA_ANNOTATION, named_gateways,
};

/// The Gateways whose plans can depend on the object in `json`, and the ListenerSets and Services
/// through which others can. Without `defaults`, Services are not routed.
pub fn links(kind: Kind, json: &str, defaults: Option<&Defaults>) -> Vec<ObjectRef> {
    let to = |kind| move |id| (kind, id);
    let links = match kind {
        Kind::CERTIFICATE => {
            Some(named_gateways(json).into_iter().map(to(Kind::GATEWAY)).collect())
        }
        Kind::SERVICE => read(json)
            .and_then(|Named { metadata }| defaults?.gateway_of(&metadata))
            .map(|gateway| vec![(Kind::GATEWAY, gateway)]),
        Kind::LISTENER_SET => read(json).map(|set: StoredSet| {
            marks(&set.metadata).chain(set.gateway().map(to(Kind::GATEWAY))).collect()
        }),
        Kind::GRANT => read(json).map(|grant: Stored| {
            let spec: GrantSpec = grant.typed_spec();
            let service = spec.target(Kind::SERVICE.name);
            let service = service.map(|name| ObjectName::new(&grant.metadata.namespace, name));
            marks(&grant.metadata).chain(service.map(to(Kind::SERVICE))).collect()
        }),
        Kind::HTTP_ROUTE | Kind::GRPC_ROUTE | Kind::TLS_ROUTE => read(json).map(|route: Route| {
            let service =
                route.spec.backends().next().and_then(|it| it.service(&route.metadata.namespace));
            marks(&route.metadata)
                .chain(route.parent_refs().gateways().into_iter().map(to(Kind::GATEWAY)))
                .chain(route.parents_of(Kind::LISTENER_SET).map(|(_, id)| (Kind::LISTENER_SET, id)))
                .chain(service.map(to(Kind::SERVICE)))
                .collect()
        }),
        Kind::DNS_ENDPOINT => {
            DnsEndpoint::from_text(json).map(|it| vec![(Kind::GATEWAY, it.gateway)])
        }
        _ if Kind::listener_policies().any(|it| it == kind) => {
            read(json).map(|policy: AttachedPolicy| {
                policy.targets().map(|(kind, parent, _)| (kind, parent)).collect()
            })
        }
        _ => None,
    };
    links.unwrap_or_default()
}

/// What an object of ours was written for.
fn marks(metadata: &Metadata) -> impl Iterator<Item = ObjectRef> {
    let all = [
        (Kind::GATEWAY, GATEWAY_ANNOTATION),
        (Kind::GATEWAY, VIA_ANNOTATION),
        (Kind::SERVICE, SERVICE_ANNOTATION),
    ];
    all.into_iter().filter_map(|(kind, annotation)| Some((kind, metadata.written_for(annotation)?)))
}

fn read<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_json::from_str(json).ok()
}
