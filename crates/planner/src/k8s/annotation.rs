//! The annotations that we read. Their prefix is gateway-cert-operator's, so that its users change
//! no manifest.

use serde::Deserialize;

use super::string_map::StringMap;

pub(crate) const PREFIX: &str = "gateway-cert-operator.io/";

pub(crate) const GATEWAY_NAME: &str = "gateway-name";
pub(crate) const GATEWAY_NAMESPACE: &str = "gateway-namespace";
pub(crate) const ACCESS: &str = "access";
pub(crate) const ALLOWED_ISSUERS: &str = "allowed-issuers";
pub(crate) const ALLOWED_NAMESPACES: &str = "allowed-namespaces";
pub(crate) const ALLOWED_ROUTES: &str = "allowed-routes";
pub(crate) const DETACH_POLICIES: &str = "detach-policies";
pub(crate) const DETACH_ROUTES: &str = "detach-routes";
pub(crate) const LAYOUT: &str = "layout";
pub(crate) const MAX_LISTENERS_PER_NAMESPACE: &str = "max-listeners-per-namespace";
pub(crate) const PORT: &str = "port";
pub(crate) const TLS_OPTIONS: &str = "tls-options";
pub(crate) const HTTPS_ONLY: &str = "https-only";
/// On a route: the `parentRefs` that its author wrote, and those that the policy put in their place.
pub(crate) const PARENT_REFS: &str = "parent-refs";
/// On a Gateway or a route: its generation before the last write in which the policy let a managed
/// listener go.
pub(crate) const REMOVED_AT_GENERATION: &str = "removed-at-generation";
/// On the companion's Certificates: the hostname that routes or Services asked for.
pub(crate) const FOR_HOSTNAME: &str = "for-hostname";
/// On those too: a hash of what they asked for, since a webhook may respell a `spec` or add to it.
pub(crate) const TEMPLATE_HASH: &str = "template-hash";
/// On a Certificate that the companion has taken over from an Ingress: what it needs to give that back.
pub(crate) const FROM_INGRESS: &str = "from-ingress";

/// An object's `metadata.annotations`.
#[derive(Clone, Debug, Default, Deserialize)]
pub(crate) struct Annotations(Option<StringMap>);

impl Annotations {
    /// The value under a whole key.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.as_ref()?.get(key)
    }

    /// The value under `name` behind our prefix.
    pub fn ours(&self, name: &str) -> Option<&str> {
        self.all_ours().find_map(|(key, value)| (key == name).then_some(value))
    }

    /// Sets or removes `name` behind our prefix.
    pub fn set_ours(&mut self, name: &str, value: Option<&str>) {
        let key = [PREFIX, name].concat();
        let others = self.0.iter().flat_map(StringMap::iter).filter(|(other, _)| *other != key);
        self.0 = Some(others.chain(value.map(|value| (&*key, value))).collect());
    }

    /// The name and value of each annotation behind our prefix, in order of name.
    pub fn all_ours(&self) -> impl Iterator<Item = (&str, &str)> {
        self.behind(PREFIX)
    }

    /// The same, for another `prefix`.
    pub fn behind(&self, prefix: &str) -> impl Iterator<Item = (&str, &str)> {
        let all = self.0.iter().flat_map(StringMap::iter);
        all.filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?, value)))
    }
}

/// The entries of a comma-separated list, trimmed, without the empty ones.
pub(crate) fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}
