//! The managed listeners that a Gateway had before this write, and who holds their hostnames.

use std::collections::BTreeMap;

use crate::{hostname::Hostname, listener::Listener, name::ObjectName};

pub(crate) struct History<'a> {
    /// In order of name.
    pub listeners: Vec<&'a Listener>,
    holdings: BTreeMap<&'a str, Holding<'a>>,
}

/// A served hostname. The namespace of `secret` holds it.
pub(crate) struct Holding<'a> {
    pub listener: &'a Listener,
    pub secret: ObjectName,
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
        let mut holdings = BTreeMap::new();
        for listener in by_preference {
            let secret = listener.secret(gateway_namespace);
            if let (Some(hostname), Some(secret)) = (listener.hostname(), secret) {
                holdings.entry(hostname).or_insert(Holding { listener, secret });
            }
        }
        Self { listeners, holdings }
    }

    pub fn held_by(&self, namespace: &str, hostname: &Hostname) -> Option<&Holding<'a>> {
        let holding = self.holdings.get(hostname.as_str());
        holding.filter(|holding| holding.secret.namespace() == namespace)
    }
}
