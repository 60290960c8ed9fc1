//! All that a question can be asked about.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::lifetime::Lifetime;
use crate::{
    config::{Layers, Settings},
    inspect::preview::Preview,
    k8s::{
        Certificate, Cluster, Hostname, Kind, ListenerSet, LookupError, Named, Namespaces,
        ObjectName, ReferenceGrant, Route,
    },
    plan::{Ownership, load_options},
};

/// Whether a write of a Gateway would bring its planned listeners.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Admission {
    /// The question is about manifests that have not been applied.
    Ahead,
    /// As far as is known, it would.
    Protects,
    /// The policy is in monitor mode: the ClusterAdmissionPolicy of this name, or else that of a
    /// standalone policy server.
    Monitors(Option<String>),
    /// There is no policy.
    Absent,
}

pub(super) struct Context<'a> {
    pub previews: &'a [Preview<'a>],
    /// For each of `previews`, who owns its hostnames now, and who will.
    pub tables: BTreeMap<&'a ObjectName, [Ownership<'a>; 2]>,
    pub settings: &'a Settings,
    pub admission: &'a Admission,
    /// In order of name.
    pub certificates: Vec<Certificate>,
    /// For each hostname, the indexes in `certificates` of those that list it.
    by_hostname: BTreeMap<Hostname, Vec<usize>>,
    without_selectors: BTreeSet<&'a ObjectName>,
    pub grants: Result<Vec<ReferenceGrant>, LookupError>,
    pub routes: Result<Vec<Route>, LookupError>,
    pub tls_routes: Result<Vec<Route>, LookupError>,
    pub lifetimes: BTreeMap<ObjectName, Lifetime>,
    /// Until it is given, nothing has expired.
    pub now: Timestamp,
    /// Empty if they cannot be listed.
    pub namespaces: Namespaces,
    /// Whole, for their status.
    pub sets: BTreeMap<ObjectName, Value>,
}

impl<'a> Context<'a> {
    pub fn load(
        previews: &'a [Preview<'a>],
        settings: &'a Settings,
        admission: &'a Admission,
        cluster: &dyn Cluster,
    ) -> Result<Self, LookupError> {
        let certificates = Certificate::all(cluster)?;
        let mut by_hostname = BTreeMap::<_, Vec<_>>::new();
        for (index, certificate) in certificates.iter().enumerate() {
            for hostname in certificate.hostnames() {
                by_hostname.entry(hostname).or_default().push(index);
            }
        }
        let sets = Kind::LISTENER_SET.list::<Value>(cluster, &["status"]).unwrap_or_default();
        let named = |set: Value| Some((Named::deserialize(&set).ok()?.metadata.id(), set));
        let tables = |it: &'a Preview| {
            let table = |listeners, sets: &'a [ListenerSet]| {
                Ownership::new(&it.id, listeners, sets.iter().chain(&it.by_hand))
            };
            (&it.id, [table(&it.before, &it.sets_before), table(&it.listeners, &it.sets)])
        };
        let lacks_selectors = |it: &'a Preview| {
            let gateway = it.gateway.as_ref()?;
            let layers = Layers::read(settings, gateway).ok()?;
            let options = load_options(&layers, gateway, cluster, &mut Vec::new()).ok()?;
            (!options.profile.has_selectors).then_some(&it.id)
        };
        Ok(Self {
            previews,
            without_selectors: previews.iter().filter_map(lacks_selectors).collect(),
            tables: previews.iter().map(tables).collect(),
            settings,
            admission,
            certificates,
            by_hostname,
            grants: ReferenceGrant::list(cluster),
            routes: Route::list(cluster),
            tls_routes: Route::list_tls(cluster),
            lifetimes: Lifetime::all(cluster),
            now: Timestamp::UNIX_EPOCH,
            namespaces: Namespaces::list(cluster).unwrap_or_default(),
            sets: sets.into_iter().filter_map(named).collect(),
        })
    }

    pub fn find(&self, id: &ObjectName) -> Option<&Certificate> {
        Certificate::find(&self.certificates, id)
    }

    /// The warning of an expiry or a renewal, for the Certificate of a claim or else of a `secret`.
    pub fn expiry(
        &self,
        claimant: Option<&ObjectName>,
        secret: Option<&ObjectName>,
    ) -> Option<String> {
        let has_secret =
            || self.certificates.iter().find(|it| secret.is_some() && it.secret() == secret);
        let id = claimant.or_else(|| Some(&has_secret()?.id))?;
        self.lifetimes.get(id)?.warning(id, self.now)
    }

    /// Whether the Gateway's data plane takes a list of namespaces in `allowedRoutes`.
    pub fn has_selectors(&self, gateway: &ObjectName) -> bool {
        !self.without_selectors.contains(gateway)
    }

    /// The Certificates that list `hostname`.
    pub fn listing(&self, hostname: &Hostname) -> Vec<&Certificate> {
        let indexes = self.by_hostname.get(hostname).into_iter().flatten();
        indexes.filter_map(|&index| self.certificates.get(index)).collect()
    }
}
