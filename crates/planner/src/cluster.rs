//! What the planner asks of a cluster.

use crate::{certificate::Certificate, grant::ReferenceGrant, selector::LabelSelector};

/// A source of the objects that a plan depends on. Lists may come in any order.
pub trait Cluster {
    /// The Certificates of all namespaces, or those that `selector` selects.
    ///
    /// # Errors
    /// If the list cannot be had whole. A part of it would pass for deleted Certificates.
    fn certificates(
        &self,
        selector: Option<&LabelSelector>,
    ) -> Result<Vec<Certificate>, LookupError>;

    /// The ReferenceGrants of all namespaces.
    ///
    /// # Errors
    /// If the list cannot be had whole.
    fn reference_grants(&self) -> Result<Vec<ReferenceGrant>, LookupError>;
}

/// Why a list could not be had.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LookupError {
    /// The cluster does not know the kind.
    NotInstalled,
    /// Anything else, in the source's own words.
    Failed(String),
}

/// A kind to list, and the fields of it that the planner reads.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Query {
    /// The group and version.
    pub api_version: &'static str,
    /// The kind.
    pub kind: &'static str,
    /// Dotted paths outside `metadata`, which is always needed.
    pub fields: &'static [&'static str],
}
