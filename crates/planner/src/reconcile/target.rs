//! What the grants and the ListenerSets of one Gateway are compared with.

use super::release::Goal;
use crate::{
    config::Options,
    k8s::{Certificate, Gateway, ObjectName},
};

#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub id: &'a ObjectName,
    /// The Gateway with its options, unless it does not exist.
    pub stored: Option<(&'a Gateway, &'a Options)>,
    /// Those that name it, in order of name.
    pub certificates: &'a [Certificate],
    pub goal: &'a Goal,
}

impl<'a> Target<'a> {
    pub fn gateway(self) -> Option<&'a Gateway> {
        self.stored.map(|(gateway, _)| gateway)
    }

    /// Whether the stored shared listener has `secret`.
    pub fn shares(self, secret: &ObjectName) -> bool {
        let shared =
            self.gateway().into_iter().flat_map(Gateway::managed).filter(|it| it.is_shared());
        shared.flat_map(|it| it.secrets(self.id.namespace())).any(|it| it == *secret)
    }

    /// The `uid` of a Certificate.
    pub fn uid(self, certificate: &ObjectName) -> Option<&'a str> {
        Certificate::find(self.certificates, certificate)?.uid.as_deref()
    }
}
