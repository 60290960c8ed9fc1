//! The annotation `removed-at-generation`, which shows that the policy has seen a removal.
//!
//! With no webhook, a replace from Git would drop every managed listener of a Gateway, or every parent
//! that the policy gave a route. So a ValidatingAdmissionPolicy rejects an update that drops one, unless
//! this annotation has the stored object's generation. A manifest that was exported earlier has an older one.

use crate::k8s::{Gateway, Listener, ParentRefs, Route, annotation::REMOVED_AT_GENERATION};

/// What a write does to the annotation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RemovalMark {
    #[default]
    AsWritten,
    Set(i64),
    Removed,
}

impl RemovalMark {
    /// For the write of `gateway` over `old`, which ends with `listeners`.
    pub fn of_gateway(gateway: &Gateway, old: Option<&Gateway>, listeners: &[Listener]) -> Self {
        let is_gone = |stored: &Listener| {
            stored.is_managed() && listeners.iter().all(|it| it.name() != stored.name())
        };
        let removed_at =
            |old: &Gateway| old.generation.filter(|_| old.listeners.iter().any(is_gone));
        let written = gateway.annotations.ours(REMOVED_AT_GENERATION);
        old.map_or(Self::of_new(written), |old| Self::of_update(written, removed_at(old)))
    }

    /// For the write of `route` over `old`, which ends with `parents`.
    pub fn of_route(route: &Route, old: Option<&Route>, parents: &ParentRefs) -> Self {
        let removed_at = |old: &Route| {
            let had = old.parent_refs();
            let is_gone = old.spec.parent_refs().iter().any(|it| !parents.all.contains(it));
            old.metadata.generation.filter(|_| had.annotation().is_some() && is_gone)
        };
        let written = route.metadata.annotations.ours(REMOVED_AT_GENERATION);
        old.map_or(Self::of_new(written), |old| Self::of_update(written, removed_at(old)))
    }

    /// A restored object counts its generations from 1 again, and would come to that number.
    fn of_new(written: Option<&str>) -> Self {
        written.map_or(Self::AsWritten, |_| Self::Removed)
    }

    fn of_update(written: Option<&str>, removed_at: Option<i64>) -> Self {
        removed_at.filter(|it| written != Some(&it.to_string())).map_or(Self::AsWritten, Self::Set)
    }
}
