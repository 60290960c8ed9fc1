//! The managed listeners that a Gateway had before this write, and who holds their hostnames.

use std::collections::BTreeMap;

use crate::{gateway::Gateway, hostname::Hostname, listener::Listener, name::ObjectName};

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
    /// If `gateway` serves one hostname on several ports, the listener on `port` is what counts.
    pub fn of(gateway: &'a Gateway, port: u16) -> Self {
        let mut listeners: Vec<_> = gateway.managed().collect();
        listeners.sort_by_key(|listener| listener.name());
        listeners.dedup_by_key(|listener| listener.name());

        let mut by_preference = listeners.clone();
        by_preference.sort_by_key(|listener| listener.binding().port != port);
        let mut holdings = BTreeMap::new();
        for listener in by_preference {
            let secret = listener.secret(gateway.namespace());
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
