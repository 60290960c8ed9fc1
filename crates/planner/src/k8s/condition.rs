//! One entry of the `conditions` that a controller writes into a status.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Condition {
    pub r#type: String,
    pub status: String,
    pub observed_generation: Option<i64>,
    pub reason: Option<String>,
    pub message: Option<String>,
}

impl Condition {
    pub fn is(&self, r#type: &str, status: &str) -> bool {
        self.r#type == r#type && self.status == status
    }
}

/// The first of Gateway API's conditions that is not as it should be, causes before their effects.
pub(crate) fn first_fault<'a>(conditions: &[&'a Condition]) -> Option<&'a Condition> {
    let healthy = [
        ("ResolvedRefs", "True"),
        ("Conflicted", "False"),
        ("Accepted", "True"),
        ("Programmed", "True"),
    ];
    healthy.into_iter().find_map(|(r#type, status)| {
        conditions.iter().copied().find(|found| found.r#type == r#type && found.status != status)
    })
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [reason, message] =
            [&self.reason, &self.message].map(|text| text.as_deref().unwrap_or_default());
        write!(f, "{}={} ({reason}): {message:?}", self.r#type, self.status)
    }
}
