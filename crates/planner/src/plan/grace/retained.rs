//! The listeners and Secrets that stay with no claim.

use std::collections::HashSet;

use super::release::GraceKey;
use crate::{
    k8s::{Certificate, Hostname, Listener, ObjectName},
    plan::ownership::{Place, ServingListener},
};

/// A listener, or a Secret of the shared listener, that stays though no Certificate claims it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Retained {
    pub place: Place,
    pub listener: Listener,
    pub secret: ObjectName,
    /// The shared listener records none.
    pub hostname: Option<Hostname>,
    /// Its grace period is not over.
    pub is_in_grace: bool,
    /// The Certificate that may replace a Secret of the shared listener, and cannot serve yet.
    pub successor: Option<ObjectName>,
}

impl Retained {
    pub fn key(&self) -> GraceKey {
        GraceKey::of(&self.secret, self.hostname.as_ref())
    }

    pub fn is_on_gateway(&self) -> bool {
        self.place.set().is_none()
    }
}

/// A Certificate for each of the `unclaimed` listeners, which stands in for the one that has gone.
/// So every other claim is decided as it was while that Certificate was there.
pub(crate) fn stand_ins<'a>(
    unclaimed: impl Iterator<Item = (&'a ServingListener, ObjectName, Hostname)>,
) -> Vec<Certificate> {
    // While it moves, a hostname is on the Gateway and in a ListenerSet.
    let mut seen = HashSet::new();
    unclaimed
        .filter(|(listener, ..)| seen.insert((listener.namespace.as_str(), listener.hostname())))
        .map(|(listener, secret, hostname)| {
            let id = listener.certificate.clone().unwrap_or_else(|| secret.clone());
            Certificate::for_hostname(id, secret, &hostname)
        })
        .collect()
}
