//! `allowedIssuers`: the issuers that a route or a Service may ask for, and the Secrets that a route may bring.

use serde_json::Value;

use super::value;
use crate::k8s::{BadValue, IssuerRef, Kind, SECRET, is_subdomain};

const ANY_NAME: &str = "*";

/// The default allows none.
#[derive(Clone, Debug, Default)]
pub(crate) struct AllowedIssuers {
    issuers: Vec<IssuerRef>,
    /// The names in the entries `Secret/NAME`.
    secrets: Vec<String>,
}

impl AllowedIssuers {
    pub fn parse(value: &Value) -> Result<Self, BadValue> {
        let expected =
            "ClusterIssuer/NAME, Issuer/NAME, KIND.GROUP/NAME or Secret/NAME, where NAME may be *";
        let mut allowed = Self::default();
        for text in value::list(value)? {
            match split(text) {
                Some((kind, name)) if kind.eq_ignore_ascii_case(SECRET) => {
                    allowed.secrets.push(name);
                }
                _ => {
                    allowed.issuers.push(entry(text).ok_or_else(|| BadValue::new(text, expected))?);
                }
            }
        }
        Ok(allowed)
    }

    pub fn allows(&self, issuer: &IssuerRef) -> bool {
        self.issuers.iter().any(|IssuerRef { group, kind, name }| {
            *group == issuer.group
                && kind.eq_ignore_ascii_case(&issuer.kind)
                && (name == ANY_NAME || *name == issuer.name)
        })
    }

    pub fn allows_secret(&self, name: &str) -> bool {
        self.secrets.iter().any(|allowed| allowed == ANY_NAME || allowed == name)
    }

    pub fn allows_any_secret(&self) -> bool {
        !self.secrets.is_empty()
    }
}

/// What stands before the slash of an entry, and the valid name after it.
fn split(text: &str) -> Option<(&str, String)> {
    let (resource, name) = text.split_once('/')?;
    let name = name.trim().to_ascii_lowercase();
    (name == ANY_NAME || is_subdomain(&name)).then(|| (resource.trim(), name))
}

fn entry(text: &str) -> Option<IssuerRef> {
    let (resource, name) = split(text)?;
    let (kind, group) = resource.split_once('.').unwrap_or((resource, Kind::CERTIFICATE.group));
    IssuerRef::new(group, kind, &name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_allows_one_kind_of_one_group() {
        let allowed = " clusterissuer / Acme, Issuer/*, PcaIssuer.example.com/corp";
        let allowed = AllowedIssuers::parse(&allowed.into()).unwrap();
        for (issuer, is_allowed) in [
            ("ClusterIssuer/acme", true),
            ("ClusterIssuer.cert-manager.io/acme", true),
            ("ClusterIssuer/private", false),
            ("Issuer/any", true),
            ("Issuer.example.com/any", false),
            ("PcaIssuer.example.com/corp", true),
            ("PcaIssuer.example.org/corp", false),
        ] {
            assert_eq!(allowed.allows(&entry(issuer).unwrap()), is_allowed, "{issuer}");
        }
    }

    #[test]
    fn a_bad_entry_is_named() {
        for bad in [
            "acme",
            "*",
            "*/*",
            "Isuer/acme",
            "Issuer/",
            "Issuer/a*",
            "Issuer/a/b",
            ".a/b",
            "Secret/a_b",
        ] {
            assert_eq!(AllowedIssuers::parse(&bad.into()).unwrap_err().found, bad);
        }
    }
}
