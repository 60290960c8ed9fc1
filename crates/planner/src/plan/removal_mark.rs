//! The annotation `removed-at-generation`, which shows that the policy has seen a removal.
//!
//! With no webhook, a replace from Git would drop every managed listener. So a ValidatingAdmissionPolicy
//! rejects an update that drops one, unless this annotation has the stored Gateway's generation. A
//! manifest that was exported earlier has an older generation there.

use crate::k8s::{Gateway, Listener, annotation::REMOVED_AT_GENERATION};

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
    pub fn of(gateway: &Gateway, old: Option<&Gateway>, listeners: &[Listener]) -> Self {
        let written = gateway.annotations.ours(REMOVED_AT_GENERATION);
        // A restored Gateway counts its generations from 1 again, and would come to that number.
        let Some(old) = old else { return written.map_or(Self::AsWritten, |_| Self::Removed) };
        let is_gone = |stored: &Listener| listeners.iter().all(|it| it.name() != stored.name());
        let generation = old.generation.filter(|_| old.managed().any(is_gone));
        generation.filter(|it| written != Some(&it.to_string())).map_or(Self::AsWritten, Self::Set)
    }
}
