//! Where one claim is served after this write.

use std::collections::BTreeMap;

use crate::{
    k8s::{ListenerId, ObjectName, RouteId},
    plan::ownership::ServingListener,
};

pub(crate) struct Placement {
    /// The shared listener is here without its Secrets, which only all claims together decide.
    pub on: ServingListener,
    pub secret: ObjectName,
}

/// For each route that follows its hostname, the listeners that its hostname is about to go to, the strongest
/// claim's first. One stays here after the route names it, since a grant may still be missing.
pub(crate) type NextParents = BTreeMap<RouteId, Vec<ListenerId>>;
