//! Which grace periods a write ends.

use std::time::Duration;

use sha2::{Digest, Sha256};

use crate::k8s::{Hostname, NAME, ObjectName, RELEASE_MANAGER};

/// How many keys fit in the 128 characters of a field manager.
pub(crate) const MAX_KEYS: usize = 6;

/// What a write releases, as its field manager tells. The default is nothing.
#[derive(Clone, Debug)]
pub struct Release {
    /// `None` for all.
    keys: Option<Vec<GraceKey>>,
    /// It is the companion's, which reads no warning.
    pub(crate) is_nudge: bool,
}

/// Names one namespace's hostname, or one Secret of the shared listener.
///
/// The hash is a strong one, since a tenant who found a collision could end another's grace period.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GraceKey(u64);

/// The grace period as it applies to one write.
#[derive(Clone, Copy)]
pub(crate) struct Grace<'a> {
    pub period: Option<Duration>,
    pub release: &'a Release,
}

impl Release {
    pub(crate) const NOTHING: &Self = &Self { keys: Some(Vec::new()), is_nudge: false };
    pub(crate) const EVERYTHING: &Self = &Self { keys: None, is_nudge: false };

    /// `gateway-cert-release` releases everything, and `gateway-cert-release:KEY:KEY…` only that.
    ///
    /// The companion sends the second form. The first would also drop a hostname whose Certificate
    /// is being recreated at that moment, or has not reached the policy server's cache yet.
    pub fn from_field_manager(manager: &str) -> Self {
        let mut parts = manager.split(':');
        match parts.next() {
            _ if manager == RELEASE_MANAGER => Self::EVERYTHING.clone(),
            Some(RELEASE_MANAGER) => {
                let keys = parts.filter_map(|it| u64::from_str_radix(it, 16).ok().map(GraceKey));
                Self { is_nudge: true, ..Self::of(keys) }
            }
            _ => Self { is_nudge: manager == NAME, ..Self::default() },
        }
    }

    /// For a write that releases the first [`MAX_KEYS`] of `keys`. `None` if there are none.
    pub(crate) fn field_manager(keys: impl Iterator<Item = GraceKey>) -> Option<String> {
        let keys: Vec<_> = keys.take(MAX_KEYS).map(|GraceKey(it)| format!("{it:016x}")).collect();
        (!keys.is_empty()).then(|| format!("{RELEASE_MANAGER}:{}", keys.join(":")))
    }

    pub(crate) fn of(keys: impl IntoIterator<Item = GraceKey>) -> Self {
        Self { keys: Some(keys.into_iter().collect()), is_nudge: false }
    }

    fn covers(&self, secret: &ObjectName, hostname: Option<&Hostname>) -> bool {
        self.keys.as_ref().is_none_or(|keys| keys.contains(&GraceKey::of(secret, hostname)))
    }
}

impl Default for Release {
    fn default() -> Self {
        Self::of([])
    }
}

impl GraceKey {
    /// For the `hostname` that `secret` serves. The shared listener records no hostname.
    pub fn of(secret: &ObjectName, hostname: Option<&Hostname>) -> Self {
        let text = match hostname {
            Some(hostname) => format!("{} {}", secret.namespace(), hostname.as_str()),
            None => secret.as_str().to_owned(),
        };
        Self(u64::from_be_bytes(Sha256::digest(text).first_chunk().copied().unwrap_or_default()))
    }
}

impl Grace<'_> {
    /// Whether what [`GraceKey::of`] names stays, if no Certificate claims it.
    pub fn retains(self, secret: &ObjectName, hostname: Option<&Hostname>) -> bool {
        self.period.is_some() && !self.release.covers(secret, hostname)
    }

    /// Whether this very write ends its grace period.
    pub fn ends(self, secret: &ObjectName, hostname: &Hostname) -> bool {
        self.period.is_some() && self.release.covers(secret, Some(hostname))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secret(number: usize) -> ObjectName {
        ObjectName::new("shop", &number.to_string())
    }

    #[test]
    fn a_field_manager_carries_as_many_keys_as_the_api_server_takes() {
        let manager = Release::field_manager((0..9).map(|it| GraceKey::of(&secret(it), None)));
        assert!(manager.as_ref().unwrap().len() <= 128);
        let release = Release::from_field_manager(&manager.unwrap());
        assert!((0..9).filter(|&it| release.covers(&secret(it), None)).eq(0..MAX_KEYS));
    }

    #[test]
    fn only_the_bare_name_releases_everything() {
        let releases = |manager| Release::from_field_manager(manager).covers(&secret(0), None);
        assert!(releases("gateway-cert-release"));
        let others = ["", "gateway-cert", "gateway-cert-release:", "gateway-cert-release:x"];
        assert_eq!(others.map(releases), [false; 4]);
    }

    /// A companion and a module of different releases must agree on it.
    #[test]
    fn a_key_is_the_start_of_a_sha_256() {
        let key = GraceKey::of(&secret(0), Some(&"shop.test".parse().unwrap()));
        assert_eq!(key.0, 0xd4a0_aaf5_5f68_43ae);
    }
}
