//! One object's reference to another, as Gateway API writes them.

use serde::{Deserialize, Serialize};

use super::{kind::Kind, name::ObjectName};

pub(crate) const SECRET: &str = "Secret";

/// A parent, a backend, a certificate or parameters. Each has only some of the fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Reference {
    #[serde(skip_serializing_if = "Option::is_none")]
    group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    namespace: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
}

impl Reference {
    /// The object that it names from the namespace `home`, if that is a `kind`. The group and the
    /// kind that it leaves out are those of `default`.
    pub fn to(&self, kind: Kind, default: Kind, home: &str) -> Option<ObjectName> {
        let is_kind = self.group.as_deref().unwrap_or(default.group) == kind.group
            && self.kind.as_deref().unwrap_or(default.name) == kind.name;
        is_kind.then(|| self.id(home))
    }

    /// The same, for a `parentRef`.
    pub fn parent(&self, kind: Kind, home: &str) -> Option<ObjectName> {
        self.to(kind, Kind::GATEWAY, home)
    }

    /// A `certificateRef` to `secret`, from an object in the namespace `home`.
    pub fn to_secret(secret: &ObjectName, home: &str) -> Self {
        Self {
            group: Some(String::new()),
            kind: Some(SECRET.into()),
            namespace: Some(secret.namespace()).filter(|&it| it != home).map(String::from),
            name: secret.name().into(),
            section_name: None,
            port: None,
        }
    }

    /// A `parentRef` to one listener, with every default spelled out.
    pub fn to_section(kind: Kind, parent: &ObjectName, section: &str) -> Self {
        Self {
            group: Some(kind.group.into()),
            kind: Some(kind.name.into()),
            namespace: Some(parent.namespace().into()),
            name: parent.name().into(),
            section_name: Some(section.into()),
            port: None,
        }
    }

    /// A `parentRef` to all listeners of `parent`, from the namespace `home`.
    pub fn to_parent(kind: Kind, parent: &ObjectName, home: &str) -> Self {
        let namespace = Some(parent.namespace()).filter(|&it| it != home).map(String::from);
        Self { namespace, section_name: None, ..Self::to_section(kind, parent, "") }
    }

    /// The same parent, spelled the same way, with one listener of it.
    pub fn with_section(&self, section: &str) -> Self {
        Self { section_name: Some(section.into()), port: None, ..self.clone() }
    }

    /// The same parent, with its listeners on one port.
    pub fn with_port(&self, port: u16) -> Self {
        Self { port: Some(port), ..self.clone() }
    }

    /// Whether a `parentRef` stands for every listener of its parent.
    pub fn takes_all_listeners(&self) -> bool {
        self.section_name.is_none() && self.port.is_none()
    }

    /// Whether a `parentRef` stands for the listener of its parent that has this name and port.
    pub fn picks(&self, name: &str, port: u16) -> bool {
        self.section_name.as_deref().is_none_or(|own| own == name)
            && self.port.is_none_or(|own| own == port)
    }

    /// Whether two `parentRefs` from the namespace `home` differ at most in the defaults that they spell out.
    pub fn is_same_parent(&self, other: &Self, home: &str) -> bool {
        let meaning = |it: &Self| {
            let parents = [Kind::GATEWAY, Kind::LISTENER_SET].map(|kind| it.parent(kind, home));
            (parents, it.section_name.clone(), it.port)
        };
        meaning(self) == meaning(other)
    }

    /// Whether it leaves nothing to a default of the CRD.
    pub fn is_spelled_out(&self) -> bool {
        self.group.is_some() && self.kind.is_some()
    }

    /// The Secret that a `certificateRef` names.
    pub fn secret(&self, home: &str) -> Option<ObjectName> {
        self.kind.as_deref().is_none_or(|kind| kind == SECRET).then(|| self.id(home))
    }

    /// The object that it names from the namespace `home`, whatever its kind.
    pub fn id(&self, home: &str) -> ObjectName {
        ObjectName::new(self.namespace.as_deref().unwrap_or(home), &self.name)
    }

    /// The Service that a `backendRef` names.
    pub fn service(&self, home: &str) -> Option<ObjectName> {
        self.to(Kind::SERVICE, Kind::SERVICE, home)
    }
}
