//! Whether a Service may have its hostname on the listener that its route would name.

use super::listeners::{ListenerView, RouteParents};
use crate::{
    config::Consent,
    diagnostic::{HostnameRefusal, ServiceEvent},
    k8s::{Dependency, Hostname},
    plan::{Applicant, Denial, HostnameUse, Place, ServingListener, Traffic},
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
        let &Self { view, namespace, hostname, consent, is_routed, .. } = self;
        if !is_routed {
            view.cluster.depends_on(Dependency::Hostname(hostname.clone()));
        }
        self.check_named_listener()?;
        let (applicant, is_on_port) =
            (Applicant::Service { is_routed }, &|port| view.is_public(port));
        let request = HostnameUse {
            applicant,
            namespace,
            hostname,
            consent,
            options: &view.options,
            is_on_port,
            is_tenant: &|namespace| {
                view.cluster.depends_on(Dependency::Namespace(namespace.into()));
                view.options.is_tenant(namespace, view.namespaces)
            },
        };
        match request.entitled(Traffic::new(&view.planned, &view.routes)) {
            Ok(()) => Ok(None),
            Err(Denial::Listener(holder)) if self.was_served() => {
                Ok(Some(ServiceEvent::Shadowed(holder.namespace.clone())))
            }
            Err(denial) => Err(request.refusal(denial)),
        }
    }

    /// A route never names another tenant's listener. And a wildcard route on the listener for one
    /// of its names would get that name's traffic.
    fn check_named_listener(&self) -> Result<(), HostnameRefusal> {
        let Some(named) = &self.parents.listener else { return Ok(()) };
        let own = named.hostname().and_then(|it| it.parse::<Hostname>().ok());
        let may_use = if own.is_some_and(|own| own.falls_under(self.hostname.as_str())) {
            named.namespace == self.namespace
        } else {
            self.view.routes.is_open_to(named, self.namespace)
        };
        if may_use { Ok(()) } else { Err(HostnameRefusal::Taken(named.namespace.clone())) }
    }

    /// Whether its route is there, on a listener that would serve it but for the other namespace.
    fn was_served(&self) -> bool {
        let Self { view, namespace, hostname, parents, .. } = *self;
        let may_use = |pattern: &str, holder: &ServingListener| {
            [namespace, view.gateway.namespace()].contains(&&*holder.namespace)
                || (pattern != hostname.as_str() && view.routes.admits(holder, namespace))
        };
        let has_secret = || {
            // A wildcard's route also gets the names below it that the namespace has Secrets for.
            let below = view.planned.in_secrets.below(hostname).map(|it| it.as_str().to_owned());
            hostname.patterns().chain(below).any(|pattern| {
                view.planned
                    .secrets(&pattern)
                    .iter()
                    .any(|it| it.place == Place::Shared && may_use(&pattern, it))
            })
        };
        let listener = parents.listener.as_ref().filter(|_| self.is_routed && parents.is_attached);
        listener.is_some_and(|it| it.place != Place::Shared || has_secret())
    }
}
