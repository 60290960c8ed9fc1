//! Kubernetes names.

use std::{ops::Range, sync::Arc};

/// The `namespace/name` of an object. It sorts as that text does, and its clones share that text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectName(Arc<str>);

impl ObjectName {
    /// Joins the two as they are, whether or not an object could have them.
    pub fn new(namespace: &str, name: &str) -> Self {
        Self([namespace, "/", name].concat().into())
    }

    /// Reads back what [`Self::as_str`] gave. `None` if `text` has no slash.
    pub fn parse(text: &str) -> Option<Self> {
        text.contains('/').then(|| Self(text.into()))
    }

    /// The range that has every name in `namespace`.
    pub fn all_in(namespace: &str) -> Range<Self> {
        // `0` is the character after the slash.
        Self::new(namespace, "")..Self([namespace, "0"].concat().into())
    }

    /// The whole of `namespace/name`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The part before the slash.
    pub fn namespace(&self) -> &str {
        self.parts().0
    }

    /// The part after the first slash.
    pub fn name(&self) -> &str {
        self.parts().1
    }

    fn parts(&self) -> (&str, &str) {
        // A plan asks this more than anything else, and `split_once` is slow to start.
        let slash = self.0.bytes().position(|byte| byte == b'/').unwrap_or_default();
        (self.0.get(..slash).unwrap_or_default(), self.0.get(slash + 1..).unwrap_or_default())
    }

    /// Whether a namespaced object can have it.
    pub fn is_valid(&self) -> bool {
        is_label(self.namespace()) && is_subdomain(self.name())
    }
}

pub(crate) const MAX_LABEL: usize = 63;
pub(crate) const MAX_SUBDOMAIN: usize = 253;

/// Whether `text` can name a namespace, or stand between two dots of a hostname.
pub(crate) fn is_label(text: &str) -> bool {
    text.len() <= MAX_LABEL && is_word(text.as_bytes())
}

/// Whether `text` can name an object. Kubernetes limits the whole here, and not each label.
pub(crate) fn is_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN && text.as_bytes().split(|&byte| byte == b'.').all(is_word)
}

/// What is too long to be a name stays too long, without costing its whole length in each Event.
pub(crate) fn cut(text: &str) -> &str {
    text.split_at(text.ceil_char_boundary(MAX_SUBDOMAIN + 1)).0
}

fn is_word(text: &[u8]) -> bool {
    !matches!(text, [] | [b'-', ..] | [.., b'-'])
        && text.iter().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
