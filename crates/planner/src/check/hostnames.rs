//! The hostnames that a tenant's object writes, and what a failed list means for them.

use crate::{
    config::Enforcement,
    diagnostic::{CheckFailure, Finding},
    k8s::{Listener, ListenerSet, LookupError, Route},
};

/// As they are written. `None` for a route or a listener that has none.
pub(super) struct Hostnames<'a>(pub Vec<Option<&'a str>>);

impl<'a> Hostnames<'a> {
    pub fn of_route(route: &'a Route) -> Self {
        let written = route.spec.written_hostnames();
        Self(
            written
                .iter()
                .map(|it| Some(it.as_str()))
                .chain(written.is_empty().then_some(None))
                .collect(),
        )
    }

    pub fn of_set(set: &'a ListenerSet) -> Self {
        Self(set.listeners.iter().map(Listener::hostname).collect())
    }

    /// What a `failed` list means: a skipped check or, where hostnames are enforced, a failure for
    /// each of them. So an update still goes through unless it adds one.
    ///
    /// A kind that is not installed or not allowed is no passing fault, and by default only warns.
    pub fn unchecked(&self, failed: &Finding, enforcement: Option<Enforcement>) -> Vec<Finding> {
        let Some((kind, error)) = failed.failed_lookup() else { return Vec::new() };
        let least = if matches!(error, LookupError::Failed(_)) {
            Enforcement::Held
        } else {
            Enforcement::All
        };
        if enforcement < Some(least) {
            return vec![Finding::Unchecked { kind, error: error.clone() }];
        }
        let failure = |text: Option<&str>| {
            let hostname = text.unwrap_or("any hostname").into();
            CheckFailure::HostnameUnchecked { hostname, kind, error: error.clone() }.into()
        };
        self.0.iter().copied().map(failure).collect()
    }
}
