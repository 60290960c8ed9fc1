//! Rules an object out by a search of its text.

use memchr::{memchr, memmem::Finder};

/// Looks for one key in many objects.
pub struct KeySearch(Finder<'static>);

impl KeySearch {
    /// `key` must need no escape.
    pub fn new(key: &str) -> Self {
        Self(Finder::new(&format!("{key}\"")).into_owned())
    }

    /// `false` only if no key that ends in this one, at any depth, has a string that `is_wanted`.
    pub fn may_find(&self, json: &str, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        let value = |key: usize| {
            let rest = json.get(key + self.0.needle().len()..)?;
            let mut quotes = rest.bytes().enumerate().filter(|&(_, byte)| byte == b'"');
            rest.get(quotes.next()?.0 + 1..quotes.next()?.0)
        };
        // With an escape, a string is not as it is spelled.
        memchr(b'\\', json.as_bytes()).is_some()
            || self.0.find_iter(json.as_bytes()).filter_map(value).any(is_wanted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_object_is_ruled_out_only_if_it_plainly_lacks_the_string() {
        for (json, may_find) in [
            (r#"{"a":{"name":"no"},"b":{"name":"yes"}}"#, true),
            (r#" { "name" : "yes" } "#, true),
            (r#"{"n\u0061me":"y\u0065s"}"#, true),
            (r#"{"name":"no","names":"yes"}"#, false),
            (r#"{"name":"yes"#, false),
        ] {
            assert_eq!(
                KeySearch::new("name").may_find(json, &|it| it == "yes"),
                may_find,
                "{json}"
            );
        }
    }
}
