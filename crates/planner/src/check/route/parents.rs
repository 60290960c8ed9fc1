//! Whether each of a route's parents has a listener for it.

use super::{
    tenancy::{self, Expected, Tenancy},
    traffic::Listeners,
};
use crate::{
    check::hostnames::Hostnames,
    config::{CheckMode, Settings},
    diagnostic::{CheckFailure, Finding, ParentMismatch},
    k8s::{
        Cluster, Dependency, Gateway, Kind, ListenerSet, Namespaces, NotAttached, ObjectName,
        Reference, Route, Section, StoredSet,
    },
    plan::ListenerSets,
};

/// Gives the Gateways that the route names, itself or through a ListenerSet.
pub(super) fn check(
    route: &Route,
    settings: &Settings,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Vec<Gateway> {
    let (parents, gateways) = find(route, cluster, findings).unwrap_or_else(|failed| {
        // Without the Gateway, only the settings can say whether its hostnames are enforced.
        let is_foreign = |it: &Reference| {
            let home = &route.metadata.namespace;
            it.parent(Kind::GATEWAY, home).is_some_and(|id| id.namespace() != home)
                || it.parent(Kind::LISTENER_SET, home).is_some()
        };
        let enforcement =
            route.spec.parent_refs().iter().any(is_foreign).then(|| settings.enforcement());
        findings.extend(Hostnames::of_route(route).unchecked(&failed, enforcement));
        Default::default()
    });

    let mut failures = Vec::new();
    for gateway in &gateways {
        let Tenancy { findings: found, expected } =
            tenancy::check(route, gateway, settings, cluster);
        findings.extend(found);
        if settings.checks == CheckMode::Off {
            continue;
        }
        let mut own: Vec<_> = parents.iter().filter(|it| it.gateway == gateway.id).collect();
        let failed = match expected {
            // The policy is about to attach it to the listeners of its Certificates.
            Some(Expected { is_followed: true, .. }) => Ok(Vec::new()),
            Some(Expected { listeners, sets, .. }) => {
                let gateway = gateway.with_listeners(listeners);
                check_expected(route, &gateway, &sets, &own, cluster, findings)
            }
            None => {
                own.retain(|parent| !has_followed(route, parent));
                check_stored(route, gateway, &own, cluster)
            }
        };
        failures.push(failed.unwrap_or_else(|unchecked| vec![unchecked]));
    }
    // An issuer may name several Gateways, and one that reaches the challenge can be enough.
    if !(route.is_acme_challenge() && failures.iter().any(Vec::is_empty)) {
        findings.extend(failures.into_iter().flatten());
    }
    gateways
}

fn find<'a>(
    route: &'a Route,
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<(Vec<Parent<'a>>, Vec<Gateway>), Finding> {
    let parents = resolve(route, cluster, findings)?;
    let mut named = route.parent_refs().gateways();
    named.extend(parents.iter().map(|parent| parent.gateway.clone()));
    if named.is_empty() {
        return Ok(Default::default());
    }
    let gateways = Gateway::list(cluster, |id| named.contains(id))
        .map_err(|error| Finding::Unchecked { kind: Kind::GATEWAY, error })?;
    let missing = named.into_iter().filter(|id| gateways.iter().all(|found| found.id != *id));
    findings.extend(missing.map(|id| CheckFailure::GatewayNotFound(id).into()));
    Ok((parents, gateways))
}

/// Whether the policy has attached `route` to a listener of that parent's Gateway. The parent is then
/// the policy's to keep or remove, and may well name a listener that is still to come.
fn has_followed(route: &Route, parent: &Parent) -> bool {
    let parents = route.parent_refs();
    parents.replacement(&parent.gateway).is_some_and(|it| {
        it.attached.contains(parent.reference) && it.attached.len() > it.written.len()
    })
}

/// `parents` are those that name `gateway` or one of its ListenerSets.
fn check_stored(
    route: &Route,
    gateway: &Gateway,
    parents: &[&Parent],
    cluster: &dyn Cluster,
) -> Result<Vec<Finding>, Finding> {
    let mut labels = labels_for(route, gateway.sections(), cluster)?;
    let (mut sets, mut forbidden) = (ListenerSets::default(), Vec::new());
    let names_set = route.parents_of(Kind::LISTENER_SET).next().is_some();
    if names_set || !parents.iter().all(|it| it.is_settled_on(gateway, route, &labels)) {
        sets =
            ListenerSets::load(gateway, [], cluster, &mut forbidden).map_err(Finding::for_check)?;
        labels = labels_for(route, gateway.sections().chain(sets.sections()), cluster)?;
    }
    if !forbidden.is_empty() {
        return Ok(forbidden);
    }
    Ok(failures(&Listeners { route, gateway, sets: &sets.attached, labels: &labels }, parents))
}

/// The same on the listeners that the route's own Certificates will bring.
fn check_expected(
    route: &Route,
    gateway: &Gateway,
    sets: &[ListenerSet],
    parents: &[&Parent],
    cluster: &dyn Cluster,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Finding>, Finding> {
    let is_coming = |id: &ObjectName| sets.iter().any(|set| set.id == *id);
    findings.retain(
        |it| !matches!(it, Finding::CheckFailed(CheckFailure::SetNotFound(id)) if is_coming(id)),
    );
    let in_sets = sets.iter().flat_map(ListenerSet::sections);
    let labels = labels_for(route, gateway.sections().chain(in_sets.clone()), cluster)?;
    // Where its listener is in a ListenerSet, the parent that is the Gateway only says which one.
    let has_set = in_sets.into_iter().any(|it| {
        it.parent.namespace() == route.metadata.namespace
            && route.specificity(it) == Some(usize::MAX)
    });
    let parents = if has_set { &[] } else { parents };
    Ok(failures(&Listeners { route, gateway, sets, labels: &labels }, parents))
}

fn failures(listeners: &Listeners, parents: &[&Parent]) -> Vec<Finding> {
    // Any other check could send a challenge to an HTTPS listener.
    if listeners.route.is_acme_challenge() {
        return Vec::from_iter(listeners.unreachable_challenge().map(Finding::from));
    }
    let mismatches = parents.iter().filter_map(|it| it.mismatch(listeners));
    let failures = mismatches.chain(listeners.redirect_loop()).chain(listeners.shadowed());
    failures.map(Finding::from).collect()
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
            cluster.depends_on(Dependency::Gateway(gateway.clone()));
            parents.push(Parent { reference, kind, id, gateway });
        } else if route.parent_refs().added().all(|added| added != reference) {
            findings.push(CheckFailure::SetNotFound(id).into());
        }
    }
    Ok(parents)
}

impl Parent<'_> {
    /// Whether it attaches to the Gateway itself, and to no HTTPS listener that a ListenerSet could
    /// shadow. Most do, and cost no list of ListenerSets.
    fn is_settled_on(&self, gateway: &Gateway, route: &Route, labels: &Namespaces) -> bool {
        let is_wider = |it: Section| {
            let is_below = |own| it.specificity(&own).is_some_and(|it| it < usize::MAX);
            it.listener.binding().speaks_tls() && route.spec.hostnames().any(is_below)
        };
        let takes_it = |it: &Section| route.attaches_through(self.reference, *it, labels).is_ok();
        let mut attached = gateway.sections().filter(takes_it).peekable();
        attached.peek().is_some() && !attached.any(is_wider)
    }

    fn mismatch(&self, listeners: &Listeners) -> Option<CheckFailure> {
        let (&Listeners { route, labels, .. }, sections) = (listeners, listeners.sections());
        let mut cause = NotAttached::OtherParent;
        for section in sections.clone() {
            cause = cause.max(route.attaches_through(self.reference, section, labels).err()?);
        }

        let takes_it =
            |it: &Section| route.attaches_through(&it.id().parent_ref(), *it, labels).is_ok();
        let rank = |it: &Section| (route.specificity(*it), it.listener.binding().speaks_tls());
        // The advice must not lead from HTTPS to plain HTTP, or to a port with other client validation.
        // A `sectionName` says more than a `port` does, and one that names no listener may mean HTTPS.
        let name = self.reference.section_name.as_deref();
        let meant = sections.clone().map(|it| (it, it.listener.binding())).find(|(it, binding)| {
            let is_picked = match name {
                Some(name) => it.listener.name() == name,
                None => self.reference.port == Some(binding.port),
            };
            is_picked && (it.kind, it.parent) == (self.kind, &self.id)
        });
        let is_as_safe = |it: &Section| match (meant, it.listener.binding()) {
            // A redirect to HTTPS belongs on plain HTTP. One to another host does not.
            _ if !route.holds_hostnames() => true,
            (Some((_, meant)), binding) if meant.speaks_tls() => {
                binding.speaks_tls() && binding.port == meant.port
            }
            (Some((_, meant)), binding) => binding.speaks_tls() || binding.port == meant.port,
            (None, binding) => binding.speaks_tls(),
        };
        let candidates =
            sections.filter(takes_it).filter(is_as_safe).filter(|&it| !route.loops_on(it));
        let alternative = candidates.min_by_key(|it| std::cmp::Reverse(rank(it)));
        let mismatch = ParentMismatch {
            kind: self.kind,
            parent: self.id.clone(),
            section_name: self.reference.section_name.clone(),
            port: self.reference.port,
            cause,
            namespace: route.metadata.namespace.clone(),
            alternative: alternative.map(Section::id),
        };
        Some(CheckFailure::NoMatchingListener(mismatch.into()))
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
