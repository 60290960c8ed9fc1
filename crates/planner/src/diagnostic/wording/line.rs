//! Fits a finding into a warning, `<Reason>: <sentence>`, or into the note of an Event.

use std::fmt;

use super::text::Wording;
use crate::{
    diagnostic::{claim::LostGuard, finding::Finding},
    k8s::ObjectName,
};

/// The API server may cut a warning past this many characters. We count bytes, which is no less.
pub(crate) const MAX_LINE: usize = 256;
/// The API server refuses an Event whose note has more bytes.
const MAX_NOTE: usize = 1024;

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // This one is never a warning, and lists every setting.
        let limit =
            if matches!(self, Self::UnknownSetting { .. }) { MAX_NOTE / 2 } else { MAX_LINE };
        f.write_str(&fit(limit, |words| format!("{}: {}", self.reason(), words.finding(self))))
    }
}

impl fmt::Display for LostGuard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&fit(MAX_NOTE, |words| words.lost_guard(self)))
    }
}

impl std::error::Error for Finding {}

impl Finding {
    /// Without its reason, to end a longer sentence.
    pub(crate) fn sentence(&self) -> String {
        fit(MAX_NOTE, |words| words.finding(self))
    }

    /// The note of an Event. That has its reason apart, and no write to say which Gateway is meant.
    pub(crate) fn note(&self, gateway: &ObjectName) -> String {
        fit(MAX_NOTE, |words| words.on(gateway, self))
    }
}

/// The fullest wording of `line` that has at most `limit` bytes.
fn fit(limit: usize, line: impl Fn(Wording) -> String) -> String {
    let line = |width| line(Wording { width });
    let mut lines = (0..=limit).rev().step_by(4).map(line);
    lines.find(|line| line.len() <= limit).unwrap_or_else(|| line(0))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{diagnostic::CertificateError, k8s::HostnameFault};

    fn refused(certificate: &str, hostname: &str) -> String {
        let error = CertificateError::BadHostname(hostname.to_owned(), HostnameFault::NotAscii);
        Finding::CertificateError { certificate: ObjectName::new("shop", certificate), error }
            .to_string()
    }

    #[test]
    fn text_cannot_end_a_line_or_a_quote_or_drive_a_terminal() {
        let line = refused("web", "é'\"\n\u{1b}[31m\u{85}\u{2028}\u{202e}");
        assert!(line.contains(r#" "é'\"\n\u{1b}[31m\u{85}\u{2028}\u{202e}": "#), "{line}");
    }

    #[test]
    fn long_values_lose_their_middles_and_the_way_out_stays() {
        for filler in ["c", "网", "\u{10ffff}"] {
            let long = format!("first{}last", filler.repeat(1000));
            let line = refused(&long, &long);
            assert!(line.len() <= 256, "{line}");
            assert!(line.starts_with("InvalidHostname: Certificate shop/first"), "{line}");
            assert!(
                line.ends_with("last\": it is not ASCII. Write it in punycode (xn--)."),
                "{line}"
            );
        }
    }
}
