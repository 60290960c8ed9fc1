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

    /// The `uid` of a Certificate.
    pub fn uid(self, certificate: &ObjectName) -> Option<&'a str> {
        Certificate::find(self.certificates, certificate)?.uid.as_deref()
    }
}
