//! A finding that brings its own words, so that a profile or a check needs no other file.

use super::Finding;

/// A reason, and a sentence with values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Remark {
    pub(super) reason: &'static str,
    /// With a `{}` for each value. It is static, so that users' text can enter only as a value.
    template: &'static str,
    values: Vec<String>,
}

impl Remark {
    pub(crate) fn finding(
        reason: &'static str,
        template: &'static str,
        values: &[&str],
    ) -> Finding {
        let values = values.iter().map(|&value| value.to_owned()).collect();
        Finding::Remark(Self { reason, template, values })
    }

    pub(super) fn sentence(&self, show: impl Fn(&str) -> String) -> String {
        let mut values = self.values.iter().map(|value| show(value));
        let parts = self.template.split("{}");
        parts.map(|part| part.to_owned() + &values.next().unwrap_or_default()).collect()
    }
}
