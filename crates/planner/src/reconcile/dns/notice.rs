//! What a tenant is told of its hostname's record. Admission says none of this, so it is no `Finding`.

use crate::{
    k8s::{DnsEndpoint, DnsRecord, Hostname, ObjectName, PREFIX, TunnelStatus, annotation::ACCESS},
    reconcile::{edit::ObjectRef, event::Event},
};

pub(super) const PUBLISHED: &str = "Published";
pub(super) const NOT_PUBLISHED: &str = "NotPublished";
/// An Event's note may have 1,024 bytes.
const MAX_NOTE: usize = 1000;

/// The route, Service or Certificate that asks for a hostname.
#[derive(Clone, Debug)]
pub(super) struct Asker {
    pub object: ObjectRef,
    pub uid: Option<String>,
}

pub(super) enum Notice {
    /// With what it has.
    Published(String),
    NotEntitled,
    NoAddress,
    /// It asks for a login, and its Gateway has no tunnel.
    NoLogin,
    /// With the cause, in the words of the edge or of the API server.
    Failed(String),
}

impl Notice {
    /// For one that is as it should be. `None` while it waits to be served, or for the edge.
    pub fn of_stored(endpoint: &DnsEndpoint) -> Option<Self> {
        let records = DnsRecord::describe(&endpoint.records).map(|it| format!("the record {it}"));
        match &endpoint.status {
            None => records.map(Self::Published),
            Some(TunnelStatus::Published { login, .. }) => {
                let login =
                    login.as_ref().map_or("no login".into(), |who| format!("a login for {who}"));
                Some(Self::Published(format!("{}, a rule in that tunnel, and {login}", records?)))
            }
            Some(TunnelStatus::Unpublished(cause)) => Some(Self::Failed(cause.clone())),
        }
    }

    pub fn event(
        &self,
        to: ObjectRef,
        hostname: &Hostname,
        gateway: &ObjectName,
    ) -> Event<ObjectRef> {
        let (name, namespace) = (hostname.as_str(), to.1.namespace());
        let unpublished = |cause: &str| format!("{name} is not published: {cause}");
        let sentence = match self {
            Self::Published(what) => format!("{name} has {what}."),
            Self::NotEntitled => unpublished(&format!(
                "{namespace} has no consent for it, or another namespace has it. Ask the Gateway's owner for {namespace}={name} in {PREFIX}allowed-namespaces."
            )),
            Self::NoAddress => unpublished(
                "the Gateway has no usable address. Its owner finds the cause in its conditions.",
            ),
            Self::NoLogin => unpublished(&format!(
                "{PREFIX}{ACCESS} asks for a login, and this Gateway has none, since it has no tunnel. Whoever can reach the Gateway gets in. Use a Gateway with a tunnel."
            )),
            Self::Failed(cause) => unpublished(cause),
        };
        let mut note =
            format!("Gateway {}: {sentence}", gateway.as_str()).replace(char::is_control, " ");
        note.truncate(note.floor_char_boundary(MAX_NOTE));
        let is_warning = !matches!(self, Self::Published(_));
        let reason = if is_warning { NOT_PUBLISHED } else { PUBLISHED }.into();
        Event { to, topic: format!("record of {name}"), reason, note, is_warning }
    }
}
