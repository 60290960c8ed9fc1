//! The last link: a route that takes the hostname's requests.

use std::collections::BTreeSet;

use serde_json::json;

use super::{
    context::Admission,
    kubectl::{CERTIFICATE, GATEWAY, Kubectl, LISTENER_SET},
    link::{Link, Step},
    path::Path,
};
use crate::k8s::{
    ALLOWED_ROUTES, Kind, ListenerSet, NamespaceScope, NotAttached, Reference, Route, Section,
    first_fault,
};

impl Path<'_> {
    /// A TLS listener takes other kinds of route, and has no such link.
    pub fn routes(self) -> Option<Link> {
        if self.section.listener.binding().protocol != "HTTPS" {
            return None;
        }
        let routes = match &self.context.routes {
            Ok(routes) => routes,
            Err(error) => return Some(Step::Routes.unlisted("Routes", error)),
        };
        let is_dead_end =
            |it: &Route| it.loops_on(self.section) && it.spec.backends().next().is_none();
        let serving = routes.iter().filter(|it| !it.is_acme_challenge() && !is_dead_end(it));
        let best = self.redirect_loop(routes).or_else(|| {
            serving.filter_map(|route| self.route(route)).min_by_key(|link| link.state)
        });
        Some(best.unwrap_or_else(|| self.no_route()))
    }

    /// The link at `step`, if the hostname waits for `route`, which is a Service's, to name its listener.
    pub fn awaited_route(self, step: Step, route: &Route) -> Option<Link> {
        let next_parents = self.preview.next_parents.get(&route.id())?;
        if route.kind != Kind::HTTP_ROUTE
            || !next_parents.contains(&self.section.id())
            || route.attaches(self.section, &self.context.namespaces).is_ok()
        {
            return None;
        }
        let sentence = format!(
            "HTTPRoute {} does not name {} yet. The companion adds it, if it runs, and tells the \
             Service of a failure.",
            route.id().as_str(),
            self.section.listener.name()
        );
        if *self.context.admission == Admission::Ahead {
            return Some(step.unknown(sentence));
        }
        let service = route.spec.backends().find_map(|it| it.service(&route.metadata.namespace));
        Some(step.broken(sentence, service.map(|it| Kubectl::on("describe", "service", &it))))
    }

    /// `None` if `route` is not meant for this hostname on this Gateway.
    fn route(self, route: &Route) -> Option<Link> {
        let (gateway, section) = (&self.preview.id, self.section);
        let is_here = |parent: &Reference| {
            route.selects(parent, section) != Err(NotAttached::OtherParent)
                || parent.parent(Kind::GATEWAY, &route.metadata.namespace).as_ref() == Some(gateway)
        };
        let mut parents = route.spec.parent_refs().iter().enumerate().filter(|(_, it)| is_here(it));
        let first = parents.next().filter(|_| route.takes(self.hostname))?;
        if let Some(link) = self.awaited_route(Step::Routes, route) {
            return Some(link);
        }
        let name = format!("{} {}", route.kind.name, route.id().as_str());
        // One that only redirects is on the HTTP listener on purpose, and here it would loop.
        let is_meant = route.lists(self.hostname) && route.spec.backends().next().is_some();

        let broken = |cause: &str, fix| {
            is_meant.then(|| Step::Routes.broken(format!("{name} {cause}."), fix))
        };
        let conditions = route.conditions(section);
        match route.attaches(section, &self.context.namespaces) {
            Err(NotAttached::OtherParent) => broken(
                "names the Gateway, and not the ListenerSet",
                Some(self.attach(route, first)),
            ),
            Err(NotAttached::OtherSection) => {
                let cause = format!("names another listener of the {}", section.kind.name);
                broken(&cause, Some(self.attach(route, first)))
            }
            Err(NotAttached::OtherHostnames) => None,
            Err(NotAttached::KindNotAllowed) => {
                broken("is of a kind that the listener does not allow", Some(self.edit_parent()))
            }
            Err(NotAttached::NamespaceNotAllowed) => {
                broken("is in a namespace that the listener does not allow", self.allow(route))
            }
            Err(NotAttached::LabelsUnknown) if conditions.is_empty() => Some(
                Step::Routes
                    .unknown(format!("{name} attaches if its namespace has the labels for it.")),
            ),
            Err(NotAttached::LabelsUnknown) | Ok(()) => Some(match first_fault(&conditions) {
                Some(fault) => Step::Routes
                    .broken(format!("{name} is {fault}."), Kubectl::on_route("describe", route)),
                None => Step::Routes.ok(format!("{name} attaches to it.")),
            }),
        }
    }

    /// Adds the listener to a route, and takes away no parent that works.
    fn attach(self, route: &Route, (index, parent): (usize, &Reference)) -> Kubectl {
        let on_gateway = Section::all(Kind::GATEWAY, &self.preview.id, &self.preview.listeners);
        let mut all = on_gateway.chain(
            self.preview.sets.iter().chain(&self.preview.by_hand).flat_map(ListenerSet::sections),
        );
        let works = all.any(|section| route.selects(parent, section).is_ok());
        let (op, place) = match (works, &parent.section_name) {
            (false, _) => ("replace", index.to_string()),
            // The CRD takes two parents on one object only if both name a section.
            (true, None)
                if route.selects(parent, self.section) != Err(NotAttached::OtherParent) =>
            {
                return Kubectl::on_route("edit", route);
            }
            (true, _) => ("add", "-".into()),
        };
        let pointer = format!("/spec/parentRefs/{place}");
        let patch = json!([{ "op": op, "path": pointer, "value": self.section.id().parent_ref() }]);
        Kubectl::on_route("patch", route).patch("json", &patch)
    }

    fn allow(self, route: &Route) -> Option<Kubectl> {
        let mut namespaces = match self.section.listener.route_namespaces() {
            NamespaceScope::Named(names) => names.clone(),
            _ => BTreeSet::from([self.section.parent.namespace().to_owned()]),
        };
        namespaces.insert(route.metadata.namespace.clone());
        let list = Vec::from_iter(namespaces).join(",");
        match self.claim.filter(|claim| !claim.place.is_manual()) {
            // It follows no annotation until it has consent.
            Some(claim) if claim.adopted => {
                self.context.consent(self.preview, &claim.certificate, &claim.hostname)
            }
            Some(claim) if claim.listener.is_shared() => {
                Some(Kubectl::annotate(GATEWAY, &self.preview.id, ALLOWED_ROUTES, &list))
            }
            Some(claim) => {
                Some(Kubectl::annotate(CERTIFICATE, &claim.certificate, ALLOWED_ROUTES, &list))
            }
            None => Some(self.edit_parent()),
        }
    }

    fn edit_parent(self) -> Kubectl {
        let resource = if self.section.is_on_gateway() { GATEWAY } else { LISTENER_SET };
        Kubectl::on("edit", resource, self.section.parent)
    }

    fn no_route(self) -> Link {
        let hostname = self.hostname.as_str();
        let owner = self.claim.map_or(&self.preview.id, |claim| &claim.certificate);
        let route = json!({
            "apiVersion": Kind::HTTP_ROUTE.api_version(),
            "kind": Kind::HTTP_ROUTE.name,
            "metadata": { "name": self.hostname.object_name(), "namespace": owner.namespace() },
            "spec": {
                "parentRefs": [self.section.id().parent_ref()],
                "hostnames": [hostname],
                "rules": [{ "backendRefs": [{ "name": "SERVICE", "port": "PORT" }] }],
            },
        });
        let sentence = format!("No route takes {hostname} on this listener.");
        Step::Routes.broken(sentence, Kubectl::create(route))
    }
}
