//! Reads an option's value. An annotation is read as a JSON string, so every spelling that works
//! in an annotation works in the settings too.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr};

use serde_json::Value;

use crate::k8s::{BadValue, Hostname, LabelSelector, annotation};

pub(super) fn number<N>(value: &Value, range: RangeInclusive<N>) -> Result<N, BadValue>
where
    N: FromStr + PartialOrd + Display,
{
    let number = text(value).trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        let (min, max) = range.into_inner();
        BadValue::json(value, format!("a whole number from {min} to {max}"))
    })
}

pub(crate) fn boolean(value: &Value) -> Result<bool, BadValue> {
    let word = text(value).trim().to_ascii_lowercase();
    word.parse().map_err(|_| BadValue::json(value, "true or false"))
}

/// The meaning of one of some words, in any letter case.
pub(super) fn word<T: Copy>(value: &Value, words: &[(&str, T)]) -> Result<T, BadValue> {
    let found = words.iter().find(|(word, _)| text(value).trim().eq_ignore_ascii_case(word));
    found.map(|&(_, meaning)| meaning).ok_or_else(|| {
        let words: Vec<_> = words.iter().map(|&(word, _)| word).collect();
        BadValue::json(value, format!("one of {}", words.join(", ")))
    })
}

/// `None` selects everything.
pub(super) fn selector(value: &Value) -> Result<Option<LabelSelector>, BadValue> {
    match value {
        Value::Null => Ok(None),
        Value::String(text) if text.trim().is_empty() => Ok(None),
        Value::String(text) => text.trim().parse().map(Some),
        _ => Err(BadValue::json(value, "a string such as expose=true")),
    }
}

/// The entries of an array of strings or of a comma-separated string.
pub(super) fn list(value: &Value) -> Result<Vec<&str>, BadValue> {
    let bad = |found| BadValue::json(found, "a list of strings");
    match value {
        Value::String(list) => Ok(annotation::entries(list).collect()),
        Value::Array(items) => items
            .iter()
            .map(|item| item.as_str().map(str::trim).ok_or_else(|| bad(item)))
            .filter(|entry| *entry != Ok(""))
            .collect(),
        _ => Err(bad(value)),
    }
}

fn text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub(crate) fn hostnames(value: &Value) -> Result<Vec<Hostname>, BadValue> {
    let expected = "hostnames, such as shop.example.com or *.example.com";
    let hostname = |entry: &str| entry.parse().map_err(|_| BadValue::new(entry, expected));
    list(value)?.into_iter().map(hostname).collect()
}
