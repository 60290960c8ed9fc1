//! The rows for every hostname of one Gateway.

use std::collections::BTreeSet;

use super::{
    context::Context,
    link::Cause,
    path::Path,
    row::{Row, SERVED},
};
use crate::{
    diagnostic::{Finding, Reason},
    inspect::preview::Preview,
    k8s::{Hostname, ObjectName, Route, Section, as_certificate},
    plan::{Accepted, Ownership, RefusedRequest, Retained, Routes, ServingListener, Traffic},
};

pub(super) struct Lister<'a> {
    context: &'a Context<'a>,
    preview: &'a Preview<'a>,
    /// As it is planned.
    table: &'a Ownership<'a>,
    routes: Routes<'a>,
}

impl<'a> Lister<'a> {
    pub fn new(context: &'a Context<'a>, preview: &'a Preview<'a>) -> Option<Self> {
        let [_, table] = context.gateway(&preview.id).tables.as_ref()?;
        let routes = context.all_routes().filter(|route| preview.is_named_by(route));
        Some(Self {
            context,
            preview,
            table,
            routes: Routes::new(&preview.id, routes, &context.namespaces),
        })
    }

    pub fn rows(&self) -> Vec<Row> {
        let mut rows: Vec<_> = self.preview.accepted.iter().map(|it| self.claimed(it)).collect();
        rows.extend(self.preview.retained.iter().map(|it| self.retained(it)));
        let taken: BTreeSet<_> =
            rows.iter().map(|it| (it.hostname.clone(), it.listener.clone())).collect();
        let others = self.table.all_listeners().filter(|it| self.is_listed(it));
        let others = others.map(|it| self.unclaimed(it));
        rows.extend(
            others.filter(|it| !taken.contains(&(it.hostname.clone(), it.listener.clone()))),
        );
        rows.extend(
            self.preview
                .findings
                .iter()
                .filter(|it| it.is_refusal())
                .flat_map(|it| self.refused(it)),
        );
        rows.extend(
            self.context
                .gateway(&self.preview.id)
                .refused
                .iter()
                .map(|it| self.refused_request(it)),
        );
        rows.extend(self.routed(&rows));
        let completed = |row: Row| {
            let certificate = row.certificate.as_ref().and_then(as_certificate).cloned();
            let lifetime = self.context.lifetime(certificate.as_ref(), row.secret.as_ref());
            // A refused namespace's row must not show the holder's record as its own.
            let hostname = row
                .parsed_hostname()
                .filter(|_| row.listener.is_some() || row.state == Reason::NotIssued.as_str());
            let edge = self.context.edge(&row.gateway, hostname);
            Row { certificate, edge, ..row }.expiring(lifetime.map(|it| it.end), self.context.now)
        };
        let mut rows: Vec<_> = rows.into_iter().map(completed).collect();
        rows.sort();
        rows
    }

    /// A listener without TLS is listed only for a hostname that has no other.
    fn is_listed(&self, ServingListener { listener, .. }: &ServingListener) -> bool {
        let has_tls = |name| self.table.listeners(name).iter().any(|it| it.binding().speaks_tls());
        !listener.is_shared()
            && !listener.is_check()
            && (listener.binding().speaks_tls()
                || listener.hostname().is_some_and(|it| !has_tls(it)))
    }

    fn claimed(&self, claim: &Accepted) -> Row {
        let section = claim.place.section(&self.preview.id, &claim.listener);
        let (context, preview, hostname) = (self.context, self.preview, &claim.hostname);
        let path = Path { context, preview, hostname, section, claim: Some(claim) };
        let row = self.on(section, Some(hostname.as_str()), claim.certificate.namespace());
        Row {
            certificate: Some(claim.certificate.clone()),
            secret: Some(claim.secret.clone()),
            ..path.with_state(row)
        }
    }

    fn unclaimed(&self, serving: &ServingListener) -> Row {
        let section = serving.section(&self.preview.id);
        let mut row = self.on(section, serving.hostname(), &serving.namespace);
        row.secret = section.secret();
        row.certificate = self.certificate_of(row.secret.as_ref());
        if serving.listener.is_managed() && serving.place.set().is_none() {
            // It stays as the last listener, or since the write is rejected.
            return Row { state: "Unclaimed".into(), ..row };
        }
        let hostname = &row.parsed_hostname().unwrap_or_else(Hostname::example);
        Path { context: self.context, preview: self.preview, hostname, section, claim: None }
            .with_state(row)
    }

    fn retained(
        &self,
        Retained { place, listener, secret, hostname, is_in_grace, .. }: &Retained,
    ) -> Row {
        let section = place.section(&self.preview.id, listener);
        let reason = if *is_in_grace { Reason::InGracePeriod } else { Reason::SecretRetained };
        let row = self.on(section, hostname.as_ref().map(Hostname::as_str), secret.namespace());
        Row { state: reason.as_str().into(), secret: Some(secret.clone()), ..row }
    }

    /// A fault of a whole Certificate goes for each of its hostnames that has no listener.
    fn refused(&self, finding: &Finding) -> Vec<Row> {
        let Some(certificate) = finding.certificate().and_then(|it| self.context.find(it)) else {
            return Vec::new();
        };
        let is_served = |name: &Hostname| {
            self.preview
                .accepted
                .iter()
                .any(|it| it.certificate == certificate.id && it.hostname == *name)
        };
        let hostnames: Vec<_> = match finding.hostname() {
            Some(hostname) => vec![hostname.to_owned()],
            None => certificate
                .hostnames()
                .iter()
                .filter(|it| !is_served(it))
                .map(|it| it.as_str().into())
                .collect(),
        };
        let row = |hostname: &String| Row {
            message: Some(finding.sentence()),
            certificate: Some(certificate.id.clone()),
            secret: certificate.secret().cloned(),
            routes: Some(0),
            ..Row::new(
                &self.preview.id,
                Some(hostname),
                certificate.id.namespace(),
                finding.reason(),
            )
        };
        let cause = Cause::of(finding.reason_code());
        hostnames.iter().map(|it| self.context.judge_row(row(it), cause, self.preview)).collect()
    }

    fn refused_request(
        &self,
        RefusedRequest { requester: (_, id), hostname, finding }: &RefusedRequest,
    ) -> Row {
        let row =
            Row::new(&self.preview.id, Some(hostname.as_str()), id.namespace(), finding.reason());
        let row = Row { message: Some(finding.sentence()), routes: Some(0), ..row };
        self.context.judge_row(row, Cause::Request, self.preview)
    }

    fn on(&self, section: Section, hostname: Option<&str>, namespace: &str) -> Row {
        let mut row = Row::new(&self.preview.id, hostname, namespace, SERVED);
        let set = (!section.is_on_gateway()).then(|| format!("{}/", section.parent.name()));
        row.listener = Some(format!("{}{}", set.unwrap_or_default(), section.listener.name()));
        row.port = Some(section.listener.binding().port);
        let is_tls = section.listener.binding().protocol == "TLS";
        let routes = if is_tls { &self.context.tls_routes } else { &self.context.routes };
        row.routes =
            routes.is_ok().then(|| self.count_routes(section, row.parsed_hostname().as_ref()));
        row
    }

    fn count_routes(&self, section: Section, hostname: Option<&Hostname>) -> usize {
        let attaches = |route: &Route| {
            route.attaches(section, &self.context.namespaces).is_ok()
                && hostname.is_none_or(|it| route.takes(it))
        };
        // A row's own hostname has few routes, and a Gateway may have thousands.
        let candidates: Vec<_> = match hostname.filter(|it| !it.is_wildcard()) {
            Some(hostname) => self
                .routes
                .listing(hostname.as_str())
                .filter(|it| !it.route.has_wildcard())
                .chain(self.routes.wide_on(section))
                .collect(),
            None => self.routes.all.iter().collect(),
        };
        candidates
            .iter()
            .filter(|it| it.route.spec.backends().next().is_some() && attaches(it.route))
            .count()
    }

    /// One for each hostname that a route lists and its namespace, unless `others` have that already.
    fn routed(&self, others: &[Row]) -> Vec<Row> {
        let key = |row: &Row| Some((row.parsed_hostname()?, row.namespace.clone()));
        let [mut seen, refused] = [true, false].map(|has_listener| {
            others
                .iter()
                .filter(|row| row.listener.is_some() == has_listener)
                .filter_map(key)
                .collect::<BTreeSet<_>>()
        });
        let mut rows = Vec::new();
        for route in self.routes.all.iter().filter(|route| route.holds) {
            for hostname in route.route.spec.hostnames() {
                let key = (hostname.clone(), route.namespace.clone());
                let is_refused = refused.contains(&key);
                rows.extend(
                    seen.insert(key)
                        .then(|| self.of_route(&hostname, &route.namespace, is_refused))
                        .flatten(),
                );
            }
        }
        rows
    }

    /// A namespace that `is_refused` has that row, and gets this one only if TLS serves it all the same.
    fn of_route(&self, hostname: &Hostname, namespace: &str, is_refused: bool) -> Option<Row> {
        let (context, preview, traffic) =
            (self.context, self.preview, Traffic::new(self.table, &self.routes));
        let attached = traffic.listeners(Some(hostname)).into_iter().filter(|listener| {
            traffic
                .listing(listener, hostname)
                .any(|route| route.holds && route.namespace == namespace)
        });
        let listener = attached.min_by_key(|it| !it.binding().speaks_tls());
        if is_refused && listener.is_none_or(|it| !it.binding().speaks_tls()) {
            return None;
        }
        let Some(listener) = listener else {
            let state = Reason::NoMatchingListener.as_str();
            let message =
                Some("No route of the namespace attaches to the listener that gets it.".into());
            let row = Row {
                message,
                routes: Some(0),
                ..Row::new(&preview.id, Some(hostname.as_str()), namespace, state)
            };
            // With no listener, it is a Certificate that is missing, as `explain` says.
            let has_listener = self.table.matching(hostname).any(|it| it.binding().speaks_tls());
            let cause = if has_listener { Cause::Route } else { Cause::Missing };
            return Some(context.judge_row(row, cause, preview));
        };
        let section = listener.section(&preview.id);
        let claim = preview.claim_on(section, hostname);
        let secret = claim.map(|it| it.secret.clone()).or_else(|| section.secret());
        let certificate =
            claim.map(|it| it.certificate.clone()).or_else(|| self.certificate_of(secret.as_ref()));
        let row =
            Row { certificate, secret, ..self.on(section, Some(hostname.as_str()), namespace) };
        Some(Path { context, preview, hostname, section, claim }.with_state(row))
    }

    fn certificate_of(&self, secret: Option<&ObjectName>) -> Option<ObjectName> {
        Some(self.context.issuing_into(secret?)?.last()?.id.clone())
    }
}
