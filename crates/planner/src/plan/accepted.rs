//! What a plan keeps of a claim that is served.

use super::ownership::{Place, ServingListener};
use crate::k8s::{Hostname, Listener, ListenerSet, ObjectName};

/// A claim, with the listener that serves it after this write.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Accepted {
    pub certificate: ObjectName,
    pub hostname: Hostname,
    pub place: Place,
    pub listener: Listener,
    pub secret: ObjectName,
    pub adopted: bool,
    /// The name of the Gateway's managed listener that served it before.
    pub was: Option<String>,
    pub is_new: bool,
    /// Its listener is left out of this write, since another object has to change first.
    pub is_deferred: bool,
}

impl Accepted {
    pub fn serving_listener(&self) -> ServingListener {
        ServingListener {
            namespace: self.certificate.namespace().into(),
            place: self.place.clone(),
            listener: self.listener.clone(),
            certificate: Some(self.certificate.clone()),
        }
    }

    /// Whether a managed listener of the Gateway itself serves it.
    pub fn is_on_managed_listener(&self) -> bool {
        matches!(self.place, Place::Listener | Place::Shared)
    }

    /// Whether the Gateway gets its listener only once a ListenerSet has lost the hostname.
    pub fn awaits_set(&self) -> bool {
        self.is_deferred && self.place == Place::Listener
    }

    /// A ListenerSet is beside its Secret, and a manual listener's grant is its writer's business.
    pub fn needs_grant(&self, gateway: &ObjectName) -> bool {
        self.is_on_managed_listener() && self.certificate.namespace() != gateway.namespace()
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
        match &self.place {
            Place::ManualSet(_) => true,
            Place::Set(id) => ListenerSet::find(sets, id)
                .is_some_and(|set| set.listeners.contains(&self.listener)),
            Place::Shared => listeners.iter().any(shares),
            Place::Listener | Place::Manual => listeners.contains(&self.listener),
        }
    }
}
