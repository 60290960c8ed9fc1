//! Whether each of a route's parents has a listener for it.

use crate::{
    cluster::Cluster,
    finding::{Finding, Remark},
    gateway::Gateway,
    kind::Kind,
    listener_set::{ListenerSets, Object},
    name::ObjectName,
    namespace::Namespaces,
    reference::Reference,
    route::Route,
    section::Section,
};

const NO_MATCH: &str = "NoMatchingListener";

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
    let namespaces = Namespaces::of(cluster);
    for parent in &parents {
        let Some(gateway) = gateways.iter().find(|gateway| gateway.id == parent.gateway) else {
            let template = "there is no Gateway {}. Create it, or correct the parentRef.";
            findings.push(Remark::finding("GatewayNotFound", template, &[parent.gateway.as_str()]));
            continue;
        };
        let fault = parent.fault(route, gateway, &namespaces, cluster)?;
        if let Some(error) = namespaces.failure() {
            return Err(Finding::Unchecked { kind: Kind::NAMESPACE, error });
        }
        findings.extend(fault);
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
    let sets = Object::list(cluster).map_err(|error| Finding::Unchecked { kind, error })?;
    for (reference, id) in route.parents_of(kind) {
        if let Some(gateway) =
            sets.iter().find(|it| it.metadata.id() == id).and_then(Object::gateway)
        {
            parents.push(Parent { reference, kind, id, gateway });
        } else {
            let template = "there is no ListenerSet {}. Create it, or correct the parentRef.";
            findings.push(Remark::finding(NO_MATCH, template, &[id.as_str()]));
        }
    }
    Ok(parents)
}

impl Parent<'_> {
    fn fault(
        &self,
        route: &Route,
        gateway: &Gateway,
        namespaces: &Namespaces,
        cluster: &dyn Cluster,
    ) -> Result<Option<Finding>, Finding> {
        let namespace = &route.metadata.namespace;
        let admits = |section: &Section| section.admits(route.kind, namespace, namespaces);
        let is_named = |section: &Section| {
            (section.kind, section.parent) == (self.kind, &self.id)
                && self.reference.selects(section.listener)
        };
        let matches = |section: &Section| route.specificity(*section).is_some();
        // Most routes attach to the Gateway itself, and cost no list of ListenerSets.
        if gateway.sections().filter(is_named).filter(matches).any(|it| admits(&it)) {
            return Ok(None);
        }
        let mut forbidden = Vec::new();
        let sets =
            ListenerSets::of(gateway, [], cluster, &mut forbidden).map_err(Finding::for_check)?;
        let sections = gateway.sections().chain(sets.sections());
        let named = sections.clone().filter(is_named);
        let cause = match (named.clone().next(), named.clone().find(matches)) {
            _ if !forbidden.is_empty() => return Ok(forbidden.pop()),
            _ if named.filter(matches).any(|it| admits(&it)) => return Ok(None),
            (_, Some(_)) => "allows this route",
            (Some(_), None) => "has its hostnames",
            (None, _) if self.kind == Kind::GATEWAY => "exists",
            (None, _) => "has joined its Gateway",
        };
        let wanted = match (&self.reference.section_name, self.reference.port) {
            (Some(name), _) => format!(" named {name}"),
            (None, Some(port)) => format!(" on port {port}"),
            (None, None) => String::new(),
        };
        let (own_kind, id) = (self.kind.name, self.id.as_str());

        let fitting = sections.filter(matches).filter(admits);
        let rank = |it: &Section| (route.specificity(*it), it.listener.binding().speaks_tls());
        Ok(Some(match fitting.min_by_key(|it| std::cmp::Reverse(rank(it))) {
            Some(Section { kind, parent, listener }) => Remark::finding(
                NO_MATCH,
                "in {} {}, no listener{} {}. Attach it to listener {} of {} {}.",
                &[own_kind, id, &wanted, cause, listener.name(), kind.name, parent.as_str()],
            ),
            None => Remark::finding(
                NO_MATCH,
                "in {} {}, no listener{} {}. Add one for its hostnames that allows namespace {}.",
                &[own_kind, id, &wanted, cause, namespace],
            ),
        }))
    }
}
