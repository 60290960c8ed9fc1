//! A Certificate's `issuerRef`.

use std::fmt;

use super::{kind::Kind, name::is_subdomain};

pub(crate) const ISSUER: &str = "Issuer";
pub(crate) const CLUSTER_ISSUER: &str = "ClusterIssuer";

/// It prints as an entry of `allowedIssuers`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IssuerRef {
    pub group: String,
    pub kind: String,
    pub name: String,
}

impl IssuerRef {
    /// `None` if `group` can have no such `kind`. cert-manager's own group has two.
    pub fn new(group: &str, kind: &str, name: &str) -> Option<Self> {
        let group = group.to_ascii_lowercase();
        let kind = if group == Kind::CERTIFICATE.group {
            [ISSUER, CLUSTER_ISSUER].into_iter().find(|it| it.eq_ignore_ascii_case(kind))?
        } else {
            kind
        };
        let is_valid = is_subdomain(&group) && is_subdomain(&kind.to_ascii_lowercase());
        is_valid.then(|| Self { group, kind: kind.into(), name: name.into() })
    }
}

impl fmt::Display for IssuerRef {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { group, kind, name } = self;
        if group == Kind::CERTIFICATE.group {
            write!(f, "{kind}/{name}")
        } else {
            write!(f, "{kind}.{group}/{name}")
        }
    }
}
