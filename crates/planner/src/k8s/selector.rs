//! Kubernetes label selectors, as `kubectl -l` takes them.
//!
//! The host does not check a selector. It retries a watch that the API server refuses until the
//! policy times out, so one typo would reject every Gateway write. Whatever parses here must
//! therefore parse there; the reverse need not hold.

use std::{cmp::Ordering, collections::BTreeMap, str::FromStr};

use serde::Deserialize;

use super::{
    bad_value::BadValue,
    labels::{NAME, OWNER_LABEL},
    name::{MAX_LABEL, is_subdomain},
};

/// A label selector that the API server will accept.
#[derive(Clone, Debug)]
pub struct LabelSelector {
    text: String,
    requirements: Vec<(String, Test)>,
}

#[derive(Clone, Debug)]
enum Test {
    Present,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Compares(Ordering, i64),
}

/// A selector as an object's field has it.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct StructuredSelector {
    match_labels: BTreeMap<String, String>,
    match_expressions: Vec<Expression>,
}

#[derive(Deserialize)]
struct Expression {
    key: String,
    operator: String,
    #[serde(default)]
    values: Vec<String>,
}

impl LabelSelector {
    /// Reads `{matchLabels, matchExpressions}`, which has no text. `None` if Kubernetes could not.
    pub(super) fn from_structured(selector: StructuredSelector) -> Option<Self> {
        let StructuredSelector { match_labels, match_expressions } = selector;
        let labels =
            match_labels.into_iter().map(|(key, value)| Some((key, Test::In(vec![value]))));
        let expressions =
            match_expressions.into_iter().map(|Expression { key, operator, values }| {
                let test = match (operator.as_str(), values.is_empty()) {
                    ("In", false) => Test::In(values),
                    ("NotIn", false) => Test::NotIn(values),
                    ("Exists", true) => Test::Present,
                    ("DoesNotExist", true) => Test::Absent,
                    _ => return None,
                };
                Some((key, test))
            });
        let requirements = labels.chain(expressions).collect::<Option<_>>()?;
        Some(Self { text: String::new(), requirements })
    }

    /// Selects the objects that the companion did not write.
    pub(crate) fn not_ours() -> Self {
        let requirements = vec![(OWNER_LABEL.into(), Test::NotIn(vec![NAME.into()]))];
        Self { text: format!("{OWNER_LABEL}!={NAME}"), requirements }
    }

    /// Selects the objects that have the label `key`.
    pub(super) fn having(key: &str) -> Self {
        Self { text: key.into(), requirements: vec![(key.into(), Test::Present)] }
    }

    /// Whether it asks about any label but `key`.
    pub(super) fn reads_other_than(&self, key: &str) -> bool {
        self.requirements.iter().any(|(own, _)| own != key)
    }

    /// The values of `key`, if it asks only that the label has one of them.
    pub(super) fn only_values_of(&self, key: &str) -> Option<&[String]> {
        match self.requirements.as_slice() {
            [(own, Test::In(values))] if own == key => Some(values),
            _ => None,
        }
    }

    /// The selector as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether it selects an object, given the value of each of that object's labels.
    pub fn matches<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.requirements.iter().all(|(key, test)| {
            let value = label(key);
            let among = |values: &[String]| values.iter().any(|v| Some(v.as_str()) == value);
            match test {
                Test::Present => value.is_some(),
                Test::Absent => value.is_none(),
                Test::In(values) => among(values),
                Test::NotIn(values) => !among(values),
                Test::Compares(order, bound) => value
                    .and_then(|value| value.parse::<i64>().ok())
                    .is_some_and(|number| number.cmp(bound) == *order),
            }
        })
    }

    /// The labels to set so that an object is selected. One with no value is to be removed.
    pub(crate) fn labels_to_match(&self) -> impl Iterator<Item = (&str, Option<String>)> {
        let is_needed = |key: &String| {
            let needs = |test: &Test| !matches!(test, Test::Absent | Test::NotIn(_));
            self.requirements.iter().any(|(other, test)| other == key && needs(test))
        };
        self.requirements.iter().filter_map(move |(key, test)| {
            let value = match test {
                Test::Present => Some("true".into()),
                Test::In(values) => Some(values.first()?.clone()),
                Test::Compares(side, bound) => Some(bound.checked_add(*side as i64)?.to_string()),
                Test::Absent | Test::NotIn(_) if is_needed(key) => return None,
                Test::Absent | Test::NotIn(_) => None,
            };
            Some((key.as_str(), value))
        })
    }

    /// The same, as `kubectl label` takes them.
    pub(crate) fn label_arguments(&self) -> impl Iterator<Item = String> {
        self.labels_to_match().map(|(key, value)| match value {
            Some(value) => format!("{key}={value}"),
            None => format!("{key}-"),
        })
    }
}

impl FromStr for LabelSelector {
    type Err = BadValue;

    fn from_str(text: &str) -> Result<Self, BadValue> {
        let mut in_set = false;
        let terms = text.split(|c| {
            in_set = c == '(' || (in_set && c != ')');
            c == ',' && !in_set
        });
        let expected = "a label selector such as expose=true,tier in (web,api)";
        let requirements = terms
            .map(|term| requirement(trim(term)).ok_or_else(|| BadValue::new(term, expected)))
            .collect::<Result<_, _>>()?;
        Ok(Self { text: text.to_owned(), requirements })
    }
}

fn requirement(term: &str) -> Option<(String, Test)> {
    let (key, test) = if let Some(key) = term.strip_prefix('!') {
        (trim(key), Test::Absent)
    } else {
        let end = term.find(|c| !is_name_char(c) && c != '/');
        let (key, rest) = term.split_at_checked(end.unwrap_or(term.len()))?;
        (key, test(trim(rest))?)
    };
    let name = match key.split_once('/') {
        Some((prefix, name)) if is_subdomain(prefix) => name,
        _ => key,
    };
    is_name(name).then(|| (key.to_owned(), test))
}

/// Parses what follows a key.
fn test(text: &str) -> Option<Test> {
    let after = |operator| text.strip_prefix(operator).map(trim);
    let one = |value: &str| (value.is_empty() || is_name(value)).then(|| vec![value.to_owned()]);
    let number = |value: &str| value.parse().ok().filter(|_| is_name(value));

    if text.is_empty() {
        Some(Test::Present)
    } else if let Some(value) = after("==").or_else(|| after("=")) {
        one(value).map(Test::In)
    } else if let Some(value) = after("!=") {
        one(value).map(Test::NotIn)
    } else if let Some(value) = after(">") {
        Some(Test::Compares(Ordering::Greater, number(value)?))
    } else if let Some(value) = after("<") {
        Some(Test::Compares(Ordering::Less, number(value)?))
    } else if let Some(values) = after("in") {
        set(values).map(Test::In)
    } else {
        set(after("notin")?).map(Test::NotIn)
    }
}

fn set(text: &str) -> Option<Vec<String>> {
    let values = text.strip_prefix('(')?.strip_suffix(')')?.split(',').map(trim);
    values.map(|value| is_name(value).then(|| value.to_owned())).collect()
}

/// Only these are white space to the API server.
fn trim(text: &str) -> &str {
    text.trim_matches([' ', '\t', '\r', '\n'])
}

fn is_name(text: &str) -> bool {
    let is_end = |c: char| c.is_ascii_alphanumeric();
    text.len() <= MAX_LABEL
        && text.starts_with(is_end)
        && text.ends_with(is_end)
        && text.chars().all(is_name_char)
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.')
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn structured(json: &serde_json::Value) -> Option<LabelSelector> {
        LabelSelector::from_structured(StructuredSelector::deserialize(json).unwrap())
    }

    fn selects(selector: &str) -> bool {
        selector.parse::<LabelSelector>().unwrap().matches(|key| match key {
            "example.com/tier" => Some("web"),
            "rank" => Some("5"),
            "blank" => Some(""),
            _ => None,
        })
    }

    #[test]
    fn every_operator_selects_as_in_kubernetes() {
        for (yes, no) in [
            ("rank", "other"),
            ("! other", "!rank"),
            ("example.com/tier = web", "example.com/tier=api"),
            ("blank=", "other="),
            ("rank==5", "rank==6"),
            ("other!=5", "rank!=5"),
            ("rank in (4, 5),blank", "rank in (4,5),other"),
            ("other notin(5)", "rank notin (5)"),
            ("rank>4,rank<6", "rank>5"),
        ] {
            assert!(selects(yes), "{yes}");
            assert!(!selects(no), "{no}");
        }
    }

    #[test]
    fn a_structured_selector_needs_all_its_parts_and_a_malformed_one_is_none() {
        let selects = |operator, values: &[&str]| {
            let expression = json!({ "key": "tier", "operator": operator, "values": values });
            let json =
                json!({ "matchLabels": { "team": "web" }, "matchExpressions": [expression] });
            structured(&json).map(|selector| selector.matches(|_| Some("web")))
        };
        assert_eq!([selects("In", &["web"]), selects("Exists", &[])], [Some(true); 2]);
        assert_eq!([selects("NotIn", &["web"]), selects("DoesNotExist", &[])], [Some(false); 2]);
        assert_eq!(
            [selects("NotIn", &[]), selects("Exists", &["a"]), selects("in", &["a"])],
            [None; 3]
        );
        assert!(structured(&json!({})).unwrap().matches(|_| None));
    }

    #[test]
    fn what_the_api_server_would_refuse_is_refused() {
        let long = "a".repeat(64);
        for bad in [
            "a=b,",
            ",a",
            "=b",
            "a b",
            "a=b=c",
            "a: b",
            "a=b c",
            "!a=b",
            "a in b",
            "a in (b",
            "ain(b)",
            "a>b",
            "a>-1",
            "A.com/b",
            "a/b/c",
            "/a",
            "a=-b",
            "a=\u{a0}b",
            "a=é",
            &long,
        ] {
            assert!(bad.parse::<LabelSelector>().is_err(), "{bad}");
        }
    }
}
