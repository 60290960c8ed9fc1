//! Puts findings into words.
//!
//! Every value goes through a [`Wording`], which escapes it and, if the line is too long, shortens
//! it. So users' text cannot break the line, and the way out at its end is never cut off.

mod claim;
mod finding;

use std::fmt;

use super::Finding;
use crate::{
    cluster::LookupError, kind::Kind, listener::Listener, name::ObjectName, options::BadValue,
};

/// The API server may cut a warning past this many characters. We count bytes, which is no less.
pub(super) const MAX_LINE: usize = 256;
/// The API server refuses an Event whose note has more bytes.
const MAX_NOTE: usize = 1024;

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&fit(MAX_LINE, |words| format!("{}: {}", self.reason(), words.finding(self))))
    }
}

impl Finding {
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

/// Words a finding with no value longer than `width` characters.
#[derive(Clone, Copy)]
struct Wording {
    width: usize,
}

impl Wording {
    fn on(self, gateway: &ObjectName, finding: &Finding) -> String {
        format!("Gateway {}: {}", self.name(gateway), self.finding(finding))
    }

    fn lookup(self, error: &LookupError) -> String {
        self.text(&error.to_string())
    }

    fn listener(self, listener: &Listener) -> String {
        let hostname = listener.hostname().unwrap_or("any hostname");
        format!("listener {} for {}", self.text(listener.name()), self.text(hostname))
    }

    fn bad_value(self, bad: &BadValue) -> String {
        format!("has {}. Use {}.", self.quoted(&bad.found), bad.expected)
    }

    fn name(self, name: &ObjectName) -> String {
        self.text(name.as_str())
    }

    fn quoted(self, text: &str) -> String {
        format!("\"{}\"", self.text(text).replace('"', "\\\""))
    }

    /// A long value loses its middle, since names tend to differ at one end or the other.
    fn text(self, text: &str) -> String {
        let escape =
            |text: &str| text.escape_debug().to_string().replace("\\'", "'").replace("\\\"", "\"");
        if text.chars().nth(self.width).is_none() {
            return escape(text);
        }
        let half = self.width / 2;
        let (head, _) = text.split_at(text.floor_char_boundary(half));
        let (_, tail) = text.split_at(text.ceil_char_boundary(text.len() - half));
        format!("{}…{}", escape(head), escape(tail))
    }
}

fn plural(Kind { name, plural, .. }: Kind) -> String {
    match name.strip_suffix('y') {
        Some(stem) if plural.ends_with("ies") => format!("{stem}ies"),
        _ if name.ends_with('s') => format!("{name}es"),
        _ => format!("{name}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{finding::Flaw, hostname::HostnameFault};

    fn refused(certificate: &str, hostname: &str) -> String {
        let flaw = Flaw::BadHostname(hostname.to_owned(), HostnameFault::NotAscii);
        Finding::Flawed { certificate: ObjectName::new("shop", certificate), flaw }.to_string()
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
