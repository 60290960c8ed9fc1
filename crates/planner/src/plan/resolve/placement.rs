//! Where one claim is served after this write.

use crate::{k8s::ObjectName, plan::ownership::Owner};

pub(crate) struct Placement {
    /// The shared listener is here without its Secrets, which only all claims together decide.
    pub owner: Owner,
    pub secret: ObjectName,
    /// Its place in a ListenerSet that is written while the Gateway still serves it.
    pub next: Option<Owner>,
}
