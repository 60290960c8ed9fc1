//! The hostnames and routes that a Gateway serves before a change, and not after it.

use std::{collections::BTreeSet, fmt};

use super::preview::{Preview, WriteOutcome};
use crate::{
    k8s::{Cluster, Hostname, Listener, ListenerSet, Namespaces, ObjectName, Route},
    plan::{self, Accepted, Lost, Ownership, Routes, Traffic, all_losses, ownership_of},
};

/// What one Gateway serves at one time.
pub struct Serving {
    gateway: ObjectName,
    listeners: Vec<Listener>,
    sets: Vec<ListenerSet>,
    accepted: Vec<Accepted>,
    routes: Vec<Route>,
    labels: Namespaces,
}

/// Something that would no longer be served.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReportedLoss {
    /// `None` for a route with no hostname on a listener with none.
    pub hostname: Option<Hostname>,
    /// Its kind and name, unless it is the hostname's listener that is lost.
    pub route: Option<(&'static str, ObjectName)>,
    over_tls: bool,
}

impl Serving {
    /// By the stored listeners. Of the managed ones, all count or else only those with a claim.
    pub fn stored(preview: &Preview, counts_unclaimed: bool, cluster: &impl Cluster) -> Self {
        let mut accepted = preview.accepted.clone();
        accepted.retain(|claim| !claim.is_new || claim.place.is_manual());
        let (listeners, sets) = (preview.before.clone(), preview.sets_before.clone());
        Self { listeners, sets, accepted, ..Self::around(preview, cluster) }
            .finish(preview, counts_unclaimed)
    }

    /// By the planned listeners, once every grace period is over.
    pub fn planned(preview: &Preview, cluster: &impl Cluster) -> Self {
        // A write that is rejected changes nothing.
        Self::around(preview, cluster)
            .finish(preview, matches!(preview.outcome, WriteOutcome::Rejected(_)))
    }

    fn around(preview: &Preview, cluster: &dyn Cluster) -> Self {
        let Preview { id, listeners, sets, accepted, .. } = preview;
        let routes =
            [Route::list(cluster), Route::list_tls(cluster)].into_iter().flatten().flatten();
        Self {
            gateway: id.clone(),
            listeners: listeners.clone(),
            sets: sets.clone(),
            accepted: accepted.clone(),
            routes: routes.filter(|route| route.may_name(id)).collect(),
            labels: Namespaces::list(cluster).unwrap_or_default(),
        }
    }

    fn finish(mut self, preview: &Preview, counts_unclaimed: bool) -> Self {
        let claimed: BTreeSet<_> = self.accepted.iter().map(|it| it.hostname.as_str()).collect();
        let counts = |it: &Listener| {
            counts_unclaimed || it.hostname().is_none_or(|name| claimed.contains(name))
        };
        self.listeners.retain(|it| !it.is_managed() || counts(it));
        for set in &mut self.sets {
            set.listeners.retain(counts);
        }
        self.sets.extend_from_slice(&preview.by_hand);
        self
    }

    /// What this serves, and `after` does not.
    pub fn lost_in(&self, after: &Self) -> Vec<ReportedLoss> {
        let (had, has) = (self.tables(), after.tables());
        let [before, after] = [&had, &has].map(|(table, routes)| Traffic::new(table, routes));
        let losses = all_losses(before, after, false);
        let reported: BTreeSet<_> =
            losses.iter().filter_map(|it| ReportedLoss::of(it, after)).collect();
        let mut reported = Vec::from_iter(reported);
        reported.sort_by_key(|it| it.route.is_some());
        reported
    }

    fn tables(&self) -> (Ownership<'_>, Routes<'_>) {
        let Self { gateway, listeners, sets, accepted, routes, labels } = self;
        (ownership_of(gateway, listeners, sets, accepted), Routes::new(gateway, routes, labels))
    }
}

impl ReportedLoss {
    /// `None` if clients would not notice it.
    fn of(plan::Loss { hostname, from, lost, .. }: &plan::Loss, after: Traffic) -> Option<Self> {
        let over_tls = from.binding().speaks_tls();
        let route = match *lost {
            Lost::Certificate(_) => {
                let hostname = hostname.as_ref()?;
                let mut covering = hostname
                    .patterns()
                    .filter(|it| it.parse().is_ok_and(|it| hostname.is_covered_by(&it)));
                covering.all(|it| after.holders(&it).is_empty()).then_some(None)?
            }
            Lost::Guard(_)
            | Lost::ToRoute(_)
            | Lost::Route { has_other_port: true, .. }
            | Lost::Route { lists_hostname: false, is_last: false, .. } => return None,
            Lost::Route { route, lists_hostname: true, .. }
                if is_replaced(route.route, hostname.as_ref()?, over_tls, after) =>
            {
                return None;
            }
            Lost::Route { route, .. } | Lost::Coverage(route) => {
                Some((route.route.kind.name, route.route.id()))
            }
        };
        Some(Self { hostname: hostname.clone(), route, over_tls })
    }
}

/// A route that was renamed or split loses nothing while another of its namespace gets the hostname.
fn is_replaced(route: &Route, hostname: &Hostname, over_tls: bool, after: Traffic) -> bool {
    let is_given_up =
        after.routes.listing(hostname.as_str()).all(|it| it.route.typed_id() != route.typed_id());
    let listeners = after
        .listeners(Some(hostname))
        .into_iter()
        .filter(|it| it.binding().speaks_tls() >= over_tls);
    is_given_up
        && listeners
            .flat_map(|it| after.listing(it, hostname))
            .any(|it| it.route.metadata.namespace == route.metadata.namespace)
}

impl fmt::Display for ReportedLoss {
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
