//! Whether a route can reach each Service that it names.

use crate::{
    cluster::Cluster,
    finding::{Finding, Remark},
    glance,
    grant::ReferenceGrant,
    kind::Kind,
    route::Route,
    service::Service,
};

pub(super) fn check(
    route: &Route,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<(), Finding> {
    let home = &route.metadata.namespace;
    let services = route.backends().filter_map(|it| Some((it.service(home)?, it.port)));
    let mut backends: Vec<_> = services.collect();

    if backends.iter().any(|(id, _)| id.namespace() != home) {
        let grants = ReferenceGrant::beside(backends.iter().map(|(id, _)| id), cluster)
            .map_err(|error| Finding::Unchecked { kind: Kind::GRANT, error })?;
        // Without a grant, the author may not even learn whether the Service exists.
        let closed = backends.extract_if(.., |(id, _)| {
            let opens =
                |it: &ReferenceGrant| it.opens(Kind::SERVICE.name, id, Kind::HTTP_ROUTE, home);
            id.namespace() != home && !grants.iter().any(opens)
        });
        let template = "the route may not use Service {}. Create a ReferenceGrant in {} from HTTPRoutes in {}.";
        findings.extend(closed.map(|(id, _)| {
            Remark::finding("MissingReferenceGrant", template, &[id.as_str(), id.namespace(), home])
        }));
    }
    if backends.is_empty() {
        return Ok(());
    }

    let is_beside = |namespace: &str| backends.iter().any(|(id, _)| id.namespace() == namespace);
    let services = Service::list_where(cluster, &|json| is_beside(&glance::namespace(json)))
        .map_err(|error| Finding::Unchecked { kind: Kind::SERVICE, error })?;
    for (id, port) in backends {
        match (services.get(&id), port) {
            (None, _) => {
                let template = "there is no Service {}. Create it, or correct the backendRef.";
                findings.push(Remark::finding("BackendNotFound", template, &[id.as_str()]));
            }
            (Some(service), Some(port)) if !service.has_port(port) => {
                let template = "Service {} has no port {}. Use one of its spec.ports[].port.";
                findings.push(Remark::finding(
                    "BackendNotFound",
                    template,
                    &[id.as_str(), &port.to_string()],
                ));
            }
            _ => {}
        }
    }
    Ok(())
}
