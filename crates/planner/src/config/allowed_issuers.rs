//! `allowedIssuers`: the issuers that a route or a Service may ask for.

use serde_json::Value;

use super::value;
use crate::k8s::{BadValue, IssuerRef, Kind, is_subdomain};

const ANY_NAME: &str = "*";

/// The default allows none.
#[derive(Clone, Debug, Default)]
pub(crate) struct AllowedIssuers(Vec<IssuerRef>);

impl AllowedIssuers {
    pub fn parse(value: &Value) -> Result<Self, BadValue> {
        let expected = "ClusterIssuer/NAME, Issuer/NAME or KIND.GROUP/NAME, where NAME may be *";
        let issuer = |text| entry(text).ok_or_else(|| BadValue::new(text, expected));
        value::list(value)?.into_iter().map(issuer).collect::<Result<_, _>>().map(Self)
    }

    pub fn allows(&self, issuer: &IssuerRef) -> bool {
        self.0.iter().any(|IssuerRef { group, kind, name }| {
            *group == issuer.group
                && kind.eq_ignore_ascii_case(&issuer.kind)
                && (name == ANY_NAME || *name == issuer.name)
        })
    }
}

fn entry(text: &str) -> Option<IssuerRef> {
    let (resource, name) = text.split_once('/')?;
    let resource = resource.trim();
    let (kind, group) = resource.split_once('.').unwrap_or((resource, Kind::CERTIFICATE.group));
    let name = name.trim().to_ascii_lowercase();
    IssuerRef::new(group, kind, &name).filter(|_| name == ANY_NAME || is_subdomain(&name))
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
        for bad in ["acme", "*", "*/*", "Isuer/acme", "Issuer/", "Issuer/a*", "Issuer/a/b", ".a/b"]
        {
            assert_eq!(AllowedIssuers::parse(&bad.into()).unwrap_err().found, bad);
        }
    }
}
