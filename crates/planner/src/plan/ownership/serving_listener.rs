//! A listener, with the place where it is and the namespace that it serves for.

use crate::{
    config::Layout,
    k8s::{Binding, Kind, Listener, ListenerSet, ObjectName, Section},
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// A listener that the Gateway's owner wrote.
    Manual,
    /// A managed listener of the Gateway, for this hostname alone.
    Listener,
    /// The one listener of the `shared` layout.
    Shared,
    /// One of the companion's ListenerSets.
    Set(ObjectName),
    /// A ListenerSet that someone wrote by hand.
    ManualSet(ObjectName),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ServingListener {
    pub namespace: String,
    pub place: Place,
    pub listener: Listener,
    /// The Certificate that it is served for, where that is known.
    pub certificate: Option<ObjectName>,
}

impl Place {
    pub fn set(&self) -> Option<&ObjectName> {
        match self {
            Self::Set(id) | Self::ManualSet(id) => Some(id),
            Self::Manual | Self::Listener | Self::Shared => None,
        }
    }

    pub fn is_manual(&self) -> bool {
        matches!(self, Self::Manual | Self::ManualSet(_))
    }

    /// The layout that puts a hostname there.
    pub fn layout(&self) -> Option<Layout> {
        match self {
            Self::Manual => None,
            Self::Listener => Some(Layout::PerHostname),
            Self::Shared => Some(Layout::Shared),
            Self::Set(_) | Self::ManualSet(_) => Some(Layout::ListenerSet),
        }
    }

    pub fn section<'a>(&'a self, gateway: &'a ObjectName, listener: &'a Listener) -> Section<'a> {
        let (kind, parent) =
            self.set().map_or((Kind::GATEWAY, gateway), |set| (Kind::LISTENER_SET, set));
        Section { kind, parent, listener }
    }
}

impl ServingListener {
    /// A managed listener belongs to the namespace of its Secret. A manual one belongs to the
    /// Gateway's namespace wherever its Secret is, and so does the shared one.
    pub fn on_gateway(gateway: &ObjectName, listener: &Listener) -> Self {
        let home = gateway.namespace();
        let (place, secret) = match (listener.is_managed(), listener.is_shared()) {
            (false, _) => (Place::Manual, None),
            (true, true) => (Place::Shared, None),
            (true, false) => (Place::Listener, listener.secret(home)),
        };
        let namespace = secret.as_ref().map_or(home, ObjectName::namespace).into();
        Self { namespace, place, listener: listener.clone(), certificate: None }
    }

    pub fn in_set(set: &ListenerSet, listener: &Listener) -> Self {
        let place = if set.certificate.is_some() { Place::Set } else { Place::ManualSet };
        Self {
            namespace: set.id.namespace().into(),
            place: place(set.id.clone()),
            listener: listener.clone(),
            certificate: set.certificate.clone(),
        }
    }

    pub fn section<'a>(&'a self, gateway: &'a ObjectName) -> Section<'a> {
        self.place.section(gateway, &self.listener)
    }

    pub fn name(&self) -> &str {
        self.listener.name()
    }

    pub fn hostname(&self) -> Option<&str> {
        self.listener.hostname()
    }

    pub fn binding(&self) -> Binding<'_> {
        self.listener.binding()
    }

    pub fn is_same_listener(&self, other: &Self) -> bool {
        self.place == other.place && self.name() == other.name()
    }
}
