//! One entry of `allowedNamespaces`, apart from the others.

use std::fmt;

use crate::k8s::{Hostname, is_label};

/// In the hostname of an entry, it stands for the namespace that asks.
const PLACEHOLDER: &str = "{namespace}";

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    namespaces: Namespaces,
    hostnames: Hostnames,
    /// It is written `NAMESPACE=!HOSTNAME`, and takes those names away from the other entries.
    pub is_exclusion: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Namespaces {
    Named(String),
    StartingWith(String),
}

#[derive(Clone, Debug, PartialEq)]
enum Hostnames {
    Unstated,
    Any,
    /// A hostname in lower case, which may have [`PLACEHOLDER`] in it.
    AtOrBelow(String),
}

impl Entry {
    pub fn parse(entry: &str) -> Option<Self> {
        let (namespace, hostname) =
            entry.split_once('=').map_or((entry, None), |(left, right)| (left, Some(right.trim())));
        let excluded = hostname.and_then(|hostname| hostname.strip_prefix('!'));
        let hostnames = match excluded.or(hostname) {
            None => Hostnames::Unstated,
            Some("*") if excluded.is_none() => Hostnames::Any,
            Some(hostname) => {
                let top = hostname.trim().to_ascii_lowercase();
                top.replace(PLACEHOLDER, "x").parse::<Hostname>().ok()?;
                Hostnames::AtOrBelow(top.trim_end_matches('.').into())
            }
        };
        let namespace = namespace.trim().to_ascii_lowercase();
        let namespaces = match namespace.strip_suffix('*') {
            Some(prefix) => Namespaces::StartingWith(prefix.to_owned()),
            None => Namespaces::Named(namespace),
        };
        let entry = Self { namespaces, hostnames, is_exclusion: excluded.is_some() };
        is_label(&entry.example_namespace()).then_some(entry)
    }

    pub fn applies_to(&self, namespace: &str) -> bool {
        match &self.namespaces {
            Namespaces::Named(name) => namespace == name,
            Namespaces::StartingWith(prefix) => namespace.starts_with(prefix),
        }
    }

    /// Its namespace, unless it has a `*` there.
    pub fn named_namespace(&self) -> Option<&str> {
        match &self.namespaces {
            Namespaces::Named(name) => Some(name),
            Namespaces::StartingWith(_) => None,
        }
    }

    /// Whether it has no `=`.
    pub fn is_first_come(&self) -> bool {
        self.hostnames == Hostnames::Unstated
    }

    /// Its hostname or wildcard for `namespace`, if it states one.
    pub fn hostname_for(&self, namespace: &str) -> Option<Hostname> {
        let Hostnames::AtOrBelow(top) = &self.hostnames else { return None };
        top.replace(PLACEHOLDER, namespace).parse().ok()
    }

    /// How closely its hostname matches, if it states one that does.
    pub fn specificity(&self, namespace: &str, hostname: &Hostname) -> Option<usize> {
        match &self.hostnames {
            Hostnames::Unstated => None,
            Hostnames::Any => Some(0),
            Hostnames::AtOrBelow(top) => {
                hostname.specificity_of(&top.replace(PLACEHOLDER, namespace))
            }
        }
    }

    /// Whether this exclusion takes `hostname` from what `entry` gives to `namespace`. A wildcard above
    /// an excluded name is excluded too, since its listener would get that name's requests.
    pub fn excludes(&self, entry: &Self, namespace: &str, hostname: &Hostname) -> bool {
        let is_above = |excluded: Hostname| excluded.falls_under(hostname.as_str());
        self.overrides(entry, namespace, hostname)
            || (self.applies_to(namespace) && self.hostname_for(namespace).is_some_and(is_above))
    }

    /// The same for a hostname that is at or below this exclusion's. Only a closer entry is an exception:
    /// by its hostname, and then by naming its namespace.
    pub fn overrides(&self, entry: &Self, namespace: &str, hostname: &Hostname) -> bool {
        let rank =
            |it: &Self| (it.specificity(namespace, hostname), it.named_namespace().is_some());
        self.applies_to(namespace)
            && self.specificity(namespace, hostname).is_some()
            && rank(self) >= rank(entry)
    }

    /// Whether this exclusion takes any name at all from `entry`.
    pub fn affects(&self, entry: &Self) -> bool {
        let affects_for = |namespace: &str| {
            let Some(excluded) = self.hostname_for(namespace) else { return false };
            entry.applies_to(namespace)
                && (entry.is_first_come() || entry.specificity(namespace, &excluded).is_some())
                && self.overrides(entry, namespace, &excluded)
        };
        // With a placeholder in one of the two, it may be so for one namespace alone.
        [(self, entry), (entry, self)].into_iter().any(|(one, other)| {
            let example = one.example_namespace();
            let hostname = one.hostname_for(&example);
            affects_for(&example)
                || hostname
                    .as_ref()
                    .and_then(|it| other.placeholder_in(it))
                    .is_some_and(affects_for)
        })
    }

    /// The one namespace that it can give `hostname` to, if it covers that name at all. For
    /// `*=*.team-{namespace}.example.com` and www.team-shop.example.com, that is shop.
    pub fn only_namespace<'a>(&'a self, hostname: &'a Hostname) -> Option<&'a str> {
        let Hostnames::AtOrBelow(_) = self.hostnames else { return None };
        let namespace = self.named_namespace().or_else(|| self.placeholder_in(hostname))?;
        self.specificity(namespace, hostname).map(|_| namespace)
    }

    /// Whether it gives no name that overlaps `hostname` to any other than `namespace`.
    pub fn has_no_rival(&self, namespace: &str, hostname: &Hostname) -> bool {
        let gives_none = |top: &str, rival| !hostname.intersects(&top.replace(PLACEHOLDER, rival));
        match (&self.namespaces, &self.hostnames) {
            (Namespaces::Named(name), _) if name == namespace => true,
            (_, Hostnames::Unstated | Hostnames::Any) => false,
            (Namespaces::Named(name), Hostnames::AtOrBelow(top)) => gives_none(top, name),
            (Namespaces::StartingWith(_), Hostnames::AtOrBelow(top)) => {
                let Some((start, end)) = top.rsplit_once(PLACEHOLDER) else {
                    return gives_none(top, "");
                };
                // A wildcard such as *.example.com is above the names of every namespace.
                let is_above =
                    hostname.as_str().strip_prefix('*').is_some_and(|it| end.ends_with(it));
                !is_above
                    && !start.contains(PLACEHOLDER)
                    && self
                        .placeholder_in(hostname)
                        .is_none_or(|rival| rival == namespace || gives_none(top, rival))
            }
        }
    }

    pub fn is_for_one_namespace(&self) -> bool {
        self.named_namespace().is_some()
            || matches!(&self.hostnames, Hostnames::AtOrBelow(top) if top.contains(PLACEHOLDER))
    }

    /// The part of `hostname` that stands where its own has the last placeholder.
    fn placeholder_in<'a>(&self, hostname: &'a Hostname) -> Option<&'a str> {
        let Hostnames::AtOrBelow(top) = &self.hostnames else { return None };
        let (start, end) = top.rsplit_once(PLACEHOLDER)?;
        let label = hostname.as_str().strip_suffix(end)?.rsplit('.').next()?;
        label.strip_prefix(start.rsplit('.').next()?)
    }

    /// One that it applies to.
    fn example_namespace(&self) -> String {
        match &self.namespaces {
            Namespaces::Named(name) => name.clone(),
            Namespaces::StartingWith(prefix) => format!("{prefix}x"),
        }
    }
}

/// As an annotation would spell it.
impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.namespaces {
            Namespaces::Named(name) => f.write_str(name)?,
            Namespaces::StartingWith(prefix) => write!(f, "{prefix}*")?,
        }
        match &self.hostnames {
            Hostnames::Unstated => Ok(()),
            Hostnames::Any => f.write_str("=*"),
            Hostnames::AtOrBelow(top) if self.is_exclusion => write!(f, "=!{top}"),
            Hostnames::AtOrBelow(top) => write!(f, "={top}"),
        }
    }
}
