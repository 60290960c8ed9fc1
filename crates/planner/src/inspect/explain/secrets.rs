//! The certificates in Secrets that no Certificate describes: those that routes name, and those of manual
//! listeners. Only the command line reads them, and only with its user's rights.

use std::{collections::BTreeMap, ops::Range, time::SystemTime};

use jiff::Timestamp;

use super::{
    kubectl::Kubectl,
    link::{Link, Step},
};
use crate::{
    k8s::{Hostname, ObjectName},
    reconcile::Lifetime,
};

/// What was found in one Secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SecretContents {
    /// There is no such Secret.
    Missing,
    /// It has no `tls.crt`, or that starts with no certificate.
    NoCertificate,
    /// The first certificate in its `tls.crt`.
    Certificate {
        /// Its subject alternative names. No client goes by the common name.
        dns_names: Vec<String>,
        /// From `notBefore` to `notAfter`.
        validity: Range<SystemTime>,
    },
}

/// A Secret that could not be read has no entry.
#[derive(Default)]
pub struct Secrets(BTreeMap<ObjectName, SecretContents>);

impl FromIterator<(ObjectName, SecretContents)> for Secrets {
    fn from_iter<T: IntoIterator<Item = (ObjectName, SecretContents)>>(all: T) -> Self {
        Self(all.into_iter().collect())
    }
}

impl Secrets {
    pub(super) fn lifetime(&self, secret: &ObjectName) -> Option<Lifetime> {
        let SecretContents::Certificate { validity, .. } = self.0.get(secret)? else { return None };
        Some(Lifetime::between(validity.start.try_into().ok()?, validity.end.try_into().ok()?))
    }

    pub(super) fn warning(&self, secret: &ObjectName, now: Timestamp) -> Option<String> {
        Some(format!(
            "The certificate in Secret {} {}. No Certificate renews it, so put a new one there.",
            secret.as_str(),
            self.lifetime(secret)?.fault(now)?
        ))
    }

    /// Whether its certificate is valid for `hostname`, if that is known.
    pub(super) fn covers(&self, secret: &ObjectName, hostname: &Hostname) -> Option<bool> {
        let mut names = self.dns_names(secret)?.iter().filter_map(|name| name.parse().ok());
        Some(names.any(|name| hostname.is_covered_by(&name)))
    }

    /// The broken link if its certificate is known not to be valid for `hostname`.
    pub(super) fn uncovered(&self, secret: &ObjectName, hostname: &Hostname) -> Option<Link> {
        const SHOWN: usize = 5;
        let names = match self.dns_names(secret)? {
            _ if self.covers(secret, hostname)? => return None,
            [] => "no DNS name".into(),
            all => match all.split_at_checked(SHOWN) {
                Some((first, rest @ [_, ..])) => {
                    format!("{} and {} more", first.join(", "), rest.len())
                }
                _ => all.join(", "),
            },
        };
        let sentence = format!(
            "The certificate in Secret {} does not cover {}: it is for {names}. Put one there that does.",
            secret.as_str(),
            hostname.as_str()
        );
        Some(Step::Certificate.broken(sentence, Kubectl::on("describe", "secret", secret)))
    }

    /// For a route's own Secret. `may_arrive` is for manifests that are not applied, and may bring it.
    pub(super) fn issuance(&self, secret: &ObjectName, may_arrive: bool) -> Link {
        let name = secret.as_str();
        match self.0.get(secret) {
            Some(SecretContents::Certificate { .. }) => {
                Step::Issuance.ok(format!("Secret {name} has a certificate for it."))
            }
            Some(SecretContents::Missing) if !may_arrive => Step::Issuance.broken(
                format!("Secret {name} does not exist."),
                Kubectl::create_tls_secret(secret),
            ),
            // Istio also takes a certificate under another key.
            Some(SecretContents::NoCertificate) => {
                Step::Issuance.unknown(format!("Secret {name} has no certificate in tls.crt."))
            }
            Some(SecretContents::Missing) | None => Step::Issuance.unknown(format!(
                "Secret {name} could not be read, so its names and its expiry are not known."
            )),
        }
    }

    fn dns_names(&self, secret: &ObjectName) -> Option<&[String]> {
        match self.0.get(secret)? {
            SecretContents::Certificate { dns_names, .. } => Some(dns_names),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn day(n: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_hours(24 * n)
    }

    fn bought(dns_names: &[&str]) -> (Secrets, ObjectName) {
        let (id, dns_names) = (
            ObjectName::new("shop", "bought"),
            dns_names.iter().map(ToString::to_string).collect(),
        );
        let contents = SecretContents::Certificate { dns_names, validity: day(0)..day(365) };
        ([(id.clone(), contents)].into_iter().collect(), id)
    }

    #[test]
    fn an_expiry_is_warned_of_as_early_as_that_of_a_certificate() {
        let (secrets, id) = bought(&["shop.test"]);
        let warning = |n| secrets.warning(&id, day(n).try_into().unwrap());
        assert_eq!(warning(351), None);
        assert!(warning(352).unwrap().contains("shop/bought expires soon, at 1971-01-01"));
        assert!(warning(365).unwrap().contains("shop/bought expired at"));
    }

    #[test]
    fn a_wildcard_covers_one_label_and_an_unread_secret_breaks_nothing() {
        let (secrets, id) = bought(&["*.Shop.test"]);
        let is_broken = |secrets: &Secrets, name: &str| {
            secrets.uncovered(&id, &name.parse().unwrap()).is_some()
        };
        let names = ["www.shop.test", "*.shop.test", "shop.test", "a.b.shop.test"];
        assert_eq!(names.map(|name| is_broken(&secrets, name)), [false, false, true, true]);
        assert!(!is_broken(&Secrets::default(), "shop.test"));
    }
}
