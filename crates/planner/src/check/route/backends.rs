//! Whether a route can reach each Service that it names.

use crate::{
    diagnostic::{CheckFailure, Finding},
    k8s::{Cluster, Kind, ReferenceGrant, Route, Service},
};

pub(super) fn check(
    route: &Route,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<(), Finding> {
    let home = &route.metadata.namespace;
    let services = route.spec.backends().filter_map(|it| Some((it.service(home)?, it.port)));
    let mut backends: Vec<_> = services.collect();

    if backends.iter().any(|(id, _)| id.namespace() != home) {
        let grants = ReferenceGrant::beside(backends.iter().map(|(id, _)| id), cluster)
            .map_err(|error| Finding::Unchecked { kind: Kind::GRANT, error })?;
        // Without a grant, the author may not even learn whether the Service exists.
        let closed = backends.extract_if(.., |(id, _)| {
            let opens = |it: &ReferenceGrant| it.opens(Kind::SERVICE.name, id, route.kind, home);
            id.namespace() != home && !grants.iter().any(opens)
        });
        let failure = |(service, _)| CheckFailure::BackendNotGranted {
            kind: route.kind,
            service,
            namespace: home.clone(),
        };
        findings.extend(closed.map(failure).map(Finding::from));
    }
    if backends.is_empty() {
        return Ok(());
    }

    let services = Service::find(&backends.iter().map(|(id, _)| id).collect(), cluster)
        .map_err(|error| Finding::Unchecked { kind: Kind::SERVICE, error })?;
    for (id, port) in backends {
        match (services.get(&id), port) {
            (None, _) => findings.push(CheckFailure::BackendNotFound(id).into()),
            (Some(service), Some(port)) if !service.has_port(port) => {
                findings.push(CheckFailure::BackendPortNotFound { service: id, port }.into());
            }
            _ => {}
        }
    }
    Ok(())
}
