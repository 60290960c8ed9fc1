//! Follows a hostname from its Certificate to its routes, as far as the first link that is broken.

mod certificate;
mod kubectl;
mod link;
mod listener;
mod routes;
mod trace;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

pub use kubectl::Kubectl;
pub use link::{Link, State, Step};
use trace::Trace;

use crate::{
    certificate::Certificate,
    cluster::{Cluster, LookupError},
    finding::{Finding, Flaw},
    grant::ReferenceGrant,
    hostname::Hostname,
    kind::Kind,
    metadata::Named,
    name::ObjectName,
    options::Settings,
    preview::Preview,
    route::Route,
};

/// Whether a write of a Gateway would bring its planned listeners.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Admission {
    /// The question is about manifests that have not been applied.
    Ahead,
    /// As far as is known, it would.
    Protects,
    /// The ClusterAdmissionPolicy of this name is in monitor mode.
    Monitors(String),
    /// There is no policy.
    Absent,
}

/// How one hostname fares on one Gateway.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// `None` if a Certificate is refused before any hostname counts.
    pub hostname: Option<Hostname>,
    /// `None` if no Gateway is concerned.
    pub gateway: Option<ObjectName>,
    /// The listener that takes the hostname now, with its Secret.
    pub server: Option<(String, Option<ObjectName>)>,
    /// Why each other Certificate that wants the hostname does not get it.
    pub rivals: Vec<Finding>,
    /// In order. Only the last can be broken.
    pub links: Vec<Link>,
}

/// All that a question can be asked about.
pub struct Scene<'a> {
    previews: &'a [Preview<'a>],
    settings: &'a Settings,
    admission: &'a Admission,
    certificates: Vec<Certificate>,
    /// For each hostname, the places in `certificates` of those that list it.
    wishers: BTreeMap<Hostname, Vec<usize>>,
    grants: Result<Vec<ReferenceGrant>, LookupError>,
    routes: Result<Vec<Route>, LookupError>,
    /// Whole, for their status.
    sets: BTreeMap<ObjectName, Value>,
}

impl<'a> Scene<'a> {
    /// `previews` has one for each Gateway that exists or that a Certificate names.
    ///
    /// # Errors
    /// If `cluster` cannot list the Certificates. Any other failure leaves one link unknown.
    pub fn new(
        previews: &'a [Preview<'a>],
        settings: &'a Settings,
        admission: &'a Admission,
        cluster: &impl Cluster,
    ) -> Result<Self, LookupError> {
        let certificates = Certificate::all(cluster)?;
        let mut wishers = BTreeMap::<_, Vec<_>>::new();
        for (place, certificate) in certificates.iter().enumerate() {
            for hostname in certificate.hostnames() {
                wishers.entry(hostname).or_default().push(place);
            }
        }
        let (grants, routes) = (ReferenceGrant::list(cluster), Route::list(cluster));
        let sets = Kind::LISTENER_SET.list::<Value>(cluster, &["status"]).unwrap_or_default();
        let named = |set: Value| Some((Named::deserialize(&set).ok()?.metadata.id(), set));
        let sets = sets.into_iter().filter_map(named).collect();
        Ok(Self { previews, settings, admission, certificates, wishers, grants, routes, sets })
    }

    /// One explanation for each Gateway that has the hostname or is asked for it, or else why none is.
    pub fn hostname(&self, hostname: &Hostname) -> Vec<Explanation> {
        let wishers = self.wishers(hostname);
        let traces =
            self.previews.iter().map(|preview| Trace::new(self, preview, hostname, &wishers));
        let (concerned, others): (Vec<_>, Vec<_>) = traces.partition(Trace::is_concerned);
        let mut explanations: Vec<_> = concerned.iter().map(|trace| trace.follow(None)).collect();

        let alone = |link| Explanation::of(link, Some(hostname), None);
        if explanations.is_empty() {
            explanations.extend(wishers.iter().map(|wisher| alone(self.unannotated(wisher, None))));
        }
        // A catch-all matches any name at all, so it says the least.
        if explanations.is_empty() {
            let catching = others.iter().filter(|trace| trace.has_listener());
            explanations.extend(catching.map(|trace| trace.follow(None)));
        }
        if explanations.is_empty() {
            explanations.push(alone(self.unclaimed(hostname, None)));
        }
        explanations
    }

    /// The Certificates that could be asked about.
    pub fn certificates(&self) -> impl Iterator<Item = &ObjectName> {
        self.certificates.iter().map(|certificate| &certificate.id)
    }

    /// One explanation for each of its hostnames on each Gateway that it names.
    pub fn certificate(&self, id: &ObjectName) -> Vec<Explanation> {
        let Some(certificate) = self.find(id) else { return Vec::new() };
        let gateways = certificate.gateways();
        if gateways.is_empty() {
            return vec![Explanation::of(self.unannotated(certificate, None), None, None)];
        }
        let mut explanations = Vec::new();
        for preview in self.previews.iter().filter(|preview| gateways.contains(&preview.id)) {
            let alone = |link| Explanation::of(link, None, Some(&preview.id));
            if let Some(link) = trace::obstacle(preview) {
                explanations.push(alone(link));
                continue;
            }
            let without_hostname = preview.findings.iter().filter(|finding| {
                let is_about_names = matches!(
                    finding,
                    Finding::Flawed { flaw: Flaw::BadHostname(..) | Flaw::TooManyNames(_), .. }
                );
                finding.certificate() == Some(id)
                    && (is_about_names || certificate.request.is_err())
            });
            explanations
                .extend(without_hostname.map(|finding| alone(self.refused(preview, finding))));
            let hostnames = if certificate.is_oversized() {
                let kept = preview.accepted.iter().filter(|claim| claim.certificate == *id);
                kept.map(|claim| claim.hostname.clone()).collect()
            } else {
                certificate.hostnames()
            };
            explanations.extend(hostnames.iter().map(|hostname| {
                Trace::new(self, preview, hostname, &self.wishers(hostname)).follow(Some(id))
            }));
        }
        explanations
    }

    fn find(&self, id: &ObjectName) -> Option<&Certificate> {
        self.certificates.iter().find(|certificate| certificate.id == *id)
    }

    fn wishers(&self, hostname: &Hostname) -> Vec<&Certificate> {
        let places = self.wishers.get(hostname).into_iter().flatten();
        places.filter_map(|&place| self.certificates.get(place)).collect()
    }
}

impl Explanation {
    fn of(link: Link, hostname: Option<&Hostname>, gateway: Option<&ObjectName>) -> Self {
        let (hostname, gateway) = (hostname.cloned(), gateway.cloned());
        Self { hostname, gateway, server: None, rivals: Vec::new(), links: vec![link] }
    }

    /// The link that keeps the hostname from being served.
    pub fn broken(&self) -> Option<&Link> {
        self.links.last().filter(|link| link.state == State::Broken)
    }
}
