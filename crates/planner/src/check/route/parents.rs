//! Whether each of a route's parents has a listener for it.

use crate::{
    diagnostic::{CheckFailure, Finding, ParentMismatch},
    k8s::{
        Cluster, Gateway, Kind, Namespaces, NotAttached, ObjectName, Reference, Route, Section,
        StoredSet,
    },
    plan::ListenerSets,
};

/// Gives the Gateways that the route names, itself or through a ListenerSet.
pub(super) fn check(
    route: &Route,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Gateway>, Finding> {
    let parents = resolve(route, cluster, findings)?;
    if parents.is_empty() {
        return Ok(Vec::new());
    }
    let gateways = Gateway::list(cluster, |id| parents.iter().any(|it| it.gateway == *id))
        .map_err(|error| Finding::Unchecked { kind: Kind::GATEWAY, error })?;
    for parent in &parents {
        match gateways.iter().find(|gateway| gateway.id == parent.gateway) {
            Some(gateway) => findings.extend(parent.check(route, gateway, cluster)?),
            None => findings.push(CheckFailure::GatewayNotFound(parent.gateway.clone()).into()),
        }
    }
    Ok(gateways)
}

struct Parent<'a> {
    reference: &'a Reference,
    kind: Kind,
    id: ObjectName,
    /// `id`, or the Gateway of that ListenerSet.
    gateway: ObjectName,
}

/// A parent of any other kind, such as a mesh's Service, is not ours to judge.
fn resolve<'a>(
    route: &'a Route,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Parent<'a>>, Finding> {
    let of_gateway = |(reference, id): (_, ObjectName)| Parent {
        reference,
        kind: Kind::GATEWAY,
        gateway: id.clone(),
        id,
    };
    let mut parents: Vec<_> = route.parents_of(Kind::GATEWAY).map(of_gateway).collect();
    let kind = Kind::LISTENER_SET;
    if route.parents_of(kind).next().is_none() {
        return Ok(parents);
    }
    let sets = StoredSet::list(cluster).map_err(|error| Finding::Unchecked { kind, error })?;
    for (reference, id) in route.parents_of(kind) {
        if let Some(gateway) =
            sets.iter().find(|it| it.metadata.id() == id).and_then(StoredSet::gateway)
        {
            parents.push(Parent { reference, kind, id, gateway });
        } else {
            findings.push(CheckFailure::SetNotFound(id).into());
        }
    }
    Ok(parents)
}

impl Parent<'_> {
    fn check(
        &self,
        route: &Route,
        gateway: &Gateway,
        cluster: &dyn Cluster,
    ) -> Result<Option<Finding>, Finding> {
        // Most routes attach to the Gateway itself, and cost no list of ListenerSets.
        let named = gateway.sections().filter(|&it| route.selects(self.reference, it).is_ok());
        let labels = labels_for(route, named.clone(), cluster)?;
        if named.clone().any(|it| route.attaches_through(self.reference, it, &labels).is_ok()) {
            return Ok(None);
        }
        let mut forbidden = Vec::new();
        let sets =
            ListenerSets::load(gateway, [], cluster, &mut forbidden).map_err(Finding::for_check)?;
        if !forbidden.is_empty() {
            return Ok(forbidden.pop());
        }
        let sections = gateway.sections().chain(sets.sections());
        let labels = labels_for(route, sections.clone(), cluster)?;
        let mut cause = NotAttached::OtherParent;
        for section in sections.clone() {
            let Err(miss) = route.attaches_through(self.reference, section, &labels) else {
                return Ok(None);
            };
            cause = cause.max(miss);
        }

        let takes_it =
            |it: &Section| route.attaches_through(&it.id().parent_ref(), *it, &labels).is_ok();
        let rank = |it: &Section| (route.specificity(*it), it.listener.binding().speaks_tls());
        let alternative = sections.filter(takes_it).min_by_key(|it| std::cmp::Reverse(rank(it)));
        let mismatch = ParentMismatch {
            kind: self.kind,
            parent: self.id.clone(),
            section_name: self.reference.section_name.clone(),
            port: self.reference.port,
            cause,
            namespace: route.metadata.namespace.clone(),
            alternative: alternative.map(Section::id),
        };
        Ok(Some(CheckFailure::NoMatchingListener(mismatch.into()).into()))
    }
}

/// Lists the Namespaces only if a listener for the route's hostnames selects them by label.
fn labels_for<'a>(
    route: &Route,
    sections: impl Iterator<Item = Section<'a>>,
    cluster: &dyn Cluster,
) -> Result<Namespaces, Finding> {
    let matching = sections.filter(|&it| route.specificity(it).is_some());
    Namespaces::list_for(matching.map(|it| it.listener.route_namespaces()), cluster)
        .map_err(|error| Finding::Unchecked { kind: Kind::NAMESPACE, error })
}
