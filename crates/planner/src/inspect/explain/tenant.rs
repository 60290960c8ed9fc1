//! Answers for someone who may read one namespace alone, from the condition `Served`.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::SystemTime,
};

use jiff::Timestamp;
use serde::Deserialize;

use super::{
    edge::Edge,
    explanation::Explanation,
    kubectl::Kubectl,
    link::{Link, LinkState, Step},
    route_events::{Event, RouteEvents},
    row::{Row, SERVED, UNKNOWN},
    secrets::Secrets,
};
use crate::{
    diagnostic::Reason,
    k8s::{
        Certificate, Cluster, Condition, Hostname, Kind, LookupError, Metadata, ObjectName, Route,
        as_certificate, describe_claimant, first_fault,
    },
    reconcile::Lifetime,
};

/// The Certificates and routes of one namespace.
pub struct TenantView {
    /// With the routes that have their own Secrets.
    certificates: Vec<Certificate>,
    /// Each condition `Served` that is of its Certificate's current spec.
    conditions: BTreeMap<ObjectName, Condition>,
    lifetimes: BTreeMap<ObjectName, Lifetime>,
    routes: Result<Vec<Route>, LookupError>,
    events: RouteEvents,
    secrets: Secrets,
    now: Timestamp,
}

#[derive(Deserialize)]
struct Reported {
    metadata: Metadata,
    status: Status,
}

#[derive(Deserialize)]
struct Status {
    conditions: Vec<Condition>,
}

impl TenantView {
    /// `cluster` has that namespace's objects.
    ///
    /// # Errors
    /// If it cannot list the Certificates.
    pub fn new(cluster: &impl Cluster, now: SystemTime) -> Result<Self, LookupError> {
        let current = |Reported { metadata, status }| {
            let is_current = |it: &Condition| {
                it.r#type == SERVED && it.observed_generation >= metadata.generation
            };
            Some((metadata.id(), status.conditions.into_iter().find(is_current)?))
        };
        Ok(Self {
            certificates: Certificate::all_with_routes(cluster)?,
            conditions: Kind::CERTIFICATE
                .list(cluster, &["status"])?
                .into_iter()
                .filter_map(current)
                .collect(),
            lifetimes: Lifetime::all(cluster),
            routes: Route::list(cluster),
            events: RouteEvents::list(cluster),
            secrets: Secrets::default(),
            now: now.try_into().unwrap_or_default(),
        })
    }

    /// The Secrets of the routes that claim `hostname`, or of all.
    pub fn secrets_to_read(&self, hostname: Option<&Hostname>) -> BTreeSet<ObjectName> {
        let is_wanted =
            |it: &&Certificate| it.is_route && hostname.is_none_or(|name| it.covers(name));
        self.certificates
            .iter()
            .filter(is_wanted)
            .filter_map(Certificate::secret)
            .cloned()
            .collect()
    }

    /// With those of [`Self::secrets_to_read`] that could be read.
    #[must_use]
    pub fn with_secrets(self, secrets: Secrets) -> Self {
        Self { secrets, ..self }
    }

    /// The Certificates that could be asked about.
    pub fn certificates(&self) -> impl Iterator<Item = &ObjectName> {
        self.certificates.iter().filter_map(|certificate| as_certificate(&certificate.id))
    }

    /// One explanation for each Certificate that covers the hostname, on each Gateway that it names.
    pub fn hostname(&self, hostname: &Hostname) -> Vec<Explanation> {
        let with = |fits: &dyn Fn(&Hostname) -> bool| -> Vec<_> {
            let covering = self.certificates.iter().filter(|it| it.hostnames().iter().any(fits));
            covering.flat_map(|it| self.follow(it, hostname)).collect()
        };
        let mut all = with(&|name| name == hostname);
        if all.is_empty() {
            all = with(&|name| hostname.is_covered_by(name));
        }
        if all.is_empty() {
            let refused = self.own_routes(hostname).find_map(|route| {
                let event = self.events.refusal(route, hostname)?;
                let link = Step::Certificate.broken(
                    format!("{}: {}", event.reason, event.message),
                    Kubectl::on_route("describe", route),
                );
                Some(Explanation {
                    is_partial: true,
                    ..Explanation::of(link, Some(hostname), None)
                })
            });
            all.extend(refused);
        }
        if all.is_empty() {
            let unseen = "No Certificate of this namespace has it. One of another namespace may, or a manual listener.";
            let mut explanation =
                Explanation::of(Step::Certificate.unknown(unseen), Some(hostname), None);
            explanation.links.push(self.routes(hostname));
            all.push(Explanation { is_partial: true, ..explanation });
        }
        let unpublished =
            self.own_routes(hostname).find_map(|route| self.events.unpublished(route, hostname));
        for explanation in &mut all {
            explanation.warnings.extend(unpublished.map(|event| event.message.clone()));
        }
        all
    }

    /// One explanation for each of its hostnames on each Gateway that it names.
    pub fn certificate(&self, id: &ObjectName) -> Vec<Explanation> {
        let each = |it: &Certificate| {
            it.hostnames().iter().flat_map(|name| self.follow(it, name)).collect::<Vec<_>>()
        };
        self.certificates.iter().filter(|it| it.id == *id).flat_map(each).collect()
    }

    /// One row for each hostname that a Certificate claims or a route lists, on each Gateway that it names.
    pub fn list(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for certificate in &self.certificates {
            for hostname in certificate.hostnames() {
                rows.extend(
                    certificate.gateways().iter().map(|it| self.row(certificate, &hostname, it)),
                );
            }
        }
        for route in self.routes.iter().flatten().filter(|it| is_application(it)) {
            for (hostname, (_, gateway)) in route
                .spec
                .hostnames()
                .flat_map(|name| route.parents_of(Kind::GATEWAY).map(move |it| (name.clone(), it)))
            {
                let has = |row: &Row| {
                    row.gateway == gateway
                        && row.parsed_hostname().is_some_and(|it| hostname.is_covered_by(&it))
                };
                if !rows.iter().any(has) {
                    let refusal = self.events.refusal(route, &hostname);
                    let (state, message) = (
                        refusal.map_or(UNKNOWN, |it| &it.reason),
                        refusal.map(|it| it.message.clone()),
                    );
                    let row = Row::new(
                        &gateway,
                        Some(hostname.as_str()),
                        &route.metadata.namespace,
                        state,
                    );
                    rows.push(Row { message, routes: self.count_routes(&hostname), ..row });
                }
            }
        }
        rows.sort();
        rows
    }

    fn row(&self, certificate: &Certificate, hostname: &Hostname, gateway: &ObjectName) -> Row {
        let (link, reason) = self.verdict(certificate, hostname);
        let state = match link.state {
            LinkState::Sound => SERVED,
            LinkState::Unknown => UNKNOWN,
            LinkState::Broken => reason.unwrap_or(Reason::Pending.as_str()),
        };
        let row = Row {
            message: (link.state != LinkState::Sound).then_some(link.sentence),
            routes: self.count_routes(hostname),
            certificate: as_certificate(&certificate.id).cloned(),
            secret: certificate.secret().cloned(),
            ..Row::new(gateway, Some(hostname.as_str()), certificate.id.namespace(), state)
        };
        let reported = self.lifetimes.get(&certificate.id).copied();
        let lifetime = reported.or_else(|| self.secrets.lifetime(certificate.secret()?));
        row.expiring(lifetime.map(|it| it.end), self.now)
    }

    fn follow(&self, certificate: &Certificate, hostname: &Hostname) -> Vec<Explanation> {
        let (id, gateways) = (&certificate.id, certificate.gateways());
        if gateways.is_empty() {
            let sentence = format!(
                "Certificate {} names no Gateway. A manual listener may have its Secret.",
                id.as_str()
            );
            let explanation =
                Explanation::of(Step::Certificate.unknown(sentence), Some(hostname), None);
            return vec![Explanation { is_partial: true, ..explanation }];
        }
        let mut links = vec![
            Step::Certificate.ok(format!("{} claims it.", describe_claimant(id))),
            self.verdict(certificate, hostname).0,
        ];
        links.extend(
            links.iter().all(|it| it.state != LinkState::Broken).then(|| self.routes(hostname)),
        );
        let expiry = match self.lifetimes.get(id) {
            Some(lifetime) => lifetime.warning(id, self.now),
            None => certificate.secret().and_then(|it| self.secrets.warning(it, self.now)),
        };
        let explanation = |gateway| Explanation {
            hostname: Some(hostname.clone()),
            gateway: Some(gateway),
            server: None,
            rivals: Vec::new(),
            links: links.clone(),
            warnings: Vec::from_iter(expiry.clone()),
            edge: Edge::default(),
            is_partial: true,
        };
        gateways.into_iter().map(explanation).collect()
    }

    /// Whether the hostname is served, with the reason if it is not.
    fn verdict(&self, claimant: &Certificate, hostname: &Hostname) -> (Link, Option<&str>) {
        let Some(secret) = claimant.secret().filter(|_| claimant.is_route) else {
            let reason = self.conditions.get(&claimant.id).and_then(|it| it.reason.as_deref());
            return (self.served(claimant, hostname), reason);
        };
        // A route has no condition of ours, so its Events say it.
        let event = claimant.uid.as_deref().and_then(|uid| self.events.latest(uid, hostname));
        if let Some(Event { reason, message, .. }) = event.filter(|it| it.is_warning()) {
            let describe = Kubectl::on_claimant("describe", &claimant.id);
            return (Step::Served.broken(format!("{reason}: {message}"), describe), Some(reason));
        }
        if let Some(link) = self.secrets.uncovered(secret, hostname) {
            return (link, Some(Reason::HostnameNotCovered.as_str()));
        }
        let link = match (self.secrets.issuance(secret, false), event) {
            (missing, _) if missing.state == LinkState::Broken => missing,
            (_, Some(event)) if event.reason == SERVED => {
                Step::Served.ok("Its latest Event is Served.")
            }
            _ => Step::Served
                .unknown("It has no Event that says so. Kubernetes keeps each for an hour."),
        };
        (link, Some(Reason::SecretNotUsable.as_str()))
    }

    /// The condition speaks for the whole Certificate, and names only the first hostname that fails.
    fn served(&self, certificate: &Certificate, hostname: &Hostname) -> Link {
        let Some(condition) = self.conditions.get(&certificate.id) else {
            return Step::Served.unknown(
                "It has no condition Served for this spec. The companion writes that, if it runs.",
            );
        };
        let [reason, message] =
            [&condition.reason, &condition.message].map(|it| it.as_deref().unwrap_or_default());
        let (sentence, own) = (format!("{reason}: {message}"), certificate.hostnames());
        let mut words =
            message.split([' ', ':', ',']).filter_map(|word| word.parse::<Hostname>().ok());
        let subject = words.find(|it| own.contains(it) && it.as_str() != certificate.id.name());
        match condition.status.as_str() {
            "True" => Step::Served.ok("Its condition Served is True."),
            "False" if subject.is_none_or(|it| hostname.is_covered_by(&it)) => {
                Step::Served.broken(sentence, Kubectl::on_claimant("describe", &certificate.id))
            }
            "False" => Step::Served
                .unknown(format!("Its condition is about another of its hostnames. {sentence}")),
            _ => Step::Served.unknown(sentence),
        }
    }

    fn own_routes(&self, hostname: &Hostname) -> impl Iterator<Item = &Route> {
        self.routes.iter().flatten().filter(move |it| is_application(it) && it.takes(hostname))
    }

    /// Those that a controller has not turned down.
    fn count_routes(&self, hostname: &Hostname) -> Option<usize> {
        let routes =
            self.own_routes(hostname).filter(|it| route_link(it).state != LinkState::Broken);
        self.routes.is_ok().then(|| routes.count())
    }

    fn routes(&self, hostname: &Hostname) -> Link {
        if let Err(error) = &self.routes {
            return Step::Routes.unlisted("Routes", error);
        }
        let best = self.own_routes(hostname).map(route_link).min_by_key(|it| it.state);
        best.unwrap_or_else(|| Step::Routes.unknown("No route of this namespace has it. That of a Service is in the Gateway's namespace."))
    }
}

fn is_application(route: &Route) -> bool {
    !route.is_acme_challenge() && !route.only_redirects()
}

/// A route may name a parent that it does not need, so one that accepts it is enough.
fn route_link(route: &Route) -> Link {
    let name = format!("{} {}", route.kind.name, route.id().as_str());
    let mut conditions = route.all_conditions();
    if conditions.iter().any(|it| it.r#type == "Accepted" && it.status == "True") {
        conditions.retain(|it| it.r#type != "Accepted");
    } else if conditions.is_empty() {
        return Step::Routes.unknown(format!("No controller has reported on {name}."));
    }
    match first_fault(&conditions) {
        Some(fault) => {
            Step::Routes.broken(format!("{name} is {fault}."), Kubectl::on_route("describe", route))
        }
        None => Step::Routes
            .ok(format!("A controller has accepted {name}, on a listener that cannot be seen.")),
    }
}
