//! `allowedRoutes`: whose routes may attach to a listener.

use std::collections::BTreeSet;

use serde_json::Value;

use super::value;
use crate::k8s::{BadValue, NamespaceScope, is_label};

/// The list is copied into each of up to 64 listeners. With no limit, one tenant's annotation could
/// grow the Gateway past what etcd stores, and so fail every write.
const MAX_NAMESPACES: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum AllowedRoutes {
    All,
    Same,
    Namespaces(BTreeSet<String>),
}

impl AllowedRoutes {
    pub fn parse(value: &Value) -> Result<Self, BadValue> {
        let entries = value::list(value)?;
        if let ([only], true) = (entries.as_slice(), value.is_string())
            && let Some(routes) = Self::word(only)
        {
            return Ok(routes);
        }
        if !(1..=MAX_NAMESPACES).contains(&entries.len()) {
            let expected = format!("All, Same or 1 to {MAX_NAMESPACES} namespaces");
            return Err(BadValue::json(value, expected));
        }
        let namespaces = entries.into_iter().map(|entry| {
            let namespace = entry.to_ascii_lowercase();
            // In a list, `all` could be the word or a namespace, and a wrong guess opens the listener.
            if is_label(&namespace) && Self::word(entry).is_none() {
                Ok(namespace)
            } else {
                Err(BadValue::new(entry, "a list of namespaces, or All or Same alone"))
            }
        });
        namespaces.collect::<Result<_, _>>().map(Self::Namespaces)
    }

    fn word(text: &str) -> Option<Self> {
        match text.to_ascii_lowercase().as_str() {
            "all" => Some(Self::All),
            "same" => Some(Self::Same),
            _ => None,
        }
    }

    /// The default, which lets a Certificate's own namespace use the listener.
    pub fn between(gateway_namespace: &str, certificate_namespace: &str) -> Self {
        if gateway_namespace == certificate_namespace {
            Self::Same
        } else {
            Self::Namespaces([gateway_namespace, certificate_namespace].map(String::from).into())
        }
    }

    pub fn into_scope(self) -> NamespaceScope {
        match self {
            Self::All => NamespaceScope::All,
            Self::Same => NamespaceScope::Same,
            Self::Namespaces(names) => NamespaceScope::Named(names.into_iter().collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn words_and_lists_are_read_as_people_type_them() {
        for (value, routes) in [
            (json!(" ALL, "), AllowedRoutes::All),
            (json!("same"), AllowedRoutes::Same),
            (json!("Shop, blog,,shop"), AllowedRoutes::between("blog", "shop")),
            (json!(["shop", " blog", ""]), AllowedRoutes::between("blog", "shop")),
        ] {
            assert_eq!(AllowedRoutes::parse(&value), Ok(routes));
        }
    }

    #[test]
    fn what_could_mean_two_things_or_nothing_is_refused() {
        for bad in
            [json!("All, shop"), json!(["all"]), json!(""), json!([]), json!(true), json!("*")]
        {
            assert!(AllowedRoutes::parse(&bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_list_holds_100_namespaces() {
        let list = |count| (0..count).map(|i| format!("team-{i}")).collect::<Value>();
        assert!(AllowedRoutes::parse(&list(100)).is_ok());
        assert!(AllowedRoutes::parse(&list(101)).is_err());
    }
}
