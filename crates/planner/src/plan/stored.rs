//! What a Gateway served before this write, as a claim needs to know it.

use std::collections::BTreeSet;

use super::inputs::PlanInputs;
use super::ownership::{ANY_HOSTNAME, Ownership, Place, ServingListener};
use crate::k8s::{Hostname, Listener, ListenerSet, ObjectName};

/// The managed listeners of the stored Gateway, and its attached ListenerSets.
pub(crate) struct StoredState<'a> {
    gateway: &'a ObjectName,
    port: u16,
    /// The Gateway's own, in order of name.
    pub listeners: Vec<&'a Listener>,
    /// The shared listener records no hostnames, only these.
    pub shared_secrets: BTreeSet<ObjectName>,
    table: Ownership<'a>,
}

impl<'a> StoredState<'a> {
    pub fn new(
        gateway: &'a ObjectName,
        port: u16,
        managed: impl IntoIterator<Item = &'a Listener>,
        sets: &[ListenerSet],
    ) -> Self {
        let mut listeners = Vec::from_iter(managed);
        listeners.sort_by_cached_key(|&listener| listener.name());
        listeners.dedup_by_key(|listener| listener.name());
        let shared = listeners.iter().filter(|listener| listener.is_shared());
        let shared_secrets = shared.flat_map(|it| it.secrets(gateway.namespace())).collect();
        let table = Ownership::new(gateway, listeners.iter().copied(), sets);
        Self { gateway, port, listeners, shared_secrets, table }
    }

    /// What the stored Gateway of `inputs` serves.
    pub fn of(inputs: &'a PlanInputs) -> Self {
        Self::new(
            &inputs.gateway.id,
            inputs.options.port,
            inputs.before.managed(),
            &inputs.sets.attached,
        )
    }

    /// The Gateway's listener on which a Certificate with `secret` has `hostname`: its namespace's
    /// own, or else the shared one. Among several ports, the managed port counts.
    pub fn on_gateway(&self, secret: &ObjectName, hostname: &Hostname) -> Option<&ServingListener> {
        let own = self.table.listeners(hostname.as_str()).iter();
        let own = own.filter(|it| it.place == Place::Listener && self.secret(it).is_some());
        let own = own.min_by_key(|it| it.binding().port != self.port);
        let shared = || {
            let mut catch_all = self.table.listeners(ANY_HOSTNAME).iter();
            catch_all.find(|it| it.place == Place::Shared && self.shared_secrets.contains(secret))
        };
        own.filter(|it| it.namespace == secret.namespace()).or_else(shared)
    }

    /// The ListenerSet that the data plane gives `hostname` to, unless the Gateway has it.
    pub fn first_set(&self, hostname: &str) -> Option<&ServingListener> {
        self.sets_on_port(hostname).next()
    }

    /// All that have exactly `hostname` on the managed port, in the order of their precedence.
    pub fn sets_on_port(&self, hostname: &str) -> impl Iterator<Item = &ServingListener> + use<'_> {
        self.in_sets(hostname).filter(|it| it.binding().port == self.port)
    }

    /// Where a Certificate's own ListenerSets have `hostname`. One that was written by hand is its
    /// own too, if that is beside it and serves its `secret`. And so is the companion's for another
    /// Certificate of its namespace, since routes name that ListenerSet.
    pub fn in_own_set(
        &self,
        certificate: &ObjectName,
        secret: &ObjectName,
        hostname: &Hostname,
    ) -> Option<&ServingListener> {
        let by_hand = self.first_set(hostname.as_str()).filter(|it| {
            it.certificate.is_none()
                && it.namespace == secret.namespace()
                && self.secret(it).as_ref() == Some(secret)
        });
        let ours = self.in_sets(hostname.as_str()).filter(|it| {
            it.certificate.is_some()
                && it.namespace == certificate.namespace()
                && self.secret(it).is_some()
        });
        by_hand.or_else(|| ours.min_by_key(|it| it.certificate.as_ref() != Some(certificate)))
    }

    /// Each of our listeners for one hostname, with its Secret and that hostname.
    pub fn single_listeners(
        &self,
    ) -> impl Iterator<Item = (&ServingListener, ObjectName, Hostname)> {
        let ours = self.table.all_listeners();
        ours.filter(|it| matches!(it.place, Place::Listener | Place::Set(_))).filter_map(|it| {
            let secret = self.secret(it).filter(|secret| secret.namespace() == it.namespace)?;
            Some((it, secret, it.hostname()?.parse().ok()?))
        })
    }

    /// Whether `listener` is in a ListenerSet that does not have its hostname yet.
    pub fn lacks_set(&self, listener: &ServingListener) -> bool {
        let hostname = listener.hostname().unwrap_or(ANY_HOSTNAME);
        listener.place.set().is_some()
            && !self.in_sets(hostname).any(|it| it.place == listener.place)
    }

    /// The stored listener of another object that has the hostname of `planned`, on the same port.
    pub fn repeated_by(&self, planned: &ServingListener) -> Option<&ServingListener> {
        let stored =
            self.table.listeners(planned.hostname().filter(|_| !planned.place.is_manual())?);
        let mut on_port = stored.iter().filter(|it| it.binding().port == planned.binding().port);
        let is_stored = on_port.clone().any(|it| it.place == planned.place);
        on_port.find(|it| !is_stored && it.binding().speaks_tls())
    }

    /// Whether `listener` is a managed listener that the Gateway does not have yet.
    pub fn lacks_listener(&self, listener: &ServingListener) -> bool {
        let stored = self.table.listeners(listener.hostname().unwrap_or(ANY_HOSTNAME));
        listener.place == Place::Listener && !stored.iter().any(|it| it.place == Place::Listener)
    }

    /// Whether a managed listener of the Gateway has a Secret from `namespace`.
    pub fn has_secret_from(&self, namespace: &str) -> bool {
        let mut secrets = self.listeners.iter().flat_map(|it| it.secrets(self.gateway.namespace()));
        secrets.any(|secret| secret.namespace() == namespace)
    }

    pub fn secret(&self, listener: &ServingListener) -> Option<ObjectName> {
        listener.section(self.gateway).secret()
    }

    fn in_sets(&self, hostname: &str) -> impl Iterator<Item = &ServingListener> + use<'_> {
        let all = self.table.listeners(hostname).iter();
        all.filter(|it| it.place.set().is_some() && it.binding().speaks_tls())
    }
}
