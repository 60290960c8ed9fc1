//! Whether a namespace may have a hostname: it needs consent, no entry may keep the hostname for
//! another namespace, and no other namespace may hold it with a listener, a Secret or a route.

use super::{routes::TenantRoute, serve::Traffic};
use crate::{
    config::{Consent, Options},
    diagnostic::HostnameRefusal,
    k8s::Hostname,
    plan::ownership::{Place, ServingListener},
};

/// One namespace's request for one hostname.
#[derive(Clone, Copy)]
pub(crate) struct HostnameUse<'a> {
    pub applicant: Applicant,
    pub namespace: &'a str,
    pub hostname: &'a Hostname,
    pub consent: Consent,
    pub options: &'a Options,
    /// Whether the listeners on a port count. Routes count on every port.
    pub is_on_port: &'a dyn Fn(u16) -> bool,
    /// Whether a namespace exists and is selected. An entry keeps no hostname for any other.
    pub is_tenant: &'a dyn Fn(&str) -> bool,
}

/// The object that asks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Applicant {
    /// One that `is_in_shared` has been served beside the wildcards of the shared listener.
    Certificate {
        is_in_shared: bool,
        is_new: bool,
    },
    /// A name inside a certificate. It needs no listener to affect its holder's clients.
    CertificateName,
    ListenerSet,
    Route,
    /// One that `is_routed` has its route stored, and yields to no route but an earlier Service's.
    Service {
        is_routed: bool,
    },
}

/// Why a namespace may not have a hostname.
pub(crate) enum Denial<'a> {
    Consent(Consent),
    /// This listener has the hostname, or one that the request would take from it.
    Listener(&'a ServingListener),
    /// The namespace's entry has no hostname, so it gets nothing below this wildcard of another's.
    Wildcard(String),
    /// This route holds that hostname or wildcard.
    Route(&'a TenantRoute<'a>, Hostname),
    /// A Service of this namespace has been given the hostname.
    Service(&'a str),
    /// An entry keeps the hostname for this namespace.
    KeptFor(String),
}

impl Denial<'_> {
    /// The namespace that holds the hostname.
    fn holder(&self) -> Option<&str> {
        match self {
            Self::Route(TenantRoute { namespace, .. }, _)
            | Self::Listener(ServingListener { namespace, .. }) => Some(namespace),
            Self::Service(namespace) => Some(namespace),
            Self::Consent(_) | Self::Wildcard(_) | Self::KeptFor(_) => None,
        }
    }
}

impl HostnameUse<'_> {
    pub fn entitled(self, traffic: Traffic<'_>) -> Result<(), Denial<'_>> {
        let consent = || self.consent.is_given().then_some(()).ok_or(Denial::Consent(self.consent));
        // The author of a route or a ListenerSet first hears that the hostname is taken, since more
        // consent would not help.
        match self.applicant {
            Applicant::Route | Applicant::ListenerSet => {
                let holders = self.check_holders(traffic).err().filter(|it| !self.may_share(it));
                holders.map_or_else(consent, Err)?;
            }
            _ => consent().and_then(|()| self.check_holders(traffic))?,
        }
        let is_new = match self.applicant {
            Applicant::Certificate { is_in_shared, is_new } => is_new && !is_in_shared,
            Applicant::Service { is_routed } => !is_routed,
            Applicant::Route | Applicant::ListenerSet => true,
            Applicant::CertificateName => false,
        };
        let is_tenant = self.namespace != traffic.table.gateway.namespace();
        (is_new && is_tenant)
            .then(|| self.keeper())
            .flatten()
            .map_or(Ok(()), |it| Err(Denial::KeptFor(it)))
    }

    /// The tenant that an entry keeps the hostname for, if that is not the applicant.
    pub fn keeper(self) -> Option<String> {
        let mut keepers = self.options.keepers(self.namespace, self.hostname);
        keepers.find(|keeper| (self.is_tenant)(keeper)).map(String::from)
    }

    /// Two namespaces can have routes for one hostname, but never two listeners.
    fn may_share(self, denial: &Denial) -> bool {
        let both = denial.holder().zip(self.options.allowed_namespaces.as_ref());
        self.applicant == Applicant::Route
            && !self.hostname.is_wildcard()
            && both.is_some_and(|(holder, allowed)| {
                allowed.gives_both([holder, self.namespace], self.hostname)
            })
    }

    fn check_holders(self, traffic: Traffic<'_>) -> Result<(), Denial<'_>> {
        let (pattern, holders) = self.closest_holders(traffic).unwrap_or_default();
        let own = holders.iter().find(|it| it.namespace == self.namespace);
        // No route keeps a tenant from the hostname of its own listener.
        let is_tenant = self.namespace != traffic.table.gateway.namespace();
        if is_tenant
            && pattern == self.hostname.as_str()
            && own.is_some_and(|it| it.place != Place::Shared)
        {
            return Ok(());
        }
        if let Some(other) =
            traffic.table.service(self.hostname.as_str()).filter(|&it| it != self.namespace)
        {
            return Err(Denial::Service(other));
        }
        for &holder in holders.iter().filter(|it| it.namespace != self.namespace) {
            self.check_listener(traffic, holder, &pattern)?;
        }
        match self.applicant {
            // A claim of the Gateway's namespace may take any route's hostname, if the route follows.
            Applicant::Certificate { .. } if !is_tenant => return Ok(()),
            Applicant::Service { is_routed: true } => return Ok(()),
            Applicant::Route | Applicant::ListenerSet | Applicant::CertificateName => {
                self.check_listeners_below(traffic)?;
            }
            _ => {}
        }
        self.check_routes(traffic, own.is_none())?;
        if own.is_none() { self.check_wildcard_routes(traffic) } else { Ok(()) }
    }

    /// The hostname or else the closest wildcard above it that TLS is served for, and who serves it.
    fn closest_holders(self, traffic: Traffic<'_>) -> Option<(String, Vec<&ServingListener>)> {
        self.hostname.patterns().find_map(|pattern| {
            let mut holders = traffic.holders(&pattern);
            holders.retain(|it| (self.is_on_port)(it.binding().port));
            // The first listener with the name gets it. The shared listener serves all its Secrets.
            if holders.first()?.hostname() == Some(&pattern) {
                holders.truncate(1);
            }
            Some((pattern, holders))
        })
    }

    /// Whether the applicant may share or replace `holder`, another namespace's listener for `pattern`.
    fn check_listener<'t>(
        self,
        traffic: Traffic,
        holder: &'t ServingListener,
        pattern: &str,
    ) -> Result<(), Denial<'t>> {
        let (is_exact, home) =
            (pattern == self.hostname.as_str(), traffic.table.gateway.namespace());
        let is_owners = holder.namespace == home;
        let may_share = match self.applicant {
            Applicant::Certificate { .. } if is_exact => {
                self.namespace == home && holder.certificate.is_none()
            }
            Applicant::Certificate { is_in_shared, .. } => {
                is_in_shared && holder.place == Place::Shared
            }
            Applicant::Route if is_exact => {
                is_owners
                    && !self.is_first_come()
                    && traffic.routes.admits_namespace(holder, self.namespace)
            }
            Applicant::Service { is_routed } if is_exact => is_owners && is_routed,
            Applicant::Service { .. } => traffic.routes.admits(holder, self.namespace),
            Applicant::Route | Applicant::ListenerSet | Applicant::CertificateName => false,
        };
        let is_certificate = matches!(self.applicant, Applicant::Certificate { .. });
        match (is_exact, is_owners || is_certificate) {
            _ if may_share => Ok(()),
            (false, true) if self.is_first_come() => Err(Denial::Wildcard(pattern.into())),
            (false, true) => Ok(()),
            _ => Err(Denial::Listener(holder)),
        }
    }

    /// A wildcard takes the names below it from the shared listener. A wildcard route also attaches to
    /// their own listeners, and a wildcard certificate overlaps with theirs.
    fn check_listeners_below(self, traffic: Traffic<'_>) -> Result<(), Denial<'_>> {
        let table = traffic.table;
        let listeners = (self.applicant != Applicant::ListenerSet && self.hostname.is_wildcard())
            .then(|| table.listeners_below(self.hostname));
        let secrets =
            table.in_secrets.below(self.hostname).flat_map(|it| table.secrets(it.as_str()));
        let mut holders = listeners.into_iter().flatten().chain(secrets);
        let tenant = holders
            .find(|it| ![self.namespace, table.gateway.namespace()].contains(&&*it.namespace));
        tenant.map_or(Ok(()), |it| Err(Denial::Listener(it)))
    }

    /// The oldest route that is attached holds its hostname. A tenant's wildcard route holds the names
    /// below it too, but not `with_wildcards` against the tenant whose own listener serves them.
    fn check_routes(self, traffic: Traffic<'_>, with_wildcards: bool) -> Result<(), Denial<'_>> {
        let hostnames = match self.applicant {
            // A Service's wildcard route gets no request for a name that another route lists.
            Applicant::Service { .. } => vec![self.hostname.clone()],
            _ => traffic.at_or_below(self.hostname),
        };
        for hostname in hostnames {
            let listing = self.first_route(traffic, hostname.as_str(), &hostname);
            let rival = listing.map_or(self.namespace, |it| &it.namespace);
            let above =
                hostname.wildcards_above().filter(|_| with_wildcards).filter_map(|wildcard| {
                    let route = self.first_route(traffic, &wildcard, &hostname)?;
                    self.holds_below(traffic, &route.namespace, rival, &hostname)
                        .then_some((route, wildcard.parse().ok()?))
                });
            let holders = listing.map(|route| (route, hostname.clone())).into_iter().chain(above);
            if let Some((holder, held)) =
                holders.min_by_key(|(it, _)| it.route.metadata.seniority())
                && holder.namespace != self.namespace
            {
                return Err(Denial::Route(holder, held));
            }
        }
        Ok(())
    }

    /// Whether the wildcard route of `holder` keeps `hostname` from `rival`. That is so between tenants,
    /// unless an entry gives the name to the rival alone.
    fn holds_below(self, traffic: Traffic, holder: &str, rival: &str, hostname: &Hostname) -> bool {
        let mut entries = self.options.allowed_namespaces.iter();
        ![holder, rival].contains(&traffic.table.gateway.namespace())
            && !entries.any(|it| it.prefers(rival, holder, hostname))
    }

    /// A Service holds its wildcard from when it is given that, before its route is stored. And under an
    /// entry with no hostname, a namespace gets nothing below any other's wildcard, even the owner's.
    fn check_wildcard_routes(self, traffic: Traffic<'_>) -> Result<(), Denial<'_>> {
        for wildcard in self.hostname.wildcards_above() {
            let service = traffic.table.service(&wildcard).filter(|&it| it != self.namespace);
            if service.is_some_and(|it| {
                self.is_first_come() || self.holds_below(traffic, it, self.namespace, self.hostname)
            }) {
                return Err(Denial::Wildcard(wildcard));
            }
            let first = self
                .is_first_come()
                .then(|| self.first_route(traffic, &wildcard, self.hostname))
                .flatten();
            if let Some((rival, wildcard)) =
                first.filter(|it| it.namespace != self.namespace).zip(wildcard.parse().ok())
            {
                return Err(Denial::Route(rival, wildcard));
            }
        }
        Ok(())
    }

    /// The oldest route that lists `pattern`, on a listener where the applicant would compete for `hostname`.
    fn first_route<'t>(
        self,
        traffic: Traffic<'t>,
        pattern: &str,
        hostname: &Hostname,
    ) -> Option<&'t TenantRoute<'t>> {
        let mut routes = traffic.routes.listing(pattern).filter(|it| it.holds).peekable();
        routes.peek()?;
        let listeners: Vec<_> = match self.applicant {
            // A Certificate takes only TLS connections, and none that a closer name has.
            Applicant::Certificate { .. } => (traffic.listeners(Some(hostname)).into_iter())
                .filter(|it| it.binding().speaks_tls())
                .filter(|it| !self.has_closer_name(traffic, it, hostname))
                .collect(),
            _ => traffic.table.matching(hostname).collect(),
        };
        // The owner's fixed answer, such as a 403 for one path, stands beside a tenant's route.
        let is_beside = |it: &TenantRoute| {
            it.namespace == traffic.table.gateway.namespace()
                && it.route.spec.backends().next().is_none()
        };
        let attached = routes
            .filter(|route| listeners.iter().any(|it| traffic.routes.takes(it, route).is_ok()));
        // A ListenerSet takes the connections from the closest listener, and so from the routes on that.
        let closest =
            (self.applicant == Applicant::ListenerSet).then(|| traffic.listeners(Some(hostname)));
        let is_on_closest =
            |route| closest.iter().flatten().any(|it| traffic.routes.takes(it, route).is_ok());
        attached.min_by_key(|&route| (is_beside(route), !is_on_closest(route)))
    }

    /// Whether `listener` has `hostname` by a name that is closer to it than the one that is asked for.
    fn has_closer_name(
        self,
        traffic: Traffic,
        listener: &ServingListener,
        hostname: &Hostname,
    ) -> bool {
        hostname.patterns().take_while(|it| it != self.hostname.as_str()).any(|closer| {
            listener.hostname() == Some(&closer)
                || (listener.place == Place::Shared && traffic.table.is_in_shared_secret(&closer))
        })
    }

    fn is_first_come(self) -> bool {
        self.consent == Consent::FirstCome
            && self.applicant != Applicant::Service { is_routed: true }
    }

    /// The words for `denial`, unless the applicant is a Certificate.
    pub fn refusal(self, denial: Denial) -> HostnameRefusal {
        match denial {
            Denial::Consent(Consent::Withheld) => HostnameRefusal::NamespaceNotAllowed,
            Denial::Consent(Consent::NotSelected) => {
                HostnameRefusal::NamespaceNotSelected(self.options.selector_text())
            }
            Denial::Consent(Consent::Excluded) => HostnameRefusal::Excluded,
            Denial::Consent(_) => HostnameRefusal::HostnameNotAllowed,
            Denial::Wildcard(wildcard) => HostnameRefusal::UnderWildcard(wildcard),
            Denial::Route(_, held) if self.hostname.falls_under(held.as_str()) => {
                HostnameRefusal::UnderWildcard(held.as_str().into())
            }
            Denial::Route(TenantRoute { namespace, .. }, _)
            | Denial::Listener(ServingListener { namespace, .. }) => {
                HostnameRefusal::Taken(namespace.clone())
            }
            Denial::Service(namespace) => HostnameRefusal::Taken(namespace.into()),
            Denial::KeptFor(namespace) => HostnameRefusal::KeptFor(namespace),
        }
    }
}
