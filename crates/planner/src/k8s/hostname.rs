//! Hostnames that a listener can carry.

use std::{iter, net::Ipv6Addr, str::FromStr, sync::Arc};

use super::name::{MAX_LABEL, MAX_SUBDOMAIN, is_label, is_subdomain};

/// A lower-case DNS name with no trailing dot, whose first label may be `*`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hostname(Arc<str>);

/// Why a listener cannot carry a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HostnameFault {
    /// Gateway API takes no IP address as a hostname.
    IpAddress,
    /// An international name that is not in punycode.
    NotAscii,
    /// A `*` that is not the whole first label of a longer name.
    MisplacedWildcard,
    /// The name or one of its labels is longer than DNS allows.
    TooLong,
    /// A label is empty, has a dash at one end, or has a character that DNS hostnames lack.
    BadLabel,
    /// It has a `${NAME}` that Flux or envsubst was to replace.
    Variable,
}

impl Hostname {
    /// The name as a listener spells it.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Stands for any name, on a listener that has none.
    pub(crate) fn example() -> Self {
        Self("example.com".into())
    }

    /// It, in the characters of a name. The names of stored listeners depend on this.
    pub(crate) fn object_name(&self) -> String {
        self.0.replace('*', "wildcard")
    }

    /// Whether it starts with `*`.
    pub fn is_wildcard(&self) -> bool {
        self.0.starts_with('*')
    }

    /// Whether `wildcard` is a `*.suffix` that matches this name and is not this name. In Gateway
    /// API, unlike in a certificate, `*` stands for any number of labels.
    pub(crate) fn falls_under(&self, wildcard: &str) -> bool {
        wildcard_matches(wildcard, &self.0) && self.as_str() != wildcard
    }

    /// Whether a certificate for `name` is valid for it. There, `*` stands for one label.
    pub(crate) fn is_covered_by(&self, name: &Self) -> bool {
        self == name
            || self
                .0
                .split_once('.')
                .is_some_and(|(_, rest)| name.0.strip_prefix("*.") == Some(rest))
    }

    /// It, and then each wildcard that it falls under.
    pub fn patterns(&self) -> impl Iterator<Item = String> {
        iter::once(self.as_str().into()).chain(self.wildcards_above())
    }

    /// Each wildcard that it falls under, the most specific first.
    pub(crate) fn wildcards_above(&self) -> impl Iterator<Item = String> {
        let suffixes = self.0.match_indices('.').map(|(dot, _)| self.0.split_at(dot).1);
        suffixes.map(|suffix| ["*", suffix].concat()).filter(|wildcard| wildcard != self.as_str())
    }

    /// How closely a listener's or a route's hostname matches it, if it does. An exact name goes
    /// before any wildcard, and a longer wildcard before a shorter.
    pub(crate) fn specificity_of(&self, pattern: &str) -> Option<usize> {
        if self.as_str() == pattern {
            return Some(usize::MAX);
        }
        self.falls_under(pattern).then_some(pattern.len())
    }

    /// Whether some name matches both.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.intersects(&other.0)
    }

    /// The same, for the `hostname` of a listener, which may be any text.
    pub(crate) fn intersects(&self, other: &str) -> bool {
        self.as_str() == other
            || wildcard_matches(other, &self.0)
            || wildcard_matches(&self.0, other)
    }
}

fn wildcard_matches(wildcard: &str, name: &str) -> bool {
    wildcard.strip_prefix('*').is_some_and(|suffix| name.ends_with(suffix))
}

impl FromStr for Hostname {
    type Err = HostnameFault;

    fn from_str(text: &str) -> Result<Self, HostnameFault> {
        let text = text.trim();
        let name = text.strip_suffix('.').unwrap_or(text).to_ascii_lowercase();
        let domain = name.strip_prefix("*.").unwrap_or(&name);
        let labels = || domain.split('.');

        // Most names are short, and end as no address does.
        if domain.len() <= MAX_LABEL
            && is_subdomain(domain)
            && domain.ends_with(char::is_alphabetic)
        {
            Ok(Self(name.into()))
        } else if name.contains("${") {
            Err(HostnameFault::Variable)
        } else if !name.is_ascii() {
            Err(HostnameFault::NotAscii)
        } else if name.len() > MAX_SUBDOMAIN || labels().any(|label| label.len() > MAX_LABEL) {
            Err(HostnameFault::TooLong)
        } else if is_dotted_quad(&name) || name.parse::<Ipv6Addr>().is_ok() {
            Err(HostnameFault::IpAddress)
        } else if domain.contains('*') {
            Err(HostnameFault::MisplacedWildcard)
        } else if !labels().all(is_label) {
            Err(HostnameFault::BadLabel)
        } else {
            Ok(Self(name.into()))
        }
    }
}

/// Wider than `Ipv4Addr`, which would let `010.0.0.1` pass for a DNS name.
fn is_dotted_quad(name: &str) -> bool {
    name.split('.').count() == 4 && name.split('.').all(|label| label.parse::<u8>().is_ok())
}

#[cfg(test)]
mod tests {
    use super::{HostnameFault::*, *};

    #[test]
    fn case_spaces_and_a_trailing_dot_make_no_difference() {
        for typed in ["App.Example.COM", " app.example.com.\n", "\u{a0}app.example.com"] {
            assert_eq!(typed.parse::<Hostname>().unwrap().as_str(), "app.example.com");
        }
    }

    #[test]
    fn each_bad_name_is_refused_for_its_own_fault() {
        for (text, fault) in [
            ("10.0.0.1", IpAddress),
            ("010.0.0.1.", IpAddress),
            ("2001:db8::1", IpAddress),
            ("bücher.example", NotAscii),
            ("\u{212a}.example", NotAscii),
            ("*", MisplacedWildcard),
            ("*.", MisplacedWildcard),
            ("*.*.example.com", MisplacedWildcard),
            ("w*.example.com", MisplacedWildcard),
            ("", BadLabel),
            ("example.com..", BadLabel),
            ("_dmarc.example.com", BadLabel),
            ("a-.example.com", BadLabel),
            ("example.com:443", BadLabel),
        ] {
            assert_eq!(text.parse::<Hostname>(), Err(fault), "{text}");
        }
    }

    #[test]
    fn a_name_has_253_characters_and_a_label_63() {
        let label = |length| format!("{}.com", "a".repeat(length)).parse::<Hostname>();
        let whole = |length: usize| format!("*.{}{}", "a.".repeat(120), "a".repeat(length - 242));
        assert!(label(63).is_ok() && whole(253).parse::<Hostname>().is_ok());
        assert_eq!(label(64), Err(TooLong));
        assert_eq!(whole(254).parse::<Hostname>(), Err(TooLong));
    }

    #[test]
    fn a_wildcard_covers_every_depth_but_not_its_apex_or_itself() {
        let under = |name: &str| name.parse::<Hostname>().unwrap().falls_under("*.example.com");
        assert!(under("a.example.com") && under("a.b.example.com") && under("*.a.example.com"));
        assert!(!under("example.com") && !under("*.example.com") && !under("anexample.com"));
    }
}
