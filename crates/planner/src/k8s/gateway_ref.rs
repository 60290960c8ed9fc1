//! Which Gateways a Certificate names.

use std::collections::BTreeSet;

use gateway_cert_scan::KeySearch;

use super::{
    annotation::{self, Annotations, GATEWAY_NAME, GATEWAY_NAMESPACE},
    name::{ObjectName, cut},
};

/// One entry of `gateway-name`, in the letter case that it has.
struct Target<'a> {
    namespace: Option<&'a str>,
    name: &'a str,
}

/// Those that a Certificate in `home` names, in its order and each once.
pub(crate) fn all(annotations: &Annotations, home: &str) -> Vec<ObjectName> {
    let default = stated(annotations.ours(GATEWAY_NAMESPACE)).unwrap_or(home);
    let mut seen = BTreeSet::new();
    targets(annotations.ours(GATEWAY_NAME).unwrap_or_default())
        .map(|target| target.id(default))
        .filter(|gateway| seen.insert(gateway.clone()))
        .collect()
}

/// The value of `gateway-name` for `gateways`.
pub(crate) fn text<'a>(gateways: impl IntoIterator<Item = &'a ObjectName>) -> String {
    gateways.into_iter().map(ObjectName::as_str).collect::<Vec<_>>().join(",")
}

/// Whether [`all`] has any of `gateways`.
pub(crate) fn names_any(annotations: &Annotations, home: &str, gateways: &[&ObjectName]) -> bool {
    let default = stated(annotations.ours(GATEWAY_NAMESPACE)).unwrap_or(home);
    targets(annotations.ours(GATEWAY_NAME).unwrap_or_default())
        .any(|target| gateways.iter().any(|&it| target.may_be(it) && target.id(default) == *it))
}

/// Tells from a Certificate's JSON whether [`names_any`] may hold. Each write asks this of every
/// Certificate in the cluster, so it decodes nothing.
pub(crate) fn may_name_any(gateways: &[&ObjectName]) -> impl Fn(&str) -> bool {
    let search = KeySearch::new(GATEWAY_NAME);
    let may_name =
        |list: &str| targets(list).any(|target| gateways.iter().any(|it| target.may_be(it)));
    move |json| search.may_find(json, &may_name)
}

fn stated(namespace: Option<&str>) -> Option<&str> {
    namespace.map(str::trim).filter(|namespace| !namespace.is_empty())
}

fn targets(list: &str) -> impl Iterator<Item = Target<'_>> {
    let target = |entry| match str::split_once(entry, '/') {
        Some((namespace, name)) => Target { namespace: Some(namespace.trim()), name: name.trim() },
        None => Target { namespace: None, name: entry },
    };
    annotation::entries(list).map(target).filter(|target| !target.name.is_empty())
}

impl Target<'_> {
    fn id(&self, default_namespace: &str) -> ObjectName {
        let namespace = self.namespace.unwrap_or(default_namespace);
        let [namespace, name] = [namespace, self.name].map(|it| cut(it).to_ascii_lowercase());
        ObjectName::new(&namespace, &name)
    }

    /// As far as the name alone can tell. A mistyped namespace may hold a slash, so this goes by
    /// the end of the joined text.
    fn may_be(&self, gateway: &ObjectName) -> bool {
        let (name, id) = (cut(self.name).as_bytes(), gateway.as_str().as_bytes());
        id.rchunks(name.len()).next().is_some_and(|end| end.eq_ignore_ascii_case(name))
    }
}
