//! Where one claim is served after this write.

use std::collections::BTreeMap;

use crate::{
    k8s::{ListenerId, ObjectName},
    plan::{claims::Claim, ownership::ServingListener},
};

pub(crate) struct Placement {
    /// The shared listener is here without its Secrets, which only all claims together decide.
    pub on: ServingListener,
    pub secret: ObjectName,
    /// Its place in a ListenerSet that is written while the Gateway still serves it.
    pub next: Option<ServingListener>,
}

impl Placement {
    /// Its listener, and the one in a ListenerSet that is on the way.
    pub fn listeners(&self) -> impl Iterator<Item = &ServingListener> {
        [&self.on].into_iter().chain(&self.next)
    }

    /// Whether it is not in the claim's layout, and no ListenerSet that is being written changes that.
    pub fn is_misplaced(&self, claim: &Claim) -> bool {
        let awaits_its_set = self.next.is_some() && claim.in_own_set.is_none();
        self.on.place.layout().is_some_and(|it| it != claim.by.layout) && !awaits_its_set
    }
}

/// For each route of a Service, the listeners that its hostname is about to go to, the strongest
/// claim's first. One stays here after the route names it, since a grant may still be missing.
pub(crate) type NextParents = BTreeMap<ObjectName, Vec<ListenerId>>;
