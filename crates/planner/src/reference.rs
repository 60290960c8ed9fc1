//! One object's reference to another, as Gateway API writes them.

use serde::Deserialize;

use crate::{kind::Kind, listener::Listener, name::ObjectName};

/// A parent, a backend or parameters. Each has only some of the fields.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reference {
    group: Option<String>,
    kind: Option<String>,
    namespace: Option<String>,
    name: String,
    pub section_name: Option<String>,
    pub port: Option<u16>,
}

impl Reference {
    /// The object that it names from the namespace `home`, if that is a `kind`. The group and the
    /// kind that it leaves out are those of `default`.
    pub fn to(&self, kind: Kind, default: Kind, home: &str) -> Option<ObjectName> {
        let is_kind = self.group.as_deref().unwrap_or(default.group) == kind.group
            && self.kind.as_deref().unwrap_or(default.name) == kind.name;
        is_kind.then(|| ObjectName::new(self.namespace.as_deref().unwrap_or(home), &self.name))
    }

    /// The same, for a `parentRef`.
    pub fn parent(&self, kind: Kind, home: &str) -> Option<ObjectName> {
        self.to(kind, Kind::GATEWAY, home)
    }

    /// Whether it picks `listener` among those of its parent.
    pub fn selects(&self, listener: &Listener) -> bool {
        self.section_name.as_deref().is_none_or(|section| section == listener.name())
            && self.port.is_none_or(|port| port == listener.binding().port)
    }

    /// The Service that a `backendRef` names.
    pub fn service(&self, home: &str) -> Option<ObjectName> {
        self.to(Kind::SERVICE, Kind::SERVICE, home)
    }
}
