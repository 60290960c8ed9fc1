//! Who serves or routes each hostname on a Gateway, and so which a Service may have.

use std::{collections::BTreeMap, iter};

use super::listeners::ListenerView;
use crate::{
    config::Consent,
    diagnostic::ServiceRefusal,
    k8s::{Hostname, Kind, ObjectName, Route, Section},
};

/// Each map is from a hostname or wildcard to namespaces.
pub(super) struct Holders<'a> {
    view: &'a ListenerView<'a>,
    listeners: BTreeMap<&'a str, String>,
    routes: BTreeMap<String, Vec<String>>,
    /// Of the Services that have been heard.
    winners: BTreeMap<String, String>,
}

impl<'a> Holders<'a> {
    /// `routes` leaves out those of the Services that are to be heard.
    pub fn new<'r>(view: &'a ListenerView, routes: impl Iterator<Item = &'r Route>) -> Self {
        let mut holders = Self {
            view,
            listeners: BTreeMap::new(),
            routes: BTreeMap::new(),
            winners: BTreeMap::new(),
        };
        // The shared listener's hostnames are known only from their claims.
        for claim in &view.plan.accepted {
            holders.listeners.insert(claim.hostname.as_str(), claim.certificate.namespace().into());
        }
        let mut sections = BTreeMap::<_, Vec<_>>::new();
        for section in view.planned() {
            sections.entry((section.kind, section.parent)).or_default().push(section);
            let is_secure =
                section.listener.binding().speaks_tls() && view.is_public(section.listener);
            if let Some(hostname) = section.listener.hostname().filter(|_| is_secure) {
                let secret = section.secret().filter(|_| section.is_on_gateway());
                let holder = secret.as_ref().unwrap_or(section.parent).namespace();
                holders.listeners.entry(hostname).or_insert_with(|| holder.into());
            }
        }
        for route in routes.filter(|route| attaches(route, &sections, view)) {
            let Some(owner) = owner(route, view.gateway.namespace()) else { continue };
            for hostname in route.spec.hostnames() {
                holders.routes.entry(hostname.as_str().into()).or_default().push(owner.clone());
            }
        }
        holders
    }

    /// A wildcard route on the listener for `narrowed` would get that one's traffic.
    pub fn check_listener(
        &self,
        namespace: &str,
        narrowed: &Hostname,
    ) -> Result<(), ServiceRefusal> {
        let holder = self.listeners.get(narrowed.as_str());
        let holder = holder.map_or(self.view.gateway.namespace(), String::as_str);
        if holder == namespace { Ok(()) } else { Err(ServiceRefusal::Taken(holder.into())) }
    }

    /// Gives `hostname` to a Service in `namespace`, or says why not. One whose route has it `held`
    /// loses it only to an older route of a Service, or to another tenant's listener.
    pub fn assign(
        &mut self,
        namespace: &str,
        hostname: &Hostname,
        consent: Consent,
        held: bool,
    ) -> Result<(), ServiceRefusal> {
        match consent {
            Consent::Withheld => return Err(ServiceRefusal::NamespaceNotAllowed),
            Consent::OtherHostnames => return Err(ServiceRefusal::HostnameNotAllowed),
            Consent::FirstCome | Consent::Granted => {}
        }
        let exact = hostname.as_str();
        let is_exposed = consent == Consent::FirstCome && !held;
        let mut patterns = iter::once(exact.to_owned()).chain(hostname.wildcards_above());
        let server =
            patterns.find_map(|pattern| Some((self.listeners.get(pattern.as_str())?, pattern)));
        let is_own = server.as_ref().is_some_and(|(holder, _)| *holder == namespace);
        match server.filter(|_| !is_own) {
            Some((holder, pattern))
                if holder != self.view.gateway.namespace() || (pattern == exact && !held) =>
            {
                return Err(ServiceRefusal::Taken(holder.clone()));
            }
            Some((_, wildcard)) if is_exposed => {
                return Err(ServiceRefusal::UnderWildcard(wildcard));
            }
            _ => {}
        }

        let rival = |pattern: &str| {
            let others = self.routes.get(pattern).into_iter().flatten().filter(|_| !held);
            self.winners.get(pattern).into_iter().chain(others).find(|other| *other != namespace)
        };
        if let Some(rival) = rival(exact) {
            return Err(ServiceRefusal::Taken(rival.clone()));
        }
        let above =
            hostname.wildcards_above().find(|it| is_exposed && !is_own && rival(it).is_some());
        if let Some(wildcard) = above {
            return Err(ServiceRefusal::UnderWildcard(wildcard));
        }
        self.winners.insert(exact.into(), namespace.into());
        Ok(())
    }
}

/// Anyone can write a route that names a Gateway, so one that no listener takes holds nothing.
fn attaches(
    route: &Route,
    sections: &BTreeMap<(Kind, &ObjectName), Vec<Section>>,
    view: &ListenerView,
) -> bool {
    [Kind::GATEWAY, Kind::LISTENER_SET].into_iter().any(|kind| {
        route.parents_of(kind).any(|(parent, id)| {
            sections
                .get(&(kind, &id))
                .into_iter()
                .flatten()
                .any(|&section| route.attaches_through(parent, section, &view.namespaces).is_ok())
        })
    })
}

/// A route in the Gateway's namespace speaks for that of its backend. One that only redirects
/// speaks for nobody.
fn owner(route: &Route, home: &str) -> Option<String> {
    let own = &route.metadata.namespace;
    let backend = route.spec.backends().next()?.service(own).filter(|_| own == home);
    Some(backend.map_or_else(|| own.clone(), |service| service.namespace().into()))
}
