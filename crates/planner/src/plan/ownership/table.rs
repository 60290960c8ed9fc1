//! The listeners of one Gateway and its ListenerSets, by hostname.

use std::{collections::HashMap, sync::OnceLock};

use super::serving_listener::{Place, ServingListener};
use crate::k8s::{Hostname, HostnameSet, Listener, ListenerSet, ObjectName};

/// Stands for the hostname of a listener or a route that has none.
pub(crate) const ANY_HOSTNAME: &str = "";

/// One Gateway with its ListenerSets, either as it is stored or as it is planned.
pub(crate) struct Ownership<'a> {
    pub gateway: &'a ObjectName,
    /// By hostname or wildcard.
    entries: HashMap<String, HostnameEntry>,
    /// The hostnames whose entries have `secrets`.
    pub in_secrets: HostnameSet,
    /// Whether any listener has had a wildcard. If not, a hostname costs two lookups.
    has_wildcards: bool,
    /// The keys of `entries`. Only the checks of wildcards need them, so no plan pays for this.
    patterns: OnceLock<HostnameSet>,
}

#[derive(Default)]
struct HostnameEntry {
    /// In the order of their precedence: the Gateway's, and then those of its ListenerSets.
    listeners: Vec<ServingListener>,
    /// Listeners that do not name the hostname, and serve it from a Certificate's Secret.
    secrets: Vec<ServingListener>,
    /// Listeners that are planned for a ListenerSet. They hold the hostname and get no request yet,
    /// since the companion may be late with its write, or fail.
    unwritten: Vec<ServingListener>,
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
        let (entries, in_secrets, has_wildcards, patterns) = Default::default();
        let mut table = Self { gateway, entries, in_secrets, has_wildcards, patterns };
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

    pub fn add_listener(&mut self, listener: ServingListener) {
        let hostname = listener.hostname().unwrap_or(ANY_HOSTNAME);
        self.has_wildcards |= hostname.starts_with('*');
        let listeners = &mut self.entry(hostname).listeners;
        // Most hostnames have one listener, and a `Vec` would make room for four.
        listeners.reserve_exact(usize::from(listeners.is_empty()));
        let on_gateway = listeners.partition_point(|it| it.place.set().is_none());
        let index = if listener.place.set().is_none() { on_gateway } else { listeners.len() };
        listeners.insert(index, listener);
    }

    /// Notes that `listener` serves `hostname` for its Certificate.
    pub fn add_claim(&mut self, hostname: &Hostname, listener: ServingListener) {
        if matches!(listener.place, Place::Shared | Place::Manual) {
            self.in_secrets.insert(hostname);
            self.entry(hostname.as_str()).secrets.push(listener);
        } else {
            self.add_listener(listener);
        }
    }

    /// The same, for a listener that the companion has yet to write.
    pub fn add_unwritten(&mut self, hostname: &Hostname, listener: ServingListener) {
        self.entry(hostname.as_str()).unwritten = vec![listener];
    }

    pub fn remove_claim(&mut self, hostname: &Hostname, certificate: &ObjectName) {
        let HostnameEntry { listeners, secrets, unwritten, .. } = self.entry(hostname.as_str());
        for all in [listeners, secrets, unwritten] {
            all.retain(|listener| listener.certificate.as_ref() != Some(certificate));
        }
    }

    /// Adds the shared listener, or with `None` removes it.
    pub fn set_shared(&mut self, shared: Option<ServingListener>) {
        self.entry(ANY_HOSTNAME).listeners.retain(|it| it.place != Place::Shared);
        if let Some(shared) = shared {
            self.add_listener(shared);
        }
    }

    /// The first Service to be given a hostname keeps it.
    pub fn add_service(&mut self, hostname: &Hostname, namespace: &str) {
        self.entry(hostname.as_str()).service.get_or_insert_with(|| namespace.into());
    }

    fn entry(&mut self, pattern: &str) -> &mut HostnameEntry {
        self.patterns.take();
        self.entries.entry(pattern.into()).or_default()
    }

    /// The listeners with exactly this hostname or wildcard, on any port.
    pub fn listeners(&self, pattern: &str) -> &[ServingListener] {
        self.entries.get(pattern).map_or(&[], |entry| &entry.listeners)
    }

    /// Every listener, in order of hostname and then of precedence.
    pub fn all_listeners(&self) -> impl Iterator<Item = &ServingListener> {
        let mut entries = Vec::from_iter(&self.entries);
        entries.sort_by_cached_key(|&(pattern, _)| pattern.as_str());
        entries.into_iter().flat_map(|(_, entry)| &entry.listeners)
    }

    /// The listeners whose hostnames fall under `wildcard`.
    pub fn listeners_below(&self, wildcard: &Hostname) -> impl Iterator<Item = &ServingListener> {
        let patterns = self.patterns.get_or_init(|| {
            let mut patterns = HostnameSet::default();
            self.entries
                .keys()
                .filter_map(|it| it.parse().ok())
                .for_each(|it| patterns.insert(&it));
            patterns
        });
        patterns.below(wildcard).flat_map(|hostname| self.listeners(hostname.as_str()))
    }

    /// The hostnames and wildcards that have a listener or a Secret, in order.
    pub fn hostnames(&self) -> Vec<Hostname> {
        let served = self.entries.iter().filter(|(name, _)| self.holders(name).next().is_some());
        let mut all: Vec<_> = served.filter_map(|(name, _)| name.parse().ok()).collect();
        all.sort();
        all
    }

    /// Where the shared listener or a manual one serves exactly this hostname or wildcard for a claim.
    pub fn secrets(&self, pattern: &str) -> &[ServingListener] {
        self.entries.get(pattern).map_or(&[], |entry| &entry.secrets)
    }

    /// All that have exactly this hostname or wildcard, or are about to, the strongest first.
    pub fn holders(&self, pattern: &str) -> impl Iterator<Item = &ServingListener> + use<'_> {
        let entry = self.entries.get(pattern).into_iter();
        entry.flat_map(|it| it.listeners.iter().chain(&it.unwritten).chain(&it.secrets))
    }

    pub fn service(&self, pattern: &str) -> Option<&str> {
        self.entries.get(pattern)?.service.as_deref()
    }

    /// The strongest Certificate that is served exactly this hostname or wildcard.
    pub fn claimant(&self, pattern: &str) -> Option<(&ObjectName, &ServingListener)> {
        self.holders(pattern).find_map(|holder| Some((holder.certificate.as_ref()?, holder)))
    }

    /// The listeners that match `hostname`, the most specific first, on any port.
    pub fn matching(&self, hostname: &Hostname) -> impl Iterator<Item = &ServingListener> {
        let wildcards =
            self.has_wildcards.then(|| hostname.wildcards_above()).into_iter().flatten();
        (self.listeners(hostname.as_str()).iter())
            .chain(wildcards.flat_map(|wildcard| self.listeners(&wildcard)))
            .chain(self.listeners(ANY_HOSTNAME))
    }

    /// Whether a Secret of the shared listener has exactly this hostname or wildcard.
    pub fn is_in_shared_secret(&self, pattern: &str) -> bool {
        self.secrets(pattern).iter().any(|it| it.place == Place::Shared)
    }

    /// The candidate that Gateway API gives `hostname` to. Of two with the same hostname, one that
    /// `is_preferred` goes first.
    pub fn most_specific(
        &self,
        hostname: &Hostname,
        is_candidate: impl Fn(&ServingListener) -> bool,
        is_preferred: impl Fn(&ServingListener) -> bool,
    ) -> Option<&ServingListener> {
        let first = self.matching(hostname).find(|it| is_candidate(it))?;
        let mut alike = self.listeners(first.hostname().unwrap_or(ANY_HOSTNAME)).iter();
        alike.find(|it| is_candidate(it) && is_preferred(it)).or(Some(first))
    }
}
