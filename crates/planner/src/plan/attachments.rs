//! The `parentRefs` that a route is due on one Gateway, under `attachRoutes`.
//!
//! A route names each managed listener that has one of its hostnames, or is about to get it. It goes on
//! naming the old listener for as long as that is stored, so no request falls between the two.

use std::collections::HashMap;

use super::{
    grace::{Grace, Release},
    inputs::{PlanInputs, PlanRequest},
    outcome::ownership_of,
    ownership::{Ownership, ServingListener},
    pipeline::evaluate,
    resolve::NextParents,
    stored::StoredState,
    traffic::{Following, Guards, Routes, Traffic},
};
use crate::{
    config::{Layers, Settings},
    diagnostic::Finding,
    k8s::{
        Cluster, Gateway, Hostname, Kind, ListenerId, MAX_PARENTS, Namespaces, ParentRefs,
        Reference, Route, Section,
    },
};

/// One stored Gateway, as an empty patch would plan it.
pub(crate) struct Attachments<'a> {
    pub inputs: PlanInputs<'a>,
    stored: Ownership<'a>,
    /// The policy does not know when a grace period ends. So while one runs, this has the Gateway
    /// as it is planned now, and as it is planned afterwards.
    planned: Vec<Ownership<'a>>,
    next_parents: NextParents,
    /// The hostnames that each namespace has in its ListenerSets.
    in_sets: HashMap<String, Vec<Hostname>>,
    labels: Namespaces,
}

/// A listener that a route is to name.
pub(crate) struct Parent {
    pub listener: ListenerId,
    /// The route does not name it yet, and it may be another namespace's.
    pub needs_check: bool,
}

impl<'a> Attachments<'a> {
    /// # Errors
    /// The finding for a list that failed.
    pub fn load(
        gateway: &'a Gateway,
        settings: &Settings,
        cluster: &'a dyn Cluster,
    ) -> Result<Self, Finding> {
        let id = &gateway.id;
        let grace = Grace { period: settings.grace_period, release: Release::NOTHING };
        let request = PlanRequest { gateway, before: gateway, grace, cluster };
        let inputs = request.load_stored(&Layers::read(settings, gateway)?, settings, &[])?;
        let stored = Ownership::new(id, &gateway.listeners, &inputs.sets.attached);
        let (planned, next_parents, in_sets, labels) = Default::default();
        let mut attachments = Self { inputs, stored, planned, next_parents, in_sets, labels };
        if attachments.add_plan() {
            attachments.inputs.grace.release = Release::EVERYTHING;
            attachments.add_plan();
        }
        let listeners = attachments.tables().flat_map(Ownership::all_listeners);
        attachments.labels =
            Namespaces::list_for(listeners.map(|it| it.listener.route_namespaces()), cluster)
                .map_err(|error| Finding::Unlisted { kind: Kind::NAMESPACE, error })?;
        Ok(attachments)
    }

    /// Tells whether the plan has anything in a grace period.
    fn add_plan(&mut self) -> bool {
        let inputs = &self.inputs;
        let (managed, _) = evaluate(inputs, &StoredState::of(inputs));
        let listeners = managed.listeners(inputs.gateway, inputs.before);
        let sets = managed.sets.iter().chain(inputs.sets.by_hand());
        self.planned.push(ownership_of(&inputs.gateway.id, &listeners, sets, &managed.accepted));
        for set in &managed.sets {
            let hostnames =
                set.listeners.iter().filter_map(|it| it.hostname()?.parse::<Hostname>().ok());
            self.in_sets.entry(set.id.namespace().into()).or_default().extend(hostnames);
        }
        for (route, parents) in managed.next_parents {
            self.next_parents.entry(route).or_default().extend(parents);
        }
        managed.retained.iter().any(|it| it.is_in_grace)
    }

    /// The managed listeners that `route` is to name.
    pub fn parents(&self, route: &Route) -> Vec<Parent> {
        let Some(following) = self.inputs.following() else { return Vec::new() };
        let (gateway, namespace) = (&self.inputs.gateway.id, &route.metadata.namespace);
        let own = self.in_sets.get(namespace).filter(|_| route.has_wildcard());
        let inherited = own.into_iter().flatten().filter(|it| route.inherits(Some(it))).cloned();
        let no_routes = Routes::new(gateway, [], Namespaces::NONE);
        let is_named = |listener: &ServingListener| route.names(listener.section(gateway));

        let mut parents = Vec::new();
        for hostname in route.spec.hostnames().chain(inherited) {
            let planned = self.planned.iter().filter_map(|table| {
                Traffic::new(table, &no_routes).tls_listener(&hostname, self.inputs.options.port)
            });
            let stored = Traffic::new(&self.stored, &no_routes).receivers(Some(&hostname));
            let followed =
                planned.chain(stored.into_iter().filter(|it| is_named(it))).filter(|it| {
                    following.follows(route, it, &self.labels)
                        && (is_named(it) || self.keeps_guards(following, route, &hostname, it))
                });
            parents.extend(followed.map(|it| Parent {
                listener: it.section(gateway).id(),
                needs_check: !is_named(it) && it.namespace != *namespace,
            }));
        }
        let next = self.next_parents.get(&route.typed_id()).into_iter().flatten();
        parents.extend(next.filter(|_| !following.requests(route).is_empty()).map(|listener| {
            let is_named =
                route.spec.parent_refs().iter().any(|it| self.selects(route, it, listener));
            Parent { listener: listener.clone(), needs_check: !is_named }
        }));
        parents
    }

    /// Whether `to` has the guards of each manual listener that the route's author has named.
    fn keeps_guards(
        &self,
        following: Following,
        route: &Route,
        hostname: &Hostname,
        to: &ServingListener,
    ) -> bool {
        let PlanInputs { gateway, options, .. } = &self.inputs;
        let requests = following.requests(route);
        let mut named =
            requests.iter().filter_map(|it| following.manual(it.section_name.as_ref()?));
        options.waives_guards(hostname)
            || named.all(|listener| {
                let from = ServingListener::on_gateway(&gateway.id, listener);
                let policies = self.inputs.policies();
                policies.is_ok_and(|all| Guards::new(gateway, all).lost(&from, to).is_none())
            })
    }

    /// The `parentRefs` of `route` with `parents`, and without those of its own that then serve nothing.
    pub fn attach(&self, route: &Route, parents: &[Parent]) -> ParentRefs {
        let (gateway, stored) = (&self.inputs.gateway.id, route.parent_refs());
        let written = stored.written_for(gateway);
        let mut kept: Vec<_> =
            written.iter().map(|it| self.without_plain_http(route, it)).collect();
        let others: Vec<_> = stored.others(gateway).collect();

        let mut added = Vec::new();
        for Parent { listener, .. } in parents {
            let all = kept.iter().chain(others.iter().copied()).chain(&added);
            if all.clone().count() < MAX_PARENTS
                && !all.clone().any(|it| self.selects(route, it, listener))
            {
                added.extend(reference_to(listener, route, all));
            }
        }
        added.sort();

        let all = kept.iter().chain(others.iter().copied()).chain(&added);
        if !added.is_empty() && self.is_served(route, &all.collect::<Vec<_>>()) {
            let requests = self.inputs.following().map(|it| it.requests(route)).unwrap_or_default();
            let mut is_request = written.iter().map(|it| requests.contains(it));
            kept.retain(|parent| {
                is_request.next() != Some(true)
                    || parents.iter().any(|it| self.selects(route, parent, &it.listener))
                    || self.tables().any(|table| self.gets_requests(route, parent, table))
            });
        }
        stored.with(gateway, [kept, added].concat())
    }

    /// Under `httpsOnly`, a parent that stands for all listeners is narrowed to the managed port. Not
    /// if the route has HTTPS on another port too: the checks ask its author to name both.
    fn without_plain_http(&self, route: &Route, parent: &Reference) -> Reference {
        let PlanInputs { gateway, options, .. } = &self.inputs;
        let is_on_other_port = |section: Section| {
            let binding = section.listener.binding();
            (binding.speaks_tls() && binding.port != options.port)
                && route.attaches_through(parent, section, &self.labels).is_ok()
        };
        let is_narrowed = options.https_only
            && Following::applies_to(route)
            && parent.takes_all_listeners()
            && !gateway.sections().any(is_on_other_port);
        if is_narrowed { parent.with_port(options.port) } else { parent.clone() }
    }

    /// Whether the route lists hostnames, and `parents` name the stored listener of each.
    fn is_served(&self, route: &Route, parents: &[&Reference]) -> bool {
        let (gateway, port) = (&self.inputs.gateway.id, self.inputs.options.port);
        let has_listener = |hostname: Hostname| {
            let is_on_port = |it: &&ServingListener| it.binding().port == port;
            self.stored.matching(&hostname).find(is_on_port).is_some_and(|listener| {
                parents.iter().any(|it| route.selects(it, listener.section(gateway)).is_ok())
            })
        };
        !route.spec.written_hostnames().is_empty() && route.spec.hostnames().all(has_listener)
    }

    /// Whether any request in `table` reaches `route` through `parent`.
    fn gets_requests(&self, route: &Route, parent: &Reference, table: &Ownership) -> bool {
        let no_routes = Routes::new(table.gateway, [], Namespaces::NONE);
        let attaches = |it: &ServingListener| {
            route.attaches_through(parent, it.section(table.gateway), &self.labels).is_ok()
        };
        route.spec.hostnames().any(|hostname| {
            let receivers = Traffic::new(table, &no_routes).receivers(Some(&hostname));
            let below = hostname.is_wildcard().then(|| table.listeners_below(&hostname));
            let mut all = receivers.into_iter().chain(below.into_iter().flatten());
            all.any(attaches)
        })
    }

    /// Whether `parent` names a managed `listener`.
    fn selects(&self, route: &Route, parent: &Reference, listener: &ListenerId) -> bool {
        names_parent(route, parent, listener)
            && parent.picks(&listener.name, self.inputs.options.port)
    }

    fn tables(&self) -> impl Iterator<Item = &Ownership<'a>> {
        self.planned.iter().chain([&self.stored])
    }
}

/// One that the CRD takes beside `others`: two references to one parent must each name a listener.
fn reference_to<'r>(
    listener: &ListenerId,
    route: &Route,
    mut others: impl Iterator<Item = &'r Reference>,
) -> Option<Reference> {
    match others.find(|it| names_parent(route, it, listener)) {
        Some(other) => other.section_name.as_ref().map(|_| other.with_section(&listener.name)),
        None => {
            Some(Reference::to_parent(listener.kind, &listener.parent, &route.metadata.namespace))
        }
    }
}

fn names_parent(route: &Route, parent: &Reference, listener: &ListenerId) -> bool {
    parent.parent(listener.kind, &route.metadata.namespace).as_ref() == Some(&listener.parent)
}
