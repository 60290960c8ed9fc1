//! The last link: a route that takes the hostname's requests.

use std::collections::BTreeSet;

use serde_json::json;

use super::{
    Link, Step,
    kubectl::{CERTIFICATE, GATEWAY, Kubectl},
    trace::Path,
};
use crate::{
    annotation::ALLOWED_ROUTES, condition::first_fault, kind::Kind, listener_set::ListenerSet,
    options::AllowedRoutes, reference::Reference, route::Route, section::Section,
};

impl Path<'_> {
    /// A TLS listener takes other kinds of route, and has no such link.
    pub fn routes(self) -> Option<Link> {
        if self.section.listener.binding().protocol != "HTTPS" {
            return None;
        }
        let routes = match &self.scene.routes {
            Ok(routes) => routes,
            Err(error) => return Some(Step::Routes.unlisted("Routes", error)),
        };
        let links: Vec<_> = routes.iter().filter_map(|route| self.route(route)).collect();
        let best = links.into_iter().min_by_key(|link| link.state);
        Some(best.unwrap_or_else(|| self.no_route()))
    }

    /// `None` if `route` is not meant for this hostname on this Gateway.
    fn route(self, route: &Route) -> Option<Link> {
        let (gateway, section) = (&self.preview.id, self.section);
        let is_here = |parent: &Reference| {
            route.names(parent, section)
                || parent.parent(Kind::GATEWAY, &route.metadata.namespace).as_ref() == Some(gateway)
        };
        let mut parents = route.parent_refs().iter().enumerate().filter(|(_, it)| is_here(it));
        let first = parents.next().filter(|_| route.takes(self.hostname))?;
        let name = format!("{} {}", route.kind.name, route.id().as_str());
        // One that only redirects is on the HTTP listener on purpose, and here it would loop.
        let is_meant = route.lists(self.hostname) && route.backends().next().is_some();

        if !route.parent_refs().iter().any(|parent| route.selects(parent, section)) {
            let sentence = if route.names(first.1, section) {
                format!("{name} names another listener of the {}.", section.kind.name)
            } else {
                format!("{name} names the Gateway, and not the ListenerSet.")
            };
            return is_meant.then(|| Step::Routes.broken(sentence, self.attach(route, first)));
        }
        let allowed =
            self.section.listener.json().get("allowedRoutes").and_then(AllowedRoutes::from_json);
        let namespaces =
            allowed.as_ref().and_then(|allowed| allowed.only(section.parent.namespace()));
        if let Some(mut namespaces) = namespaces
            && namespaces.insert(route.id().namespace().to_owned())
        {
            let sentence = format!("{name} is in a namespace that the listener does not allow.");
            return is_meant.then(|| Step::Routes.broken(sentence, self.allow(namespaces)));
        }
        let conditions = route.conditions(section);
        Some(match first_fault(&conditions) {
            Some(fault) => {
                Step::Routes.broken(format!("{name} is {fault}."), on("describe", route))
            }
            None if allowed.is_none() && conditions.is_empty() => Step::Routes
                .unknown(format!("{name} attaches if its namespace has the labels for it.")),
            None => Step::Routes.sound(format!("{name} attaches to it.")),
        })
    }

    /// Adds the listener to a route, and takes away no parent that works.
    fn attach(self, route: &Route, (index, parent): (usize, &Reference)) -> Kubectl {
        let on_gateway = Section::all(Kind::GATEWAY, &self.preview.id, &self.preview.listeners);
        let mut all = on_gateway.chain(
            self.preview.sets.iter().chain(&self.preview.by_hand).flat_map(ListenerSet::sections),
        );
        let works = all.any(|section| route.selects(parent, section));
        let (op, place) = match (works, &parent.section_name) {
            (false, _) => ("replace", index.to_string()),
            // The CRD takes two parents on one object only if both name a section.
            (true, None) if route.names(parent, self.section) => return on("edit", route),
            (true, _) => ("add", "-".into()),
        };
        let pointer = format!("/spec/parentRefs/{place}");
        let patch = json!([{ "op": op, "path": pointer, "value": self.section.parent_ref() }]);
        on("patch", route).patch("json", &patch)
    }

    fn allow(self, namespaces: BTreeSet<String>) -> Option<Kubectl> {
        match self.claim {
            // It follows no annotation until it has consent.
            Some(claim) if claim.adopted => {
                self.scene.consent(self.preview, &claim.certificate, &claim.hostname)
            }
            Some(claim) if claim.listener.is_shared() => {
                let list = Vec::from_iter(namespaces).join(",");
                Some(Kubectl::annotate(GATEWAY, &self.preview.id, ALLOWED_ROUTES, &list))
            }
            Some(claim) => {
                let list = Vec::from_iter(namespaces).join(",");
                Some(Kubectl::annotate(CERTIFICATE, &claim.certificate, ALLOWED_ROUTES, &list))
            }
            None => Some(Kubectl::on("edit", GATEWAY, &self.preview.id)),
        }
    }

    fn no_route(self) -> Link {
        let hostname = self.hostname.as_str();
        let owner = self.claim.map_or(&self.preview.id, |claim| &claim.certificate);
        let route = json!({
            "apiVersion": Kind::HTTP_ROUTE.api_version(),
            "kind": Kind::HTTP_ROUTE.name,
            "metadata": { "name": self.hostname.object_name(), "namespace": owner.namespace() },
            "spec": {
                "parentRefs": [self.section.parent_ref()],
                "hostnames": [hostname],
                "rules": [{ "backendRefs": [{ "name": "SERVICE", "port": "PORT" }] }],
            },
        });
        let sentence = format!("No route takes {hostname} on this listener.");
        Step::Routes.broken(sentence, Kubectl::create(route))
    }
}

fn on(verb: &str, route: &Route) -> Kubectl {
    Kubectl::on(verb, &route.kind.name.to_lowercase(), &route.id())
}
