//! The last link: a route that takes the hostname's requests.

use super::{
    context::{Admission, GatewayContext},
    kubectl::Kubectl,
    link::{Link, LinkState, Step},
    path::Path,
};
use crate::{
    k8s::{NotAttached, Route, first_fault},
    plan::Guards,
};

impl Path<'_> {
    pub fn routes(self) -> Option<Link> {
        let routes = match self.section.listener.binding().protocol {
            "HTTPS" => &self.context.routes,
            "TLS" => &self.context.tls_routes,
            _ => return None,
        };
        let routes = match routes {
            Ok(routes) => routes,
            Err(error) => return Some(Step::Routes.unlisted("Routes", error)),
        };
        let (redirects, applications): (Vec<_>, Vec<_>) = (routes.iter())
            .filter(|it| !it.is_acme_challenge() && it.takes(self.hostname))
            .partition(|it| it.only_redirects());
        // Of the broken ones, a route that names this Gateway is the likelier to be meant.
        let rank = |(route, link): &(&Route, Link)| {
            (link.state, link.state == LinkState::Broken && !self.names_gateway(route))
        };
        let links = applications.into_iter().filter_map(|route| Some((route, self.route(route)?)));
        let best = self.redirect_loop(routes).or_else(|| Some(links.min_by_key(rank)?.1));
        let best = best.or_else(|| redirects.into_iter().find_map(|route| self.redirect(route)));
        Some(best.unwrap_or_else(|| self.no_route(routes)))
    }

    /// The link at `step`, if the hostname waits for `route` to follow it to its listener.
    pub fn awaited_route(self, step: Step, route: &Route) -> Option<Link> {
        let next_parents = self.preview.next_parents.get(&route.typed_id())?;
        if !next_parents.contains(&self.section.id())
            || route.attaches(self.section, &self.context.namespaces).is_ok()
        {
            return None;
        }
        let told = if route.is_for_service() { "Service" } else { "Gateway" };
        let sentence = format!(
            "{} {} does not name {} yet. The companion adds it, if it runs, and tells the \
             {told} of a failure.",
            route.kind.name,
            route.id().as_str(),
            self.section.listener.name()
        );
        if *self.context.admission == Admission::Ahead {
            return Some(step.unknown(sentence));
        }
        let service = route.spec.backends().find_map(|it| it.service(&route.metadata.namespace));
        let describe = match service.filter(|_| route.is_for_service()) {
            Some(service) => Kubectl::on("describe", "service", &service),
            None => Kubectl::on("describe", "gateway", &self.preview.id),
        };
        Some(step.broken(sentence, Some(describe)))
    }

    /// A hostname may be there only to send clients to another, which is not for us to judge.
    fn redirect(self, route: &Route) -> Option<Link> {
        let is_own =
            route.spec.hostnames().any(|it| it == *self.hostname) && !route.loops_on(self.section);
        (is_own && route.attaches(self.section, &self.context.namespaces).is_ok()).then(|| {
            Step::Routes
                .unknown(format!("{} only redirects it. No route gives it a backend.", name(route)))
        })
    }

    fn names_gateway(self, route: &Route) -> bool {
        route.parent_refs().gateways().contains(&self.preview.id)
            || route.parents_of(self.section.kind).any(|(_, id)| id == *self.section.parent)
    }

    /// Whether `route`, which does not attach, is the one that was written for this hostname.
    fn is_meant(self, route: &Route) -> bool {
        let is_owners =
            self.claim.is_some_and(|it| it.certificate.namespace() == route.metadata.namespace);
        if self.names_gateway(route) {
            route.lists(self.hostname) || is_owners
        } else {
            route.spec.hostnames().any(|it| it == *self.hostname)
        }
    }

    /// `None` if `route` is not meant for this hostname.
    fn route(self, route: &Route) -> Option<Link> {
        if let Some(link) = self.awaited_route(Step::Routes, route) {
            return Some(link);
        }
        let (section, name) = (self.section, name(route));
        let conditions = route.conditions(section);
        let cause =
            match route.attaches(section, &self.context.namespaces) {
                Err(NotAttached::LabelsUnknown) if conditions.is_empty() => {
                    return Some(Step::Routes.unknown(format!(
                        "{name} attaches if its namespace has the labels for it."
                    )));
                }
                Err(NotAttached::LabelsUnknown) | Ok(()) => {
                    return Some(match first_fault(&conditions) {
                        Some(fault) => Step::Routes.broken(
                            format!("{name} is {fault}."),
                            Kubectl::on_route("describe", route),
                        ),
                        None => Step::Routes.ok(format!("{name} attaches to it.")),
                    });
                }
                Err(NotAttached::OtherHostnames) => return None,
                Err(_) if !self.is_meant(route) => return None,
                Err(NotAttached::OtherParent) => Some(self.other_parent(route)),
                Err(NotAttached::OtherSection) => {
                    Some(format!("names another listener of the {}", section.kind.name))
                }
                Err(NotAttached::KindNotAllowed | NotAttached::NamespaceNotAllowed) => None,
            };
        // To attach a route that the listener does not admit would only take it from where it works.
        let namespace = &route.metadata.namespace;
        let (refusal, fix) = match section.admits(route.kind, namespace, &self.context.namespaces) {
            Err(NotAttached::KindNotAllowed) => {
                (Some("is of a kind that the listener does not allow"), Some(self.edit_parent()))
            }
            Err(NotAttached::NamespaceNotAllowed) => {
                (Some("is in a namespace that the listener does not allow"), self.allow(namespace))
            }
            _ => (None, Some(self.attach(route))),
        };
        if let Some(danger) = self.danger_of_attaching(route) {
            let sentence = format!("{name} does not attach to this listener. {danger}");
            return Some(Step::Routes.broken(sentence, Kubectl::on_route("describe", route)));
        }
        let causes: Vec<_> = cause.as_deref().into_iter().chain(refusal).collect();
        Some(Step::Routes.broken(format!("{name} {}.", causes.join(", and ")), fix))
    }

    /// Why no command may attach `route` here: that would publish it, or lead around a guard.
    fn danger_of_attaching(self, route: &Route) -> Option<String> {
        let Self { context, preview, hostname, section, .. } = self;
        let mut others =
            context.previews.iter().filter(|it| it.gateway.is_some() && it.is_named_by(route));
        if let Some(other) = others.next().filter(|_| !preview.is_named_by(route)) {
            return Some(format!(
                "It is on Gateway {}, which may be less public.",
                other.id.as_str()
            ));
        }
        let GatewayContext { tables, policies, .. } = context.gateway(&preview.id);
        let ([_, planned], guards) =
            (tables.as_ref()?, Guards::new(preview.gateway.as_ref()?, policies));
        let to =
            planned.matching(hostname).find(|it| it.section(&preview.id).id() == section.id())?;
        let mut attached = planned.matching(hostname).filter(|it| {
            it.binding().speaks_tls()
                && route.attaches(it.section(&preview.id), &context.namespaces).is_ok()
        });
        attached
            .find_map(|from| guards.lost(from, to))
            .map(|lost| format!("Do not attach it yet, since {lost}"))
    }

    fn other_parent(self, route: &Route) -> String {
        if self.names_gateway(route) {
            return "names the Gateway, and not the ListenerSet".into();
        }
        match route.parents().next() {
            Some((kind, id)) => {
                format!("lists it, and names {} {} instead", kind.name, id.as_str())
            }
            None => "lists it, and names no Gateway".into(),
        }
    }
}

fn name(route: &Route) -> String {
    format!("{} {}", route.kind.name, route.id().as_str())
}
