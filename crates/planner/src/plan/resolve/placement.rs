//! Where one claim is served after this write.

use std::collections::BTreeMap;

use crate::{
    k8s::{ListenerId, ObjectName},
    plan::ownership::Owner,
};

pub(crate) struct Placement {
    /// The shared listener is here without its Secrets, which only all claims together decide.
    pub owner: Owner,
    pub secret: ObjectName,
    /// Its place in a ListenerSet that is written while the Gateway still serves it.
    pub next: Option<Owner>,
}

impl Placement {
    /// Its listener, and the one in a ListenerSet that is on the way.
    pub fn owners(&self) -> impl Iterator<Item = &Owner> {
        [&self.owner].into_iter().chain(&self.next)
    }
}

/// For each route of a Service, the listeners that its hostname is about to go to, the strongest
/// claim's first. One stays here after the route names it, since a grant may still be missing.
pub(crate) type NextParents = BTreeMap<ObjectName, Vec<ListenerId>>;
