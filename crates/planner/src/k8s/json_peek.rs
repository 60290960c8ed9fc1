//! Reads one string of an object, and nothing after it.
//!
//! Nearly all of a list is about other objects, and one field of each item is enough to see that.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor},
};

use super::name::ObjectName;

/// The string that the keys of `path` lead to, if there is one.
pub(crate) fn text<'a>(json: &'a str, path: &[&str]) -> Option<Cow<'a, str>> {
    let mut found = None;
    // serde_json takes a map that is left half read for an error, so its verdict says nothing.
    Seek { path, found: &mut found }
        .deserialize(&mut serde_json::Deserializer::from_str(json))
        .ok();
    found
}

/// Empty for an object that has none.
pub(crate) fn namespace(json: &str) -> Cow<'_, str> {
    text(json, &["metadata", "namespace"]).unwrap_or_default()
}

pub(crate) fn id(json: &str) -> ObjectName {
    ObjectName::new(&namespace(json), &text(json, &["metadata", "name"]).unwrap_or_default())
}

/// Copied only if it has an escape.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

struct Seek<'s, 'a> {
    path: &'s [&'s str],
    found: &'s mut Option<Cow<'a, str>>,
}

impl<'a> DeserializeSeed<'a> for Seek<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, json: D) -> Result<(), D::Error> {
        if self.path.is_empty() {
            Text::deserialize(json).map(|Text(text)| *self.found = Some(text))
        } else {
            json.deserialize_map(self)
        }
    }
}

impl<'a> Visitor<'a> for Seek<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
        while let Some(Text(key)) = map.next_key()? {
            match self.path {
                [first, path @ ..] if *first == key => {
                    return map.next_value_seed(Seek { path, ..self });
                }
                _ => map.next_value::<IgnoredAny>()?,
            };
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_string_at_that_very_path_is_found() {
        for (json, found) in [
            (r#"{"b":"no","c":{"a":{"b":"no"}},"a":{"ab":"no","b":"yes"}}"#, Some("yes")),
            (r#" { "\u0061" : { "b" : "y\u0065s" } } "#, Some("yes")),
            (r#"{"a":{"b":"yes", and the rest is never read"#, Some("yes")),
            (r#"{"a":{"b":7}}"#, None),
            (r#"{"a":null,"b":"no"}"#, None),
            (r#"[{"a":{"b":"no"}}]"#, None),
        ] {
            assert_eq!(text(json, &["a", "b"]).as_deref(), found, "{json}");
        }
    }
}
