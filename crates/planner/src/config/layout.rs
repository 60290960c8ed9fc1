//! `layout`: what kind of listener a hostname gets.

use serde_json::Value;

use super::value;
use crate::k8s::BadValue;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// One of its own, on the Gateway.
    PerHostname,
    /// A place for its Secret in the Gateway's one listener with no hostname.
    Shared,
    /// One of its own, in a ListenerSet beside its Certificate.
    ListenerSet,
}

impl Layout {
    pub fn parse(value: &Value) -> Result<Self, BadValue> {
        let words = [
            ("per-hostname", Self::PerHostname),
            ("shared", Self::Shared),
            ("listener-set", Self::ListenerSet),
        ];
        value::word(value, &words)
    }

    /// The layout of a Certificate with this annotation, on a Gateway that has `self`. The others
    /// use up the Gateway's room, and so are for its owner to choose.
    pub fn or_opt_in(self, annotation: &str) -> Result<Self, BadValue> {
        let chosen = Self::parse(&annotation.into()).ok();
        let allowed = chosen.filter(|&chosen| chosen == self || chosen == Self::ListenerSet);
        allowed.ok_or_else(|| BadValue::new(annotation, "listener-set, or remove it"))
    }
}
