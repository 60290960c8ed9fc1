//! All that a question can be asked about.

use std::{collections::BTreeMap, sync::LazyLock, time::SystemTime};

use jiff::Timestamp;

use super::{
    edge::{Edge, Endpoints},
    gaps::{Gaps, Subject},
    link::{Link, LinkState},
    secrets::Secrets,
};
use crate::{
    config::{Layers, Settings},
    inspect::{generated::Generated, preview::Preview},
    k8s::{
        AttachedPolicy, Certificate, Cluster, Hostname, Kind, LookupError, Namespaces, ObjectName,
        Route, as_certificate,
    },
    plan::{
        Accepted, Ownership, RefusedRequest, Requester, list_policies, load_options, ownership_of,
    },
    reconcile::{ClaimStatus, Claims, Features, Lifetime, Observed, Progress},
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
    /// For each of `previews`.
    gateways: BTreeMap<&'a ObjectName, GatewayContext<'a>>,
    pub settings: &'a Settings,
    pub admission: &'a Admission,
    /// With the routes that have their own Secrets, in order of name.
    pub certificates: Vec<Certificate>,
    /// For each hostname, the indexes in `certificates` of those that list it.
    by_hostname: BTreeMap<Hostname, Vec<usize>>,
    /// For each Secret, those that issue into it.
    by_secret: BTreeMap<ObjectName, Vec<usize>>,
    pub observed: Observed,
    pub routes: Result<Vec<Route>, LookupError>,
    pub tls_routes: Result<Vec<Route>, LookupError>,
    lifetimes: BTreeMap<ObjectName, Lifetime>,
    pub secrets: Secrets,
    endpoints: Endpoints,
    pub now: Timestamp,
    /// Empty if they cannot be listed.
    pub namespaces: Namespaces,
    /// `None` unless the manifests are known to be incomplete.
    pub gaps: Option<Gaps<'a>>,
}

/// What is known of one Gateway besides its preview.
#[derive(Default)]
pub(super) struct GatewayContext<'a> {
    /// Who owns its hostnames now, and who will.
    pub tables: Option<[Ownership<'a>; 2]>,
    /// Of each accepted claim, by Certificate and hostname. The companion reports the same.
    statuses: BTreeMap<(ObjectName, Hostname), ClaimStatus>,
    pub refused: Vec<RefusedRequest>,
    pub policies: Vec<(Kind, AttachedPolicy)>,
    /// Its data plane takes no list of namespaces in `allowedRoutes`.
    pub lacks_selectors: bool,
}

/// What an [`Explainer`](super::Explainer) answers from.
pub struct Sources<'a> {
    /// One for each Gateway that exists or that a Certificate names.
    pub previews: &'a [Preview<'a>],
    /// The policy's.
    pub settings: &'a Settings,
    /// Whether the policy is at work.
    pub admission: &'a Admission,
    /// The companion's.
    pub features: &'a Features,
    /// The time against which expiries and renewals are held.
    pub now: SystemTime,
}

impl<'a> Context<'a> {
    pub fn load(sources: &Sources<'a>, cluster: &impl Cluster) -> Result<Self, LookupError> {
        let &Sources { previews, settings, admission, features, now } = sources;
        let certificates = Certificate::all_with_routes(cluster)?;
        let mut by_hostname = BTreeMap::<_, Vec<_>>::new();
        let mut by_secret = BTreeMap::<_, Vec<_>>::new();
        for (index, certificate) in certificates.iter().enumerate() {
            if let Some(secret) = certificate.secret().filter(|_| !certificate.is_route) {
                by_secret.entry(secret.clone()).or_default().push(index);
            }
            for hostname in certificate.hostnames() {
                by_hostname.entry(hostname).or_default().push(index);
            }
        }
        let mut context = Self {
            previews,
            gateways: BTreeMap::new(),
            settings,
            admission,
            certificates,
            by_hostname,
            by_secret,
            observed: Observed::list(cluster),
            routes: Route::list(cluster),
            tls_routes: Route::list_tls(cluster),
            lifetimes: Lifetime::all(cluster),
            secrets: Secrets::default(),
            endpoints: Endpoints::list(cluster),
            now: now.try_into().unwrap_or_default(),
            namespaces: Namespaces::list(cluster).unwrap_or_default(),
            gaps: None,
        };
        context.gateways =
            previews.iter().map(|it| (&it.id, context.of_gateway(it, features, cluster))).collect();
        Ok(context)
    }

    fn of_gateway(
        &self,
        preview: &'a Preview,
        features: &Features,
        cluster: &impl Cluster,
    ) -> GatewayContext<'a> {
        let Preview { id, accepted, findings, before, sets_before, by_hand, .. } = preview;
        let stored = Ownership::new(id, before, sets_before.iter().chain(by_hand));
        let planned =
            ownership_of(id, &preview.listeners, preview.sets.iter().chain(by_hand), accepted);
        let (certificates, observed) = (&self.certificates, &self.observed);
        let claims = Claims {
            gateway: id,
            accepted,
            findings,
            certificates,
            listeners: before,
            sets: sets_before,
            observed,
        };
        let statuses = claims.reports(&Progress::default()).into_iter().filter_map(|report| {
            Some((
                (report.certificate.id.clone(), report.accepted?.hostname.clone()),
                report.status,
            ))
        });
        let options = preview.gateway.as_ref().and_then(|gateway| {
            let layers = Layers::read(self.settings, gateway).ok()?;
            load_options(&layers, gateway, gateway, cluster, &mut Vec::new()).ok()
        });
        // A route that names an issuer has no other meaning, so it counts even if no companion is found.
        let asks = |route: &Route| route.may_name(id) && Requester::of_route(route).is_some();
        let has_requests = (features.certificates && features.services.is_some())
            || self.routes.iter().flatten().any(asks);
        let features = Features {
            certificates: true,
            services: features.services.clone().filter(|_| features.certificates),
            ..Features::default()
        };
        let generated = has_requests
            .then(|| Generated::of(preview, self.settings, &features, cluster).ok())
            .flatten();
        let policies =
            options.as_ref().and_then(|it| list_policies(it, cluster, &mut Vec::new()).ok());
        GatewayContext {
            tables: Some([stored, planned]),
            statuses: statuses.collect(),
            refused: generated.map(|it| it.refused).unwrap_or_default(),
            policies: policies.unwrap_or_default(),
            lacks_selectors: options.is_some_and(|it| !it.profile.has_selectors),
        }
    }

    pub fn gateway(&self, id: &ObjectName) -> &GatewayContext<'a> {
        static UNKNOWN: LazyLock<GatewayContext> = LazyLock::new(GatewayContext::default);
        self.gateways.get(id).unwrap_or(&UNKNOWN)
    }

    pub fn status(&self, gateway: &ObjectName, claim: &Accepted) -> Option<&ClaimStatus> {
        self.gateway(gateway).statuses.get(&(claim.certificate.clone(), claim.hostname.clone()))
    }

    /// `link`, or the same as unknown if what is not rendered could keep it from being broken.
    pub fn judge(
        &self,
        link: Link,
        hostname: Option<&Hostname>,
        certificate: Option<&ObjectName>,
        preview: Option<&Preview>,
    ) -> Link {
        let Some(gaps) = self.gaps.as_ref().filter(|_| link.state == LinkState::Broken) else {
            return link;
        };
        let mut listeners = Vec::new();
        if let (Some(hostname), Some(Preview { id, .. })) = (hostname, preview)
            && let Some([_, planned]) = &self.gateway(id).tables
        {
            listeners.extend(planned.matching(hostname).map(|it| it.section(id)));
        }
        // The shared listener has the Secrets of all hostnames.
        let own = listeners.iter().filter(|it| !it.listener.is_shared());
        let secrets = own.flat_map(|it| it.listener.secrets(it.parent.namespace()));
        let certificates = (secrets.filter_map(|it| self.issuing_into(&it)).flatten())
            .chain(hostname.into_iter().flat_map(|it| self.listing(it)))
            .chain(certificate.and_then(|id| self.find(id)))
            .collect();
        gaps.judge(link, &Subject { hostname, preview, listeners, certificates })
    }

    pub fn edge(&self, gateway: &ObjectName, hostname: Option<Hostname>) -> Edge {
        self.endpoints.edge(gateway, hostname, &self.observed)
    }

    /// The routes of any kind.
    pub fn all_routes(&self) -> impl Iterator<Item = &Route> {
        [&self.routes, &self.tls_routes].into_iter().flatten().flatten()
    }

    pub fn find(&self, id: &ObjectName) -> Option<&Certificate> {
        Certificate::find(&self.certificates, id)
    }

    /// That of a `certificate` or else of what is in a `secret`.
    pub fn lifetime(
        &self,
        certificate: Option<&ObjectName>,
        secret: Option<&ObjectName>,
    ) -> Option<Lifetime> {
        let reported = certificate.and_then(|id| self.lifetimes.get(id).copied());
        reported.or_else(|| self.secrets.lifetime(secret?))
    }

    /// The warning of an expiry or a renewal, for the Certificate of a claim or else for a `secret`.
    pub fn expiry(
        &self,
        claimant: Option<&ObjectName>,
        secret: Option<&ObjectName>,
    ) -> Option<String> {
        let issuing = || Some(&self.issuing_into(secret?)?.first()?.id);
        match claimant.and_then(as_certificate).or_else(issuing) {
            Some(id) => self.lifetimes.get(id)?.warning(id, self.now),
            None => self.secrets.warning(secret?, self.now),
        }
    }

    /// The Certificates with this Secret, if there are any.
    pub fn issuing_into(&self, secret: &ObjectName) -> Option<Vec<&Certificate>> {
        self.by_secret.get(secret)?.iter().map(|&index| self.certificates.get(index)).collect()
    }

    /// The Certificates that list `hostname`.
    pub fn listing(&self, hostname: &Hostname) -> Vec<&Certificate> {
        let indexes = self.by_hostname.get(hostname).into_iter().flatten();
        indexes.filter_map(|&index| self.certificates.get(index)).collect()
    }
}
