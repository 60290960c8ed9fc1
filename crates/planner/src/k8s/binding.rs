//! The port, protocol and hostname of a listener, and when two listeners conflict.

use super::hostname::Hostname;

pub(crate) const HTTPS_PORT: u16 = 443;

/// What a listener takes of the Gateway's traffic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding<'a> {
    pub port: u16,
    pub protocol: &'a str,
    pub hostname: Option<&'a str>,
}

/// Why two listeners cannot both work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Conflict {
    /// One speaks TLS and the other takes the port for plain TCP.
    Port,
    /// Both want the same connections.
    Hostname,
}

impl<'a> Binding<'a> {
    pub fn https(port: u16, hostname: &'a Hostname) -> Self {
        Self { port, protocol: "HTTPS", hostname: Some(hostname.as_str()) }
    }

    pub fn speaks_tls(self) -> bool {
        matches!(self.protocol, "HTTPS" | "TLS")
    }

    pub fn conflict_with(self, manual: Binding) -> Option<Conflict> {
        if self.port != manual.port {
            return None;
        }
        if self.speaks_tls() && matches!(manual.protocol, "HTTP" | "TCP") {
            return Some(Conflict::Port);
        }
        let alike = self.protocol == manual.protocol || (self.speaks_tls() && manual.speaks_tls());
        (alike && self.hostname == manual.hostname).then_some(Conflict::Hostname)
    }
}
