//! The hostnames that a namespace is entitled to on one Gateway.
//!
//! A claim counts once it would get its listener, since an HTTP-01 challenge needs the record before that.
//! A route on a wildcard listener has no claim, and is asked the same `entitled`.

use std::collections::{BTreeMap, BTreeSet};

use super::notice::Asker;
use crate::{
    diagnostic::{DataPlaneFault, Finding},
    k8s::{
        Certificate, Dependency, DnsEndpoint, Hostname, Kind, Metadata,
        annotation::{self, ACCESS, Annotations},
        claiming_object, cut,
    },
    plan::{
        Applicant, Denial, Forecast, HostnameUse, Ownership, ServingListener, TenantRoute, Traffic,
    },
    reconcile::status::{ClaimReport, ClaimStatus, Observed},
};

/// An annotation has room for thousands of names. The edge publishes no hostname with this many.
const MAX_ACCESS: usize = 8;

/// What is known of one such hostname.
pub(super) struct Entitlement<'a> {
    pub holder: &'a str,
    pub asker: Asker,
    /// Whether a route gets its requests with TLS, on the port of the managed listeners.
    pub is_routed: bool,
    /// Whether that listener works too. A tunnel needs no address of the Gateway's.
    pub is_served: bool,
    /// The Access policies that its routes, its Service or its Certificate name.
    pub access: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct Entitlements<'a> {
    pub granted: BTreeMap<Hostname, Entitlement<'a>>,
    /// The routes that are attached for a hostname, and may not have it.
    pub denied: Vec<(Hostname, Asker)>,
}

/// All that decides them.
pub(super) struct Survey<'a> {
    pub forecast: &'a Forecast<'a>,
    /// As it will be once every Certificate is issued.
    pub planned: Traffic<'a>,
    /// The listeners that are stored.
    pub table: &'a Ownership<'a>,
    /// Of the accepted claims, by hostname.
    pub claims: BTreeMap<&'a Hostname, &'a ClaimReport<'a>>,
    /// The Certificates that name an Access policy, by namespace.
    pub asking: BTreeMap<&'a str, Vec<&'a Certificate>>,
    pub services: BTreeMap<&'a Hostname, &'a Metadata>,
    pub observed: &'a Observed,
    pub endpoints: &'a BTreeMap<Hostname, DnsEndpoint>,
}

impl<'a> Survey<'a> {
    pub fn entitlements(&self) -> Entitlements<'a> {
        let (mut all, inputs) = (Entitlements::default(), &self.forecast.inputs);
        // A wildcard record answers for every name below it, so a Certificate alone does not bring one.
        for claim in self.forecast.accepted.iter().filter(|claim| !claim.hostname.is_wildcard()) {
            let (hostname, holder) = (&claim.hostname, claim.certificate.namespace());
            let claimant = Certificate::find(&inputs.certificates, &claim.certificate);
            let route = self.routes_of(holder, hostname).find(|route| route.holds);
            let asker = route.map_or_else(
                || Asker {
                    object: claiming_object(&claim.certificate),
                    uid: claimant.and_then(|it| it.uid.clone()),
                },
                |route| self.asker(route, hostname),
            );
            all.granted.insert(hostname.clone(), self.entitlement(hostname, holder, asker));
        }
        for route in self.planned.routes.all.iter().filter(|route| route.holds) {
            for hostname in self.hostnames_of(route) {
                if all.granted.contains_key(&hostname) {
                    continue;
                }
                let listeners = self.planned.listeners(Some(&hostname));
                let attached: Vec<_> = listeners
                    .into_iter()
                    .filter(|it| self.planned.routes.attaches(it, route))
                    .collect();
                if attached.is_empty() {
                    continue;
                }
                let asker = self.asker(route, &hostname);
                if self.is_entitled(route, &hostname, &attached) {
                    let entitlement = self.entitlement(&hostname, writer(route), asker);
                    all.granted.insert(hostname, entitlement);
                } else {
                    all.denied.push((hostname, asker));
                }
            }
        }
        all.denied.retain(|(hostname, _)| !all.granted.contains_key(hostname));
        all
    }

    /// A route that lists none has those that the manual listeners spell out.
    fn hostnames_of(&self, route: &TenantRoute) -> Vec<Hostname> {
        if !route.route.spec.written_hostnames().is_empty() {
            return route.route.spec.hostnames().collect();
        }
        let manual = self.planned.table.all_listeners().filter(|it| it.place.is_manual());
        let named = manual.filter_map(|listener| listener.hostname()?.parse::<Hostname>().ok());
        named.filter(|hostname| !hostname.is_wildcard()).collect()
    }

    /// `attached` are the listeners that `route` has `hostname` on.
    fn is_entitled(
        &self,
        route: &TenantRoute,
        hostname: &Hostname,
        attached: &[&ServingListener],
    ) -> bool {
        let inputs = &self.forecast.inputs;
        let (home, namespace) =
            (inputs.gateway.namespace(), route.route.metadata.namespace.as_str());
        let is_spelled_out_by_owner = |it: &&ServingListener| {
            it.namespace == home
                && it.hostname() == Some(hostname.as_str())
                && !hostname.is_wildcard()
        };
        if namespace == home || attached.iter().any(is_spelled_out_by_owner) {
            return true;
        }
        inputs.depends_on(Dependency::Hostname(hostname.clone()));
        // As with a listener, a namespace that comes later takes no hostname that is in use.
        let has_it = self.endpoints.get(hostname).is_some_and(|stored| stored.holder == namespace);
        let consent = if has_it {
            inputs.options.consent_to_keep(inputs.gateway, namespace, hostname)
        } else {
            inputs.options.consent(inputs.gateway, namespace, hostname)
        };
        let request = HostnameUse {
            applicant: Applicant::Route,
            namespace,
            hostname,
            consent,
            options: &inputs.options,
            is_on_port: &|_| true,
            is_tenant: &|namespace| inputs.is_tenant(namespace),
        };
        match request.entitled(self.planned) {
            Ok(()) => true,
            Err(denial) => has_it && matches!(denial, Denial::KeptFor(_)),
        }
    }

    fn entitlement(&self, hostname: &Hostname, holder: &'a str, asker: Asker) -> Entitlement<'a> {
        let stored = Traffic::new(self.table, self.planned.routes);
        let listener = stored.tls_listener(hostname, self.forecast.inputs.options.port);
        let serving: Vec<_> = listener.iter().flat_map(|it| stored.serving(it, hostname)).collect();
        let is_routed = serving.iter().any(|route| route.holds);
        let claim = listener.and_then(|it| self.claim_on(it, hostname));

        // Whatever gets its requests may ask for a login, and so may the holder's objects that are to get them.
        let certificates =
            self.asking.get(holder).into_iter().flatten().filter(|it| it.covers(hostname));
        let routes = serving.iter().copied().chain(self.routes_of(holder, hostname));
        let annotated = (routes.map(|route| &route.route.metadata.annotations))
            .chain(self.services.get(hostname).map(|service| &service.annotations))
            .chain(
                certificates
                    .copied()
                    .chain(claim.map(|it| it.certificate))
                    .map(|it| &it.annotations),
            );
        Entitlement {
            holder,
            asker,
            is_routed,
            is_served: is_routed && listener.is_some_and(|it| self.works(it, claim)),
            access: annotated
                .flat_map(access)
                .collect::<BTreeSet<_>>()
                .into_iter()
                .take(MAX_ACCESS)
                .collect(),
        }
    }

    /// The closest claim that `listener` has a certificate for `hostname` from.
    fn claim_on(
        &self,
        listener: &ServingListener,
        hostname: &Hostname,
    ) -> Option<&'a ClaimReport<'a>> {
        let mut covering = hostname
            .patterns()
            .filter_map(|it| self.claims.get(&it.parse::<Hostname>().ok()?).copied());
        covering.find(|report| {
            report.accepted.is_some_and(|claim| {
                hostname.is_covered_by(&claim.hostname)
                    && claim.serving_listener().is_same_listener(listener)
            })
        })
    }

    fn works(&self, listener: &ServingListener, claim: Option<&ClaimReport>) -> bool {
        let gateway = &self.forecast.inputs.gateway.id;
        match claim.map(|claim| &claim.status) {
            Some(
                ClaimStatus::Served(_)
                | ClaimStatus::Waiting(Finding::DataPlane {
                    fault: DataPlaneFault::NoAddress, ..
                }),
            ) => true,
            Some(_) => false,
            None => {
                let fault = self.observed.fault(gateway, listener.section(gateway));
                listener.place.is_manual()
                    && matches!(fault, None | Some(DataPlaneFault::NoAddress))
            }
        }
    }

    /// Those that list `hostname`, whether or not they are attached yet.
    fn routes_of(
        &self,
        namespace: &str,
        hostname: &Hostname,
    ) -> impl Iterator<Item = &'a TenantRoute<'a>> {
        self.planned
            .routes
            .listing(hostname.as_str())
            .filter(move |route| writer(route) == namespace)
    }

    /// The team of a Service cannot see its route.
    fn asker(&self, route: &TenantRoute, hostname: &Hostname) -> Asker {
        let (kind, metadata) = match self.services.get(hostname) {
            Some(&service) if route.is_generated => (Kind::SERVICE, service),
            _ => (route.route.kind, &route.route.metadata),
        };
        Asker { object: (kind, metadata.id()), uid: metadata.uid.clone() }
    }
}

/// The namespace whose object brings `route` about.
fn writer<'a>(route: &'a TenantRoute) -> &'a str {
    if route.is_generated { &route.namespace } else { &route.route.metadata.namespace }
}

fn access(annotations: &Annotations) -> impl Iterator<Item = String> {
    annotation::entries(annotations.ours(ACCESS).unwrap_or_default())
        .map(|name| cut(name).to_ascii_lowercase())
}
