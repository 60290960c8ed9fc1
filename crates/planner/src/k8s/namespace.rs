//! Which namespaces an `allowedRoutes` or `allowedListeners` admits.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer};

use super::{
    cluster::{Cluster, LookupError},
    kind::Kind,
    metadata::{Metadata, Named},
    selector::{LabelSelector, StructuredSelector},
};

/// The API server keeps this label on each Namespace, with its name.
pub(super) const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// The `namespaces` of an `allowedRoutes` or an `allowedListeners`.
#[derive(Clone, Debug)]
pub(crate) enum NamespaceScope {
    None,
    Same,
    All,
    /// A Selector that only lists names.
    Named(Box<[String]>),
    /// One that is missing or malformed selects nothing.
    Selector(Option<LabelSelector>),
}

/// The labels of the Namespaces. Empty where no Selector needs them.
#[derive(Debug, Default)]
pub(crate) struct Namespaces(BTreeMap<String, Metadata>);

impl NamespaceScope {
    /// `None` if `from` is left out, since its default depends on the field.
    pub fn deserialize_stated<'de, D: Deserializer<'de>>(
        json: D,
    ) -> Result<Option<Self>, D::Error> {
        #[derive(Default, Deserialize)]
        struct Written {
            from: Option<String>,
            selector: Option<StructuredSelector>,
        }
        let Written { from, selector } = Option::deserialize(json)?.unwrap_or_default();
        let selector = selector.and_then(LabelSelector::from_structured);
        Ok(from.map(|from| match (from.as_str(), selector) {
            ("All", _) => Self::All,
            ("Same", _) => Self::Same,
            ("Selector", selector) => {
                match selector.as_ref().and_then(|it| it.only_values_of(NAME_LABEL)) {
                    Some(names) => Self::Named(names.into()),
                    None => Self::Selector(selector),
                }
            }
            _ => Self::None,
        }))
    }

    /// Whether it admits `namespace`, on an object in the namespace `home`.
    pub fn admits(&self, home: &str, namespace: &str, namespaces: &Namespaces) -> bool {
        match self {
            Self::None | Self::Selector(None) => false,
            Self::Same => namespace == home,
            Self::All => true,
            Self::Named(names) => names.iter().any(|name| name == namespace),
            Self::Selector(Some(selector)) => namespaces.matches(selector, namespace),
        }
    }

    pub fn needs_labels(&self) -> bool {
        matches!(self, Self::Selector(Some(selector)) if selector.reads_other_than(NAME_LABEL))
    }
}

impl Namespaces {
    pub const NONE: &Self = &Self(BTreeMap::new());

    /// Asks `cluster` only if one of `scopes` needs the labels.
    pub fn list_for<'a>(
        scopes: impl IntoIterator<Item = &'a NamespaceScope>,
        cluster: &dyn Cluster,
    ) -> Result<Self, LookupError> {
        if scopes.into_iter().any(NamespaceScope::needs_labels) {
            Self::list(cluster)
        } else {
            Ok(Self::default())
        }
    }

    pub fn list(cluster: &dyn Cluster) -> Result<Self, LookupError> {
        let all = Kind::NAMESPACE.list::<Named>(cluster, &["metadata"])?.into_iter();
        Ok(Self(all.map(|Named { metadata }| (metadata.name.clone(), metadata)).collect()))
    }

    /// With the labels of one Namespace.
    pub fn only(metadata: Metadata) -> Self {
        Self([(metadata.name.clone(), metadata)].into())
    }

    pub fn matches(&self, selector: &LabelSelector, namespace: &str) -> bool {
        selector.matches(|key| match key {
            NAME_LABEL => Some(namespace),
            _ => self.0.get(namespace)?.label(key),
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn contains(&self, namespace: &str) -> bool {
        self.0.contains_key(namespace)
    }
}
