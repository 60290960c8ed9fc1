//! `allowedNamespaces`: who else may add hostnames.

use serde_json::Value;

use super::value;
use crate::k8s::{BadValue, Hostname, is_label};

/// In the hostname of an entry, it stands for the namespace that asks.
const PLACEHOLDER: &str = "{namespace}";

#[derive(Clone, Debug)]
pub(crate) struct AllowedNamespaces(Vec<NamespaceRule>);

/// What a Gateway says to a namespace that asks for a hostname, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Consent {
    /// No entry names the namespace.
    Withheld,
    /// An entry names the namespace, and `allowedNamespaceSelector` does not match its labels.
    NotSelected,
    /// The namespace has entries, and none covers the hostname.
    OtherHostnames,
    /// A bare `NAMESPACE` entry: any hostname that is not under someone else's wildcard.
    FirstCome,
    /// The hostname is the namespace's to take.
    Granted,
}

impl Consent {
    pub fn is_given(self) -> bool {
        self >= Self::FirstCome
    }
}

#[derive(Clone, Debug)]
struct NamespaceRule {
    namespaces: Namespaces,
    hostnames: Hostnames,
}

#[derive(Clone, Debug)]
enum Namespaces {
    Named(String),
    StartingWith(String),
}

#[derive(Clone, Debug)]
enum Hostnames {
    Unstated,
    Any,
    /// A hostname in lower case, which may have [`PLACEHOLDER`] in it.
    AtOrBelow(String),
}

impl AllowedNamespaces {
    pub fn parse(value: &Value) -> Result<Self, BadValue> {
        let expected =
            "NAMESPACE or NAMESPACE=HOSTNAME, such as shop or *=*.{namespace}.example.com";
        let rule =
            |entry| NamespaceRule::parse(entry).ok_or_else(|| BadValue::new(entry, expected));
        value::list(value)?.into_iter().map(rule).collect::<Result<_, _>>().map(Self)
    }

    pub fn names(&self, namespace: &str) -> bool {
        self.rules_for(namespace).next().is_some()
    }

    pub fn consent(&self, namespace: &str, hostname: &Hostname) -> Consent {
        let consents = self.rules_for(namespace).map(|rule| rule.consent(namespace, hostname));
        consents.max().unwrap_or(Consent::Withheld)
    }

    /// Whether an entry gives `hostname` to `namespace` alone, and more closely than any gives it to
    /// `rival`. With `saas=*.example.com, *={namespace}.example.com`, shop.example.com is shop's alone.
    pub fn prefers(&self, namespace: &str, rival: &str, hostname: &Hostname) -> bool {
        let own = self.rules_for(namespace).filter(|rule| rule.is_for_one_namespace());
        own.filter_map(|rule| rule.specificity(namespace, hostname)).max()
            > self.rules_for(rival).filter_map(|rule| rule.specificity(rival, hostname)).max()
    }

    /// The namespaces that the entries prefer to `namespace` for `hostname`. They may not exist.
    pub fn keepers<'a>(
        &'a self,
        namespace: &'a str,
        hostname: &'a Hostname,
    ) -> impl Iterator<Item = &'a str> {
        let named = self.0.iter().filter_map(|rule| rule.only_namespace(hostname));
        named.filter(move |keeper| self.prefers(keeper, namespace, hostname))
    }

    /// The hostnames and wildcards that an entry gives to `namespace` alone.
    pub fn kept_for(&self, namespace: &str) -> impl Iterator<Item = Hostname> {
        let own = self.rules_for(namespace).filter(|rule| rule.is_for_one_namespace());
        own.filter_map(move |rule| match &rule.hostnames {
            Hostnames::AtOrBelow(top) => top.replace(PLACEHOLDER, namespace).parse().ok(),
            Hostnames::Unstated | Hostnames::Any => None,
        })
    }

    /// Whether the owner has chosen `namespace` for `hostname`: by an entry with exactly that name, or by
    /// one for the names below a wildcard that no other namespace has as closely.
    pub fn singles_out(&self, namespace: &str, hostname: &Hostname) -> bool {
        let mut named = self.0.iter().filter_map(|rule| rule.only_namespace(hostname));
        let has_no_rival = named.all(|it| it == namespace || self.prefers(namespace, it, hostname));
        self.kept_for(namespace)
            .any(|top| top == *hostname || (has_no_rival && hostname.falls_under(top.as_str())))
    }

    /// Whether the owner has given exactly `hostname` to each of the two, and so lets them share it.
    pub fn gives_both(&self, namespaces: [&str; 2], hostname: &Hostname) -> bool {
        namespaces.into_iter().all(|namespace| self.kept_for(namespace).any(|it| it == *hostname))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether no entry can give a name that overlaps `hostname` to any other than `namespace`.
    pub fn has_no_rival(&self, namespace: &str, hostname: &Hostname) -> bool {
        self.0.iter().all(|rule| rule.has_no_rival(namespace, hostname))
    }

    /// Each entry, as an annotation would spell it.
    pub fn entries(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|NamespaceRule { namespaces, hostnames }| {
            let namespace = match namespaces {
                Namespaces::Named(name) => name.clone(),
                Namespaces::StartingWith(prefix) => format!("{prefix}*"),
            };
            match hostnames {
                Hostnames::Unstated => namespace,
                Hostnames::Any => format!("{namespace}=*"),
                Hostnames::AtOrBelow(top) => format!("{namespace}={top}"),
            }
        })
    }

    fn rules_for(&self, namespace: &str) -> impl Iterator<Item = &NamespaceRule> {
        self.0.iter().filter(move |rule| match &rule.namespaces {
            Namespaces::Named(name) => namespace == name,
            Namespaces::StartingWith(prefix) => namespace.starts_with(prefix),
        })
    }
}

impl NamespaceRule {
    fn consent(&self, namespace: &str, hostname: &Hostname) -> Consent {
        match (&self.hostnames, self.specificity(namespace, hostname)) {
            (Hostnames::Unstated, _) => Consent::FirstCome,
            (_, None) => Consent::OtherHostnames,
            (_, Some(_)) => Consent::Granted,
        }
    }

    /// How closely its hostname matches, if it states one that does.
    fn specificity(&self, namespace: &str, hostname: &Hostname) -> Option<usize> {
        match &self.hostnames {
            Hostnames::Unstated => None,
            Hostnames::Any => Some(0),
            Hostnames::AtOrBelow(top) => {
                hostname.specificity_of(&top.replace(PLACEHOLDER, namespace))
            }
        }
    }

    /// The one namespace that it can give `hostname` to, if it covers that name at all. For
    /// `*=*.team-{namespace}.example.com` and www.team-shop.example.com, that is shop.
    fn only_namespace<'a>(&'a self, hostname: &'a Hostname) -> Option<&'a str> {
        let Hostnames::AtOrBelow(top) = &self.hostnames else { return None };
        let namespace = match &self.namespaces {
            Namespaces::Named(name) => name.as_str(),
            Namespaces::StartingWith(_) => Self::placeholder_in(top, hostname)?,
        };
        self.specificity(namespace, hostname).map(|_| namespace)
    }

    fn has_no_rival(&self, namespace: &str, hostname: &Hostname) -> bool {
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
                    && Self::placeholder_in(top, hostname)
                        .is_none_or(|rival| rival == namespace || gives_none(top, rival))
            }
        }
    }

    /// The part of `hostname` that stands where `top` has its last placeholder.
    fn placeholder_in<'a>(top: &str, hostname: &'a Hostname) -> Option<&'a str> {
        let (start, end) = top.rsplit_once(PLACEHOLDER)?;
        let label = hostname.as_str().strip_suffix(end)?.rsplit('.').next()?;
        label.strip_prefix(start.rsplit('.').next()?)
    }

    fn is_for_one_namespace(&self) -> bool {
        matches!(self.namespaces, Namespaces::Named(_))
            || matches!(&self.hostnames, Hostnames::AtOrBelow(top) if top.contains(PLACEHOLDER))
    }

    fn parse(entry: &str) -> Option<Self> {
        let (namespace, hostnames) = match entry.split_once('=') {
            None => (entry, Hostnames::Unstated),
            Some((namespace, hostname)) if hostname.trim() == "*" => (namespace, Hostnames::Any),
            Some((namespace, hostname)) => {
                let top = hostname.trim().to_ascii_lowercase();
                top.replace(PLACEHOLDER, "x").parse::<Hostname>().ok()?;
                (namespace, Hostnames::AtOrBelow(top.trim_end_matches('.').into()))
            }
        };
        let namespace = namespace.trim().to_ascii_lowercase();
        // A pattern is valid if some namespace could match it.
        let (sample, namespaces) = match namespace.strip_suffix('*') {
            Some(prefix) => (format!("{prefix}x"), Namespaces::StartingWith(prefix.to_owned())),
            None => (namespace.clone(), Namespaces::Named(namespace)),
        };
        is_label(&sample).then_some(Self { namespaces, hostnames })
    }
}

#[cfg(test)]
mod tests {
    use super::{Consent::*, *};

    #[test]
    fn the_most_generous_entry_for_a_namespace_counts() {
        let hostname = "shop.example.com".parse().unwrap();
        for (entries, consent) in [
            ("", Withheld),
            ("sho, shop2, blog=*", Withheld),
            ("shop=example.com", OtherHostnames),
            ("shop=*.shop.example.com, shop=*.ample.com", OtherHostnames),
            ("*", FirstCome),
            (" Sh* ,", FirstCome),
            ("shop=a.org, shop", FirstCome),
            ("shop, shop = *.Example.com.", Granted),
            ("shop=shop.example.com", Granted),
            ("*=*", Granted),
            ("*={namespace}.example.com", Granted),
            ("s*= {Namespace}.Example.com.", Granted),
            ("*=*.{namespace}.example.com, *=my{namespace}.example.com", OtherHostnames),
        ] {
            let allowed = AllowedNamespaces::parse(&entries.into()).unwrap();
            assert_eq!(allowed.consent("shop", &hostname), consent, "{entries}");
        }
    }

    #[test]
    fn a_hostname_has_a_rival_if_any_entry_gives_another_namespace_a_name_that_overlaps_it() {
        for (entries, hostname, is_alone) in [
            ("*=*.{namespace}.test", "www.shop.test", true),
            ("*=*.{namespace}.test", "*.shop.test", true),
            ("*=*.{namespace}.test", "*.test", false),
            ("*=*.{namespace}.test", "www.blog.test", false),
            ("*=*.{namespace}.test, saas", "www.shop.test", false),
            ("*=*.{namespace}.test, blog=api.shop.test", "www.shop.test", true),
            ("*=*.{namespace}.test, blog=api.shop.test", "*.shop.test", false),
            ("shop", "www.shop.test", true),
            ("sh*=*.test", "www.shop.test", false),
        ] {
            let allowed = AllowedNamespaces::parse(&entries.into()).unwrap();
            let found = allowed.has_no_rival("shop", &hostname.parse().unwrap());
            assert_eq!(found, is_alone, "{entries} for {hostname}");
        }
    }

    #[test]
    fn a_name_is_kept_for_the_namespace_whose_own_entry_is_closer_than_any_of_the_applicant() {
        let hostname = "www.team-shop.example.com".parse().unwrap();
        for (entries, keepers) in [
            ("saas, *=*.team-{namespace}.example.com", &["shop"][..]),
            ("saas=*.example.com, *=*.{namespace}.example.com", &["team-shop"]),
            ("saas=*, shop=www.team-shop.example.com", &["shop"]),
            ("saas=www.team-shop.example.com, *=*.{namespace}.example.com", &[]),
            ("saas=*.example.com, shop=*.example.com", &[]),
            ("shop=*, *=*.example.com, *={namespace}.example.com", &[]),
            ("other-*=*.{namespace}.example.com", &[]),
        ] {
            let allowed = AllowedNamespaces::parse(&entries.into()).unwrap();
            assert_eq!(
                allowed.keepers("saas", &hostname).collect::<Vec<_>>(),
                keepers,
                "{entries}"
            );
        }
    }

    #[test]
    fn a_bad_entry_is_named() {
        let typos = ["a*b", "**", "-*", "shop=", "=a.org", "a=b=c", "shop=bad_host", "a b", "a;b"];
        let placeholders = ["*={team}.a.org", "*={{namespace}}.a.org", "{namespace}=a.org"];
        for bad in typos.into_iter().chain(placeholders) {
            let error = AllowedNamespaces::parse(&format!("good, {bad}").into()).unwrap_err();
            assert_eq!(error.found, bad);
        }
    }
}
