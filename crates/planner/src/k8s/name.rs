//! Kubernetes names.

/// The `namespace/name` of an object. It sorts as that text does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectName(String);

impl ObjectName {
    /// Joins the two as they are, whether or not an object could have them.
    pub fn new(namespace: &str, name: &str) -> Self {
        Self(format!("{namespace}/{name}"))
    }

    /// Reads back what [`Self::as_str`] gave. `None` if `text` has no slash.
    pub fn parse(text: &str) -> Option<Self> {
        text.contains('/').then(|| Self(text.to_owned()))
    }

    /// The whole of `namespace/name`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The part before the slash.
    pub fn namespace(&self) -> &str {
        self.0.split_once('/').unwrap_or_default().0
    }

    /// The part after the slash.
    pub fn name(&self) -> &str {
        self.0.split_once('/').unwrap_or_default().1
    }

    pub(crate) fn is_valid(&self) -> bool {
        is_label(self.namespace()) && is_subdomain(self.name())
    }
}

pub(crate) const MAX_LABEL: usize = 63;
pub(crate) const MAX_SUBDOMAIN: usize = 253;

/// Whether `text` can name a namespace, or stand between two dots of a hostname.
pub(crate) fn is_label(text: &str) -> bool {
    text.len() <= MAX_LABEL && is_word(text)
}

/// Whether `text` can name an object. Kubernetes limits the whole here, and not each label.
pub(crate) fn is_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN && text.split('.').all(is_word)
}

/// What is too long to be a name stays too long, without costing its whole length in each Event.
pub(crate) fn cut(text: &str) -> &str {
    text.split_at(text.ceil_char_boundary(MAX_SUBDOMAIN + 1)).0
}

fn is_word(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with('-')
        && !text.ends_with('-')
        && text.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}
