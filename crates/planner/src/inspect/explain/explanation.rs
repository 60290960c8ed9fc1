//! The answer for one hostname on one Gateway.

use super::{
    edge::Edge,
    link::{Link, LinkState},
};
use crate::{
    diagnostic::Finding,
    k8s::{Hostname, ObjectName},
};

/// How one hostname fares on one Gateway.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// `None` if a Certificate is refused before any hostname counts.
    pub hostname: Option<Hostname>,
    /// `None` if no Gateway is concerned.
    pub gateway: Option<ObjectName>,
    /// The listener that takes the hostname now, with its Secret.
    pub server: Option<(String, Option<ObjectName>)>,
    /// Why each other Certificate that wants the hostname does not get it.
    pub rivals: Vec<Finding>,
    /// In order. Only the last can be broken.
    pub links: Vec<Link>,
    /// Of an expiry, a renewal or a missing guard. They break no link.
    pub warnings: Vec<String>,
    /// How clients reach it.
    pub edge: Edge,
    /// It goes by one namespace alone, and so knows no listener and no rival.
    pub is_partial: bool,
}

impl Explanation {
    pub(super) fn of(
        link: Link,
        hostname: Option<&Hostname>,
        gateway: Option<&ObjectName>,
    ) -> Self {
        let (hostname, gateway) = (hostname.cloned(), gateway.cloned());
        Self {
            hostname,
            gateway,
            server: None,
            rivals: Vec::new(),
            links: vec![link],
            warnings: Vec::new(),
            edge: Edge::default(),
            is_partial: false,
        }
    }

    /// The link that keeps the hostname from being served.
    pub fn broken(&self) -> Option<&Link> {
        self.links.last().filter(|link| link.state == LinkState::Broken)
    }
}
