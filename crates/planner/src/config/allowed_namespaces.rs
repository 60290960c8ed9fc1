//! `allowedNamespaces`: who else may add hostnames.

use serde_json::Value;

use super::{namespace_entry::Entry, value};
use crate::k8s::{BadValue, Hostname};

#[derive(Clone, Debug)]
pub(crate) struct AllowedNamespaces {
    /// Those that give consent.
    entries: Vec<Entry>,
    exclusions: Vec<Entry>,
}

/// What a Gateway says to a namespace that asks for a hostname, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Consent {
    /// No entry names the namespace.
    Withheld,
    /// An entry names the namespace, and `allowedNamespaceSelector` does not match its labels.
    NotSelected,
    /// The namespace has entries, and none covers the hostname.
    OtherHostnames,
    /// An entry covers the hostname, and an exclusion takes it away again.
    Excluded,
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

impl AllowedNamespaces {
    pub fn parse(value: &Value) -> Result<Self, BadValue> {
        let expected =
            "NAMESPACE or NAMESPACE=HOSTNAME, such as shop or *=*.{namespace}.example.com";
        let entry = |text| Entry::parse(text).ok_or_else(|| BadValue::new(text, expected));
        let all = value::list(value)?.into_iter().map(entry).collect::<Result<Vec<_>, _>>()?;
        let (exclusions, entries): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.is_exclusion);
        // A typo in an exclusion would give a tenant the very names that it was to keep out.
        match exclusions.iter().find(|exclusion| !entries.iter().any(|it| exclusion.affects(it))) {
            Some(useless) => Err(BadValue::new(
                &useless.to_string(),
                "an exclusion only for names that another entry gives to its namespace, as in \
                 saas=*, saas=!*.example.com. This one excludes nothing",
            )),
            None => Ok(Self { entries, exclusions }),
        }
    }

    pub fn names(&self, namespace: &str) -> bool {
        self.entries_for(namespace).next().is_some()
    }

    pub fn consent(&self, namespace: &str, hostname: &Hostname) -> Consent {
        let consent = |entry: &Entry| match entry.specificity(namespace, hostname) {
            None if !entry.is_first_come() => Consent::OtherHostnames,
            _ if self.is_excluded(entry, namespace, hostname) => Consent::Excluded,
            None => Consent::FirstCome,
            Some(_) => Consent::Granted,
        };
        self.entries_for(namespace).map(consent).max().unwrap_or(Consent::Withheld)
    }

    /// Whether an entry gives `hostname` to `namespace` alone, and more closely than any gives it to
    /// `rival`. With `saas=*.example.com, *={namespace}.example.com`, shop.example.com is shop's alone.
    pub fn prefers(&self, namespace: &str, rival: &str, hostname: &Hostname) -> bool {
        let own =
            self.giving(namespace, hostname).filter(|(entry, _)| entry.is_for_one_namespace());
        own.map(|(_, specificity)| specificity).max()
            > self.giving(rival, hostname).map(|(_, specificity)| specificity).max()
    }

    /// The namespaces that the entries prefer to `namespace` for `hostname`. They may not exist.
    pub fn keepers<'a>(
        &'a self,
        namespace: &'a str,
        hostname: &'a Hostname,
    ) -> impl Iterator<Item = &'a str> {
        let named = self.entries.iter().filter_map(|entry| entry.only_namespace(hostname));
        named.filter(move |keeper| self.prefers(keeper, namespace, hostname))
    }

    /// The hostnames and wildcards that an entry gives to `namespace` alone, but for any exclusion.
    pub fn kept_for(&self, namespace: &str) -> impl Iterator<Item = Hostname> {
        let own = self.entries_for(namespace).filter(|entry| entry.is_for_one_namespace());
        own.filter_map(move |entry| entry.hostname_for(namespace))
    }

    /// Whether the owner has chosen `namespace` for `hostname`: by an entry with exactly that name, or by
    /// one for the names below a wildcard that no other namespace has as closely.
    pub fn singles_out(&self, namespace: &str, hostname: &Hostname) -> bool {
        let mut named = self.entries.iter().filter_map(|entry| entry.only_namespace(hostname));
        let has_no_rival = named.all(|it| it == namespace || self.prefers(namespace, it, hostname));
        self.gives_exactly(namespace, hostname)
            || (has_no_rival
                && self
                    .giving(namespace, hostname)
                    .any(|(entry, specificity)| entry.is_for_one_namespace() && specificity > 0))
    }

    /// Whether the owner has given exactly `hostname` to each of the two, and so lets them share it.
    pub fn gives_both(&self, namespaces: [&str; 2], hostname: &Hostname) -> bool {
        namespaces.into_iter().all(|namespace| self.gives_exactly(namespace, hostname))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether no entry can give a name that overlaps `hostname` to any other than `namespace`.
    pub fn has_no_rival(&self, namespace: &str, hostname: &Hostname) -> bool {
        self.entries.iter().all(|entry| {
            let is_overridden =
                |rival| self.exclusions.iter().any(|it| it.overrides(entry, rival, hostname));
            entry.has_no_rival(namespace, hostname)
                || entry.named_namespace().is_some_and(is_overridden)
        })
    }

    /// Whether it has each entry of `earlier` and no new exclusion, and so takes no consent away.
    pub fn keeps_all_of(&self, earlier: &Self) -> bool {
        earlier.entries.iter().all(|entry| self.entries.contains(entry))
            && self.exclusions.iter().all(|exclusion| earlier.exclusions.contains(exclusion))
    }

    /// Each entry, as an annotation would spell it.
    pub fn entries(&self) -> impl Iterator<Item = String> {
        self.entries.iter().chain(&self.exclusions).map(Entry::to_string)
    }

    fn gives_exactly(&self, namespace: &str, hostname: &Hostname) -> bool {
        self.giving(namespace, hostname)
            .any(|(entry, specificity)| entry.is_for_one_namespace() && specificity == usize::MAX)
    }

    /// The entries whose own hostname gives `hostname` to `namespace`, each with how closely it matches.
    fn giving(
        &self,
        namespace: &str,
        hostname: &Hostname,
    ) -> impl Iterator<Item = (&Entry, usize)> {
        (self.entries_for(namespace))
            .filter_map(move |entry| Some((entry, entry.specificity(namespace, hostname)?)))
            .filter(move |(entry, _)| !self.is_excluded(entry, namespace, hostname))
    }

    fn is_excluded(&self, entry: &Entry, namespace: &str, hostname: &Hostname) -> bool {
        self.exclusions.iter().any(|exclusion| exclusion.excludes(entry, namespace, hostname))
    }

    fn entries_for(&self, namespace: &str) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.applies_to(namespace))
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
            ("*=*.{namespace}.test, saas=*, saas=!*.test", "www.shop.test", true),
            ("*=*.{namespace}.test, saas=*, saas=!api.shop.test", "*.shop.test", false),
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
            ("saas=*, shop=*.example.com, shop=!*.team-shop.example.com", &[]),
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
    fn an_exclusion_takes_names_from_each_entry_that_is_not_closer() {
        let ours = "saas=*, saas=!*.example.com";
        for (entries, hostname, consent) in [
            (ours, "customer.io", Granted),
            (ours, "example.com", Granted),
            (ours, "shop.example.com", Excluded),
            (ours, "*.eu.example.com", Excluded),
            (ours, "*.example.com", Excluded),
            (ours, "*.com", Excluded),
            (" saas = ! *.Example.com. , saas", "shop.example.com", Excluded),
            ("saas=!*.example.com, saas", "customer.io", FirstCome),
            ("*=*, blog=!*.example.com", "shop.example.com", Granted),
            ("saas=*.example.com, saas=!pay.example.com", "*.example.com", Excluded),
            ("saas=*.example.com, saas=!pay.example.com", "a.pay.example.com", Granted),
            ("saas=*, saas=!*.example.com, saas=app.example.com", "app.example.com", Granted),
            ("saas=*, saas=!*.test, *=*.{namespace}.test", "www.saas.test", Granted),
            ("saas=a.test, saas=!a.test", "a.test", Excluded),
            ("*=*, *=!a.test, saas=a.test", "a.test", Granted),
            ("*=*.{namespace}.test, *=!admin.{namespace}.test", "admin.saas.test", Excluded),
        ] {
            let allowed = AllowedNamespaces::parse(&entries.into()).unwrap();
            let found = allowed.consent("saas", &hostname.parse().unwrap());
            assert_eq!(found, consent, "{entries} for {hostname}");
        }
    }

    #[test]
    fn an_exclusion_that_excludes_nothing_is_named() {
        for (others, exclusion, is_valid) in [
            ("", "saas=!*.example.com", false),
            ("sass=*", "saas=!*.example.com", false),
            ("saas=*.example.org", "saas=!*.example.com", false),
            ("saas=app.example.com", "saas=!*.example.com", false),
            ("saas=*.example.com", "saas=!example.com", false),
            ("*=*.{namespace}.test", "saas=!a.shop.test", false),
            ("*=*.{namespace}.test", "*=!a.shop.test", true),
            ("shop=*.shop.test", "*=!a.{namespace}.test", true),
            ("*=*.shop.test", "*=!a.{namespace}.test", true),
            ("team-*", "te*=!a.test", true),
        ] {
            let parsed = AllowedNamespaces::parse(&format!("{others}, {exclusion}").into());
            let named = parsed.err().map(|error| error.found);
            assert_eq!(named.as_deref(), (!is_valid).then_some(exclusion), "{others}");
        }
    }

    #[test]
    fn a_bad_entry_is_named() {
        let typos = ["a*b", "**", "-*", "shop=", "=a.org", "a=b=c", "shop=bad_host", "a b", "a;b"];
        let placeholders = ["*={team}.a.org", "*={{namespace}}.a.org", "{namespace}=a.org"];
        for bad in typos.into_iter().chain(placeholders).chain(["good=!", "good=!*", "good!=a.org"])
        {
            let error = AllowedNamespaces::parse(&format!("good, {bad}").into()).unwrap_err();
            assert_eq!(error.found, bad);
        }
    }
}
