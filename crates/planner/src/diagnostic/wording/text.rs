//! Puts users' values into a sentence.
//!
//! Every value goes through a [`Wording`], which escapes it and, if the line is too long, shortens
//! it. So users' text cannot break the line, and the way out at its end is never cut off.

use crate::k8s::{
    BadValue, Kind, Listener, ListenerId, LookupError, ObjectName, RouteId, claiming_object,
};

/// Words a finding with no value longer than `width` characters.
#[derive(Clone, Copy)]
pub(super) struct Wording {
    pub width: usize,
}

impl Wording {
    pub fn lookup(self, error: &LookupError) -> String {
        self.text(&error.to_string())
    }

    pub fn listener(self, listener: &Listener) -> String {
        let hostname = listener.hostname().unwrap_or("any hostname");
        format!("listener {} for {}", self.text(listener.name()), self.text(hostname))
    }

    pub fn listener_id(self, ListenerId { kind, parent, name }: &ListenerId) -> String {
        format!("listener {} of {} {}", self.text(name), kind.name, self.name(parent))
    }

    pub fn route(self, RouteId { kind, id }: &RouteId) -> String {
        format!("{} {}", kind.name, self.name(id))
    }

    /// The Certificate or the route that claims under `id`.
    pub fn claimant(self, id: &ObjectName) -> String {
        let (kind, id) = claiming_object(id);
        format!("{} {}", kind.name, self.name(&id))
    }

    pub fn bad_value(self, bad: &BadValue) -> String {
        format!("has {}. Use {}.", self.quoted(&bad.found), bad.expected)
    }

    pub fn name(self, name: &ObjectName) -> String {
        self.text(name.as_str())
    }

    pub fn quoted(self, text: &str) -> String {
        format!("\"{}\"", self.text(text).replace('"', "\\\""))
    }

    /// A long value loses its middle, since names tend to differ at one end or the other.
    pub fn text(self, text: &str) -> String {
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

pub(super) fn plural(Kind { name, plural, .. }: Kind) -> String {
    match name.strip_suffix('y') {
        Some(stem) if plural.ends_with("ies") => format!("{stem}ies"),
        _ if name.ends_with('s') => format!("{name}es"),
        _ => format!("{name}s"),
    }
}
