//! The ListenerSets that are attached to one Gateway.

use std::collections::HashSet;

use crate::{
    diagnostic::{Finding, unless_forbidden},
    k8s::{
        Cluster, Gateway, Kind, ListenerSet, NamespaceScope, Namespaces, ObjectName, Section,
        StoredSet,
    },
};

/// The stored ListenerSets, as one Gateway sees them.
#[derive(Default)]
pub(crate) struct ListenerSets {
    /// In the order of their precedence.
    pub attached: Vec<ListenerSet>,
    /// Among the namespaces that were asked about.
    admitted: HashSet<String>,
    /// Of every ListenerSet, whichever Gateway it joins.
    pub names: HashSet<ObjectName>,
}

impl ListenerSets {
    /// Asks `cluster` only if `gateway` allows ListenerSets at all.
    ///
    /// # Errors
    /// The finding for a list that failed. One that is merely forbidden adds to `findings`.
    pub fn load<'a>(
        gateway: &Gateway,
        asked_about: impl IntoIterator<Item = &'a str>,
        cluster: &dyn Cluster,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Finding> {
        let allowed = &gateway.allowed_listeners;
        if matches!(allowed, NamespaceScope::None) {
            return Ok(Self::default());
        }
        let mut all = unless_forbidden(Kind::LISTENER_SET, StoredSet::list(cluster), findings)?;
        let is_child = |set: &StoredSet| set.gateway().as_ref() == Some(&gateway.id);
        // One of ours whose parent was edited gets its name back, and is repaired.
        let keeps_name = |set: &&StoredSet| !set.is_written_for(&gateway.id) || is_child(set);
        let names = all.iter().filter(keeps_name).map(|set| set.metadata.id()).collect();
        all.retain(|set| is_child(set) && !set.metadata.is_terminating());

        let mut admitted: HashSet<_> = asked_about.into_iter().map(String::from).collect();
        let scope = (!all.is_empty() || !admitted.is_empty()).then_some(allowed);
        let namespaces = Namespaces::list_for(scope, cluster);
        let namespaces = unless_forbidden(Kind::NAMESPACE, namespaces, findings)?;
        let admits = |namespace: &str| allowed.admits(gateway.namespace(), namespace, &namespaces);
        admitted.retain(|namespace| admits(namespace));
        all.retain(|set| admits(&set.metadata.namespace));
        all.sort_by_cached_key(|set| set.metadata.seniority());
        let attached = all.iter().map(|set| set.read(&gateway.id)).collect();
        Ok(Self { attached, admitted, names })
    }

    /// The attached ones that are not the companion's.
    pub fn by_hand(&self) -> impl Iterator<Item = &ListenerSet> {
        self.attached.iter().filter(|set| set.certificate.is_none())
    }

    pub fn admit(&self, namespace: &str) -> bool {
        self.admitted.contains(namespace)
    }

    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> + Clone {
        self.attached.iter().flat_map(ListenerSet::sections)
    }
}
