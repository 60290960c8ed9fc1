//! A listener together with the Gateway or ListenerSet that has it: what a route attaches to.

use super::{
    hostname::Hostname, kind::Kind, listener::Listener, name::ObjectName, namespace::Namespaces,
    reference::Reference,
};

#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    /// That of `parent`.
    pub kind: Kind,
    pub parent: &'a ObjectName,
    pub listener: &'a Listener,
}

/// Names one listener of a Gateway or a ListenerSet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId {
    pub(crate) kind: Kind,
    pub(crate) parent: ObjectName,
    pub(crate) name: String,
}

/// Why a route does not attach to a listener, from the farthest miss to the nearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NotAttached {
    /// The route does not name the Gateway or ListenerSet that has the listener.
    OtherParent,
    /// Its `sectionName` or `port` picks another listener there.
    OtherSection,
    /// The two have no hostname in common.
    OtherHostnames,
    /// The listener does not allow the route's kind.
    KindNotAllowed,
    /// The listener does not allow the route's namespace.
    NamespaceNotAllowed,
    /// The listener selects namespaces by label, and the route's Namespace was not found.
    LabelsUnknown,
}

impl<'a> Section<'a> {
    pub fn all(
        kind: Kind,
        parent: &'a ObjectName,
        listeners: &'a [Listener],
    ) -> impl Iterator<Item = Self> + Clone {
        listeners.iter().map(move |listener| Self { kind, parent, listener })
    }

    pub fn is_on_gateway(self) -> bool {
        self.kind == Kind::GATEWAY
    }

    pub fn secret(self) -> Option<ObjectName> {
        self.listener.secret(self.parent.namespace())
    }

    /// How closely it matches `hostname`, if it does.
    pub fn specificity(self, hostname: &Hostname) -> Option<usize> {
        self.listener.hostname().map_or(Some(0), |own| hostname.specificity_of(own))
    }

    /// Whether its `allowedRoutes` take a route of this `kind` from `namespace`.
    pub fn admits(
        self,
        kind: Kind,
        namespace: &str,
        labels: &Namespaces,
    ) -> Result<(), NotAttached> {
        let takes_kind = match self.listener.route_kinds() {
            [] if kind == Kind::TLS_ROUTE => self.listener.binding().protocol == "TLS",
            [] => matches!(self.listener.binding().protocol, "HTTP" | "HTTPS"),
            kinds => kinds.iter().any(|allowed| allowed.is(kind.group, kind.name)),
        };
        let scope = self.listener.route_namespaces();
        if !takes_kind {
            Err(NotAttached::KindNotAllowed)
        } else if scope.admits(self.parent.namespace(), namespace, labels) {
            Ok(())
        } else if scope.needs_labels() && !labels.contains(namespace) {
            Err(NotAttached::LabelsUnknown)
        } else {
            Err(NotAttached::NamespaceNotAllowed)
        }
    }

    pub fn id(self) -> ListenerId {
        ListenerId {
            kind: self.kind,
            parent: self.parent.clone(),
            name: self.listener.name().into(),
        }
    }
}

impl ListenerId {
    pub(crate) fn parent_ref(&self) -> Reference {
        Reference::to_section(self.kind, &self.parent, &self.name)
    }
}
