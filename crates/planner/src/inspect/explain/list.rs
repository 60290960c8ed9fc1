//! The rows for every hostname of one Gateway.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    context::{Admission, Context},
    link::{Link, LinkState, Step},
    path::Path,
    row::{Row, SERVED},
    trace,
};
use crate::{
    diagnostic::{Finding, Reason},
    inspect::preview::Preview,
    k8s::{Certificate, Hostname, ObjectName, Route, Section},
    plan::{Accepted, Ownership, Retained, Routes, ServingListener},
};

pub(super) struct Lister<'a> {
    context: &'a Context<'a>,
    preview: &'a Preview<'a>,
    /// As it is planned.
    table: Ownership<'a>,
    routes: Routes<'a>,
    by_secret: &'a BTreeMap<&'a ObjectName, &'a Certificate>,
}

impl<'a> Lister<'a> {
    pub fn new(
        context: &'a Context<'a>,
        preview: &'a Preview<'a>,
        by_secret: &'a BTreeMap<&'a ObjectName, &'a Certificate>,
    ) -> Self {
        let routes = [&context.routes, &context.tls_routes].into_iter().flatten().flatten();
        let table = Ownership::new(
            &preview.id,
            &preview.listeners,
            preview.sets.iter().chain(&preview.by_hand),
        );
        let routes = Routes::new(&preview.id, routes, &context.namespaces);
        Self { context, preview, table, routes, by_secret }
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
        let dated = |row: Row| {
            let lifetime = row.certificate.as_ref().and_then(|it| self.context.lifetimes.get(it));
            row.expiring(lifetime.map(|it| it.end), self.context.now)
        };
        let mut rows: Vec<_> = rows.into_iter().map(dated).collect();
        rows.sort();
        rows
    }

    /// A listener without TLS is listed only for a hostname that has no other.
    fn is_listed(&self, ServingListener { listener, .. }: &ServingListener) -> bool {
        let has_tls =
            |name| self.table.listeners(name).iter().any(|it| it.listener.binding().speaks_tls());
        !listener.is_shared()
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
            ..self.with_state(row, path)
        }
    }

    fn unclaimed(&self, owner: &ServingListener) -> Row {
        let section = owner.section(&self.preview.id);
        let mut row = self.on(section, owner.listener.hostname(), &owner.namespace);
        row.secret = section.secret();
        row.certificate =
            row.secret.as_ref().and_then(|it| self.by_secret.get(it)).map(|it| it.id.clone());
        if owner.listener.is_managed() && owner.place.set().is_none() {
            // It stays as the last listener, or since the write is rejected.
            return Row { state: "Unclaimed".into(), ..row };
        }
        // With no claim, none of the links that are asked here reads the hostname.
        let hostname = &row.parsed_hostname().unwrap_or_else(Hostname::example);
        self.with_state(
            row,
            Path { context: self.context, preview: self.preview, hostname, section, claim: None },
        )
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
        hostnames.iter().map(row).collect()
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
        self.routes.all.iter().filter(|it| it.holds && attaches(it.route)).count()
    }

    /// The state is that of the first link that `explain` finds broken, but for the routes.
    fn with_state(&self, row: Row, path: Path) -> Row {
        let links = [Path::issuance, Path::grant, Path::listener, Path::status]
            .into_iter()
            .filter_map(|step| step(path));
        let links: Vec<_> = trace::obstacle(self.preview).into_iter().chain(links).collect();
        let first = |state| links.iter().find(|it| it.state == state);
        let Some(Link { step, state, sentence, .. }) =
            first(LinkState::Broken).or_else(|| first(LinkState::Unknown))
        else {
            return row;
        };
        let state = match (state, step) {
            (LinkState::Unknown, _) if *self.context.admission == Admission::Ahead => "Planned",
            (LinkState::Unknown, _) => "Unknown",
            (_, Step::Issuance) => Reason::NotIssued.as_str(),
            (_, Step::Grant) => Reason::MissingReferenceGrant.as_str(),
            (_, Step::Status) => Reason::ListenerFault.as_str(),
            _ => Reason::Pending.as_str(),
        };
        Row { state: state.into(), message: Some(sentence.clone()), ..row }
    }
}
