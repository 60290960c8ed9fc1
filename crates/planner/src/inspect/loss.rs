//! The hostnames and routes that a Gateway serves before a change, and not after it.

use std::{collections::BTreeSet, fmt};

use super::preview::{Preview, WriteOutcome};
use crate::{
    k8s::{Cluster, Hostname, Listener, ListenerSet, Namespaces, ObjectName, Route},
    plan::{Accepted, Ownership, ServingListener, TenantRoute, ownership_of},
};

/// What one Gateway serves at one time.
#[derive(Debug, Default)]
pub struct Serving {
    /// Those with a TLS or HTTPS listener of their own, or a claim on any.
    hostnames: BTreeSet<Hostname>,
    routes: BTreeSet<Attachment>,
    /// The routes that exist, attached or not, with each hostname that they list.
    listed: BTreeSet<(Name, Option<Hostname>)>,
}

/// The kind and the name of a route.
type Name = (&'static str, ObjectName);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Attachment {
    /// `None` for those that the route takes from its listeners.
    hostname: Option<Hostname>,
    over_tls: bool,
    route: Name,
}

/// Something that would no longer be served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loss {
    /// `None` for a route that takes the hostnames of its listeners.
    pub hostname: Option<Hostname>,
    /// Its kind and name, unless it is the hostname's listener that is lost.
    pub route: Option<(&'static str, ObjectName)>,
    over_tls: bool,
}

impl Serving {
    /// By the stored listeners. Of the managed ones, all count or else only those with a claim.
    pub fn stored(preview: &Preview, counts_unclaimed: bool, cluster: &impl Cluster) -> Self {
        let stored = |claim: &&Accepted| !claim.is_new || claim.place.is_manual();
        let accepted: Vec<_> = preview.accepted.iter().filter(stored).cloned().collect();
        Self::of(
            preview,
            (&preview.before, &preview.sets_before),
            &accepted,
            counts_unclaimed,
            cluster,
        )
    }

    /// By the planned listeners, once every grace period is over.
    pub fn planned(preview: &Preview, cluster: &impl Cluster) -> Self {
        // A write that is rejected changes nothing.
        let counts_unclaimed = matches!(preview.outcome, WriteOutcome::Rejected(_));
        Self::of(
            preview,
            (&preview.listeners, &preview.sets),
            &preview.accepted,
            counts_unclaimed,
            cluster,
        )
    }

    fn of(
        preview: &Preview,
        (listeners, sets): (&[Listener], &[ListenerSet]),
        accepted: &[Accepted],
        counts_unclaimed: bool,
        cluster: &dyn Cluster,
    ) -> Self {
        let claimed: BTreeSet<_> = accepted.iter().map(|it| it.hostname.as_str()).collect();
        let counts = |it: &Listener| {
            counts_unclaimed || it.hostname().is_none_or(|name| claimed.contains(name))
        };
        let listeners: Vec<_> =
            listeners.iter().filter(|it| !it.is_managed() || counts(it)).cloned().collect();
        let mut sets = sets.to_vec();
        for set in &mut sets {
            set.listeners.retain(counts);
        }
        let labels = Namespaces::list(cluster).unwrap_or_default();
        let table =
            ownership_of(&preview.id, &listeners, sets.iter().chain(&preview.by_hand), accepted)
                .with_routes([], &labels);

        let with_tls = table.all_listeners().filter(|it| it.listener.binding().speaks_tls());
        let mut serving = Self {
            hostnames: (with_tls.filter_map(|it| it.listener.hostname()?.parse().ok()))
                .chain(accepted.iter().map(|it| it.hostname.clone()))
                .collect(),
            ..Self::default()
        };
        let routes = [Route::list(cluster), Route::list_tls(cluster)];
        for route in routes.iter().flatten().flatten().filter(|it| !it.is_acme_challenge()) {
            serving.add(route, &table, (&preview.id, &labels));
        }
        serving
    }

    fn add(
        &mut self,
        route: &Route,
        table: &Ownership,
        (gateway, labels): (&ObjectName, &Namespaces),
    ) {
        let generated = TenantRoute::of(route, gateway).filter(|it| it.is_generated);
        let takes = |listener: &&ServingListener| match &generated {
            Some(route) => table.takes(listener, route).is_ok(),
            None => route.attaches(listener.section(gateway), labels).is_ok(),
        };
        let name = (route.kind.name, route.id());
        for hostname in route.spec.hostnames().map(Some).chain(route.has_wildcard().then_some(None))
        {
            let mut listeners = match &hostname {
                Some(hostname) => table.receivers(Some(hostname)),
                None => table.all_listeners().collect(),
            };
            listeners.retain(|it| hostname.as_ref().is_none_or(|name| table.can_serve(it, name)));
            let best = listeners
                .into_iter()
                .filter(takes)
                .map(|it| it.listener.binding().speaks_tls())
                .max();
            self.routes.extend(best.map(|over_tls| Attachment {
                hostname: hostname.clone(),
                over_tls,
                route: name.clone(),
            }));
            self.listed.insert((name.clone(), hostname));
        }
    }

    /// What this serves, and `after` does not.
    pub fn lost_in(&self, after: &Self) -> Vec<Loss> {
        let is_served = |hostname: &Hostname| {
            let mut names = hostname.patterns().filter_map(|it| it.parse().ok());
            names.any(|name| after.hostnames.contains(&name) && hostname.is_covered_by(&name))
        };
        let hostnames = self.hostnames.iter().filter(|it| !is_served(it));
        let hostnames =
            hostnames.map(|it| Loss { hostname: Some(it.clone()), route: None, over_tls: true });
        let routes = self.routes.iter().filter(|it| !after.keeps(it)).cloned();
        let routes = routes.map(|Attachment { hostname, over_tls, route }| Loss {
            hostname,
            route: Some(route),
            over_tls,
        });
        hostnames.chain(routes).collect()
    }

    /// A route that was renamed or split loses nothing while one of its namespace has the hostname.
    fn keeps(&self, had: &Attachment) -> bool {
        let is_given_up = !self.listed.contains(&(had.route.clone(), had.hostname.clone()));
        let first = Attachment { route: ("", ObjectName::new("", "")), ..had.clone() };
        let mut as_good = self.routes.range(first..).take_while(|it| it.hostname == had.hostname);
        as_good.any(|it| {
            it.route == had.route
                || (is_given_up && it.route.1.namespace() == had.route.1.namespace())
        })
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let hostname =
            self.hostname.as_ref().map_or("the hostnames of its listeners", Hostname::as_str);
        match &self.route {
            None => write!(f, "{hostname} would no longer be served."),
            Some((kind, id)) => {
                let scheme = if self.over_tls { " over TLS" } else { "" };
                write!(f, "{kind} {} would no longer get {hostname}{scheme}.", id.as_str())
            }
        }
    }
}
