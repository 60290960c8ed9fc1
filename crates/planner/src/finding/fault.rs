//! What a failed check says. It brings its own words, so that a profile needs no other file.

use super::Finding;

/// A failed check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(super) reason: &'static str,
    /// With a `{}` for each value. It is static, so that users' text can enter only as a value.
    template: &'static str,
    values: Vec<String>,
}

impl Fault {
    pub(crate) fn found(reason: &'static str, template: &'static str, values: &[&str]) -> Finding {
        let values = values.iter().map(|&value| value.to_owned()).collect();
        Finding::Fault(Self { reason, template, values })
    }

    pub(super) fn sentence(&self, show: impl Fn(&str) -> String) -> String {
        let mut values = self.values.iter().map(|value| show(value));
        let parts = self.template.split("{}");
        parts.map(|part| part.to_owned() + &values.next().unwrap_or_default()).collect()
    }
}
