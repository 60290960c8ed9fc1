//! What a plan keeps of a claim that won.

use crate::k8s::{Hostname, Kind, Listener, ListenerSet, ObjectName, Section};

/// A claim that won, with the listener that serves it after this write.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Accepted {
    pub certificate: ObjectName,
    pub hostname: Hostname,
    pub listener: Listener,
    /// The ListenerSet that has `listener`, unless the Gateway does.
    pub set: Option<ObjectName>,
    /// That ListenerSet is not ours, and serves it already.
    pub by_hand: bool,
    pub secret: ObjectName,
    pub adopted: bool,
    /// The name of the Gateway's listener that served it before.
    pub was: Option<String>,
    pub is_new: bool,
}

impl Accepted {
    pub fn section<'a>(&'a self, gateway: &'a ObjectName) -> Section<'a> {
        let (kind, parent) =
            self.set.as_ref().map_or((Kind::GATEWAY, gateway), |set| (Kind::LISTENER_SET, set));
        Section { kind, parent, listener: &self.listener }
    }

    /// A ListenerSet is beside its Secret, and so needs none.
    pub fn needs_grant(&self, gateway: &ObjectName) -> bool {
        self.set.is_none() && self.certificate.namespace() != gateway.namespace()
    }

    /// Whether a Gateway with these `listeners` and `sets`, in order of name, serves it as planned.
    /// The shared listener does, whoever else is still to join or leave.
    pub fn is_among(
        &self,
        listeners: &[Listener],
        sets: &[ListenerSet],
        gateway: &ObjectName,
    ) -> bool {
        let shares = |stored: &Listener| {
            stored.is_shared() && stored.secrets(gateway.namespace()).any(|it| it == self.secret)
        };
        match &self.set {
            Some(_) if self.by_hand => true,
            Some(id) => ListenerSet::find(sets, id)
                .is_some_and(|set| set.listeners.contains(&self.listener)),
            None if self.listener.is_shared() => listeners.iter().any(shares),
            None => listeners.contains(&self.listener),
        }
    }
}
