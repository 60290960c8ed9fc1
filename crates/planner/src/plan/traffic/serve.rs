//! The listener and the routes that get the requests for a hostname.

use std::{cmp::Reverse, collections::BTreeSet};

use super::{
    guards::Guards,
    routes::{Routes, TenantRoute},
};
use crate::{
    k8s::{Hostname, ObjectName},
    plan::ownership::{ANY_HOSTNAME, Ownership, Place, ServingListener},
};

/// One state of a Gateway. It can show the change of one claim without a copy of the table.
#[derive(Clone, Copy)]
pub(crate) struct Traffic<'a> {
    pub table: &'a Ownership<'a>,
    pub routes: &'a Routes<'a>,
    /// `None` if the question is not about guards.
    pub guards: Option<&'a Guards<'a>>,
    /// The Certificate and the hostname of a claim whose place in the table does not count.
    left_out: Option<(&'a ObjectName, &'a Hostname)>,
    /// Where that claim is served instead.
    added: Option<&'a ServingListener>,
}

impl<'a> Traffic<'a> {
    pub fn new(table: &'a Ownership<'a>, routes: &'a Routes<'a>) -> Self {
        Self { table, routes, guards: None, left_out: None, added: None }
    }

    pub fn with_guards(self, guards: &'a Guards<'a>) -> Self {
        Self { guards: Some(guards), ..self }
    }

    /// The same with one claim on the listener `to`, or on none.
    pub fn with_claim(
        self,
        certificate: &'a ObjectName,
        hostname: &'a Hostname,
        to: Option<&'a ServingListener>,
    ) -> Self {
        Self { left_out: Some((certificate, hostname)), added: to, ..self }
    }

    /// On each port, the listener that serves `hostname`. `None` stands for a name that no listener has.
    pub fn listeners(self, hostname: Option<&Hostname>) -> Vec<&'a ServingListener> {
        let mut all = self.receivers(hostname);
        // The shared listener serves only the hostnames that one of its Secrets covers.
        all.retain(|it| {
            it.place != Place::Shared || hostname.is_some_and(|it| self.is_in_shared(it))
        });
        all
    }

    /// Those of them that speak TLS.
    pub fn tls_listeners(self, hostname: &Hostname) -> Vec<&'a ServingListener> {
        let mut all = self.listeners(Some(hostname));
        all.retain(|it| it.binding().speaks_tls());
        all
    }

    /// The one of those on `port`.
    pub fn tls_listener(self, hostname: &Hostname, port: u16) -> Option<&'a ServingListener> {
        self.tls_listeners(hostname).into_iter().find(|it| it.binding().port == port)
    }

    /// On each port, the most specific listener, whether or not it has a certificate for `hostname`.
    pub fn receivers(self, hostname: Option<&Hostname>) -> Vec<&'a ServingListener> {
        let mut all: Vec<_> = match hostname {
            Some(hostname) => self.table.matching(hostname).collect(),
            None => self.table.listeners(ANY_HOSTNAME).iter().collect(),
        };
        all.retain(|it| self.counts(it, it.hostname().unwrap_or(ANY_HOSTNAME)));
        let precedence = |listener: &ServingListener| {
            let closeness = listener.section(self.table.gateway).specificity(hostname?)?;
            Some((Reverse(closeness), listener.place.set().is_some()))
        };
        if let Some(added) = self.added.filter(|it| precedence(it).is_some()) {
            // The shared listener serves the claim's own hostname for the claim's namespace.
            if self.left_out.map(|(_, own)| own) == hostname {
                all.retain(|it| !it.is_same_listener(added));
            }
            all.insert(all.partition_point(|it| precedence(it) <= precedence(added)), added);
        }
        let mut ports = BTreeSet::new();
        all.retain(|listener| {
            let binding = listener.binding();
            (binding.speaks_tls() || binding.protocol == "HTTP")
                && ports.insert((binding.port, binding.speaks_tls()))
        });
        all
    }

    /// Those that serve TLS for exactly this hostname or wildcard, or are about to, on any port.
    pub fn holders(self, pattern: &str) -> Vec<&'a ServingListener> {
        let all = self.table.holders(pattern);
        all.filter(|it| it.binding().speaks_tls() && self.counts(it, pattern)).collect()
    }

    /// The routes that list `hostname`, and get it on `listener`. The oldest is first.
    pub fn listing(
        self,
        listener: &'a ServingListener,
        hostname: &Hostname,
    ) -> impl Iterator<Item = &'a TenantRoute<'a>> + use<'a> {
        let all = self.routes.listing(hostname.as_str());
        all.filter(move |route| {
            self.routes.takes(listener, route).is_ok()
                || (self.is_added(listener) && self.routes.follows(listener, route))
        })
    }

    /// The routes that get `hostname` on `listener` by a wildcard, or by having no hostname.
    pub fn inheriting<'h>(
        self,
        listener: &'a ServingListener,
        hostname: Option<&'h Hostname>,
    ) -> impl Iterator<Item = &'a TenantRoute<'a>> + use<'a, 'h> {
        let later =
            self.is_added(listener).then(|| self.routes.inheriting_later(listener, hostname));
        self.routes.inheriting(listener, hostname).chain(later.into_iter().flatten())
    }

    /// Both of those.
    pub fn serving<'h>(
        self,
        listener: &'a ServingListener,
        hostname: &'h Hostname,
    ) -> impl Iterator<Item = &'a TenantRoute<'a>> + use<'a, 'h> {
        self.listing(listener, hostname).chain(self.inheriting(listener, Some(hostname)))
    }

    /// The one of those that Gateway API prefers: that with the closest hostname, and then the oldest.
    /// Routes that do not list `hostname` count only `with_inherited`.
    pub fn first_route(
        self,
        listener: &'a ServingListener,
        hostname: &Hostname,
        with_inherited: bool,
    ) -> Option<&'a TenantRoute<'a>> {
        let inherited = || {
            let closeness = |it: &TenantRoute| {
                it.route
                    .spec
                    .hostnames()
                    .filter_map(|own| hostname.specificity_of(own.as_str()))
                    .max()
            };
            let routes = self.inheriting(listener, Some(hostname)).filter(|it| it.holds);
            routes.min_by_key(|it| Reverse(closeness(it)))
        };
        self.listing(listener, hostname)
            .find(|it| it.holds)
            .or_else(|| with_inherited.then(inherited)?)
    }

    /// `hostname` and, if it is a wildcard, each name below it that has a Secret or a route.
    pub fn at_or_below(self, hostname: &Hostname) -> Vec<Hostname> {
        let below =
            self.table.in_secrets.below(hostname).chain(self.routes.hostnames.below(hostname));
        [hostname.clone()].into_iter().chain(below.collect::<BTreeSet<_>>()).collect()
    }

    /// Routes follow only to such a listener, since its claim waits for them.
    fn is_added(self, listener: &ServingListener) -> bool {
        self.added.is_some_and(|added| added.is_same_listener(listener))
    }

    fn is_in_shared(self, hostname: &Hostname) -> bool {
        let is_added = self.added.is_some_and(|it| it.place == Place::Shared)
            && self
                .left_out
                .is_some_and(|(_, own)| hostname.specificity_of(own.as_str()).is_some());
        is_added
            || hostname.patterns().any(|pattern| {
                let mut secrets = self.table.secrets(&pattern).iter();
                secrets.any(|it| it.place == Place::Shared && self.counts(it, &pattern))
            })
    }

    /// Whether `listener`, which the table has under `pattern`, is not that of the claim that is left out.
    fn counts(self, listener: &ServingListener, pattern: &str) -> bool {
        self.left_out.is_none_or(|(certificate, hostname)| {
            listener.certificate.as_ref() != Some(certificate) || hostname.as_str() != pattern
        })
    }
}
