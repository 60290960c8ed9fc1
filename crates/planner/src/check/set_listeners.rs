//! What the listeners of one ListenerSet would do to those that are stored.

use crate::{
    config::Options,
    diagnostic::{CheckFailure, Finding, HostnameRefusal, RefusedHostname},
    k8s::{Conflict, Gateway, Hostname, Listener, ListenerSet, Section},
    plan::{Forecast, Guards, ListenerSets, Loss, Lost, Routes, Traffic, losses, ownership_of},
};

pub(super) struct SetListeners<'a> {
    /// As it is written.
    pub set: &'a ListenerSet,
    pub gateway: &'a Gateway,
    /// The attached ListenerSets, among which may be the earlier version of `set`.
    pub stored: &'a ListenerSets,
    pub is_enforced: bool,
}

impl SetListeners<'_> {
    /// Each hostname that another listener has on that port, for whichever namespace. Envoy Gateway would
    /// serve it on neither. This never rejects one of the companion's, which may just have removed the other.
    pub fn repeated(&self) -> Vec<Finding> {
        let others = self.gateway.sections().chain(self.others().flat_map(ListenerSet::sections));
        let repeated = |listener: &Listener| {
            let first = others.clone().find(|it| {
                listener.binding().conflict_with(it.listener.binding()) == Some(Conflict::Hostname)
            })?;
            Some(self.refused(
                listener.hostname()?.parse().ok()?,
                HostnameRefusal::Repeated(first.id().into()),
                self.is_enforced && self.set.certificate.is_none(),
            ))
        };
        self.set.listeners.iter().filter_map(repeated).collect()
    }

    /// Each listener that has a port of the Gateway's for another protocol. A data plane may then serve neither.
    pub fn port_conflicts(&self) -> impl Iterator<Item = Finding> {
        self.set.listeners.iter().filter_map(|listener| {
            let conflicts = |it: &Section| {
                let [own, other] = [listener, it.listener].map(Listener::binding);
                [own.conflict_with(other), other.conflict_with(own)].contains(&Some(Conflict::Port))
            };
            let other = self.gateway.sections().find(conflicts)?.id().into();
            let (listener, is_enforced) = (listener.name().into(), self.is_enforced);
            Some(CheckFailure::PortTaken { listener, other, is_enforced }.into())
        })
    }

    /// Each new hostname past `maxListenersPerNamespace`.
    pub fn past_limit(&self, options: &Options) -> Vec<Finding> {
        let (namespace, limit) = (self.set.id.namespace(), options.max_listeners_per_namespace);
        let secrets = self.gateway.managed().flat_map(|it| it.secrets(self.gateway.namespace()));
        let in_sets = self
            .others()
            .filter(|set| set.id.namespace() == namespace)
            .chain([self.set])
            .flat_map(hostnames);
        let used = secrets.filter(|it| it.namespace() == namespace).count() + in_sets.count();
        let new = self.new_hostnames();
        let fitting = new.len().saturating_sub(used.saturating_sub(limit));
        let refused = |hostname| {
            self.refused(hostname, HostnameRefusal::NamespaceFull(limit), self.is_enforced)
        };
        new.into_iter().skip(fitting).map(refused).collect()
    }

    /// Each new hostname that would leave a guard, or another namespace's route that it needs. A claim
    /// would wait for the same.
    pub fn losses(&self, forecast: &Forecast) -> Vec<Finding> {
        let (Self { set, gateway, stored, .. }, inputs) = (self, &forecast.inputs);
        let had =
            ownership_of(&gateway.id, &gateway.listeners, &stored.attached, &forecast.accepted);
        let mut new = self.new_hostnames();
        new.retain(|hostname| had.matching(hostname).any(|it| it.binding().speaks_tls()));
        if new.is_empty() {
            return Vec::new();
        }
        let (routes, policies) = (inputs.routes(), inputs.policies().unwrap_or_default());
        let Some((routes, labels)) = routes else { return Vec::new() };
        let has = ownership_of(
            &gateway.id,
            &gateway.listeners,
            self.others().chain([*set]),
            &forecast.accepted,
        );
        let (routes, guards) =
            (Routes::new(&gateway.id, routes, labels), Guards::new(gateway, policies));
        let [before, after] =
            [&had, &has].map(|table| Traffic::new(table, &routes).with_guards(&guards));
        let refusal = |Loss { hostname, lost, .. }| match lost {
            Lost::Guard(guard) if !hostname.is_some_and(|it| inputs.options.waives_guards(&it)) => {
                Some(HostnameRefusal::LacksGuard(guard))
            }
            Lost::Route { route, lists_hostname, is_last, .. }
                if (lists_hostname || is_last)
                    && route.holds
                    && route.namespace != set.id.namespace() =>
            {
                Some(HostnameRefusal::DetachesRoute(route.route.typed_id().into()))
            }
            _ => None,
        };
        let refused = |hostname: Hostname| {
            let mut lost = (before.at_or_below(&hostname).into_iter())
                .flat_map(|it| losses(before, after, Some(&it), it == hostname));
            Some(self.refused(hostname.clone(), lost.find_map(refusal)?, self.is_enforced))
        };
        new.into_iter().filter_map(refused).collect()
    }

    fn others(&self) -> impl Iterator<Item = &ListenerSet> + Clone {
        self.stored.attached.iter().filter(|other| other.id != self.set.id)
    }

    /// Those that its stored version lacks, so that an update is refused only for what it adds.
    fn new_hostnames(&self) -> Vec<Hostname> {
        let stored = self.stored.attached.iter().filter(|it| it.id == self.set.id);
        let stored: Vec<_> = stored.flat_map(hostnames).collect();
        hostnames(self.set).filter(|hostname| !stored.contains(hostname)).collect()
    }

    fn refused(&self, hostname: Hostname, refusal: HostnameRefusal, is_enforced: bool) -> Finding {
        let (object, gateway) = (self.set.id.clone(), self.gateway.id.clone());
        CheckFailure::HostnameRefused(
            RefusedHostname { object, gateway, hostname, refusal, is_enforced }.into(),
        )
        .into()
    }
}

fn hostnames(set: &ListenerSet) -> impl Iterator<Item = Hostname> {
    let tls = set.listeners.iter().filter(|listener| listener.binding().speaks_tls());
    tls.filter_map(|listener| listener.hostname()?.parse().ok())
}
