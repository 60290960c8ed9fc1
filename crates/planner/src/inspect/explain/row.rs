//! One line of `list`.

use jiff::Timestamp;

use super::edge::Edge;
use crate::k8s::{Hostname, ObjectName};

/// A hostname on one Gateway, for one namespace that has it or asks for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub struct Row {
    pub gateway: ObjectName,
    /// `None` for a manual listener that takes any.
    pub hostname: Option<String>,
    pub namespace: String,
    /// `None` if it has none, or that cannot be seen.
    pub listener: Option<String>,
    pub port: Option<u16>,
    /// `Served`, or the reason that it is not.
    pub state: String,
    pub message: Option<String>,
    /// Those with a backend that attach for it. `None` if that cannot be seen.
    pub routes: Option<usize>,
    pub certificate: Option<ObjectName>,
    pub secret: Option<ObjectName>,
    pub expires: Option<Timestamp>,
    pub edge: Edge,
}

impl Row {
    pub(super) fn new(
        gateway: &ObjectName,
        hostname: Option<&str>,
        namespace: &str,
        state: &str,
    ) -> Self {
        Self {
            gateway: gateway.clone(),
            hostname: hostname.map(String::from),
            namespace: namespace.into(),
            listener: None,
            port: None,
            state: state.into(),
            message: None,
            routes: None,
            certificate: None,
            secret: None,
            expires: None,
            edge: Edge::default(),
        }
    }

    /// Whether a listener has the hostname with a certificate, and nothing is known to be wrong.
    pub(crate) fn has_working_tls(&self) -> bool {
        self.secret.is_some() && [SERVED, PLANNED, UNKNOWN].contains(&self.state.as_str())
    }

    pub(super) fn parsed_hostname(&self) -> Option<Hostname> {
        self.hostname.as_ref()?.parse().ok()
    }

    /// A certificate that has expired serves nothing, whatever its conditions say.
    pub(super) fn expiring(mut self, expires: Option<Timestamp>, now: Timestamp) -> Self {
        if self.state == SERVED && expires.is_some_and(|end| end <= now) {
            self.state = "Expired".into();
        }
        Self { expires, ..self }
    }
}

pub(super) const SERVED: &str = "Served";
pub(super) const PLANNED: &str = "Planned";
pub(super) const UNKNOWN: &str = "Unknown";
