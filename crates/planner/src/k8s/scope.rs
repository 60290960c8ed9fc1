//! Plans over a part of the cluster.
//!
//! One Gateway can serve thousands of namespaces, and what one of them gets seldom depends on another.
//! So a plan may be shown only a [`Scope`]. Wherever a decision could turn on an object outside it, the
//! planner says so with a [`Dependency`], and its caller plans again with a wider scope.

use std::collections::BTreeSet;

use super::{hostname::Hostname, name::ObjectName};

/// The namespaces whose Certificates, ListenerSets, routes and Services a plan is shown. The default is all.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope(Option<BTreeSet<String>>);

/// What a decision would have read in a plan over the whole cluster.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependency {
    /// Any namespace's objects, as for a Gateway's last free listener.
    Cluster,
    /// Each object with a hostname that overlaps this one.
    Hostname(Hostname),
    /// What every plan for this Gateway is shown.
    Gateway(ObjectName),
    /// This Namespace.
    Namespace(String),
}

impl Scope {
    /// Every namespace.
    pub const CLUSTER: &Self = &Self(None);

    /// Only these.
    pub fn of(namespaces: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(Some(namespaces.into_iter().map(Into::into).collect()))
    }

    /// `None` for the whole cluster.
    pub fn namespaces(&self) -> Option<&BTreeSet<String>> {
        self.0.as_ref()
    }

    /// Whether it has every namespace.
    pub fn is_cluster(&self) -> bool {
        self.0.is_none()
    }

    /// Whether it has `namespace`.
    pub fn contains(&self, namespace: &str) -> bool {
        self.0.as_ref().is_none_or(|all| all.contains(namespace))
    }

    /// Adds the namespaces of `other`.
    pub fn add(&mut self, other: &Self) {
        match (&mut self.0, &other.0) {
            (Some(own), Some(more)) => own.extend(more.iter().cloned()),
            (own, _) => *own = None,
        }
    }
}

impl FromIterator<Self> for Scope {
    fn from_iter<I: IntoIterator<Item = Self>>(scopes: I) -> Self {
        let mut all = Self(Some(BTreeSet::new()));
        scopes.into_iter().for_each(|scope| all.add(&scope));
        all
    }
}
