//! Whether a Service may have its hostname, by the table of who owns each.

use super::listeners::{ListenerView, RouteParents};
use crate::{
    config::Consent,
    diagnostic::{HostnameRefusal, ServiceEvent},
    k8s::Hostname,
    plan::{Place, ServingListener, TenantRoute},
};

/// One Service's request for one hostname.
pub(super) struct HostnameRequest<'a> {
    pub view: &'a ListenerView<'a>,
    pub namespace: &'a str,
    pub hostname: &'a Hostname,
    pub consent: Consent,
    pub parents: &'a RouteParents,
    /// Its stored route has the hostname already.
    pub is_routed: bool,
}

impl HostnameRequest<'_> {
    /// Gives a warning if the route stays though another namespace has a listener or Secret for it.
    pub fn check(&self) -> Result<Option<ServiceEvent>, HostnameRefusal> {
        self.check_named_listener()?;
        HostnameRefusal::unless_given(self.consent, &self.view.options)?;
        let warning = match self.check_servers() {
            Err(HostnameRefusal::Taken(owner)) if self.was_served() => {
                Some(ServiceEvent::Shadowed(owner))
            }
            result => result.map(|()| None)?,
        };
        self.check_routes().map(|()| warning)
    }

    /// A route never names another tenant's listener. And a wildcard route on the listener for one
    /// of its names would get that name's traffic.
    fn check_named_listener(&self) -> Result<(), HostnameRefusal> {
        let Some(owner) = &self.parents.listener else { return Ok(()) };
        let own = owner.listener.hostname().and_then(|it| it.parse::<Hostname>().ok());
        let is_narrower = own.is_some_and(|own| own.falls_under(self.hostname.as_str()));
        let may_use = if is_narrower {
            owner.namespace == self.namespace
        } else {
            self.view.planned.is_open_to(owner, self.namespace)
        };
        if may_use { Ok(()) } else { Err(HostnameRefusal::Taken(owner.namespace.clone())) }
    }

    fn check_servers(&self) -> Result<(), HostnameRefusal> {
        let Some((pattern, servers)) = self.servers() else { return Ok(()) };
        let is_exact = pattern == self.hostname.as_str();
        for server in servers.into_iter().filter(|it| it.namespace != self.namespace) {
            let is_local = server.namespace == self.view.gateway.namespace();
            if self.is_open_wildcard(&pattern, server) {
                continue;
            }
            if !is_local || (is_exact && !self.is_routed) {
                return Err(HostnameRefusal::Taken(server.namespace.clone()));
            }
            if self.is_first_come() {
                return Err(HostnameRefusal::UnderWildcard(pattern));
            }
        }
        Ok(())
    }

    /// A route that is there keeps its hostname against any route but the older one of a Service.
    /// And no route keeps a tenant from the hostname of its own listener.
    fn check_routes(&self) -> Result<(), HostnameRefusal> {
        let (table, exact) = (&self.view.planned, self.hostname.as_str());
        let (pattern, servers) = self.servers().unwrap_or_default();
        let own = servers.into_iter().find(|it| it.namespace == self.namespace);
        let is_tenant = self.namespace != self.view.gateway.namespace();
        if is_tenant && pattern == exact && own.is_some_and(|it| it.place != Place::Shared) {
            return Ok(());
        }
        let rival = |hostname: &Hostname| {
            let is_attached = |route: &&TenantRoute| {
                table.matching(hostname).any(|it| table.takes(it, route).is_ok())
            };
            let routes = table
                .routes(hostname.as_str())
                .iter()
                .filter(|it| !self.is_routed && it.namespace != self.namespace);
            let service = table.service(hostname.as_str()).filter(|&it| it != self.namespace);
            service.or_else(|| routes.clone().find(is_attached).map(|it| &*it.namespace))
        };
        if let Some(rival) = rival(self.hostname) {
            return Err(HostnameRefusal::Taken(rival.into()));
        }
        let mut above =
            self.hostname.wildcards_above().filter(|_| self.is_first_come() && own.is_none());
        let routed = above.find(|it| it.parse().is_ok_and(|it| rival(&it).is_some()));
        routed.map_or(Ok(()), |wildcard| Err(HostnameRefusal::UnderWildcard(wildcard)))
    }

    /// The closest hostname or wildcard that TLS is served for, and those who serve it.
    fn servers(&self) -> Option<(String, Vec<&ServingListener>)> {
        self.hostname.patterns().find_map(|pattern| {
            let is_secure = |it: &&ServingListener| {
                it.listener.binding().speaks_tls() && self.view.is_public(&it.listener)
            };
            let listener = self.view.planned.listeners(&pattern).iter().find(is_secure);
            let servers =
                listener.map_or_else(|| self.in_shared(&pattern).collect(), |it| vec![it]);
            (!servers.is_empty()).then_some((pattern, servers))
        })
    }

    /// Whether `pattern` is above the hostname, and its `server` admits the Service's namespace.
    fn is_open_wildcard(&self, pattern: &str, server: &ServingListener) -> bool {
        pattern != self.hostname.as_str() && self.view.planned.admits(server, self.namespace)
    }

    fn in_shared(&self, pattern: &str) -> impl Iterator<Item = &ServingListener> + use<'_> {
        self.view.planned.secrets(pattern).iter().filter(|it| it.place == Place::Shared)
    }

    /// Whether its route is there, on a listener that would serve it but for the other namespace.
    fn was_served(&self) -> bool {
        let has_secret = || {
            self.hostname.patterns().any(|pattern| {
                self.in_shared(&pattern).any(|it| {
                    [self.namespace, self.view.gateway.namespace()].contains(&&*it.namespace)
                        || self.is_open_wildcard(&pattern, it)
                })
            })
        };
        let listener =
            self.parents.listener.as_ref().filter(|_| self.is_routed && self.parents.is_attached);
        listener.is_some_and(|it| it.place != Place::Shared || has_secret())
    }

    /// Whether it is new, and its namespace's entry has no hostname.
    fn is_first_come(&self) -> bool {
        self.consent == Consent::FirstCome && !self.is_routed
    }
}
