//! `detach-routes` on a Gateway, a Namespace or the policy: whose routes may lose their listeners.

use std::collections::BTreeSet;

use super::value;
use crate::k8s::{
    BadValue, DETACH_ROUTES,
    annotation::{self, Annotations},
    is_label,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DetachRoutes {
    All,
    Namespaces(BTreeSet<String>),
}

impl DetachRoutes {
    pub const NONE: Self = Self::Namespaces(BTreeSet::new());

    pub fn parse(text: &str) -> Result<Self, BadValue> {
        let boolean = |text: &str| value::boolean(&text.into());
        if let Ok(all) = boolean(text) {
            return Ok(if all { Self::All } else { Self::NONE });
        }
        let namespace = |entry: &str| {
            let name = entry.to_ascii_lowercase();
            (is_label(&name) && boolean(entry).is_err())
                .then_some(name)
                .ok_or_else(|| BadValue::new(entry, "a list of namespaces, or true alone"))
        };
        annotation::entries(text).map(namespace).collect::<Result<_, _>>().map(Self::Namespaces)
    }

    pub fn read(annotations: &Annotations) -> Result<Self, BadValue> {
        Self::parse(annotations.ours(DETACH_ROUTES).unwrap_or_default())
    }

    /// What a write confirms. `true` counts only in the write that adds it: left in Git, it would
    /// confirm every later mistake.
    pub fn confirmed_by(written: &Annotations, stored: &Annotations) -> Self {
        match Self::read(written) {
            Ok(Self::All) if Self::read(stored) == Ok(Self::All) => Self::NONE,
            confirmed => confirmed.unwrap_or(Self::NONE),
        }
    }

    pub fn covers(&self, namespace: &str) -> bool {
        match self {
            Self::All => true,
            Self::Namespaces(names) => names.contains(namespace),
        }
    }

    /// The value that would also cover `more`.
    pub fn text_with<'a>(&'a self, more: impl Iterator<Item = &'a str>) -> String {
        let Self::Namespaces(names) = self else { return true.to_string() };
        let all: BTreeSet<_> = names.iter().map(String::as_str).chain(more).collect();
        Vec::from_iter(all).join(",")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_and_lists_are_read_as_people_type_them() {
        assert_eq!(DetachRoutes::parse(" TRUE "), Ok(DetachRoutes::All));
        assert_eq!(["", "False"].map(DetachRoutes::parse), [const { Ok(DetachRoutes::NONE) }; 2]);
        let list = DetachRoutes::parse("Shop, blog,").unwrap();
        assert_eq!(list.text_with(["wiki", "shop"].into_iter()), "blog,shop,wiki");
    }

    #[test]
    fn an_entry_that_is_no_namespace_is_named() {
        for bad in ["true", "*", "shop;blog", "shop/web"] {
            assert_eq!(DetachRoutes::parse(&format!("wiki, {bad}")).unwrap_err().found, bad);
        }
    }
}
