//! Which namespaces an `allowedRoutes` or `allowedListeners` admits.

use std::{cell::OnceCell, collections::BTreeMap};

use serde_json::Value;

use crate::{
    cluster::{Cluster, LookupError},
    kind::Kind,
    metadata::{Metadata, Named},
    selector::LabelSelector,
};

/// The API server keeps this label on each Namespace, with its name.
pub(crate) const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// The Namespaces, which are listed only once a Selector asks for another label than the name.
pub(crate) struct Namespaces<'a> {
    cluster: &'a dyn Cluster,
    listed: OnceCell<Result<BTreeMap<String, Metadata>, LookupError>>,
}

impl<'a> Namespaces<'a> {
    pub fn of(cluster: &'a dyn Cluster) -> Self {
        Self { cluster, listed: OnceCell::new() }
    }

    /// Whether `allowed`, the `{from, selector}` of an object in `home`, admits `namespace`.
    pub fn admit(&self, allowed: &Value, home: &str, namespace: &str) -> bool {
        let label = |key: &str| match key {
            NAME_LABEL => Some(namespace),
            _ => self.get(namespace)?.label(key),
        };
        match allowed.get("from").and_then(Value::as_str) {
            Some("All") => true,
            Some("Same") => namespace == home,
            Some("Selector") => (allowed.get("selector").and_then(LabelSelector::from_json))
                .is_some_and(|selector| selector.matches(label)),
            _ => false,
        }
    }

    /// Why the answers so far were given without the labels.
    pub fn failure(&self) -> Option<LookupError> {
        self.listed.get()?.as_ref().err().cloned()
    }

    fn get(&self, name: &str) -> Option<&Metadata> {
        let listed = self.listed.get_or_init(|| {
            let all = Kind::NAMESPACE.list::<Named>(self.cluster, &["metadata"])?.into_iter();
            Ok(all.map(|Named { metadata }| (metadata.name.clone(), metadata)).collect())
        });
        listed.as_ref().ok()?.get(name)
    }
}
