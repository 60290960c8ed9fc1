//! The namespaces that a pass can leave out.
//!
//! One Gateway can have thousands of ListenerSets, and one new Certificate changes none of them. A
//! hostname that its own ListenerSet serves depends only on the Gateway, its class and the settings,
//! on the objects of its namespace, and on the claims for that same hostname. So while those stay as
//! they are, a pass over the other namespaces comes to the same writes and reports as one over all.

use std::{
    collections::{BTreeMap, BTreeSet, HashSet},
    sync::Arc,
};

use super::status::ClaimReport;
use crate::diagnostic::Reason;
use crate::k8s::{
    Certificate, Cluster, Gateway, Hostname, Kind, LookupError, ObjectName, StoredSet,
};

/// The namespaces whose claims are all in their stored ListenerSets, with nothing to write or to
/// report. Each claim has the reason of its status. It holds only while the Gateway, the classes and
/// the policy do not change.
#[derive(Clone, Debug, Default)]
pub struct Settled(BTreeMap<Arc<str>, Arc<[(Hostname, Reason)]>>);

impl Settled {
    /// Whether a pass must not be shown the object `id`. It needs all of any other kind: a route, for
    /// one, holds its hostname against every namespace.
    pub fn leaves_out(&self, kind: Kind, id: &ObjectName) -> bool {
        matches!(kind, Kind::CERTIFICATE | Kind::LISTENER_SET) && self.contains(id.namespace())
    }

    /// Whether a pass has nothing to leave out.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `namespace` is one of them.
    pub fn contains(&self, namespace: &str) -> bool {
        self.0.contains_key(namespace)
    }

    /// Takes out what has `changed`, each as [`Self::change`] gives it.
    pub fn reopen(&mut self, changed: impl IntoIterator<Item = Option<String>>) {
        for namespace in changed {
            match namespace {
                Some(namespace) => drop(self.0.remove(&*namespace)),
                None => self.0.clear(),
            }
        }
        // Some warnings are given only while any hostname at all is served, so each pass sees one.
        self.0.pop_first();
    }

    /// The namespace that a change to the object `id` unsettles. `None` if it unsettles all.
    pub fn change(kind: Kind, id: &ObjectName) -> Option<&str> {
        match kind {
            Kind::NAMESPACE => Some(id.name()),
            Kind::CERTIFICATE
            | Kind::LISTENER_SET
            | Kind::GRANT
            | Kind::HTTP_ROUTE
            | Kind::GRPC_ROUTE
            | Kind::TLS_ROUTE => Some(id.namespace()),
            _ => None,
        }
    }

    /// Takes out each namespace with a hostname that overlaps one of the `stored` Gateway's managed
    /// listeners, or one in `rest`, which is the cluster without these namespaces. Tells whether
    /// there was any.
    ///
    /// # Errors
    /// If `rest` cannot list something.
    pub fn reopen_rivals(
        &mut self,
        (gateway, stored): (&ObjectName, Option<&Gateway>),
        rest: &impl Cluster,
    ) -> Result<bool, LookupError> {
        if self.is_empty() {
            return Ok(false);
        }
        let (certificates, sets) =
            (Certificate::list(rest, gateway, None)?, StoredSet::list(rest)?);
        let sets = sets.iter().map(|set| set.read(gateway));
        let mut open: HashSet<_> = certificates.iter().flat_map(Certificate::hostnames).collect();
        let managed = stored.into_iter().flat_map(Gateway::managed).cloned();
        let listeners = sets.flat_map(|set| set.listeners).chain(managed);
        open.extend(listeners.filter_map(|it| it.hostname()?.parse().ok()));

        let at_or_above: HashSet<_> = open.iter().flat_map(Hostname::patterns).collect();
        let wildcards: HashSet<_> =
            open.iter().filter(|it| it.is_wildcard()).map(Hostname::as_str).collect();
        let overlaps = |hostname: &Hostname| {
            at_or_above.contains(hostname.as_str())
                || (!wildcards.is_empty()
                    && hostname.wildcards_above().any(|it| wildcards.contains(&*it)))
        };
        Ok(self
            .0
            .extract_if(.., |_, hostnames| hostnames.iter().any(|(it, _)| overlaps(it)))
            .count()
            > 0)
    }

    /// How many claims they have of each reason.
    pub(super) fn claims(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        for (_, reason) in self.0.values().flat_map(|claims| claims.iter()) {
            *counts.entry(reason.as_str()).or_default() += 1;
        }
        counts
    }

    /// With the `claims` of these `namespaces`.
    pub(super) fn with(mut self, claims: &[ClaimReport], namespaces: &BTreeSet<String>) -> Self {
        let mut more = BTreeMap::<_, Vec<_>>::new();
        for claim in claims.iter().filter(|it| namespaces.contains(it.certificate.id.namespace())) {
            let status = claim
                .accepted
                .map(|it| (it.hostname.clone(), claim.status.finding().reason_code()));
            more.entry(claim.certificate.id.namespace()).or_default().extend(status);
        }
        self.0.extend(more.into_iter().map(|(namespace, all)| (namespace.into(), all.into())));
        self
    }
}
