//! What a Gateway served before this write, and who holds it.

use std::collections::BTreeMap;

use super::attached_sets::ListenerSets;
use crate::k8s::{Hostname, Listener, ListenerSet, ObjectName};

/// The managed listeners of the Gateway itself.
pub(crate) struct History<'a> {
    /// In order of name.
    pub listeners: Vec<&'a Listener>,
    by_hostname: BTreeMap<&'a str, Holding<'a>>,
    /// The shared listener has no hostnames, only these.
    by_secret: BTreeMap<ObjectName, Holding<'a>>,
}

/// A served hostname. The namespace of `secret` holds it.
pub(crate) struct Holding<'a> {
    pub listener: &'a Listener,
    pub secret: ObjectName,
}

/// The hostnames of the attached ListenerSets. Tenants write those, so they are no history.
#[derive(Default)]
pub(crate) struct Attached<'a> {
    /// The one that the data plane gives each hostname to on the port, with its Secret if it has one.
    first: BTreeMap<&'a str, (&'a ListenerSet, Option<Holding<'a>>)>,
    ours: BTreeMap<(&'a ObjectName, &'a str), (&'a ListenerSet, Holding<'a>)>,
}

impl<'a> History<'a> {
    /// If `managed` serves one hostname on several ports, the listener on `port` is what counts.
    pub fn of(
        managed: impl IntoIterator<Item = &'a Listener>,
        gateway_namespace: &str,
        port: u16,
    ) -> Self {
        let mut listeners = Vec::from_iter(managed);
        listeners.sort_by_key(|listener| listener.name());
        listeners.dedup_by_key(|listener| listener.name());

        let mut by_preference = listeners.clone();
        by_preference.sort_by_key(|listener| listener.binding().port != port);
        let (mut by_hostname, mut by_secret) = (BTreeMap::new(), BTreeMap::new());
        for listener in by_preference {
            let secret = listener.secret(gateway_namespace);
            if let (Some(hostname), Some(secret)) = (listener.hostname(), secret) {
                by_hostname.entry(hostname).or_insert(Holding { listener, secret });
            } else if listener.is_shared() {
                let secrets = listener.secrets(gateway_namespace);
                by_secret
                    .extend(secrets.map(|secret| (secret.clone(), Holding { listener, secret })));
            }
        }
        Self { listeners, by_hostname, by_secret }
    }

    /// What a Certificate with `secret` holds of `hostname`. A place in the shared listener is no
    /// hold on one that has a listener of its own.
    pub fn held_by(&self, secret: &ObjectName, hostname: &Hostname) -> Option<&Holding<'a>> {
        let holding =
            self.by_hostname.get(hostname.as_str()).or_else(|| self.by_secret.get(secret));
        holding.filter(|holding| holding.secret.namespace() == secret.namespace())
    }

    pub fn holder(&self, hostname: &str) -> Option<&str> {
        Some(self.by_hostname.get(hostname)?.secret.namespace())
    }

    /// Whether `namespace` holds anything at all.
    pub fn has_holder(&self, namespace: &str) -> bool {
        let mut holdings = self.by_hostname.values().chain(self.by_secret.values());
        holdings.any(|holding| holding.secret.namespace() == namespace)
    }

    /// The Secrets of the shared listener.
    pub fn shared(&self) -> impl Iterator<Item = &ObjectName> {
        self.by_secret.keys()
    }
}

impl<'a> Attached<'a> {
    pub fn of(sets: &'a ListenerSets, port: u16) -> Self {
        let mut attached = Self::default();
        for set in &sets.attached {
            for listener in set.listeners.iter().filter(|it| it.binding().speaks_tls()) {
                let Some(hostname) = listener.hostname() else { continue };
                let holding =
                    || Some(Holding { listener, secret: listener.secret(set.id.namespace())? });
                if listener.binding().port == port {
                    attached.first.entry(hostname).or_insert_with(|| (set, holding()));
                }
                if let Some((certificate, holding)) = set.certificate.as_ref().zip(holding()) {
                    attached.ours.entry((certificate, hostname)).or_insert((set, holding));
                }
            }
        }
        attached
    }

    pub fn holder(&self, hostname: &str) -> Option<&'a ListenerSet> {
        self.first.get(hostname).map(|(set, _)| *set)
    }

    /// Where a Certificate's own ListenerSets have `hostname`. One that was written by hand is its
    /// own too, if that is beside it and serves its `secret`.
    pub fn kept(
        &'a self,
        certificate: &'a ObjectName,
        secret: &ObjectName,
        hostname: &'a Hostname,
    ) -> Option<(&'a ListenerSet, &'a Holding<'a>)> {
        match self.first.get(hostname.as_str()) {
            Some((set, Some(holding)))
                if set.certificate.is_none()
                    && set.id.namespace() == secret.namespace()
                    && holding.secret == *secret =>
            {
                Some((set, holding))
            }
            _ => self.ours.get(&(certificate, hostname.as_str())).map(|(set, it)| (*set, it)),
        }
    }
}
