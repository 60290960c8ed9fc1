//! Whether a hostname is another namespace's, for a tenant that writes a route or a ListenerSet.

use super::{serving_listener::ServingListener, table::Ownership, tenant_route::TenantRoute};
use crate::{diagnostic::HostnameRefusal, k8s::Hostname};

/// A tenant's use of one hostname.
#[derive(Clone, Copy)]
pub(crate) struct HostnameUse<'a> {
    pub namespace: &'a str,
    pub hostname: &'a Hostname,
    /// A route may share a listener of the Gateway's namespace, where a listener would replace it.
    pub is_route: bool,
    /// Its entry has no hostname, so it gets nothing below someone else's wildcard.
    pub is_first_come: bool,
}

impl HostnameUse<'_> {
    /// `home` is the Gateway's namespace.
    pub fn check(self, table: &Ownership, home: &str) -> Result<(), HostnameRefusal> {
        let exact = self.hostname.as_str();
        let closest = self.hostname.patterns().find_map(|it| Some((server(table, &it)?, it)));
        match closest {
            // No route keeps a tenant from the hostname of its own listener.
            Some((own, pattern)) if own.namespace == self.namespace && pattern == exact => {
                return Ok(());
            }
            Some((own, _)) if own.namespace == self.namespace => {}
            Some((tenant, _)) if tenant.namespace != home => return Err(taken(&tenant.namespace)),
            Some((local, pattern)) if pattern == exact => {
                let is_lent = self.is_route && table.admits_namespace(local, self.namespace);
                if self.is_first_come || !is_lent {
                    return Err(taken(home));
                }
            }
            Some((_, wildcard)) if self.is_first_come => {
                return Err(HostnameRefusal::UnderWildcard(wildcard));
            }
            Some(_) | None => {}
        }
        self.check_below(table, home)?;
        self.check_routes(table)
    }

    /// A wildcard route also attaches to the listeners of the names below it.
    fn check_below(self, table: &Ownership, home: &str) -> Result<(), HostnameRefusal> {
        let is_below = |it: &&ServingListener| {
            let own = it.listener.hostname().and_then(|own| own.parse::<Hostname>().ok());
            self.is_route && own.is_some_and(|own| own.falls_under(self.hostname.as_str()))
        };
        let listeners = self.hostname.is_wildcard().then(|| table.all_listeners().filter(is_below));
        let secrets = table.at_or_below(self.hostname).flat_map(|it| table.secrets(it.as_str()));
        let mut owners = listeners.into_iter().flatten().chain(secrets);
        let tenant = owners.find(|it| ![self.namespace, home].contains(&&*it.namespace));
        tenant.map_or(Ok(()), |it| Err(taken(&it.namespace)))
    }

    /// The oldest route that is attached holds its hostname.
    fn check_routes(self, table: &Ownership) -> Result<(), HostnameRefusal> {
        let rival = |hostname: &Hostname| {
            let is_attached = |route: &&TenantRoute| {
                table.matching(hostname).any(|listener| table.takes(listener, route).is_ok())
            };
            let first = table.routes(hostname.as_str()).iter().find(is_attached)?;
            (first.namespace != self.namespace).then_some(&first.namespace)
        };
        if let Some(rival) = table.at_or_below(self.hostname).find_map(|it| rival(&it)) {
            return Err(taken(rival));
        }
        let mut above = self.hostname.wildcards_above().filter(|_| self.is_first_come);
        let routed = above.find(|it| it.parse().is_ok_and(|it| rival(&it).is_some()));
        routed.map_or(Ok(()), |wildcard| Err(HostnameRefusal::UnderWildcard(wildcard)))
    }
}

/// The first to serve TLS for exactly this hostname or wildcard, on any port.
fn server<'t>(table: &'t Ownership, pattern: &str) -> Option<&'t ServingListener> {
    let mut owners = table.secrets(pattern).iter().chain(table.listeners(pattern));
    owners.find(|it| it.listener.binding().speaks_tls())
}

fn taken(namespace: &str) -> HostnameRefusal {
    HostnameRefusal::Taken(namespace.into())
}
