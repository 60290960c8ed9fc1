//! Fits findings into one admission answer.

use std::collections::BTreeMap;

use super::{finding::Finding, reason::Reason, wording::MAX_LINE};

/// The API server drops the warnings past this many characters in all.
const MAX_TOTAL: usize = 4096;

/// As many of the first `findings` as fit, and one line that counts the rest.
pub(crate) fn warning_lines(findings: &[Finding]) -> Vec<String> {
    let within = |budget: usize| -> Vec<String> {
        let lines = findings.iter().map(Finding::to_string);
        let spend = |left: &mut usize, line: String| {
            *left = left.checked_sub(line.len())?;
            Some(line)
        };
        lines.scan(budget, spend).collect()
    };

    let all = within(MAX_TOTAL);
    if all.len() == findings.len() {
        return all;
    }
    let mut lines = within(MAX_TOTAL - MAX_LINE);
    lines.push(count_by_reason(findings.iter().skip(lines.len())).to_string());
    lines
}

/// The finding that stands for all of `rest`.
pub(crate) fn count_by_reason<'a>(rest: impl IntoIterator<Item = &'a Finding>) -> Finding {
    let mut counts = BTreeMap::new();
    for finding in rest {
        *counts.entry(finding.reason()).or_default() += 1;
    }
    Finding::More { counts: counts.into_iter().collect() }
}

/// The order of warnings, since only so many fit.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    Lookup,
    Removal,
    Detached,
    Gateway,
    Served,
    Refused,
    /// Anyone can name a Gateway. Those whom it does not allow must not crowd out the rest.
    Stranger,
}

impl Finding {
    pub(crate) fn urgency(&self, is_stranger: impl Fn(&str) -> bool) -> Urgency {
        match self {
            Self::RouteDetached(_) => Urgency::Detached,
            Self::ServedWithWarning { .. } => Urgency::Served,
            Self::SetPortConflict { set, .. } if is_stranger(set.namespace()) => Urgency::Stranger,
            Self::SetPortConflict { .. } => Urgency::Refused,
            Self::CertificateError { certificate, .. } | Self::Refused { certificate, .. } => {
                if is_stranger(certificate.namespace()) {
                    Urgency::Stranger
                } else {
                    Urgency::Refused
                }
            }
            _ => match self.reason_code() {
                Reason::LookupFailed => Urgency::Lookup,
                Reason::ListenerRemoved | Reason::InGracePeriod => Urgency::Removal,
                _ => Urgency::Gateway,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Findings whose lines have 128 characters, so that 32 fill an answer.
    fn findings(count: usize) -> Vec<Finding> {
        let finding = |length| Finding::InvalidRequest { cause: "x".repeat(length) };
        vec![finding(128 - finding(0).to_string().len()); count]
    }

    #[test]
    fn findings_that_just_fit_are_all_shown() {
        let lines = warning_lines(&findings(32));
        assert_eq!((lines.len(), lines.concat().len()), (32, 4096));
    }

    #[test]
    fn one_finding_too_many_makes_room_for_a_count() {
        let lines = warning_lines(&findings(33));
        assert_eq!(lines.len(), 31);
        assert!(lines[30].starts_with("More: 3 not shown (3 InvalidRequest)"), "{}", lines[30]);
    }
}
