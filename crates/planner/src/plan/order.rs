//! The order of `spec.listeners`.
//!
//! Envoy Gateway names a port's Envoy listener after the first listener on that port. When that name
//! changes, Envoy closes every connection to the port, whichever tenant it is for.

use crate::k8s::{Gateway, Listener};

/// The manual listeners as they are written, then the `managed` ones as `before` has them, and then
/// the new ones by name. But a managed listener that is the first on its port stays the first.
pub(super) fn in_order<'a>(
    gateway: &'a Gateway,
    before: &Gateway,
    managed: impl Iterator<Item = &'a Listener>,
) -> Vec<Listener> {
    let position = |it: &Listener| before.managed().position(|stored| stored.name() == it.name());
    let mut managed: Vec<_> = managed.collect();
    managed.sort_by_cached_key(|&it| (position(it).unwrap_or(usize::MAX), it.name()));

    let mut all: Vec<_> = gateway.manual().collect();
    for listener in managed {
        let is_on_port = |other: &Listener| other.binding().port == listener.binding().port;
        // A Gateway that is not stored yet has no connections to keep.
        let was_first = before.created.is_some()
            && before.listeners.iter().find(|it| is_on_port(it)).map(Listener::name)
                == Some(listener.name());
        let index = all.iter().position(|it| was_first && is_on_port(it));
        all.insert(index.unwrap_or(all.len()), listener);
    }
    all.into_iter().cloned().collect()
}
