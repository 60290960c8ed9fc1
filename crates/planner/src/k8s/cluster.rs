//! What the planner asks of a cluster.

use std::fmt;

use super::{
    json_peek,
    name::ObjectName,
    scope::{Dependency, Scope},
    selector::LabelSelector,
};

/// A source of the objects that a plan depends on.
pub trait Cluster {
    /// Calls `visit` with the JSON of each object that `query` matches, in any order.
    ///
    /// # Errors
    /// If the list cannot be had whole. A part of it would pass for deleted objects.
    fn list(&self, query: &Query, visit: &mut dyn FnMut(&str)) -> Result<(), LookupError>;

    /// The namespaces that it shows.
    fn scope(&self) -> &Scope {
        Scope::CLUSTER
    }

    /// Notes that the plan is right only if the scope has all of `dependency`.
    fn depends_on(&self, dependency: Dependency) {
        drop(dependency);
    }
}

/// Why a list could not be had.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LookupError {
    /// The cluster does not know the kind.
    NotInstalled,
    /// The source has no permission to list the kind, in its own words.
    Forbidden(String),
    /// Anything else, in the source's own words.
    Failed(String),
}

impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotInstalled => f.write_str("their CRD is not installed."),
            Self::Forbidden(cause) | Self::Failed(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for LookupError {}

/// Some objects of one kind.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// The group and version.
    pub api_version: &'a str,
    /// The kind.
    pub kind: &'a str,
    /// Narrows the list by namespace or name.
    pub within: Within<'a>,
    /// Narrows the list by labels.
    pub selector: Option<&'a LabelSelector>,
    /// The dotted paths that are read besides `metadata`. A source may leave out the rest.
    pub fields: &'a [&'a str],
}

/// Where the objects of a [`Query`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Within<'a> {
    /// In any namespace.
    Cluster,
    /// In this one, which exists.
    Namespace(&'a str),
    /// It is the object with this valid name, if there is one. A Namespace's own namespace is empty.
    Object(&'a ObjectName),
}

impl Within<'_> {
    /// Whether the object `id` is there.
    pub fn includes(self, id: &ObjectName) -> bool {
        match self {
            Self::Cluster => true,
            Self::Namespace(namespace) => id.namespace() == namespace,
            Self::Object(own) => id == own,
        }
    }

    /// The same for the object in `json`.
    pub fn includes_json(self, json: &str) -> bool {
        self == Self::Cluster || self.includes(&json_peek::id(json))
    }
}
