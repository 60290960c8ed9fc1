//! Whether a tenant's route, ListenerSet or Certificate may use its hostnames on one Gateway. Gateway
//! API lets every namespace that a listener admits route any of them.

use std::{
    cell::{LazyCell, OnceCell},
    collections::{BTreeSet, HashMap},
};

use super::hostnames::Hostnames;
use crate::{
    config::{AllowedRoutes, Consent, Enforcement, TlsHandling},
    diagnostic::{CheckFailure, Finding, RefusedHostname},
    k8s::{
        ALLOWED_ROUTES, Certificate, Dependency, Hostname, ListenerSet, Namespaces, NotAttached,
        ObjectName, Route,
    },
    plan::{
        Accepted, Applicant, Denial, Forecast, HostnameUse, Ownership, Routes, ServingListener,
        Traffic,
    },
};

/// Who has each hostname of one Gateway. Its user calls `check_lookups` afterwards.
pub(super) struct Holders<'a> {
    forecast: &'a Forecast<'a>,
    /// What the listeners' `allowedRoutes` select by.
    labels: &'a Namespaces,
    table: Ownership<'a>,
    /// `table` without the ListenerSets that are only planned.
    stored: OnceCell<Ownership<'a>>,
    claims: HashMap<&'a str, Vec<&'a Accepted>>,
    /// Most objects have only their namespace's own hostnames, and cost no list of routes.
    routes: OnceCell<Routes<'a>>,
}

/// The object that is checked.
#[derive(Clone, Copy)]
struct Subject<'a> {
    id: &'a ObjectName,
    applicant: Applicant,
    enforcement: Enforcement,
}

impl<'a> Holders<'a> {
    pub fn new(forecast: &'a Forecast<'a>, labels: &'a Namespaces) -> Self {
        let mut claims = HashMap::<_, Vec<_>>::new();
        for claim in &forecast.accepted {
            claims.entry(claim.hostname.as_str()).or_default().push(claim);
        }
        Self {
            forecast,
            labels,
            table: forecast.table_with_stored(),
            stored: OnceCell::new(),
            claims,
            routes: OnceCell::new(),
        }
    }

    pub fn check_route(&self, route: &Route) -> Vec<Finding> {
        let id = &route.id();
        let Some(mut subject) = self.subject(id, Applicant::Route) else { return Vec::new() };
        let would_attach = self.would_attach(route);
        if !would_attach {
            subject.enforcement = subject.enforcement.min(Enforcement::Held);
        }
        // The next holder of a hostname passes its challenge, and writes its route, before the handover.
        let may_prepare = |hostname: &Hostname| match self.consent(subject, hostname) {
            Consent::Granted if route.answers_only_challenges() => {
                subject.enforcement < Enforcement::All
            }
            consent => consent.is_given() && !would_attach,
        };
        let refused = route.spec.hostnames().filter_map(|hostname| {
            let is_exempt = self.is_own(subject, &hostname) || self.is_shared(subject, &hostname);
            let denial = (!is_exempt && !may_prepare(&hostname))
                .then(|| self.denial(subject, &hostname))??;
            let is_harmless = self.stays_above(route, subject, &hostname, &denial);
            let enforcement = if is_harmless { Enforcement::Warn } else { subject.enforcement };
            Some(self.refused(Subject { enforcement, ..subject }, &hostname, denial))
        });
        let needs_hostnames = match subject.enforcement {
            Enforcement::All => lacks_one(&Hostnames::of_route(route)),
            _ => {
                route.spec.written_hostnames().is_empty() && self.inherits_anothers(route, subject)
            }
        };
        needs_hostnames.then(|| self.no_hostname(subject)).into_iter().chain(refused).collect()
    }

    pub fn check_set(&self, set: &ListenerSet) -> Vec<Finding> {
        let Some(subject) = self.subject(&set.id, Applicant::ListenerSet) else {
            return Vec::new();
        };
        let written = Hostnames::of_set(set);
        let needs_hostnames = subject.enforcement == Enforcement::All && lacks_one(&written);
        let hostnames = written.0.iter().filter_map(|&text| text?.parse().ok());
        let refused = hostnames.filter_map(|hostname| self.check(subject, &hostname));
        needs_hostnames.then(|| self.no_hostname(subject)).into_iter().chain(refused).collect()
    }

    /// A Certificate gets no listener for another's hostname anyway. But once its Secret is served for
    /// its other names, Envoy Gateway turns the holder's HTTP/2 off, and Traefik may pick that Secret.
    /// With consent it may list the name before a handover: if the owner chose its namespace for that
    /// name, or if nothing would serve its Secret meanwhile. The forecast must have `certificate`.
    pub fn check_certificate(
        &self,
        certificate: &Certificate,
        names: &BTreeSet<Hostname>,
    ) -> Vec<Finding> {
        let (id, inputs) = (&certificate.id, &self.forecast.inputs);
        let Some(subject) = self.subject(id, Applicant::CertificateName) else { return Vec::new() };
        let subject =
            Subject { enforcement: subject.enforcement.min(Enforcement::Held), ..subject };
        let is_served = LazyCell::new(|| self.serves_secret_of(certificate));
        let may_list = |hostname: &Hostname| {
            inputs.options.singles_out(inputs.gateway, id.namespace(), hostname)
                || (self.consent(subject, hostname).is_given() && !*is_served)
        };
        names.iter().filter_map(|it| self.check(subject, it).filter(|_| !may_list(it))).collect()
    }

    fn serves_secret_of(&self, certificate: &Certificate) -> bool {
        let secrets = |it: &ServingListener| {
            let home = it.place.set().unwrap_or(self.table.gateway).namespace();
            it.listener.secrets(home).collect::<Vec<_>>()
        };
        let in_claims = self.forecast.accepted.iter().map(|claim| claim.secret.clone());
        let mut served = self.table.all_listeners().flat_map(secrets).chain(in_claims);
        certificate.secret().is_some_and(|own| served.any(|it| it == *own))
    }

    fn subject<'s>(&self, id: &'s ObjectName, applicant: Applicant) -> Option<Subject<'s>> {
        let inputs = &self.forecast.inputs;
        let enforcement = inputs.options.enforcement(inputs.gateway, id.namespace())?;
        Some(Subject { id, applicant, enforcement })
    }

    fn check(&self, subject: Subject, hostname: &Hostname) -> Option<Finding> {
        let denial =
            (!self.is_own(subject, hostname)).then(|| self.denial(subject, hostname))??;
        Some(self.refused(subject, hostname, denial))
    }

    fn denial(&self, subject: Subject, hostname: &Hostname) -> Option<Denial<'_>> {
        let (inputs, gateway) = (&self.forecast.inputs, self.table.gateway);
        inputs.depends_on(Dependency::Hostname(hostname.clone()));
        let routes = || {
            Routes::new(gateway, inputs.routes().into_iter().flat_map(|(all, _)| all), self.labels)
        };
        let routes = self.routes.get_or_init(routes);
        let denial_by = |table| {
            self.ask(subject, hostname, |request| {
                request.entitled(Traffic::new(table, routes)).err()
            })
        };
        let denial = denial_by(&self.table)?;
        if !self.consent(subject, hostname).is_given() {
            return Some(denial);
        }
        // A restore may bring a rival's Certificate before the holder's objects. So a ListenerSet that
        // is only planned keeps no hostname from a namespace that has consent for it.
        denial_by(self.stored.get_or_init(|| self.forecast.table_with_stored_sets_only()))
    }

    fn ask<T>(
        &self,
        subject: Subject,
        hostname: &Hostname,
        question: impl FnOnce(HostnameUse) -> T,
    ) -> T {
        let (inputs, namespace) = (&self.forecast.inputs, subject.id.namespace());
        let consent = match subject.enforcement {
            Enforcement::All => inputs.options.consent(inputs.gateway, namespace, hostname),
            Enforcement::Held | Enforcement::Warn => Consent::Granted,
        };
        question(HostnameUse {
            applicant: subject.applicant,
            namespace,
            hostname,
            consent,
            options: &inputs.options,
            is_on_port: &|_| true,
            is_tenant: &|namespace| inputs.is_tenant(namespace),
        })
    }

    /// What a new claim would have. No entry reaches a name that is kept for another namespace.
    fn consent(&self, subject: Subject, hostname: &Hostname) -> Consent {
        let inputs = &self.forecast.inputs;
        let consent = inputs.options.consent(inputs.gateway, subject.id.namespace(), hostname);
        let is_kept = || self.ask(subject, hostname, |request| request.keeper().is_some());
        if consent.is_given() && is_kept() { Consent::OtherHostnames } else { consent }
    }

    fn is_own(&self, subject: Subject, hostname: &Hostname) -> bool {
        let mut claims = self.claims.get(hostname.as_str()).into_iter().flatten();
        claims.any(|claim| claim.certificate.namespace() == subject.id.namespace())
    }

    /// Whether the Certificate that serves `hostname` lists the namespace in its own `allowed-routes`.
    /// `All`, and the Gateway's option, only admit routes, and give no hostname away.
    fn is_shared(&self, subject: Subject, hostname: &Hostname) -> bool {
        let listed = || {
            let closest = hostname.patterns().find(|it| self.table.holders(it).next().is_some())?;
            let claim = self.claims.get(closest.as_str())?.first()?;
            let certificate =
                Certificate::find(&self.forecast.inputs.certificates, &claim.certificate)?;
            let is_tenants = claim.certificate.namespace() != self.table.gateway.namespace();
            // The owner's wildcard is open to many tenants, who must still not take each other's names.
            let value = certificate
                .annotations
                .ours(ALLOWED_ROUTES)
                .filter(|_| is_tenants || claim.hostname == *hostname)?;
            AllowedRoutes::parse(&value.into()).ok()
        };
        !hostname.is_wildcard()
            && matches!(listed(), Some(AllowedRoutes::Namespaces(names)) if names.contains(subject.id.namespace()))
    }

    /// Whether a wildcard that the owner gave to the route's namespace gets no request for the name
    /// below it that is in the way. Traefik matches routes across listeners, so there it may.
    fn stays_above(
        &self,
        route: &Route,
        subject: Subject,
        wildcard: &Hostname,
        denial: &Denial,
    ) -> bool {
        let held = match denial {
            Denial::Route(_, held) => Some(held.clone()),
            Denial::Listener(holder) => holder.hostname().and_then(|it| it.parse().ok()),
            _ => None,
        };
        let is_neighbours = |it: &ServingListener| {
            it.namespace != subject.id.namespace() && self.attaches(route, it)
        };
        subject.enforcement < Enforcement::All
            && held.is_some_and(|held| held.falls_under(wildcard.as_str()))
            && self.consent(subject, wildcard) == Consent::Granted
            && self.forecast.inputs.options.profile.tls != TlsHandling::ByContents
            && !self.table.listeners_below(wildcard).any(is_neighbours)
    }

    /// A route with no hostnames gets those of its listeners, and from a listener with none, all.
    fn inherits_anothers(&self, route: &Route, subject: Subject) -> bool {
        let attached = self.table.all_listeners().filter(|it| self.attaches(route, it));
        // A redirect from plain HTTP only leads each client to the route that holds its hostname.
        let attached = attached.filter(|it| route.holds_hostnames() || it.binding().speaks_tls());
        let hostnames: Option<Vec<Hostname>> =
            attached.map(|it| it.hostname()?.parse().ok()).collect();
        let is_denied = |hostname: &Hostname| {
            !self.is_own(subject, hostname)
                && !self.is_shared(subject, hostname)
                && self.denial(subject, hostname).is_some()
        };
        let names_section = route.spec.parent_refs().iter().all(|it| it.section_name.is_some());
        match hostnames.filter(|_| names_section || !self.is_admitted_later(route)) {
            Some(hostnames) => hostnames.iter().any(is_denied),
            None => self.all_hostnames().iter().any(is_denied),
        }
    }

    /// Each that has a listener or a route, or that an entry keeps for a tenant.
    fn all_hostnames(&self) -> Vec<Hostname> {
        let (inputs, mut all) = (&self.forecast.inputs, self.table.hostnames());
        inputs.depends_on(Dependency::Cluster);
        let routes = inputs.routes().into_iter().flat_map(|(all, _)| all);
        all.extend(
            routes.filter(|it| it.may_name(self.table.gateway)).flat_map(|it| it.spec.hostnames()),
        );
        if let Some((allowed, namespaces)) =
            inputs.options.allowed_namespaces.as_ref().zip(inputs.namespaces())
        {
            all.extend(namespaces.names().flat_map(|namespace| allowed.kept_for(namespace)));
        }
        all
    }

    /// Whether it attaches to a listener, or could to one that a later Certificate brings.
    fn would_attach(&self, route: &Route) -> bool {
        let attaches = |listener: &ServingListener| self.attaches(route, listener);
        let attaches_by = |hostname: Hostname| {
            self.table.matching(&hostname).any(attaches)
                || (hostname.is_wildcard() && self.table.listeners_below(&hostname).any(attaches))
        };
        self.is_admitted_later(route)
            || route.spec.hostnames().any(attaches_by)
            || (lacks_one(&Hostnames::of_route(route)) && self.table.all_listeners().any(attaches))
    }

    fn is_admitted_later(&self, route: &Route) -> bool {
        let is_admitted = match &self.forecast.inputs.options.allowed_routes {
            Some(AllowedRoutes::All) => true,
            Some(AllowedRoutes::Namespaces(names)) => names.contains(&route.metadata.namespace),
            Some(AllowedRoutes::Same) | None => false,
        };
        is_admitted && route.parent_refs().gateways().contains(self.table.gateway)
    }

    /// A Namespace that the host's cache does not have yet may well be admitted.
    fn attaches(&self, route: &Route, listener: &ServingListener) -> bool {
        let attached = route.attaches(listener.section(self.table.gateway), self.labels);
        matches!(attached, Ok(()) | Err(NotAttached::LabelsUnknown))
    }

    fn refused(&self, subject: Subject, hostname: &Hostname, denial: Denial) -> Finding {
        let refused = RefusedHostname {
            object: subject.id.clone(),
            gateway: self.table.gateway.clone(),
            hostname: hostname.clone(),
            refusal: self.ask(subject, hostname, |request| request.refusal(denial)),
            is_enforced: subject.enforcement > Enforcement::Warn,
        };
        CheckFailure::HostnameRefused(refused.into()).into()
    }

    fn no_hostname(&self, subject: Subject) -> Finding {
        let (gateway, is_enforced) =
            (self.table.gateway.clone(), subject.enforcement > Enforcement::Warn);
        CheckFailure::NoHostname { gateway, is_enforced }.into()
    }
}

fn lacks_one(Hostnames(written): &Hostnames) -> bool {
    written.iter().any(|text| text.is_none_or(|text| text.parse::<Hostname>().is_err()))
}
