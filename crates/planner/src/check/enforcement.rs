//! Whether failed checks warn or reject.

use std::collections::HashSet;

use crate::{
    config::CheckMode,
    diagnostic::{Finding, Severity},
};

/// Gives the warnings among `failures`, or the first that rejects. A failure that the stored object
/// `had` too rejects nothing, or turning on `deny` or `enforceHostnames` would lock people out of
/// their objects.
pub(super) fn enforce(
    mode: CheckMode,
    mut failures: Vec<Finding>,
    had: impl FnOnce() -> Option<Vec<Finding>>,
) -> Result<Vec<Finding>, Finding> {
    let is_error = |failure: &Finding| {
        failure.is_enforced() || (mode == CheckMode::Deny && failure.severity() == Severity::Error)
    };
    failures.retain(|failure| mode != CheckMode::Off || failure.is_enforced());
    if !failures.iter().any(is_error) {
        return Ok(failures);
    }
    let had: HashSet<_> = had().into_iter().flatten().collect();
    match failures.iter().find(|failure| is_error(failure) && !had.contains(failure)) {
        Some(new) => Err(new.clone()),
        None => Ok(failures),
    }
}
