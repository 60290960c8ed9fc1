//! A set of hostnames that finds those below a wildcard without looking at the others.

use std::collections::BTreeSet;

use super::hostname::Hostname;

/// Each name is spelled backwards, so those with one suffix are one range.
#[derive(Default)]
pub(crate) struct HostnameSet(BTreeSet<String>);

impl HostnameSet {
    pub fn insert(&mut self, hostname: &Hostname) {
        self.0.insert(reverse(hostname.as_str()));
    }

    /// The names that fall under `wildcard`. None do if it is a plain hostname.
    pub fn below(&self, wildcard: &Hostname) -> impl Iterator<Item = Hostname> {
        let suffix = wildcard.as_str().strip_prefix('*').map(reverse);
        let names = suffix.into_iter().flat_map(|suffix| {
            self.0.range(suffix.clone()..).take_while(move |name| name.starts_with(&suffix))
        });
        names.filter_map(|name| reverse(name).parse().ok()).filter(move |name| name != wildcard)
    }
}

fn reverse(text: &str) -> String {
    text.chars().rev().collect()
}
