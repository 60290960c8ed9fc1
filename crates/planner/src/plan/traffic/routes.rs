//! The routes of one Gateway by hostname, and the listeners that they attach to.

use std::collections::HashMap;

use super::following::Following;
use crate::{
    k8s::{
        Hostname, HostnameSet, Kind, Namespaces, NotAttached, ObjectName, Route,
        SECTION_ANNOTATION, Section, VIA_ANNOTATION,
    },
    plan::ownership::{ANY_HOSTNAME, ServingListener},
};

/// A route, and the namespace that it gets requests for.
pub(crate) struct TenantRoute<'a> {
    pub route: &'a Route,
    pub namespace: String,
    /// The companion wrote it for a Service, and moves it to whichever listener has its hostname.
    pub is_generated: bool,
    /// Whether it keeps its hostnames from other namespaces and from new listeners.
    pub holds: bool,
}

/// Those that name the Gateway or any ListenerSet. cert-manager's challenges are left out.
pub(crate) struct Routes<'a> {
    gateway: &'a ObjectName,
    /// What the listeners' `allowedRoutes` select by.
    labels: &'a Namespaces,
    /// The oldest first, and then by `namespace/name`, as Gateway API settles conflicts.
    pub all: Vec<TenantRoute<'a>>,
    pub hostnames: HostnameSet,
    by_hostname: HashMap<String, Vec<usize>>,
    /// Those with a wildcard or no hostname, by each Gateway or ListenerSet that they name.
    wide_by_parent: HashMap<(Kind, ObjectName), Vec<usize>>,
    /// The same by their own namespace.
    wide_by_namespace: HashMap<&'a str, Vec<usize>>,
    following: Option<Following<'a>>,
}

impl<'a> TenantRoute<'a> {
    pub fn of(route: &'a Route, gateway: &ObjectName) -> Self {
        let (metadata, backend) = (&route.metadata, route.spec.backends().next());
        // Only the Gateway's namespace may speak for another, by its backend or by our label.
        let is_local = metadata.namespace == gateway.namespace();
        let service = backend.and_then(|it| it.service(&metadata.namespace)).filter(|_| is_local);
        Self {
            route,
            namespace: service.as_ref().map_or(&*metadata.namespace, ObjectName::namespace).into(),
            is_generated: is_local
                && metadata.written_for(VIA_ANNOTATION).as_ref() == Some(gateway),
            holds: route.holds_hostnames(),
        }
    }

    /// The one listener that a generated route may name, if its Service says so.
    pub fn pinned_to(&self) -> Option<&str> {
        self.route.metadata.annotations.get(SECTION_ANNOTATION)
    }
}

impl<'a> Routes<'a> {
    pub fn new(
        gateway: &'a ObjectName,
        routes: impl IntoIterator<Item = &'a Route>,
        labels: &'a Namespaces,
    ) -> Self {
        let own = routes.into_iter().filter(|it| it.may_name(gateway) && !it.is_acme_challenge());
        let mut all: Vec<_> = own.map(|route| TenantRoute::of(route, gateway)).collect();
        all.sort_by_cached_key(|it| (it.route.metadata.seniority(), it.route.kind));
        let mut hostnames = HostnameSet::default();
        let (mut by_hostname, mut wide_by_parent) = (HashMap::new(), HashMap::new());
        let mut wide_by_namespace = HashMap::new();
        for (index, &TenantRoute { route, .. }) in all.iter().enumerate() {
            let add = |indexes: &mut Vec<_>| {
                indexes.extend((indexes.last() != Some(&index)).then_some(index));
            };
            for hostname in route.spec.hostnames() {
                hostnames.insert(&hostname);
                add(by_hostname.entry(hostname.as_str().into()).or_default());
            }
            for parent in route.parents().filter(|_| route.has_wildcard()) {
                add(wide_by_parent.entry(parent).or_default());
                add(wide_by_namespace.entry(&*route.metadata.namespace).or_default());
            }
        }
        let following = None;
        Self {
            gateway,
            labels,
            all,
            hostnames,
            by_hostname,
            wide_by_parent,
            wide_by_namespace,
            following,
        }
    }

    /// The same, where routes follow their hostnames.
    pub fn with_following(self, following: Option<Following<'a>>) -> Self {
        Self { following, ..self }
    }

    /// The routes that list exactly this hostname or wildcard, attached or not, the oldest first.
    pub fn listing(&self, pattern: &str) -> impl Iterator<Item = &TenantRoute<'a>> + use<'_, 'a> {
        self.at(self.by_hostname.get(pattern))
    }

    /// The routes that get `hostname` on `listener` though they list only a wildcard above it, or no
    /// hostname. `None` stands for the names that no listener has.
    pub fn inheriting<'s, 'h>(
        &'s self,
        listener: &'s ServingListener,
        hostname: Option<&'h Hostname>,
    ) -> impl Iterator<Item = &'s TenantRoute<'a>> + use<'a, 's, 'h> {
        let wide = self.wide_on(listener.section(self.gateway));
        wide.filter(move |it| it.route.inherits(hostname) && self.attaches(listener, it))
    }

    /// The routes that would get `hostname` that way on a new `listener` only by following it there.
    pub fn inheriting_later<'s, 'h>(
        &'s self,
        listener: &'s ServingListener,
        hostname: Option<&'h Hostname>,
    ) -> impl Iterator<Item = &'s TenantRoute<'a>> + use<'a, 's, 'h> {
        self.at(self.wide_by_namespace.get(&*listener.namespace)).filter(move |it| {
            it.route.inherits(hostname)
                && !self.attaches(listener, it)
                && self.follows(listener, it)
        })
    }

    /// The routes with a wildcard or no hostname that name the parent of `section`.
    pub fn wide_on<'s>(
        &'s self,
        section: Section,
    ) -> impl Iterator<Item = &'s TenantRoute<'a>> + use<'a, 's> {
        self.at(self.wide_by_parent.get(&(section.kind, section.parent.clone())))
    }

    fn at<'s>(
        &'s self,
        indexes: Option<&'s Vec<usize>>,
    ) -> impl Iterator<Item = &'s TenantRoute<'a>> {
        indexes.into_iter().flatten().filter_map(|&index| self.all.get(index))
    }

    /// Whether a listener's `allowedRoutes` admit HTTPRoutes from `namespace`.
    pub fn admits(&self, listener: &ServingListener, namespace: &str) -> bool {
        listener.section(self.gateway).admits(Kind::HTTP_ROUTE, namespace, self.labels).is_ok()
    }

    /// The same, whichever kinds of route the listener takes.
    pub fn admits_namespace(&self, listener: &ServingListener, namespace: &str) -> bool {
        let section = listener.section(self.gateway);
        section.listener.route_namespaces().admits(
            section.parent.namespace(),
            namespace,
            self.labels,
        )
    }

    /// Whether the Services of `namespace` may use a listener: their own, one of the Gateway's
    /// namespace, or a wildcard that admits them.
    pub fn is_open_to(&self, listener: &ServingListener, namespace: &str) -> bool {
        let is_wildcard = listener.hostname().unwrap_or(ANY_HOSTNAME).starts_with('*');
        [self.gateway.namespace(), namespace].contains(&&*listener.namespace)
            || (is_wildcard && self.admits(listener, namespace))
    }

    /// Whether `route` attaches to `listener` as the route is stored.
    pub fn attaches(&self, listener: &ServingListener, route: &TenantRoute) -> bool {
        route.route.attaches(listener.section(self.gateway), self.labels).is_ok()
    }

    /// Whether `route` is given `listener` as a parent before that gets its hostname: by the companion
    /// if it is a Service's, and otherwise by the policy.
    pub fn follows(&self, listener: &ServingListener, route: &TenantRoute) -> bool {
        if route.is_generated {
            return self.takes(listener, route).is_ok();
        }
        self.following.is_some_and(|it| it.follows(route.route, listener, self.labels))
    }

    /// Whether `route` attaches to `listener` or, if it is a Service's, would follow its hostname there.
    pub fn takes(
        &self,
        listener: &ServingListener,
        route: &TenantRoute,
    ) -> Result<(), NotAttached> {
        let section = listener.section(self.gateway);
        if !route.is_generated {
            route.route.attaches(section, self.labels)
        } else if route.pinned_to().is_some_and(|name| name != listener.name()) {
            Err(NotAttached::OtherSection)
        } else if !self.is_open_to(listener, &route.namespace) {
            Err(NotAttached::NamespaceNotAllowed)
        } else {
            route.route.attaches_through(&section.id().parent_ref(), section, self.labels)
        }
    }
}
