//! The table, and the questions that it answers.

use std::collections::{BTreeSet, HashMap};

use super::{
    serving_listener::{Place, ServingListener},
    tenant_route::TenantRoute,
};
use crate::k8s::{
    Hostname, Kind, Listener, ListenerSet, Namespaces, NotAttached, ObjectName, Route,
};

/// The row of the listeners and routes that have no hostname.
pub(crate) const ANY_HOSTNAME: &str = "";

/// One Gateway with its ListenerSets and routes, either as it is stored or as it is planned.
pub(crate) struct Ownership<'a> {
    gateway: &'a ObjectName,
    /// By hostname or wildcard.
    rows: HashMap<String, HostnameEntry<'a>>,
    /// The rows that have Secrets or routes, spelled backwards: those below a wildcard are one range.
    reversed: BTreeSet<String>,
    /// Whether any listener has had a wildcard. If not, a hostname costs two lookups.
    has_wildcards: bool,
    labels: &'a Namespaces,
}

#[derive(Default)]
struct HostnameEntry<'a> {
    /// In the order of their precedence: the Gateway's, and then those of its ListenerSets.
    listeners: Vec<ServingListener>,
    /// Those who serve the hostname from a Secret, on a listener that does not name it.
    secrets: Vec<ServingListener>,
    /// Attached or not, the oldest first.
    routes: Vec<TenantRoute<'a>>,
    /// The namespace of the Service that has been given the hostname.
    service: Option<String>,
}

impl<'a> Ownership<'a> {
    /// `sets` are in the order of their precedence.
    pub fn new<'l>(
        gateway: &'a ObjectName,
        listeners: impl IntoIterator<Item = &'l Listener>,
        sets: impl IntoIterator<Item = &'l ListenerSet>,
    ) -> Self {
        let mut table = Self {
            gateway,
            rows: HashMap::new(),
            reversed: BTreeSet::new(),
            has_wildcards: false,
            labels: Namespaces::NONE,
        };
        for listener in listeners {
            table.add_listener(ServingListener::on_gateway(gateway, listener));
        }
        for set in sets {
            for listener in &set.listeners {
                table.add_listener(ServingListener::in_set(set, listener));
            }
        }
        table
    }

    /// `labels` are those that the listeners' `allowedRoutes` select by.
    pub fn with_routes(
        mut self,
        routes: impl IntoIterator<Item = &'a Route>,
        labels: &'a Namespaces,
    ) -> Self {
        let mut owners: Vec<_> =
            routes.into_iter().filter_map(|it| TenantRoute::of(it, self.gateway)).collect();
        owners.sort_by_cached_key(|it| (it.route.metadata.seniority(), it.route.kind));
        for owner in owners {
            let hostnames: Vec<_> = owner.route.spec.hostnames().collect();
            let any = hostnames.is_empty().then_some(ANY_HOSTNAME);
            for hostname in hostnames.iter().map(Hostname::as_str).chain(any) {
                self.indexed_row(hostname).routes.push(owner.clone());
            }
        }
        Self { labels, ..self }
    }

    fn add_listener(&mut self, owner: ServingListener) {
        let hostname = owner.listener.hostname().unwrap_or(ANY_HOSTNAME);
        self.has_wildcards |= hostname.starts_with('*');
        let listeners = &mut self.rows.entry(hostname.into()).or_default().listeners;
        // Most hostnames have one listener, and a `Vec` would make room for four.
        listeners.reserve_exact(usize::from(listeners.is_empty()));
        let on_gateway = listeners.partition_point(|it| it.place.set().is_none());
        listeners
            .insert(if owner.place.set().is_none() { on_gateway } else { listeners.len() }, owner);
    }

    /// Notes that `owner` serves `hostname` for its Certificate.
    pub fn add_claim(&mut self, hostname: &Hostname, owner: ServingListener) {
        match owner.place {
            Place::Shared | Place::Manual => {
                self.indexed_row(hostname.as_str()).secrets.push(owner);
            }
            Place::Listener | Place::Set(_) | Place::ManualSet(_) => self.add_listener(owner),
        }
    }

    pub fn remove_claim(&mut self, hostname: &Hostname, certificate: &ObjectName) {
        if let Some(HostnameEntry { listeners, secrets, .. }) = self.rows.get_mut(hostname.as_str())
        {
            for owners in [listeners, secrets] {
                owners.retain(|owner| owner.certificate.as_ref() != Some(certificate));
            }
        }
    }

    /// The first Service to be given a hostname keeps it.
    pub fn add_service(&mut self, hostname: &Hostname, namespace: &str) {
        let row = self.rows.entry(hostname.as_str().into()).or_default();
        row.service.get_or_insert_with(|| namespace.into());
    }

    fn indexed_row(&mut self, hostname: &str) -> &mut HostnameEntry<'a> {
        self.reversed.insert(reverse(hostname));
        self.rows.entry(hostname.into()).or_default()
    }
}

impl<'a> Ownership<'a> {
    /// The listeners with exactly this hostname or wildcard, on any port.
    pub fn listeners(&self, pattern: &str) -> &[ServingListener] {
        self.rows.get(pattern).map_or(&[], |row| &row.listeners)
    }

    /// Every listener, in order of hostname and then of precedence.
    pub fn all_listeners(&self) -> impl Iterator<Item = &ServingListener> {
        let mut rows = Vec::from_iter(&self.rows);
        rows.sort_by_cached_key(|&(pattern, _)| pattern.as_str());
        rows.into_iter().flat_map(|(_, row)| &row.listeners)
    }

    /// Those who serve exactly this hostname or wildcard from the shared listener or a manual one.
    pub fn secrets(&self, pattern: &str) -> &[ServingListener] {
        self.rows.get(pattern).map_or(&[], |row| &row.secrets)
    }

    /// The routes that list exactly this hostname or wildcard.
    pub fn routes(&self, pattern: &str) -> &[TenantRoute<'a>] {
        self.rows.get(pattern).map_or(&[], |row| &row.routes)
    }

    pub fn service(&self, pattern: &str) -> Option<&str> {
        self.rows.get(pattern)?.service.as_deref()
    }

    /// The strongest Certificate that is served exactly this hostname or wildcard.
    pub fn claimant(&self, pattern: &str) -> Option<(&ObjectName, &ServingListener)> {
        let mut owners = self.listeners(pattern).iter().chain(self.secrets(pattern));
        owners.find_map(|owner| Some((owner.certificate.as_ref()?, owner)))
    }

    /// The listeners that match `hostname`, the most specific first, on any port.
    pub fn matching(&self, hostname: &Hostname) -> impl Iterator<Item = &ServingListener> {
        let wildcards =
            self.has_wildcards.then(|| hostname.wildcards_above()).into_iter().flatten();
        (self.listeners(hostname.as_str()).iter())
            .chain(wildcards.flat_map(|wildcard| self.listeners(&wildcard)))
            .chain(self.listeners(ANY_HOSTNAME))
    }

    /// On each port, the listener that gets the requests for `hostname`. With none, for a name that
    /// no listener has.
    pub fn receivers(&self, hostname: Option<&Hostname>) -> Vec<&ServingListener> {
        let mut all: Vec<_> = match hostname {
            Some(hostname) => self.matching(hostname).collect(),
            None => self.listeners(ANY_HOSTNAME).iter().collect(),
        };
        let mut ports = BTreeSet::new();
        all.retain(|owner| {
            let binding = owner.listener.binding();
            (binding.speaks_tls() || binding.protocol == "HTTP")
                && ports.insert((binding.port, binding.speaks_tls()))
        });
        all
    }

    /// Whether a Secret of the shared listener has exactly this hostname or wildcard.
    pub fn is_in_shared_secret(&self, pattern: &str) -> bool {
        self.secrets(pattern).iter().any(|it| it.place == Place::Shared)
    }

    /// Whether `listener` has a certificate for `hostname`, as far as is known. The shared listener
    /// serves only the hostnames that one of its Secrets covers.
    pub fn can_serve(&self, listener: &ServingListener, hostname: &Hostname) -> bool {
        listener.place != Place::Shared
            || hostname.patterns().any(|it| self.is_in_shared_secret(&it))
    }

    /// The one that Gateway API gives `hostname` to, among the candidates. Of two with the same
    /// hostname, one that `is_preferred` goes first.
    pub fn most_specific(
        &self,
        hostname: &Hostname,
        is_candidate: impl Fn(&ServingListener) -> bool,
        is_preferred: impl Fn(&ServingListener) -> bool,
    ) -> Option<&ServingListener> {
        let first = self.matching(hostname).find(|it| is_candidate(it))?;
        let mut alike = self.listeners(first.listener.hostname().unwrap_or(ANY_HOSTNAME)).iter();
        alike.find(|it| is_candidate(it) && is_preferred(it)).or(Some(first))
    }

    /// `hostname` and, if it is a wildcard, each name below it that has a Secret or a route.
    pub fn at_or_below(&self, hostname: &Hostname) -> impl Iterator<Item = Hostname> {
        let suffix = hostname.as_str().strip_prefix('*').map(reverse);
        let below = suffix.into_iter().flat_map(|suffix| {
            self.reversed.range(suffix.clone()..).take_while(move |it| it.starts_with(&suffix))
        });
        let below =
            below.filter_map(|it| reverse(it).parse().ok()).filter(move |it| it != hostname);
        [hostname.clone()].into_iter().chain(below)
    }

    /// Whether a listener's `allowedRoutes` admit HTTPRoutes from `namespace`.
    pub fn admits(&self, listener: &ServingListener, namespace: &str) -> bool {
        listener.section(self.gateway).admits(Kind::HTTP_ROUTE, namespace, self.labels).is_ok()
    }

    /// The same, whichever kinds of route it takes.
    pub fn admits_namespace(&self, listener: &ServingListener, namespace: &str) -> bool {
        let home = listener.section(self.gateway).parent.namespace();
        listener.listener.route_namespaces().admits(home, namespace, self.labels)
    }

    /// Whether the Services of `namespace` may use a listener: their own, one of the Gateway's
    /// namespace, or a wildcard that admits them.
    pub fn is_open_to(&self, listener: &ServingListener, namespace: &str) -> bool {
        let is_wildcard = listener.listener.hostname().is_some_and(|it| it.starts_with('*'));
        [self.gateway.namespace(), namespace].contains(&&*listener.namespace)
            || (is_wildcard && self.admits(listener, namespace))
    }

    /// Whether `route` attaches to `listener` as it is stored.
    pub fn attaches(&self, listener: &ServingListener, route: &TenantRoute) -> bool {
        route.route.attaches(listener.section(self.gateway), self.labels).is_ok()
    }

    /// Whether `route` attaches to `listener` or, if it is a Service's, would follow it there.
    pub fn takes(
        &self,
        listener: &ServingListener,
        route: &TenantRoute,
    ) -> Result<(), NotAttached> {
        let section = listener.section(self.gateway);
        if !route.is_generated {
            route.route.attaches(section, self.labels)
        } else if route.pinned_to().is_some_and(|name| name != listener.listener.name()) {
            Err(NotAttached::OtherSection)
        } else if !self.is_open_to(listener, &route.namespace) {
            Err(NotAttached::NamespaceNotAllowed)
        } else {
            route.route.attaches_through(&section.id().parent_ref(), section, self.labels)
        }
    }
}

fn reverse(text: &str) -> String {
    text.chars().rev().collect()
}
